#include "check/checker.h"

static bool uses_global(const IrValue *instruction) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (instruction->operands[i]->op == IR_GLOBAL) return true;
    }
    return false;
}

static const IrGlobal *global_of(const IrValue *instruction) {
    uint32_t i = 0;
    while (instruction->operands[i]->op != IR_GLOBAL) i++;
    return instruction->operands[i]->global;
}

static Instance *callee_of(const Checker *c, const IrValue *call) {
    return map_get(&c->instances_by_function, pointer_key(call->callee));
}

static bool prevents_running(IrValue *instruction, void *context);

// Checks the body if need be, and those of all that it calls. Recursion is not runnable, and is reported with the rest
// of the call graph.
static bool is_runnable(Checker *c, Instance *instance, Span called_at) {
    if (instance->purity != PROGRESS_NONE) return instance->is_runnable;
    if (instance->body == PROGRESS_STARTED) {
        error_at(c, called_at, "this constant depends on itself: it calls `%s`, whose body needs it",
                 instance->ir->name->text);
        return false;
    }
    if (!descend(c, called_at)) return false;
    check_body(c, instance);
    instance->purity = PROGRESS_STARTED;
    if (!instance->is_body_bad) {
        instance->impurity = ir_find(&instance->ir->body, prevents_running, c);
        instance->is_runnable = !instance->impurity;
    }
    instance->purity = PROGRESS_DONE;
    c->depth--;
    return instance->is_runnable;
}

static bool prevents_running(IrValue *instruction, void *context) {
    Checker *c = context;
    if (uses_global(instruction)) return true;
    return instruction->op == IR_CALL && !is_runnable(c, callee_of(c, instruction), instruction->span);
}

static void report_impurity(Checker *c, const IrValue *call, const char *what) {
    const IrValue *cause = call;
    // The bound stops at a cycle of calls.
    for (uint32_t i = 0; cause && !uses_global(cause) && i < c->instances.count; i++) {
        cause = callee_of(c, cause)->impurity;
    }
    if (!cause || !uses_global(cause)) return;
    const IrGlobal *global = global_of(cause);
    const char *name = global->built_in ? built_in_table[global->built_in].name : global->name->text;
    Diagnostic *error = error_at(c, call->span, "%s must be a constant, but `%s` uses the %s `%s`", what,
                                 call->callee->name->text, global->built_in ? "built-in" : "module variable", name);
    if (!source_of(c->ir->sources, cause->span)->is_std) diagnostic_note(error, cause->span, "`%s` is used here", name);
}

static void report_fault(Checker *c, const EvalFault *fault, Span span, const char *what) {
    if (fault->out_of_steps) {
        Diagnostic *error = error_at(c, span, "%s ran past the step limit of %d", what, EVAL_DEFAULT_STEP_LIMIT);
        diagnostic_note(error, fault->span, "it had got here");
        diagnostic_hint(error, "look for a loop that never ends");
        return;
    }
    const char *witnesses = show_witnesses(c->arena, frame_speller(c->frame), fault);
    error_through_calls(c, &fault->calls, fault->span.start ? fault->span : span,
                        arena_format(c->arena, "%s, while working out %s%s", fault->message, what, witnesses));
}

// Once the module is whole each question stands alone, so steps no longer add up.
static bool count_steps(Checker *c, Span span, const char *what) {
    c->steps_taken += eval_steps_taken(c->evaluator);
    if (c->is_whole || c->steps_taken <= MAX_STEPS_IN_ALL) return true;
    diagnostic_hint(
        error_at(c, span, "with %s, the module's constants pass the limit of %d steps in all", what, MAX_STEPS_IN_ALL),
        "work some of them out in a hook, or beforehand");
    c->is_out_of_steps = true;
    return false;
}

// `thunk` has all its instructions but the return.
static IrValue *run(Checker *c, IrFunction *thunk, IrValue *value, Span span, const char *what) {
    const IrValue *obstacle = ir_find(&thunk->body, prevents_running, c);
    if (obstacle) {
        if (obstacle->op == IR_CALL) report_impurity(c, obstacle, what);
        return NULL;
    }
    if (c->is_out_of_steps) return NULL;
    if (value->type->cells > EVAL_MAX_CELLS) {
        error_at(c, span, "a constant can hold at most %d numbers", EVAL_MAX_CELLS);
        return NULL;
    }
    thunk->result = value->type;
    ir_emit1(&c->frame->builder, IR_RETURN, NULL, value);
    if (!c->evaluator) c->evaluator = evaluator_new(c->arena);
    Scalar *cells = ARENA_ARRAY(c->arena, Scalar, value->type->cells);
    // The evaluator remembers a function by its address.
    const IrFunction *lasting = arena_copy(c->arena, thunk, sizeof *thunk);
    EvalFault fault = eval_call(c->evaluator, lasting, NULL, cells, EVAL_DEFAULT_STEP_LIMIT);
    if (!fault.out_of_steps && !count_steps(c, span, what)) return NULL;
    if (!fault.message) return ir_constant(c->ir, value->type, cells);
    c->is_out_of_steps = fault.out_of_steps && !c->is_whole;
    report_fault(c, &fault, span, what);
    return NULL;
}

static bool is_plain_variable(const IrValue *value) {
    return value->op == IR_VAR || (value->op == IR_GLOBAL && value->global->role == ROLE_PRIVATE);
}

static void report_varying_name(Checker *c, const char *what) {
    const Binding *binding = c->frame->varies;
    const char *name = binding->name->text;
    Diagnostic *error = error_at(c, c->frame->varies_at, "%s must be a constant, but `%s` is not one", what, name);
    diagnostic_note(error, binding->span, "`%s` is declared here", name);
    const IrValue *value = binding->operand.value;
    if (value->op == IR_GLOBAL && value->global->role == ROLE_SPEC) {
        diagnostic_hint(error, "a specialisation constant is set after compiling; use an `#[option]`");
    } else if (binding->fixity == ASSIGNABLE && is_plain_variable(value)) {
        diagnostic_hint(error, "declare it with `val` if it never changes");
    }
}

static Operand evaluate(Checker *c, IrFunction *thunk, const Expr *expr, const Type *wanted, bool allows_type,
                        const char *what) {
    uint32_t errors = c->diagnostics->error_count;
    Operand operand = allows_type ? check_expression(c, expr) : check_value_for(c, expr, wanted);
    if (operand.kind != OPERAND_TYPE) operand = load_operand(c, operand);
    if (operand.kind == OPERAND_ERROR || operand.kind == OPERAND_TYPE) return operand;
    if (c->frame->varies) {
        report_varying_name(c, what);
        return no_operand();
    }
    bool stays_untyped = operand.kind == OPERAND_UNTYPED && operand.untyped->is_literal;
    if (!wanted && (stays_untyped || operand.kind == OPERAND_STRING)) return operand;
    IrValue *value = wanted ? coerce(c, operand, wanted, what) : to_value(c, operand);
    if (!value || !require_data(c, value->type, expr->span, "a constant")) return no_operand();
    if (!ir_is_constant(value)) {
        value = c->diagnostics->error_count == errors ? run(c, thunk, value, expr->span, what) : NULL;
    }
    return value_operand(value, expr->span);
}

static Operand evaluate_apart(Checker *c, const Expr *expr, const Type *wanted, bool allows_type, const char *what) {
    Frame *frame = c->frame;
    IrBuilder builder = frame->builder;
    bool was_skipped = frame->is_skipped;
    bool wanted_constant = frame->wants_constant;
    const Binding *varied = frame->varies;
    Span varied_at = frame->varies_at;
    Path path = frame->path;

    IrFunction thunk = {.span = expr->span};
    frame->builder = (IrBuilder){.module = c->ir, .function = &thunk, .block = &thunk.body, .span = expr->span};
    frame->is_skipped = false;
    frame->wants_constant = true;
    frame->varies = NULL;
    frame->path = PATH_LIVE;
    Operand operand = evaluate(c, &thunk, expr, wanted, allows_type, what);

    frame->builder = builder;
    frame->is_skipped = was_skipped;
    frame->wants_constant = wanted_constant;
    frame->varies = varied;
    frame->varies_at = varied_at;
    frame->path = path;
    return operand;
}

Operand check_constant(Checker *c, const Expr *expr, const Type *wanted, const char *what) {
    return evaluate_apart(c, expr, wanted, false, what);
}

Operand check_constant_or_type(Checker *c, const Expr *expr, const char *what) {
    return evaluate_apart(c, expr, NULL, true, what);
}

bool check_constant_u32(Checker *c, const Expr *expr, const char *what, uint32_t least, uint32_t most,
                        uint32_t *value) {
    Operand operand = check_constant(c, expr, NULL, what);
    if (operand.kind == OPERAND_UNTYPED && !is_number_literal(operand)) {
        operand = value_operand(to_value(c, operand), expr->span);
    }
    if (operand.kind == OPERAND_ERROR) return false;
    bool is_literal = operand.kind == OPERAND_UNTYPED && !operand.untyped->is_float;
    bool is_typed = operand.kind == OPERAND_VALUE && operand.type->kind == TYPE_SCALAR;
    if (!is_literal && !(is_typed && scalar_in(operand.type->scalar, HAS_INTEGER))) {
        error_at(c, expr->span, "%s must be an integer, but this is %s", what, describe(c, operand));
        return false;
    }
    Wide number = is_literal ? operand.untyped->integer : wide_of(operand.value);
    if (number < least || number > most) {
        error_at(c, expr->span, "%s must be from %u to %u, but this is %s", what, least, most, format_wide(c, number));
        return false;
    }
    *value = (uint32_t)number;
    return true;
}

const Name *check_constant_string(Checker *c, const Expr *expr, const char *what) {
    if (expr->kind == EXPR_NAME) {
        diagnostic_hint(error_at(c, expr->span, "%s must be a string", what), "write \"%s\"", expr->name->text);
        return NULL;
    }
    Operand operand = check_constant(c, expr, NULL, what);
    if (operand.kind == OPERAND_STRING) return operand.string;
    if (operand.kind != OPERAND_ERROR) {
        error_at(c, expr->span, "%s must be a string, but this is %s", what, describe(c, operand));
    }
    return NULL;
}

IrValue *known_constant(Checker *c, IrValue *value) {
    if (ir_is_constant(value)) return value;
    if (!op_is(value->op, OP_PURE) || c->depth >= MAX_CHECK_DEPTH) return NULL;
    IrValue *constant = map_get(&c->known_constants, pointer_key(value));
    if (constant) return constant;
    IrValue **operands = ARENA_ARRAY(c->arena, IrValue *, value->operand_count);
    uint32_t count = 0;
    c->depth++;
    while (count < value->operand_count && (operands[count] = known_constant(c, value->operands[count]))) count++;
    c->depth--;
    const char *fault = NULL;
    constant = count == value->operand_count ? fold(c, value, operands, &fault) : NULL;
    if (constant) map_put(c->arena, &c->known_constants, pointer_key(value), constant);
    return constant;
}
