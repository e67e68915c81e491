#include "check/checker.h"

#include "ir/handle.h"

enum { LAST_LANE = 3 };

static Operand check_combine(Checker *c, const Call *call) {
    if (report_argument_count(c, call, "combine", 2, 2)) return no_operand();
    Operand texture = call->arguments[0];
    Operand sampler = call->arguments[1];
    bool are_values = texture.kind == OPERAND_VALUE && sampler.kind == OPERAND_VALUE;
    const Type *type = are_values ? combined_type(c->types, texture.type, sampler.type) : NULL;
    if (type) return value_operand(emit2(c, IR_COMBINE, type, texture.value, sampler.value), call->expr->span);
    diagnostic_hint(
        error_at(c, call->expr->span, "cannot `combine` %s and %s", describe(c, texture), describe(c, sampler)),
        "it takes a texture and a `Sampler`, or a depth texture and a `ShadowSampler`");
    return no_operand();
}

static IrValue *require_constant_between(Checker *c, IrValue *value, int least, int most, Span span, const char *what) {
    IrValue *constant = known_constant(c, value);
    if (!constant) {
        error_at(c, span, "%s must be a constant", what);
        return NULL;
    }
    for (uint32_t i = 0; i < constant->type->cells; i++) {
        int64_t lane = ir_cell(constant, i).i;
        if (lane >= least && lane <= most) continue;
        error_at(c, span, "%s must be from %d to %d, but has %s", what, least, most, format_wide(c, lane));
        return NULL;
    }
    return constant;
}

static IrValue *pass_operand(Checker *c, const Call *call, const TextureSignature *signature, uint32_t index) {
    IrOp op = call->callee.op;
    Operand argument = call->arguments[index];
    const Type *type = signature->operands[index];
    bool is_offset = signature->takes_offset && index + 1 == signature->count;
    bool is_lane = op == IR_GATHER && index == 2;
    bool any_sign = op != IR_IMAGE_STORE || index + 1 < signature->count;
    if (!is_offset && !is_lane && fits_loosely(&argument, type, any_sign))
        return coerce_loosely(c, &argument, type, any_sign, NULL);
    const char *what = arena_format(c->arena, "the %s of `%s`", signature->operand_names[index], op_function_name(op));
    IrValue *value = coerce_loosely(c, &argument, type, any_sign, what);
    if (!value) return NULL;
    return is_offset ? require_constant_between(c, value, TEXEL_OFFSET_MIN, TEXEL_OFFSET_MAX, argument.span, what)
                     : require_constant_between(c, value, 0, LAST_LANE, argument.span, what);
}

static bool check_count(Checker *c, const Call *call, const TextureSignature *signature) {
    IrOp op = call->callee.op;
    bool has_optional = signature->takes_offset || (op == IR_TEXTURE_SIZE && signature->count == 2);
    uint32_t least = signature->count - has_optional;
    Diagnostic *error = report_argument_count(c, call, op_function_name(op), least, signature->count);
    if (!error) return true;
    Text names = {.arena = c->arena};
    for (uint32_t i = 0; i < signature->count; i++) {
        text_format(&names, i < least ? "%s%s" : "[%s%s]", i ? ", " : "", signature->operand_names[i]);
    }
    diagnostic_hint(error, "for `%s` it is `%s(%s)`", spell(c, signature->operands[0]), op_function_name(op),
                    text_string(&names));
    return false;
}

Operand check_texture_call(Checker *c, const Call *call) {
    IrOp op = call->callee.op;
    if (op == IR_COMBINE) return check_combine(c, call);
    const char *name = op_function_name(op);
    if (!call->count) {
        error_at(c, call->expr->span, "`%s` needs a texture or an image as its first argument", name);
        return no_operand();
    }
    Operand handle = call->arguments[0];
    TextureSignature signature = texture_signature(c->types, op, handle.type ? handle.type : c->types->nothing);
    if (signature.refusal) {
        error_at(c, handle.span, "`%s` cannot take %s: %s", name, describe(c, handle), signature.refusal);
        return no_operand();
    }
    if (!check_count(c, call, &signature)) return no_operand();
    IrValue *operands[COUNT_OF(signature.operands)] = {handle.value};
    uint32_t count = 1;
    bool is_good = true;
    for (; count < call->count; count++) {
        operands[count] = pass_operand(c, call, &signature, count);
        is_good &= operands[count] != NULL;
    }
    if (!is_good) return no_operand();
    if (op == IR_TEXTURE_SIZE && count < signature.count)
        operands[count++] = ir_constant(c->ir, signature.operands[1], NULL);
    IrValue *result = emit(c, op, signature.result, operands, count);
    if (op == IR_IMAGE_LOAD || op == IR_IMAGE_STORE) VEC_PUSH(c->arena, &c->reference_uses, result);
    return value_operand(result, call->expr->span);
}
