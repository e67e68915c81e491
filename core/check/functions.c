#include "check/stage.h"

static const IrInstruction *read_instruction(Checker *c, const Decorator *decorator) {
    const Expr *family = decorator->arguments;
    IrInstruction *instruction = ARENA_NEW(c->arena, IrInstruction);
    instruction->family = check_constant_string(c, family, "the family");
    instruction->set = check_constant_string(c, family->next, "the instruction set");
    instruction->name = check_constant_string(c, family->next->next, "the instruction");
    return instruction->family && instruction->set && instruction->name ? instruction : NULL;
}

// Keeps the one for this target. Failing that, a function with no body keeps any, to be refused if it is called;
// and so does one that is to be printed as Shade.
static void check_instructions(Checker *c, Function *function) {
    const Decl *decl = function->decl;
    const CheckTarget *target = &c->request->target;
    Map families = {0};
    LIST_EACH (const Decorator, decorator, decl->decorators) {
        if (!name_is(decorator->name, "op")) continue;
        function->has_op = true;
        const IrInstruction *instruction =
            count_expressions(decorator->arguments) == 3 ? read_instruction(c, decorator) : NULL;
        if (!instruction) continue;
        if (map_get(&families, instruction->family->id)) {
            error_at(c, decorator->span, "`%s` has two `#[op]`s for the family \"%s\"", decl->name->text,
                     instruction->family->text);
        }
        map_put(c->arena, &families, instruction->family->id, decorator);
        Span span = span_join(decorator->span, decorator->arguments->next->next->span);
        InstructionUse use = {instruction, function->parameters.count, decl->type != NULL, span};
        target->check_instruction(target->context, &use, c->diagnostics);
        bool keeps_any = !decl->body || strcmp(target->family, "shade") == 0;
        if (name_is(instruction->family, target->family) || (keeps_any && !function->instruction)) {
            function->instruction = instruction;
        }
    }
}

static void check_test(Checker *c, const Function *function, const Decorator *test) {
    const Decl *decl = function->decl;
    if (function->stage || function->has_op) {
        refuse_decorator(c, test, "a function that is neither a stage nor an `#[op]`");
    } else if (function->parameters.count || decl->type || decl->words) {
        error_at(c, decl->span, "the test `%s` cannot have parameters or a result", decl->name->text);
    }
}

static bool check_generic_names(Checker *c, Function *function) {
    LIST_EACH (const Word, word, function->decl->words) {
        for (const Word *earlier = function->decl->words; earlier != word; earlier = earlier->next) {
            if (earlier->name != word->name) continue;
            error_at(c, word->span, "`%s` is declared twice", word->name->text);
            return false;
        }
        if (++function->generic_count > MAX_GENERIC_NAMES) {
            error_at(c, word->span, "a function can have at most %d names in brackets", MAX_GENERIC_NAMES);
            return false;
        }
    }
    return true;
}

static void check_plain_parameters(Checker *c, const Function *function) {
    static const char *const words[] = {"", "uniform", "push", "instance"};
    VEC_EACH (const Decl *, item, &function->parameters) {
        const Decl *parameter = *item;
        read_decorators(c, parameter, ON_OTHER);
        if (!parameter->parameter_word) continue;
        diagnostic_hint(error_at(c, parameter->span, "`%s` cannot be `%s`: that is for a stage's parameters",
                                 parameter->name->text, words[parameter->parameter_word]),
                        "take the record by value, or as `*const T`");
    }
}

Function *declare_function(Checker *c, const Decl *decl) {
    Function *function = ARENA_NEW(c->arena, Function);
    *function = (Function){.decl = decl, .module = c->frame->module};
    const Decorators *decorators = read_decorators(c, decl, ON_FUNCTION);
    if (!expand_members(c, decl->members, "parameter", &function->parameters)) return NULL;
    if (function->parameters.count > MAX_PARAMETERS) {
        diagnostic_hint(error_at(c, decl->span, "`%s` has %u parameters, but a function can have at most %d",
                                 decl->name->text, function->parameters.count, MAX_PARAMETERS),
                        "gather some of them into a record");
        return NULL;
    }
    if (!check_generic_names(c, function)) return NULL;
    check_instructions(c, function);
    function->stage = declare_stage(c, function, decorators);
    if (!function->stage && decl->stage) return NULL;
    if (!function->stage) check_plain_parameters(c, function);
    function->is_test = decorators->of[DECORATOR_TEST] != NULL;
    if (function->is_test) check_test(c, function, decorators->of[DECORATOR_TEST]);
    if (!decl->body && !decl->is_body_broken && !function->has_op && !decorators->has_error) {
        diagnostic_hint(error_at(c, decl->span, "the function `%s` has no body", decl->name->text),
                        "only an `#[op]` function may lack one; order does not matter, so nothing is declared ahead");
    }
    if (!function->generic_count) instantiate(c, function, NULL, decl->span);
    return function;
}

static void enter_instance(Checker *c, Frame *frame, Instance *instance) {
    push_frame(c, frame, instance->function->module);
    frame->instance = instance;
    const GenericValue *generic = instance->generics;
    for (const Word *word = instance->function->decl->words; word && generic; word = word->next, generic++) {
        Operand operand = generic->type ? type_operand(generic->type, word->span)
                                        : value_operand(ir_constant_u32(c->ir, generic->length), word->span);
        declare_local(c, word->name, word->span, FIXED_CONSTANT, operand);
    }
}

static const Type *check_result_type(Checker *c, const Function *function) {
    const Decl *decl = function->decl;
    if (!decl->type) return c->types->nothing;
    const Type *type = check_type(c, decl->type);
    if (!type || (type_is_handle(type) && function->has_op && !decl->body)) return type;
    return require_data(c, type, decl->type->span, "a function's result") ? type : NULL;
}

static const Type *check_parameter(Checker *c, const Decl *parameter) {
    const Type *type = check_parameter_type(c, parameter->type);
    if (!type || type->kind != TYPE_RECORD || type_is_data(type) || parameter->parameter_word) return type;
    diagnostic_hint(error_at(c, parameter->type->span, "`%s` holds a runtime array, so `%s` cannot be a copy of one",
                             spell(c, type), parameter->name->text),
                    "take `*%s` or `*const %s`", spell(c, type), spell(c, type));
    return NULL;
}

static void add_parameters(Checker *c, Instance *instance) {
    IrFunction *ir = instance->ir;
    IrBuilder builder = {.module = c->ir, .function = ir};
    const DeclList *parameters = &instance->function->parameters;
    for (uint32_t i = 0; i < parameters->count; i++) {
        const Decl *decl = parameters->items[i];
        // After an error it only holds the place.
        const Type *type = instance->parameters[i] ? instance->parameters[i] : c->types->nothing;
        builder.span = decl->span;
        IrValue *parameter = ir_add_to_list(&builder, &ir->parameters, IR_PARAMETER, type);
        parameter->name = decl->name;
        if (decl->type->is_const) parameter->flags = IR_FLAG_READ_ONLY;
    }
    if (instance->result) ir->result = instance->result;
}

static void check_signature(Checker *c, Instance *instance) {
    const Function *function = instance->function;
    Frame frame;
    enter_instance(c, &frame, instance);
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        instance->parameters[i] = check_parameter(c, function->parameters.items[i]);
        instance->is_signature_bad |= !instance->parameters[i];
    }
    instance->result = check_result_type(c, function);
    instance->is_signature_bad |= !instance->result;
    if (function->stage) {
        lower_stage_signature(c, function->stage, instance);
    } else {
        add_parameters(c, instance);
    }
    pop_frame(c);
}

static uint64_t hash_generics(const Function *function, const GenericValue *generics) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < function->generic_count; i++) {
        hash = hash * 1000003 + (generics[i].type ? generics[i].type->id : generics[i].length);
    }
    return hash;
}

static Instance *find_instance(const Function *function, const GenericValue *generics) {
    if (!function->generic_count) return function->instances.count ? function->instances.items[0] : NULL;
    Instance *instance = map_get(&function->copies, hash_generics(function, generics));
    for (; instance; instance = instance->same_hash) {
        const GenericValue *own = instance->generics;
        uint32_t i = 0;
        while (i < function->generic_count && own[i].type == generics[i].type && own[i].length == generics[i].length)
            i++;
        if (i == function->generic_count) return instance;
    }
    return NULL;
}

// Recursion that makes new copies never shows in the call graph, since it would not end.
static bool may_copy(Checker *c, const Function *function, Span called_at) {
    const char *name = function->decl->name->text;
    for (const Instance *caller = c->frame->instance; caller && caller->generics; caller = caller->caller) {
        if (caller->function != function) continue;
        const char *chain = name;
        for (const Instance *link = c->frame->instance; link != caller->caller; link = link->caller) {
            chain = arena_format(c->arena, "%s -> %s", link->ir->name->text, chain);
        }
        diagnostic_hint(error_at(c, called_at, "`%s` is recursive: %s", name, chain), RECURSION_HINT);
        return false;
    }
    if (++c->generic_copies <= MAX_GENERIC_COPIES) return true;
    if (c->generic_copies == MAX_GENERIC_COPIES + 1) {
        error_at(c, called_at, "this call of `%s` passes the limit of %d copies of generic functions", name,
                 MAX_GENERIC_COPIES);
    }
    return false;
}

Instance *instantiate(Checker *c, Function *function, const GenericValue *generics, Span called_at) {
    Instance *instance = find_instance(function, generics);
    if (instance) return instance;
    if ((generics && !may_copy(c, function, called_at)) || !descend(c, called_at)) return NULL;
    const Decl *decl = function->decl;
    IrFunction *ir = ir_function_new(c->ir, decl->name, decl->span);
    ir->module = function->module->file->module;
    ir->instruction = function->instruction;
    ir->is_test = function->is_test;
    instance = ARENA_NEW(c->arena, Instance);
    *instance = (Instance){
        .function = function, .ir = ir, .generics = generics, .caller = c->frame->instance, .called_at = called_at};
    check_signature(c, instance);
    c->depth--;
    if (generics) {
        uint64_t hash = hash_generics(function, generics);
        instance->same_hash = map_get(&function->copies, hash);
        map_put(c->arena, &function->copies, hash, instance);
    }
    VEC_PUSH(c->arena, &function->instances, instance);
    VEC_PUSH(c->arena, &c->instances, instance);
    map_put(c->arena, &c->instances_by_function, pointer_key(ir), instance);
    ir_add_function(c->ir, ir);
    return instance;
}

static void declare_parameters(Checker *c, const Instance *instance) {
    for (uint32_t i = 0; i < instance->ir->parameters.count; i++) {
        IrValue *parameter = instance->ir->parameters.items[i];
        Operand operand = instance->parameters[i] ? value_operand(parameter, parameter->span) : no_operand();
        Fixity fixity = FIXED_PARAMETER;
        if (is_pointer(operand)) {
            fixity = parameter->flags & IR_FLAG_READ_ONLY ? FIXED_CONST_REFERENCE : ASSIGNABLE;
            if (type_is_runtime_array(operand.type->element)) operand = see_through_pointer(operand);
        }
        declare_local(c, parameter->name, parameter->span, fixity, operand);
    }
}

static void finish_body(Checker *c, const Instance *instance) {
    const Decl *decl = instance->function->decl;
    Span end = {decl->body->span.start + decl->body->span.length - 1, 1};
    const Type *result = instance->result;
    if (c->frame->path == PATH_LIVE && !c->frame->may_have_left && result && result->kind != TYPE_VOID) {
        Diagnostic *error =
            error_at(c, decl->span, "`%s` must return `%s`, but a path reaches its end without `return`",
                     decl->name->text, spell(c, result));
        diagnostic_note(error, end, "the path ends here");
    }
    if (c->frame->path == PATH_DEAD) return;
    emit_at(c, end);
    // A demoted invocation goes on, so it still needs a value.
    IrValue *zero = instance->ir->result->kind == TYPE_VOID ? NULL : ir_constant(c->ir, instance->ir->result, NULL);
    ir_emit(&c->frame->builder, IR_RETURN, NULL, &zero, zero != NULL);
}

void check_body(Checker *c, Instance *instance) {
    if (instance->body != PROGRESS_NONE) return;
    const Decl *decl = instance->function->decl;
    if (!decl->body || decl->is_body_broken) {
        instance->is_body_bad = !instance->ir->instruction || decl->is_body_broken;
        instance->body = PROGRESS_DONE;
        return;
    }
    instance->body = PROGRESS_STARTED;
    Frame frame;
    enter_instance(c, &frame, instance);
    instance->ir->may_hold = 0;
    frame.builder.function = instance->ir;
    frame.builder.block = &instance->ir->body;
    if (instance->function->stage) {
        declare_stage_parameters(c, instance->function->stage);
    } else {
        declare_parameters(c, instance);
    }
    uint32_t errors = c->diagnostics->error_count;
    check_statement(c, decl->body);
    finish_body(c, instance);
    instance->is_body_bad = instance->is_signature_bad || frame.has_met_error || c->diagnostics->error_count != errors;
    pop_frame(c);
    instance->body = PROGRESS_DONE;
}
