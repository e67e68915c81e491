#include "check/checker.h"

enum { FEW_ARGUMENTS = 4 };

Diagnostic *report_argument_count(Checker *c, const Call *call, const char *name, uint32_t least, uint32_t most) {
    if (call->count >= least && call->count <= most) return NULL;
    const char *range = least == most ? "" : arena_format(c->arena, "%u or ", least);
    return error_at(c, call->expr->span, "`%s` takes %s%u argument%s, but is given %u", name, range, most, plural(most),
                    call->count);
}

static const char *name_argument(Checker *c, const Instance *instance, uint32_t index) {
    return arena_format(c->arena, "the argument `%s` of `%s`", instance->function->parameters.items[index]->name->text,
                        instance->ir->name->text);
}

static IrValue *pass_reference(Checker *c, const Instance *instance, uint32_t index, Operand argument) {
    const Type *type = instance->parameters[index];
    bool is_slice = type_is_runtime_array(type->element);
    Operand place = see_through_pointer(argument);
    if (place.kind != OPERAND_PLACE || place.type != type->element || !(is_slice || is_pointer(argument))) {
        Diagnostic *error = report_mismatch(c, argument, type, name_argument(c, instance, index));
        if (is_slice && place.type && place.type->kind == TYPE_ARRAY && place.type->count) {
            diagnostic_hint(
                error,
                "a `[]T` must lead back to a buffer; for a fixed array, take `[N]T` or `*[N]T` with a generic `N`");
        }
        return NULL;
    }
    bool is_read_only = instance->ir->parameters.items[index]->flags & IR_FLAG_READ_ONLY;
    if (is_read_only || (place.root && place.root->fixity == ASSIGNABLE)) return place.value;
    require_writable(c, place, arena_format(c->arena, "let `%s` write through", instance->ir->name->text));
    return NULL;
}

static IrValue *pass_argument(Checker *c, const Instance *instance, uint32_t index, Operand argument) {
    const Type *type = instance->parameters[index];
    if (type->kind == TYPE_POINTER) return pass_reference(c, instance, index, argument);
    IrValue *value = coerce(c, argument, type, fits(argument, type) ? NULL : name_argument(c, instance, index));
    if (!value || !type_is_handle(type) || instance->ir->instruction) return value;
    if (value->op != IR_COMBINE && value->op != IR_CALL) return value;
    diagnostic_hint(
        error_at(
            c, argument.span,
            "cannot pass `%s` to `%s`: a handle made by a call can only go straight to a built-in or an instruction",
            quote(c, argument.span), instance->ir->name->text),
        "pass the texture and the sampler, and combine them inside");
    return NULL;
}

static bool may_call(Checker *c, const Call *call) {
    const Function *function = call->callee.function;
    const char *name = function->decl->name->text;
    Diagnostic *error = NULL;
    if (function->stage || function->is_test) {
        error = error_at(c, call->expr->span, "`%s` is a %s, so it cannot be called", name,
                         function->stage ? "stage" : "test");
        diagnostic_hint(error, "move the code that both need into a plain function");
    } else {
        error = report_argument_count(c, call, name, function->parameters.count, function->parameters.count);
    }
    if (error && !function->module->file->tree->source->is_std) {
        diagnostic_note(error, function->decl->span, "`%s` is declared here", name);
    }
    return !error;
}

static IrValue *call_function(Checker *c, const Call *call) {
    Function *function = call->callee.function;
    Span span = call->expr->span;
    if (!may_call(c, call)) return NULL;
    const GenericValue *generics = function->generic_count ? infer_generics(c, function, call->arguments, span) : NULL;
    if (function->generic_count && !generics) return NULL;
    const Instance *instance = instantiate(c, function, generics, span);
    if (!instance || instance->is_signature_bad) return NULL;
    IrValue *arguments[MAX_PARAMETERS];
    bool is_good = true;
    bool has_references = false;
    for (uint32_t i = 0; i < call->count; i++) {
        arguments[i] = pass_argument(c, instance, i, call->arguments[i]);
        is_good &= arguments[i] != NULL;
        has_references |= instance->parameters[i]->kind >= TYPE_POINTER;
    }
    if (!is_good) return NULL;
    emit_at(c, span);
    IrValue *instruction = ir_call(&c->frame->builder, instance->ir, arguments, call->count);
    if (has_references) VEC_PUSH(c->arena, &c->reference_uses, instruction);
    return instruction;
}

static bool takes_pointer_first(Operand callee) {
    if (callee.kind == OPERAND_BUILT_IN) return op_is(callee.op, OP_ATOMIC);
    const DeclList *parameters = &callee.function->parameters;
    return parameters->count && parameters->items[0]->type->kind == EXPR_POINTER_TYPE;
}

static Operand pass_receiver(Checker *c, Operand callee, Operand receiver) {
    if (callee.kind == OPERAND_ERROR || receiver.kind == OPERAND_ERROR) return no_operand();
    if (!takes_pointer_first(callee)) return load_operand(c, see_through_pointer(receiver));
    return is_pointer(receiver) ? receiver : take_address(c, receiver, receiver.span);
}

// Of `a.f(b)`. Also adds `a` to the arguments.
static OUT_OF_LINE void check_member_callee(Checker *c, const Expr *callee, Call *call) {
    Operand base = check_expression(c, callee->left);
    if (base.kind == OPERAND_MODULE || base.kind == OPERAND_TYPE || base.kind == OPERAND_ERROR) {
        call->callee = check_member(c, base, callee);
        return;
    }
    call->callee = check_method_name(c, callee->name, member_span(callee), base);
    call->arguments[call->count++] = pass_receiver(c, call->callee, base);
}

static RARE void refuse_callee(Checker *c, Operand callee) {
    const char *text = quote(c, callee.span);
    Diagnostic *error = error_at(c, callee.span, "`%s` is %s, not a function", text, describe(c, callee));
    if (!callee.root) return;
    diagnostic_note(error, callee.root->span, "`%s` is declared here", callee.root->name->text);
    if (op_by_function_name(text) != IR_OP_COUNT || intrinsic_by_name(text)) {
        diagnostic_hint(error, "it hides the built-in function `%s`; rename it", text);
    }
}

// The type of the parameter that the next argument is for, if no argument can change it; else NULL.
static const Type *next_parameter_type(const Call *call) {
    const Function *function = call->callee.kind == OPERAND_FUNCTION ? call->callee.function : NULL;
    if (!function || function->generic_count || !function->instances.count) return NULL;
    return call->count < function->parameters.count ? function->instances.items[0]->parameters[call->count] : NULL;
}

static bool is_assertion(const Call *call) {
    const Expr *arguments = call->expr->list;
    return call->callee.kind == OPERAND_BUILT_IN && call->callee.op == IR_ASSERT && !call->count && arguments &&
           !arguments->next;
}

// Most built-ins take further arguments of their first one's type, so a hook's list takes that.
static bool follows_first_argument(const Call *call) {
    return call->count && call->callee.kind == OPERAND_BUILT_IN && call->callee.op != IR_SELECT;
}

// False after an error.
static bool check_arguments(Checker *c, Call *call) {
    bool is_good = call->callee.kind != OPERAND_ERROR && (!call->count || call->arguments[0].kind != OPERAND_ERROR);
    LIST_EACH (const Expr, item, call->expr->list) {
        Operand *argument = &call->arguments[call->count];
        // An unknown function may have been one that takes a type.
        if (call->callee.kind == OPERAND_ERROR) {
            check_into(c, item, argument);
        } else if (follows_first_argument(call)) {
            check_value_beside(c, item, &call->arguments[0], argument);
        } else {
            check_value_into(c, item, next_parameter_type(call), argument);
        }
        is_good &= argument->kind != OPERAND_ERROR;
        call->count++;
    }
    OperandKind kind = call->callee.kind;
    if (kind == OPERAND_ERROR || kind == OPERAND_TYPE || kind >= OPERAND_FUNCTION) return is_good;
    refuse_callee(c, call->callee);
    return false;
}

// False if it is an ordinary call.
static OUT_OF_LINE bool check_special_call(Checker *c, const Expr *expr, Operand *result) {
    const Expr *callee = expr->left;
    if (is_dollar_call(expr)) {
        *result = check_dollar_call(c, expr);
        return true;
    }
    const Intrinsic *method = callee->kind == EXPR_MEMBER ? method_intrinsic(c, callee) : NULL;
    if (method) *result = check_intrinsic(c, method, callee->left, expr);
    return method != NULL;
}

void check_call(Checker *c, const Expr *expr, Operand *result) {
    if (expr->left->kind != EXPR_NAME && check_special_call(c, expr, result)) return;
    bool is_member = expr->left->kind == EXPR_MEMBER;
    uint32_t room = count_expressions(expr->list) + is_member;
    Operand few[FEW_ARGUMENTS];
    Call call = {.expr = expr, .arguments = room <= FEW_ARGUMENTS ? few : ARENA_ARRAY(c->arena, Operand, room)};
    if (is_member) {
        check_member_callee(c, expr->left, &call);
    } else {
        check_into(c, expr->left, &call.callee);
    }
    result->span = expr->span;
    if (call.callee.kind == OPERAND_INTRINSIC) {
        *result = check_intrinsic(c, call.callee.intrinsic, NULL, expr);
    } else if (is_assertion(&call)) {
        *result = check_assertion(c, expr);
    } else if (!check_arguments(c, &call)) {
        *result = no_operand();
    } else if (call.callee.kind == OPERAND_BUILT_IN) {
        emit_at(c, expr->span);
        check_built_in(c, &call, result);
    } else {
        emit_at(c, expr->span);
        become_value(result, call.callee.kind == OPERAND_TYPE ? check_constructor(c, &call) : call_function(c, &call));
    }
}
