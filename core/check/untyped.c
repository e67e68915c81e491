#include "check/checker.h"

#include <float.h>
#include <math.h>

enum { WIDE_BITS = 128 };

static IN_LINE const Untyped *keep(Checker *c, Untyped shape) {
    Untyped *untyped = arena_take(c->arena, sizeof(Untyped));
    *untyped = shape;
    return untyped;
}

static Operand untyped_operand(const Untyped *untyped, Span span) {
    return (Operand){.kind = OPERAND_UNTYPED, .span = span, .untyped = untyped};
}

Operand untyped_integer(Checker *c, Wide value, Span span) {
    return untyped_operand(
        keep(c, (Untyped){.kind = UNTYPED_INTEGER, .lanes = 1, .is_literal = true, .integer = value}), span);
}

// A shader says the same few numbers again and again, nearly always as an `f32`.
const Untyped *float_literal(Checker *c, double value) {
    uint64_t bits = (Scalar){.f = value}.u;
    const Untyped **recent = &c->recent_floats[(bits ^ bits >> 32) * 0x9E3779B97F4A7C15U >> (64 - RECENT_FLOAT_BITS)];
    if (*recent && (Scalar){.f = (*recent)->real}.u == bits) return *recent;
    const Type *f32 = type_scalar(c->types, SCALAR_F32);
    IrValue *as_f32 = fabs(value) <= FLT_MAX ? ir_constant_splat(c->ir, f32, (Scalar){.f = (float)value}) : NULL;
    return *recent = keep(c, (Untyped){.kind = UNTYPED_FLOAT,
                                       .lanes = 1,
                                       .is_float = true,
                                       .is_literal = true,
                                       .real = value,
                                       .as_f32 = as_f32});
}

Operand untyped_float(Checker *c, double value, Span span) {
    return untyped_operand(float_literal(c, value), span);
}

static Operand deferred(Checker *c, UntypedKind kind, Operator op, const Untyped *left, const Untyped *right,
                        IrValue *value, Span span) {
    uint32_t lanes[] = {left->lanes, right ? right->lanes : 1, value ? type_lanes(value->type) : 1};
    uint32_t widest = 1;
    for (uint32_t i = 0; i < COUNT_OF(lanes); i++) {
        if (lanes[i] > 1 && widest > 1 && lanes[i] != widest) {
            error_at(c, span, "these vectors differ in width: %u lanes and %u", widest, lanes[i]);
            return no_operand();
        }
        if (lanes[i] > 1) widest = lanes[i];
    }
    uint32_t operations = 1U + left->operations + (right ? right->operations : 0);
    if (operations > MAX_UNTYPED_OPERATIONS) {
        diagnostic_hint(
            error_at(c, span, "this number waits for a type through more than %d operations", MAX_UNTYPED_OPERATIONS),
            "give a part of it a type");
        return no_operand();
    }
    Untyped shape = {.kind = (uint8_t)kind,
                     .operations = (uint16_t)operations,
                     .op = (uint8_t)op,
                     .lanes = (uint8_t)widest,
                     .is_float = left->is_float || (right && right->is_float),
                     .is_literal = left->is_literal && (!right || right->is_literal) && !value};
    shape.has_integer_operation =
        needs_integer(&shape) || left->has_integer_operation || (right && right->has_integer_operation);
    shape.left = left;
    shape.right = right;
    shape.value = value;
    return untyped_operand(keep(c, shape), span);
}

static bool require_integer(Checker *c, Operator op, Operand operand) {
    if (!operand.untyped->is_float) return true;
    error_at(c, operand.span, "`%s` needs integers, but this is %s", operator_spelling(op), describe(c, operand));
    return false;
}

static Operand too_large(Checker *c, Span span) {
    error_at(c, span, "this arithmetic on literals gives a number that is too large");
    return no_operand();
}

Operand untyped_unary(Checker *c, Operator op, Operand operand, Span span) {
    const Untyped *untyped = operand.untyped;
    if (op == OPERATOR_COMPLEMENT && !require_integer(c, op, operand)) return no_operand();
    // What `~` gives depends on the type.
    if (op == OPERATOR_COMPLEMENT || !is_number_literal(operand)) {
        return deferred(c, UNTYPED_UNARY, op, untyped, NULL, NULL, span);
    }
    if (untyped->is_float) return untyped_float(c, -untyped->real, span);
    Wide negated = 0;
    if (__builtin_sub_overflow((Wide)0, untyped->integer, &negated)) return too_large(c, span);
    return untyped_integer(c, negated, span);
}

static Operand compared(Checker *c, Operator op, bool is_less, bool is_equal, bool is_greater, Span span) {
    bool answers[] = {is_equal, !is_equal, is_less, is_less || is_equal, is_greater, is_greater || is_equal};
    return value_operand(ir_constant_bool(c->ir, answers[op - OPERATOR_EQUAL]), span);
}

static Operand float_arithmetic(Checker *c, Operator op, double a, double b, Span span) {
    if (is_comparison(op)) return compared(c, op, (a < b), a == b, (a > b), span);
    double result = op == OPERATOR_ADD        ? a + b
                    : op == OPERATOR_SUBTRACT ? a - b
                    : op == OPERATOR_MULTIPLY ? a * b
                    : op == OPERATOR_DIVIDE   ? a / b
                                              : fmod(a, b);
    if (isinf(result) && isfinite(a) && isfinite(b) && b != 0) return too_large(c, span);
    // The sign of a NaN that arithmetic makes differs between processors.
    return untyped_float(c, isnan(result) ? (double)NAN : result, span);
}

// False if the result is too large.
static bool integer_result(Operator op, Wide a, Wide b, Wide *result) {
    switch (op) {
    case OPERATOR_ADD: return !__builtin_add_overflow(a, b, result);
    case OPERATOR_SUBTRACT: return !__builtin_sub_overflow(a, b, result);
    case OPERATOR_MULTIPLY: return !__builtin_mul_overflow(a, b, result);
    case OPERATOR_SHIFT_LEFT: return b < WIDE_BITS - 1 && !__builtin_mul_overflow(a, (Wide)1 << b, result);
    case OPERATOR_DIVIDE:
        if (b == -1) return !__builtin_sub_overflow((Wide)0, a, result);
        *result = a / b;
        return true;
    case OPERATOR_REMAINDER: *result = b == -1 ? 0 : a % b; return true;
    case OPERATOR_SHIFT_RIGHT: *result = a >> (b < WIDE_BITS ? b : WIDE_BITS - 1); return true;
    case OPERATOR_AND: *result = a & b; return true;
    case OPERATOR_XOR: *result = a ^ b; return true;
    default: *result = a | b; return true;
    }
}

static Operand integer_arithmetic(Checker *c, Operator op, Wide a, Wide b, Span span, Span at) {
    if (is_comparison(op)) return compared(c, op, (a < b), a == b, (a > b), span);
    const char *fault = NULL;
    if ((op == OPERATOR_DIVIDE || op == OPERATOR_REMAINDER) && b == 0) fault = "integer division by zero";
    if ((op == OPERATOR_SHIFT_LEFT || op == OPERATOR_SHIFT_RIGHT) && b < 0)
        fault = "a literal's shift count is negative";
    if (fault && c->frame->is_skipped) return untyped_integer(c, 0, span);
    if (fault) {
        error_at(c, at, "%s", fault);
        return no_operand();
    }
    Wide result = 0;
    return integer_result(op, a, b, &result) ? untyped_integer(c, result, span) : too_large(c, span);
}

static double real_of(const Untyped *literal) {
    return literal->is_float ? literal->real : (double)literal->integer;
}

Operand untyped_binary(Checker *c, Operator op, Operand left, Operand right, Span at) {
    Span span = span_join(left.span, right.span);
    const Untyped *a = left.untyped;
    const Untyped *b = right.untyped;
    if (is_bitwise(op) && !(require_integer(c, op, left) && require_integer(c, op, right))) return no_operand();
    if (is_number_literal(left) && is_number_literal(right)) {
        if (a->is_float || b->is_float) return float_arithmetic(c, op, real_of(a), real_of(b), span);
        return integer_arithmetic(c, op, a->integer, b->integer, span, at);
    }
    if (is_comparison(op)) {
        ScalarKind scalar = a->is_float || b->is_float ? SCALAR_F32 : SCALAR_I32;
        Operand first = value_operand(settle(c, left, scalar), left.span);
        Operand second = value_operand(settle(c, right, scalar), right.span);
        apply_binary(c, op, &first, &second, at);
        return first;
    }
    return deferred(c, UNTYPED_BINARY, op, a, b, NULL, span);
}

Operand untyped_shift(Checker *c, Operator op, Operand left, IrValue *count, Span span) {
    if (!require_integer(c, op, left)) return no_operand();
    return deferred(c, UNTYPED_SHIFT, op, left.untyped, NULL, count, span);
}

Operand untyped_chosen(Checker *c, Operand chosen, Operand other) {
    chosen.root = NULL;
    if (chosen.untyped->is_float || !other.untyped->is_float) return chosen;
    return untyped_binary(c, OPERATOR_MULTIPLY, chosen, untyped_float(c, 1, chosen.span), chosen.span);
}

Operand untyped_select(Checker *c, IrValue *condition, Operand left, Operand right, Span span) {
    if (ir_is_constant(condition) && condition->type->kind == TYPE_SCALAR && left.untyped->is_literal &&
        right.untyped->is_literal) {
        return ir_cell(condition, 0).u ? untyped_chosen(c, left, right) : untyped_chosen(c, right, left);
    }
    return deferred(c, UNTYPED_SELECT, OPERATOR_NONE, left.untyped, right.untyped, condition, span);
}

Operand untyped_branch(Checker *c, IrValue *branch, Operand left, Operand right, Span span) {
    return deferred(c, UNTYPED_BRANCH, OPERATOR_NONE, left.untyped, right.untyped, branch, span);
}
