// `assert`. Its instruction also takes the values that the condition is about, so that a failure can show them.
#include "check/checker.h"

typedef struct Assertion {
    IrValue *operands[1 + MAX_PARAMETERS]; // the condition, then the witnesses
    uint32_t count;
} Assertion;

static bool is_comparison_expression(const Expr *expr) {
    return expr->kind == EXPR_BINARY && is_comparison(expr->op);
}

// NULL if it cannot be had: an untyped number that is no literal can be given a type only once.
static IrValue *side_value(Checker *c, const Operand sides[2], uint32_t i, const IrValue *result) {
    if (sides[i].kind == OPERAND_VALUE) return sides[i].value;
    if (result->op >= IR_EQUAL && result->op <= IR_GREATER_EQUAL) return result->operands[i];
    if (!is_number_literal(sides[i])) return NULL;
    if (sides[!i].kind == OPERAND_VALUE) return settle(c, sides[i], sides[!i].type->scalar);
    const Untyped *literal = sides[i].untyped;
    if (literal->is_float) return settle(c, sides[i], SCALAR_F64);
    return wide_fits(literal->integer, SCALAR_I64) ? settle(c, sides[i], SCALAR_I64) : NULL;
}

static Operand check_comparison(Checker *c, const Expr *expr, Assertion *assertion) {
    Operand sides[2] = {check_value(c, expr->left)};
    check_right_operand(c, &sides[0], expr, &sides[1]);
    Operand result = sides[0];
    apply_binary(c, expr->op, &result, &sides[1], operator_span(expr));
    result.span = expr->span;
    if (result.kind != OPERAND_VALUE) return result;
    for (uint32_t i = 0; i < 2; i++) assertion->operands[1 + i] = side_value(c, sides, i, result.value);
    if (assertion->operands[1] && assertion->operands[2]) assertion->count = 3;
    return result;
}

// IR_ALL for `all(a < b)`, IR_ANY for `any(a < b)`, and else IR_OP_COUNT.
static IrOp reduction_of_comparison(Checker *c, const Expr *expr) {
    if (expr->kind != EXPR_CALL || expr->left->kind != EXPR_NAME) return IR_OP_COUNT;
    if (!expr->list || expr->list->next || !is_comparison_expression(expr->list)) return IR_OP_COUNT;
    const Operand *callee = unhidden_predeclared(c, expr->left->name);
    bool reduces = callee && callee->kind == OPERAND_BUILT_IN && (callee->op == IR_ALL || callee->op == IR_ANY);
    return reduces ? callee->op : IR_OP_COUNT;
}

static void witness_arguments(Assertion *assertion, const IrValue *call) {
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (!type_is_data(call->operands[i]->type)) return;
        assertion->operands[1 + i] = call->operands[i];
    }
    assertion->count = 1 + call->operand_count;
}

static Operand check_asserted(Checker *c, const Expr *expr, Assertion *assertion) {
    if (is_comparison_expression(expr)) return check_comparison(c, expr, assertion);
    if (expr->kind == EXPR_UNARY && expr->op == OPERATOR_NOT && is_comparison_expression(expr->left)) {
        Operand truth = check_comparison(c, expr->left, assertion);
        return truth.kind == OPERAND_VALUE ? value_operand(emit1(c, IR_NOT, truth.type, truth.value), expr->span)
                                           : truth;
    }
    IrOp reduction = reduction_of_comparison(c, expr);
    if (reduction != IR_OP_COUNT) {
        Operand lanes = check_comparison(c, expr->list, assertion);
        if (lanes.kind != OPERAND_VALUE || lanes.type->kind != TYPE_VECTOR) return lanes;
        return value_operand(emit1(c, reduction, lanes.type->element, lanes.value), expr->span);
    }
    Operand condition = check_value(c, expr);
    if (expr->kind == EXPR_CALL && condition.kind == OPERAND_VALUE && condition.value->op == IR_CALL) {
        witness_arguments(assertion, condition.value);
    }
    return condition;
}

static IrValue *assert_that(Checker *c, const Expr *expr);

// Each side of `&&` is asserted alone, so that a failure says which.
static IrValue *assert_both(Checker *c, const Expr *expr) {
    if (!descend(c, expr->span)) return NULL;
    IrValue *first = assert_that(c, expr->left);
    bool is_false = first && ir_is_constant(first->operands[0]) && !ir_cell(first->operands[0], 0).u;
    bool was_skipped = c->frame->is_skipped;
    c->frame->is_skipped |= is_false;
    IrValue *second = assert_that(c, expr->right);
    c->frame->is_skipped = was_skipped;
    c->depth--;
    return !first || !second ? NULL : is_false ? first : second;
}

// An IR_ASSERT, or NULL after an error.
static IrValue *assert_that(Checker *c, const Expr *expr) {
    if (expr->kind == EXPR_BINARY && expr->op == OPERATOR_AND_THEN) return assert_both(c, expr);
    Assertion assertion = {.count = 1};
    Operand condition = check_asserted(c, expr, &assertion);
    assertion.operands[0] = coerce(c, condition, type_scalar(c->types, SCALAR_BOOL), "the condition of `assert`");
    if (!assertion.operands[0]) return NULL;
    emit_at(c, expr->span);
    return ir_emit(&c->frame->builder, IR_ASSERT, NULL, assertion.operands, assertion.count);
}

Operand check_assertion(Checker *c, const Expr *call) {
    return value_operand(assert_that(c, call->list), call->span);
}
