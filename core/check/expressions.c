#include "check/checker.h"

static Operand check_member_expression(Checker *c, const Expr *expr) {
    if (expr->left->kind == EXPR_DOLLAR && name_is(expr->left->name, "target")) return check_target_field(c, expr);
    return check_member(c, check_expression(c, expr->left), expr);
}

static Operand check_cast_expression(Checker *c, const Expr *expr) {
    const Type *type = check_type(c, expr->right);
    // A hook's number or bool is converted as a literal would be.
    Operand operand =
        check_value_for(c, expr->left, type && type->kind != TYPE_SCALAR && is_hook_call(expr->left) ? type : NULL);
    return type ? check_cast(c, operand, type, expr->span) : no_operand();
}

static Operand refuse_pointer_type(Checker *c, const Expr *expr) {
    diagnostic_hint(
        error_at(c, expr->span, "the pointer `%s` can only be the type of a parameter", quote(c, expr->span)),
        "a GPU cannot store or return a pointer; keep an index instead");
    return no_operand();
}

static OUT_OF_LINE Operand check_other_compound(Checker *c, const Expr *expr) {
    switch ((ExprKind)expr->kind) {
    case EXPR_MEMBER: return check_member_expression(c, expr);
    case EXPR_INDEX: return check_index(c, expr);
    case EXPR_UNARY: return check_unary(c, expr);
    case EXPR_CONDITIONAL: return check_conditional(c, expr, NULL);
    case EXPR_CAST: return check_cast_expression(c, expr);
    case EXPR_BRACES: return check_braces(c, expr);
    case EXPR_ARRAY_TYPE: return check_array_type(c, expr);
    case EXPR_POINTER_TYPE: return refuse_pointer_type(c, expr);
    case EXPR_DOLLAR: return check_dollar(c, expr);
    default: return no_operand();
    }
}

static OUT_OF_LINE void check_compound(Checker *c, const Expr *expr, Operand *result) {
    if (descend(c, expr->span)) {
        if (expr->kind == EXPR_CALL) {
            check_call(c, expr, result);
        } else if (expr->kind == EXPR_BINARY) {
            check_binary(c, expr, result);
        } else {
            *result = check_other_compound(c, expr);
        }
        result->span = expr->span;
        c->depth--;
    } else {
        *result = no_operand();
    }
    if (result->kind == OPERAND_ERROR) c->frame->has_met_error = true;
}

static OUT_OF_LINE void check_literal(Checker *c, const Expr *expr, Operand *result) {
    if (expr->kind == EXPR_STRING) {
        *result = (Operand){.kind = OPERAND_STRING, .span = expr->span, .string = expr->name};
    } else if (expr->kind == EXPR_BOOL) {
        *result = value_operand(ir_constant_bool(c->ir, expr->integer), expr->span);
    } else if (expr->kind == EXPR_FLOAT) {
        const Untyped *literal = float_literal(c, expr->real);
        *result = (Operand){.kind = OPERAND_UNTYPED, .span = expr->span, .untyped = literal};
    } else {
        *result = untyped_integer(c, expr->integer, expr->span);
    }
}

void check_into(Checker *c, const Expr *expr, Operand *result) {
    if (expr->kind == EXPR_NAME) {
        check_name(c, expr, result);
    } else if (expr->kind >= EXPR_INTEGER && expr->kind <= EXPR_STRING) {
        check_literal(c, expr, result);
    } else {
        check_compound(c, expr, result);
    }
}

Operand check_with_type(Checker *c, const Expr *expr, const Type *wanted, const Type *beside) {
    Operand operand = no_operand();
    if (descend(c, expr->span)) {
        operand =
            expr->kind == EXPR_CALL ? check_hook_value(c, expr, wanted, beside) : check_conditional(c, expr, wanted);
        operand.span = expr->span;
        c->depth--;
    }
    if (operand.kind == OPERAND_ERROR) c->frame->has_met_error = true;
    return operand;
}

void check_value_beside(Checker *c, const Expr *expr, const Operand *left, Operand *right) {
    if (is_hook_call(expr) && left->kind == OPERAND_VALUE &&
        (left->type->kind == TYPE_VECTOR || left->type->kind == TYPE_MATRIX)) {
        *right = check_with_type(c, expr, NULL, left->type);
    } else {
        check_value_into(c, expr, NULL, right);
    }
}

IrValue *check_condition(Checker *c, const Expr *expr) {
    const Type *type = type_scalar(c->types, SCALAR_BOOL);
    IrValue *condition = coerce(c, check_value_for(c, expr, type), type, "the condition");
    // After an error, a stand-in that hides no further ones.
    return condition ? condition : ir_constant_bool(c->ir, true);
}
