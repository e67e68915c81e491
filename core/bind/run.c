// Runs a function on the CPU, with Lua values.
#include "bind/callables.h"
#include "bind/values.h"
#include "ir/site.h"

// The stack of `run`.
enum { RUN_HANDLE = 2, RUN_STEP_LIMIT, RUN_INTERRUPT, RUN_VARIABLES, RUN_WANTS_TEXT, RUN_FIRST_ARGUMENT };

typedef struct Run {
    lua_State *L;
    Object *self;
    const IrModule *module;
    Callable *callable;
    Arena *scratch;
    Diagnostics diagnostics;
    Scalar **arguments;
    Scalar **globals; // by index; NULL unless Lua gave a table of variables
} Run;

static Diagnostic *refuse(Run *run, const char *message) {
    const IrFunction *function = run->callable->function;
    Diagnostic *error = report_message(&run->diagnostics, SEVERITY_ERROR, (Span){0}, message);
    if (function->name) diagnostic_note(error, function->span, "`%s` is declared here", function->name->text);
    return error;
}

static const char *title_of(const Run *run) {
    const Name *name = run->callable->function->name;
    return name ? arena_format(run->scratch, "`%s`", name->text) : "the expression";
}

// Arguments.

// Lua cannot change a number, so one that is pointed to comes in a list of its own.
static bool is_boxed(lua_State *L, int index, const Type *type) {
    bool is_single =
        type->kind == TYPE_POINTER && (type->element->kind == TYPE_SCALAR || type->element->kind == TYPE_ENUM);
    return is_single && lua_istable(L, index) && lua_rawlen(L, index) == 1;
}

static bool is_written(const IrValue *parameter) {
    return parameter->type->kind == TYPE_POINTER && !(parameter->flags & IR_FLAG_READ_ONLY);
}

static const char *argument_title(const Run *run, uint32_t i) {
    const Name *name = run->callable->function->parameters.items[i]->name;
    if (!name) return arena_format(run->scratch, "argument %u of %s", i + 1, title_of(run));
    return arena_format(run->scratch, "the argument `%s` of %s", name->text, title_of(run));
}

static bool shares_a_table(Run *run, uint32_t i) {
    IrValue *const *parameters = run->callable->function->parameters.items;
    int index = RUN_FIRST_ARGUMENT + (int)i;
    for (uint32_t other = 0; other < i && parameters[i]->type->kind == TYPE_POINTER && lua_istable(run->L, index);
         other++) {
        bool may_clash = parameters[other]->type->kind == TYPE_POINTER &&
                         (is_written(parameters[i]) || is_written(parameters[other]));
        if (!may_clash || !lua_rawequal(run->L, index, RUN_FIRST_ARGUMENT + (int)other)) continue;
        refuse(run, arena_format(run->scratch, "%s is the same table as argument %u, and one of them may be written",
                                 argument_title(run, i), other + 1));
        return true;
    }
    return false;
}

static bool read_argument(Run *run, uint32_t i) {
    lua_State *L = run->L;
    const Type *type = run->callable->function->parameters.items[i]->type;
    int index = RUN_FIRST_ARGUMENT + (int)i;
    if (type_is_handle(type)) {
        refuse(run, arena_format(run->scratch, "%s is a `%s`, which only a GPU has", argument_title(run, i),
                                 type_name(run->scratch, type)));
        return false;
    }
    if (shares_a_table(run, i)) return false;
    if (is_boxed(L, index, type)) {
        lua_rawgeti(L, index, 1);
    } else {
        lua_pushvalue(L, index);
    }
    Misfit misfit;
    run->arguments[i] = read_value(L, -1, run->scratch, type->kind == TYPE_POINTER ? type->element : type, &misfit);
    lua_pop(L, 1);
    if (!run->arguments[i])
        refuse(run, misfit_message(run->scratch, &misfit, argument_title(run, i)))->hint = misfit.hint;
    return run->arguments[i] != NULL;
}

static bool read_arguments(Run *run, uint32_t given) {
    uint32_t count = run->callable->function->parameters.count;
    if (given != count) {
        refuse(run, arena_format(run->scratch, "%s takes %u argument%s, but was given %u", title_of(run), count,
                                 count == 1 ? "" : "s", given));
        return false;
    }
    run->arguments = ARENA_ARRAY(run->scratch, Scalar *, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!read_argument(run, i)) return false;
    }
    return true;
}

static void write_arguments(const Run *run) {
    lua_State *L = run->L;
    for (uint32_t i = 0; i < run->callable->function->parameters.count; i++) {
        const IrValue *parameter = run->callable->function->parameters.items[i];
        int index = RUN_FIRST_ARGUMENT + (int)i;
        if (!is_written(parameter) || !lua_istable(L, index)) continue;
        if (is_boxed(L, index, parameter->type)) {
            push_value(L, parameter->type->element, run->arguments[i]);
            lua_rawseti(L, index, 1);
        } else {
            update_value(L, index, run->scratch, parameter->type->element, run->arguments[i]);
        }
    }
}

// Module variables.

typedef struct Search {
    Arena *arena, *scratch;
    IrGlobalList *found;
    Map seen; // functions and globals
    Vec(const IrFunction *) pending;
} Search;

static bool is_new(Search *search, const void *thing) {
    if (map_get(&search->seen, pointer_key(thing))) return false;
    map_put(search->scratch, &search->seen, pointer_key(thing), thing);
    return true;
}

static bool note_uses(IrValue *instruction, void *context) {
    Search *search = context;
    if (instruction->op == IR_CALL && is_new(search, instruction->callee)) {
        VEC_PUSH(search->scratch, &search->pending, instruction->callee);
    }
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        IrGlobal *global = instruction->operands[i]->op == IR_GLOBAL ? instruction->operands[i]->global : NULL;
        if (!global || global->is_array || type_is_handle(global->type) || !is_new(search, global)) continue;
        VEC_PUSH(search->arena, search->found, global);
    }
    return false;
}

static void find_variables(Run *run) {
    Search search = {.arena = &run->self->arena, .scratch = run->scratch, .found = &run->callable->variables};
    VEC_PUSH(run->scratch, &search.pending, run->callable->function);
    for (uint32_t i = 0; i < search.pending.count; i++) ir_find(&search.pending.items[i]->body, note_uses, &search);
    run->callable->knows_variables = true;
}

static const char *variable_name(Arena *arena, const IrModule *module, const IrGlobal *global) {
    if (global->built_in) return built_in_table[global->built_in].name;
    return qualified_name(arena, module, global->module, global->name);
}

static int push_variable(const Run *run, const IrGlobal *global) {
    lua_pushstring(run->L, variable_name(run->scratch, run->module, global));
    return lua_rawget(run->L, RUN_VARIABLES);
}

static bool can_change(const IrGlobal *global) {
    Role role = global->role;
    return role == ROLE_PRIVATE || role == ROLE_SHARED || role == ROLE_OUTPUT || role == ROLE_STORAGE;
}

static bool read_variable(Run *run, const IrGlobal *global) {
    Scalar **cells = &run->globals[global->index];
    Misfit misfit = {0};
    if (push_variable(run, global) != LUA_TNIL) {
        *cells = read_value(run->L, -1, run->scratch, global->type, &misfit);
    } else if (can_change(global) && global->role != ROLE_STORAGE) {
        *cells = ARENA_ARRAY(run->scratch, Scalar, global->type->cells);
        for (uint64_t i = 0; global->initial && i < global->type->cells; i++) (*cells)[i] = ir_cell(global->initial, i);
    }
    lua_pop(run->L, 1);
    if (!misfit.problem) return true;
    const char *subject =
        arena_format(run->scratch, "the variable `%s`", variable_name(run->scratch, run->module, global));
    report_message(&run->diagnostics, SEVERITY_ERROR, (Span){0}, misfit_message(run->scratch, &misfit, subject))->hint =
        misfit.hint;
    return false;
}

static bool read_variables(Run *run) {
    if (!lua_istable(run->L, RUN_VARIABLES)) return true;
    if (!run->callable->knows_variables) find_variables(run);
    run->globals = ARENA_ARRAY(run->scratch, Scalar *, run->module->globals.count);
    VEC_EACH (IrGlobal *const, global, &run->callable->variables) {
        if (!read_variable(run, *global)) return false;
    }
    return true;
}

static void write_variables(const Run *run) {
    for (uint32_t i = 0; run->globals && i < run->callable->variables.count; i++) {
        const IrGlobal *global = run->callable->variables.items[i];
        if (!can_change(global) || !run->globals[global->index]) continue;
        lua_pushstring(run->L, variable_name(run->scratch, run->module, global));
        push_value(run->L, global->type, run->globals[global->index]);
        lua_rawset(run->L, RUN_VARIABLES);
    }
}

static int variable_names(lua_State *L) {
    const IrModule *module = object_self(L, OBJECT_CHECKED)->checked.module;
    Object *scratch = object_new(L, OBJECT_SCRATCH, 0);
    lua_newtable(L);
    VEC_EACH (IrGlobal *const, global, &module->globals)
        append_string(L, variable_name(&scratch->arena, module, *global));
    object_free(scratch);
    return 1;
}

// Running.

static void report_fault(Run *run, EvalFault *fault) {
    Span span = site_leave_std(run->module, &fault->calls, fault->span);
    const char *message =
        arena_format(run->scratch, "%s%s", fault->message, show_witnesses(run->scratch, speller_of(run->self), fault));
    Diagnostic *error = report_message(&run->diagnostics, SEVERITY_ERROR, span, message);
    site_note_calls(error, &fault->calls);
    if (fault->out_of_steps) diagnostic_hint(error, "look for a loop that never ends, or raise the step limit");
    if (fault->missing) {
        diagnostic_hint(error, "pass it as an argument, or give `module:call` a value for `%s` in `variables`",
                        variable_name(run->scratch, run->module, fault->missing));
    }
}

// Gives true, the result and perhaps its text and type; or nil, the diagnostics and whether it was interrupted.
static int finish(Run *run, uint32_t argument_count) {
    lua_State *L = run->L;
    const IrFunction *function = run->callable->function;
    if (!read_arguments(run, argument_count) || !read_variables(run)) {
        return push_failure(L, run->module->sources, &run->diagnostics);
    }
    EvalInvocation invocation = {run->globals, run->globals ? run->module->globals.count : 0,
                                 lua_touserdata(L, RUN_INTERRUPT), false};
    Scalar *result = arena_take(run->scratch, function->result->cells * sizeof(Scalar));
    uint64_t step_limit = (uint64_t)luaL_optinteger(L, RUN_STEP_LIMIT, EVAL_DEFAULT_STEP_LIMIT);
    EvalFault fault = eval_invoke(run->self->evaluator, &invocation, function, run->arguments, result, step_limit);
    if (fault.message) {
        report_fault(run, &fault);
        push_failure(L, run->module->sources, &run->diagnostics);
        lua_pushboolean(L, fault.was_interrupted);
        return 3;
    }
    write_arguments(run);
    write_variables(run);
    lua_pushboolean(L, true);
    if (function->result->kind == TYPE_VOID) return 1;
    push_value(L, function->result, result);
    if (!lua_toboolean(L, RUN_WANTS_TEXT)) return 2;
    lua_pushstring(L, show_value(run->scratch, speller_of(run->self), function->result, result, UINT32_MAX));
    lua_pushstring(L, show_type(run->scratch, speller_of(run->self), function->result));
    return 4;
}

static int run_function(lua_State *L) {
    Object *self = object_self(L, OBJECT_CHECKED);
    lua_Integer handle = luaL_checkinteger(L, RUN_HANDLE);
    luaL_argcheck(L, handle >= 1 && handle <= self->callables.count, RUN_HANDLE, "no such function");
    luaL_checkany(L, RUN_WANTS_TEXT);
    uint32_t argument_count = (uint32_t)(lua_gettop(L) - RUN_WANTS_TEXT);
    if (!self->evaluator) self->evaluator = evaluator_new(&self->arena);
    Object *scratch = object_new(L, OBJECT_SCRATCH, 0);
    Run run = {.L = L,
               .self = self,
               .module = self->checked.module,
               .callable = &self->callables.items[handle - 1],
               .scratch = &scratch->arena,
               .diagnostics = {.arena = &scratch->arena}};
    int result_count = finish(&run, argument_count);
    object_free(scratch);
    return result_count;
}

const luaL_Reg run_functions[] = {{"run", run_function}, {"variable_names", variable_names}, {NULL, NULL}};
