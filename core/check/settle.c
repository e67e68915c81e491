#include "check/checker.h"

#include "base/number.h"

#include <math.h>

const char *format_wide(Checker *c, Wide value) {
    char digits[48];
    char *at = digits + sizeof digits;
    *--at = '\0';
    Wide rest = value;
    do {
        int digit = (int)(rest % 10);
        *--at = (char)('0' + (digit < 0 ? -digit : digit));
        rest /= 10;
    } while (rest);
    return arena_format(c->arena, "%s%s", value < 0 ? "-" : "", at);
}

static Wide least_of(ScalarKind scalar) {
    return scalar_in(scalar, HAS_SIGNED) ? -((Wide)1 << (scalar_bits(scalar) - 1)) : 0;
}

static Wide most_of(ScalarKind scalar) {
    return least_of(scalar) + ((Wide)1 << scalar_bits(scalar)) - 1;
}

bool wide_fits(Wide value, ScalarKind scalar) {
    return value >= least_of(scalar) && value <= most_of(scalar);
}

typedef struct Settling {
    Checker *c;
    Span span;
} Settling;

static IrValue *settle_integer(const Settling *settling, Wide value, const Type *type) {
    Checker *c = settling->c;
    ScalarKind scalar = type->scalar;
    if (wide_fits(value, scalar)) return ir_constant_splat(c->ir, type, (Scalar){.u = (uint64_t)value});
    if (c->frame->is_skipped) return ir_constant(c->ir, type, NULL);
    Diagnostic *error =
        error_at(c, settling->span, "%s does not fit in `%s`, which holds %s to %s", format_wide(c, value),
                 scalar_name(scalar), format_wide(c, least_of(scalar)), format_wide(c, most_of(scalar)));
    if (value < 0 && scalar_in(scalar, HAS_UNSIGNED)) {
        diagnostic_hint(error, "the same bits are `~%s`", format_wide(c, ~value));
    } else if (scalar == SCALAR_I32 && wide_fits(value, SCALAR_U32)) {
        diagnostic_hint(error, "it fits in a `u32`: write `%s as u32`", format_wide(c, value));
    }
    return NULL;
}

static IrValue *settle_float(const Settling *settling, const Untyped *literal, const Type *type) {
    Checker *c = settling->c;
    // Going through a double would round a large integer twice.
    double exact = literal->is_float            ? literal->real
                   : type->scalar == SCALAR_F32 ? (double)(float)literal->integer
                                                : (double)literal->integer;
    double rounded = number_round(exact, scalar_bits(type->scalar));
    if (!isinf(rounded) || isinf(exact)) return ir_constant_splat(c->ir, type, (Scalar){.f = rounded});
    error_at(c, settling->span, "%s does not fit in `%s`", number_format_real(c->arena, exact, 64),
             scalar_name(type->scalar));
    return NULL;
}

bool needs_integer(const Untyped *untyped) {
    if (untyped->is_float || untyped->kind == UNTYPED_INTEGER) return false;
    Operator op = untyped->op;
    return op == OPERATOR_COMPLEMENT || (op >= OPERATOR_DIVIDE && op <= OPERATOR_OR);
}

static IrValue *settle_part(const Settling *settling, const Untyped *untyped, ScalarKind scalar, uint32_t lanes);

static IrValue *settle_branch(const Settling *settling, const Untyped *untyped, const Type *type) {
    Checker *c = settling->c;
    IrControl *control = untyped->value->control;
    bool is_good = true;
    for (uint32_t i = 0; i < 2; i++) {
        IrBlock *outside = enter_block(c, &control->blocks[i]);
        IrValue *value =
            settle_part(settling, i == IR_THEN ? untyped->left : untyped->right, type->scalar, untyped->lanes);
        if (value) ir_emit1(&c->frame->builder, IR_YIELD, NULL, value);
        enter_block(c, outside);
        is_good &= value != NULL;
    }
    return is_good ? ir_add_to_list(&c->frame->builder, &control->results, IR_RESULT, type) : NULL;
}

static IrValue *settle_operation(const Settling *settling, const Untyped *untyped, const Type *type) {
    Checker *c = settling->c;
    if (untyped->kind == UNTYPED_BRANCH) return settle_branch(settling, untyped, type);
    ScalarKind right_scalar = is_shift(untyped->op) ? SCALAR_U32 : type->scalar;
    IrValue *left = settle_part(settling, untyped->left, type->scalar, untyped->lanes);
    if (!left) return NULL;
    if (untyped->kind == UNTYPED_UNARY) return emit1(c, lane_operation(untyped->op), type, left);
    IrValue *right = untyped->kind == UNTYPED_SHIFT
                         ? emit_widen(c, untyped->value, untyped->lanes)
                         : settle_part(settling, untyped->right, right_scalar, untyped->lanes);
    if (!right) return NULL;
    if (untyped->kind == UNTYPED_SELECT) return emit(c, IR_SELECT, type, (IrValue *[]){untyped->value, left, right}, 3);
    return emit2(c, lane_operation(untyped->op), type, left, right);
}

static IrValue *settle_whole(const Settling *settling, const Untyped *untyped, ScalarKind scalar) {
    Checker *c = settling->c;
    const Type *type = type_vector(c->types, scalar, untyped->lanes);
    bool wants_float = scalar_in(scalar, HAS_FLOAT);
    if (untyped->kind <= UNTYPED_FLOAT) {
        return wants_float ? settle_float(settling, untyped, type) : settle_integer(settling, untyped->integer, type);
    }
    if (!wants_float || !needs_integer(untyped)) return settle_operation(settling, untyped, type);
    IrValue *integer = settle_operation(settling, untyped, type_vector(c->types, SCALAR_I32, untyped->lanes));
    if (!integer || ir_is_constant(integer)) return integer ? emit_convert(c, integer, scalar) : NULL;
    report_mismatch(c, value_operand(integer, settling->span), type, "the value");
    return NULL;
}

static IrValue *settle_part(const Settling *settling, const Untyped *untyped, ScalarKind scalar, uint32_t lanes) {
    Checker *c = settling->c;
    if (!descend(c, settling->span)) return NULL;
    IrValue *value = settle_whole(settling, untyped, scalar);
    c->depth--;
    return value ? emit_widen(c, value, lanes) : NULL;
}

IrValue *settle_untyped(Checker *c, const Untyped *untyped, Span span, ScalarKind scalar) {
    Span before = c->frame->builder.span;
    emit_at(c, span);
    IrValue *value = settle_whole(&(Settling){c, span}, untyped, scalar);
    emit_at(c, before);
    return value;
}
