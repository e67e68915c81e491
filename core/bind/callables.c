// The functions of a checked module that Lua may run. It knows each by a number.
#include "bind/callables.h"

#include "bind/asker.h"
#include "check/callable.h"

Speller speller_of(const Object *self) {
    return self->checked.checker ? root_speller(self->checked.checker) : (Speller){0};
}

static void push_handle(lua_State *L, Object *self, const IrFunction *function) {
    VEC_PUSH(&self->arena, &self->callables, (Callable){.function = function});
    lua_pushinteger(L, self->callables.count);
}

// Gives the function's number, or else the diagnostics.
static int push_outcome(lua_State *L, Object *self, const IrFunction *function, const Diagnostics *diagnostics) {
    if (!function) return push_failure(L, self->checked.module->sources, diagnostics);
    push_handle(L, self, function);
    return 1;
}

static bool is_stage(const IrModule *module, const IrFunction *function) {
    VEC_EACH (IrEntry *const, entry, &module->entries) {
        if ((*entry)->function == function) return true;
    }
    return false;
}

// IR has no scopes, so a function of another module goes by its qualified name.
static const IrFunction *function_in_ir(const IrModule *module, const char *name, Diagnostics *diagnostics) {
    Nearest nearest = {.wanted = name};
    VEC_EACH (IrFunction *const, item, &module->functions) {
        const char *known = qualified_name(diagnostics->arena, module, (*item)->module, (*item)->name);
        if (strcmp(known, name) == 0 && !is_stage(module, *item)) return *item;
        if (!is_stage(module, *item)) nearest_offer(&nearest, known);
    }
    diagnostic_suggest(report_error(diagnostics, (Span){0}, "there is no function `%s` to call", name), &nearest);
    return NULL;
}

static void append_name(lua_State *L, const Expr *expr) {
    append_string(L, expr && expr->kind == EXPR_NAME ? expr->name->text : "");
}

// A `shadelua.core.Signature`.
static void push_signature(lua_State *L, const Callee *callee) {
    lua_newtable(L);
    for (uint32_t i = 0; i < callee->parameter_count; i++) {
        const Expr *type = callee->parameters[i]->type;
        lua_newtable(L);
        set_boolean(L, "is_pointer", type->kind == EXPR_POINTER_TYPE);
        if (type->kind == EXPR_POINTER_TYPE) type = type->left;
        for (; type->kind == EXPR_ARRAY_TYPE; type = type->left) append_name(L, type->right);
        append_name(L, type);
        append(L);
    }
    lua_newtable(L);
    LIST_EACH (const Word, word, callee->generics) append_string(L, word->name->text);
    lua_setfield(L, -2, "generics");
}

static int find_function(lua_State *L) {
    enum { NAME = ASKER_REQUEST + 1, GENERICS };
    Object *self = object_self(L, OBJECT_CHECKED);
    size_t length = 0;
    const char *name = check_source(L, NAME, &length);
    luaL_checktype(L, GENERICS, LUA_TTABLE);
    Diagnostics diagnostics = {.arena = &self->arena};
    if (!self->checked.checker) {
        return push_outcome(L, self, function_in_ir(self->checked.module, name, &diagnostics), &diagnostics);
    }
    Vec(const char *) values = {0};
    while (lua_rawgeti(L, GENERICS, (lua_Integer)values.count + 1) == LUA_TSTRING) {
        const char *value = pop_string(L, &self->arena);
        VEC_PUSH(&self->arena, &values, value);
    }
    Asker asker;
    CheckRequest request = asker_open(&asker, L, &self->arena);
    Callee callee =
        find_callee(&(Inquiry){self->checked.checker, &request, &diagnostics}, name, values.items, values.count);
    if (asker.has_raised) return asker_raise(&asker);
    if (callee.function || diagnostics.error_count) return push_outcome(L, self, callee.function, &diagnostics);
    push_signature(L, &callee);
    return 1;
}

static Snippet read_snippet(lua_State *L, int table, Arena *arena) {
    luaL_checktype(L, table, LUA_TTABLE);
    Snippet snippet = {.path = field_string(L, table, "path", arena), .type = field_string(L, table, "type", arena)};
    luaL_argcheck(L, snippet.path, table, "it has no path");
    lua_getfield(L, table, "is_statements");
    snippet.is_statements = lua_toboolean(L, -1);
    lua_getfield(L, table, "text");
    snippet.text = check_source(L, lua_gettop(L), &snippet.length);
    Vec(SnippetParameter) parameters = {0};
    while (lua_rawgeti(L, table, (lua_Integer)parameters.count + 1) == LUA_TTABLE) {
        SnippetParameter parameter = {field_string(L, -1, "name", arena), field_string(L, -1, "type", arena)};
        luaL_argcheck(L, parameter.name && parameter.type, table, "a parameter has no name or no type");
        VEC_PUSH(arena, &parameters, parameter);
        lua_pop(L, 1);
    }
    snippet.parameters = parameters.items;
    snippet.parameter_count = parameters.count;
    return snippet;
}

static int make_function(lua_State *L) {
    Object *self = object_self(L, OBJECT_CHECKED);
    luaL_argcheck(L, self->checked.checker, 1, "it was not checked from source");
    Snippet snippet = read_snippet(L, ASKER_REQUEST + 1, &self->arena);
    Diagnostics diagnostics = {.arena = &self->arena};
    Asker asker;
    CheckRequest request = asker_open(&asker, L, &self->arena);
    bool is_literal = false;
    const IrFunction *function =
        check_snippet(&(Inquiry){self->checked.checker, &request, &diagnostics}, &snippet, &is_literal);
    if (asker.has_raised) return asker_raise(&asker);
    if (push_outcome(L, self, function, &diagnostics) == 2) return 2;
    lua_newtable(L);
    if (function->result->kind != TYPE_VOID) {
        set_string(L, "type", show_type(&self->arena, speller_of(self), function->result));
    }
    if (is_literal) set_boolean(L, "is_literal", true);
    return 2;
}

static int list_tests(lua_State *L) {
    Object *self = object_self(L, OBJECT_CHECKED);
    const IrModule *module = self->checked.module;
    lua_newtable(L);
    VEC_EACH (IrFunction *const, item, &module->functions) {
        const IrFunction *function = *item;
        if (!function->is_test || function->module != module->name) continue;
        lua_newtable(L);
        set_string(L, "name", function->name->text);
        set_integer(L, "order", function->span.start);
        push_handle(L, self, function);
        lua_setfield(L, -2, "handle");
        append(L);
    }
    return 1;
}

const luaL_Reg callable_functions[] = {
    {"find_function", find_function},
    {"make_function", make_function},
    {"tests", list_tests},
    {NULL, NULL},
};
