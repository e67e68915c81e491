// Calls of the built-in functions, checked against the signatures of ops.def.
#include "check/checker.h"

static const char *describe_scalars(uint32_t scalars) {
    switch (scalars) {
    case HAS_FLOAT: return "floats";
    case HAS_INTEGER: return "integers";
    case HAS_NUMBER: return "numbers";
    case HAS_BOOL: return "bools";
    case HAS_F32: return "`f32`s";
    case HAS_INT32: return "`i32` or `u32`";
    default: return "numbers or bools";
    }
}

static RARE void refuse_argument(Checker *c, IrOp op, Operand argument) {
    static const char *const shapes[] = {
        [SHAPE_ANY] = "",
        [SHAPE_SCALAR] = "a pointer to ",
        [SHAPE_VECTOR] = "vectors of ",
        [SHAPE_THREE_LANES] = "3-lane vectors of ",
        [SHAPE_MATRIX] = "a matrix of ",
        [SHAPE_SQUARE] = "a square matrix of ",
    };
    const OpInfo *info = &op_table[op];
    Diagnostic *error = error_at(c, argument.span, "`%s` takes %s%s, but this is %s", info->name, shapes[info->shape],
                                 describe_scalars(info->scalars), describe(c, argument));
    TypeKind kind = argument.type ? argument.type->kind : TYPE_VOID;
    if (op == IR_LENGTH && kind == TYPE_ARRAY) {
        diagnostic_hint(error, "`len` counts an array's elements");
    } else if (op_is(op, OP_ATOMIC) && kind != TYPE_POINTER) {
        diagnostic_hint(error, "pass its address: `&%s`", quote(c, argument.span));
    }
}

// For literals alone, the kind that they would have, or a float if the function takes nothing else.
static ScalarKind infer_scalar(IrOp op, const Call *call) {
    const char *letters = op_table[op].signature + 1;
    bool is_float = !scalar_in(SCALAR_I32, op_table[op].scalars);
    for (uint32_t i = 0; i < call->count; i++) {
        const Operand *argument = &call->arguments[i];
        if (letters[i] != 'T' && letters[i] != 'S') continue;
        if (argument->kind == OPERAND_UNTYPED) is_float |= argument->untyped->is_float;
        if (argument->kind == OPERAND_VALUE && type_has_lanes_of(argument->type, op_table[op].scalars)) {
            return argument->type->scalar;
        }
    }
    return is_float ? SCALAR_F32 : SCALAR_I32;
}

// A scalar counts as a vector of one lane.
static bool accepts(IrOp op, const Type *type) {
    bool reduces = op == IR_ALL || op == IR_ANY || op == IR_DOT;
    return op_accepts(op, type) || (reduces && type_has_lanes_of(type, op_table[op].scalars));
}

// The argument that gives the width: the first, or where edges come first, the last that is a vector.
static const Operand *lead_argument(IrOp op, const Call *call) {
    if (!op_is(op, OP_EDGES_FIRST)) return &call->arguments[0];
    for (uint32_t i = call->count; i-- > 0;) {
        const Operand *argument = &call->arguments[i];
        if (argument->kind == OPERAND_VALUE && argument->type->kind == TYPE_VECTOR) return argument;
    }
    return &call->arguments[call->count - 1];
}

// The T of the signature, or NULL after an error.
static const Type *infer_type(Checker *c, IrOp op, const Call *call) {
    const Operand *lead = lead_argument(op, call);
    const Type *type = lead->type;
    if (op_is(op, OP_ATOMIC)) {
        type = type && type->kind == TYPE_POINTER ? type->element : NULL;
    } else if (lead->kind == OPERAND_UNTYPED) {
        type = type_vector(c->types, infer_scalar(op, call), lead->untyped->lanes);
    }
    if (type && accepts(op, type)) return type;
    refuse_argument(c, op, *lead);
    return NULL;
}

static OUT_OF_LINE IrValue *pass_argument(Checker *c, IrOp op, const Call *call, uint32_t index, const Type *generic) {
    char letter = op_table[op].signature[index + 1];
    const Type *type = op_letter_type(c->types, letter, generic);
    Operand argument = call->arguments[index];
    if (letter == 'P') {
        bool is_allowed =
            op == IR_ATOMIC_LOAD || require_writable(c, see_through_pointer(argument), "write atomically through");
        return is_allowed ? argument.value : NULL;
    }
    bool is_strict = letter == '2' || letter == '4' || letter == 'b';
    bool any_sign = letter == 'u' && generic;
    if (!is_strict && fits_loosely(&argument, type, any_sign))
        return coerce_loosely(c, &argument, type, any_sign, NULL);
    static const char *const ordinals[] = {"first", "second", "third", "fourth"};
    const char *what = arena_format(c->arena, "the %s argument of `%s`", ordinals[index], op_table[op].name);
    bool is_wider = letter == 'T' && type->kind == TYPE_SCALAR && argument.kind == OPERAND_VALUE &&
                    argument.type->kind == TYPE_VECTOR && argument.type->element == type;
    if (!is_wider) return coerce(c, argument, type, what);
    diagnostic_hint(report_mismatch(c, argument, type, what), "the first argument gives the width: write `%s(%s)`",
                    spell(c, argument.type), quote(c, call->arguments[0].span));
    return NULL;
}

static Operand check_transpose(Checker *c, const Call *call) {
    Operand matrix = call->arguments[0];
    if (matrix.kind != OPERAND_VALUE || matrix.type->kind != TYPE_MATRIX) {
        refuse_argument(c, IR_TRANSPOSE, matrix);
        return no_operand();
    }
    const Type *type = type_matrix(c->types, matrix.type->scalar, matrix.type->element->count, matrix.type->count);
    return value_operand(emit1(c, IR_TRANSPOSE, type, matrix.value), call->expr->span);
}

static IrValue *emit_built_in(Checker *c, IrOp op, const Type *generic, IrValue **operands, uint32_t count) {
    if (generic && generic->kind == TYPE_SCALAR && op_table[op].shape == SHAPE_VECTOR) {
        return op == IR_DOT ? emit(c, IR_MULTIPLY, generic, operands, count) : operands[0];
    }
    IrValue *result = emit(c, op, op_letter_type(c->types, op_table[op].signature[0], generic), operands, count);
    if (op == IR_BARRIER) VEC_PUSH(c->arena, &c->barriers, result);
    if (op_is(op, OP_ATOMIC)) VEC_PUSH(c->arena, &c->reference_uses, result);
    return result;
}

static bool is_choice_of_literals(IrOp op, const Call *call) {
    bool is_choice = op == IR_MIN || op == IR_MAX || op == IR_CLAMP;
    for (uint32_t i = 0; is_choice && i < call->count; i++) is_choice = is_number_literal(call->arguments[i]);
    return is_choice;
}

// Stays untyped, as arithmetic on literals does.
static OUT_OF_LINE Operand choose_literal(Checker *c, IrOp op, const Call *call) {
    Operand chosen = call->arguments[0];
    for (uint32_t i = 1; i < call->count; i++) {
        Operand other = call->arguments[i];
        Operator beats = op == IR_MIN || i == 2 ? OPERATOR_LESS : OPERATOR_GREATER;
        Operand is_better = untyped_binary(c, beats, other, chosen, call->expr->span);
        chosen = untyped_select(c, is_better.value, other, chosen, call->expr->span);
    }
    chosen.span = call->expr->span;
    return chosen;
}

// `count` is how many arguments the operation takes.
static bool has_right_count(Checker *c, const Call *call, uint32_t count) {
    if (call->count == count) return true;
    Diagnostic *error = report_argument_count(c, call, op_table[call->callee.op].name, count, count);
    if (call->callee.op == IR_ATAN && call->count == 2) diagnostic_hint(error, "write `atan2(y, x)`");
    return false;
}

static IrValue *call_by_signature(Checker *c, const Call *call) {
    IrOp op = call->callee.op;
    const OpInfo *info = &op_table[op];
    const Type *generic = info->scalars ? infer_type(c, op, call) : NULL;
    if (info->scalars && !generic) return NULL;
    IrValue *operands[4] = {0};
    bool is_good = true;
    for (uint32_t i = 0; i < call->count; i++) {
        const Operand *argument = &call->arguments[i];
        bool is_plain = info->signature[i + 1] == 'T' && generic && fits(*argument, generic);
        operands[i] = is_plain ? coerce(c, *argument, generic, NULL) : pass_argument(c, op, call, i, generic);
        is_good &= operands[i] != NULL;
    }
    return is_good ? emit_built_in(c, op, generic, operands, call->count) : NULL;
}

void check_built_in(Checker *c, const Call *call, Operand *result) {
    IrOp op = call->callee.op;
    if (op == IR_COMBINE || op_is(op, OP_TEXTURE)) {
        *result = check_texture_call(c, call);
    } else if (op == IR_SELECT) {
        *result = has_right_count(c, call, 3) ? check_select(c, call->arguments, call->expr->span) : no_operand();
    } else if (op == IR_TRANSPOSE) {
        *result = has_right_count(c, call, 1) ? check_transpose(c, call) : no_operand();
    } else if (!has_right_count(c, call, (uint32_t)strlen(op_table[op].signature) - 1)) {
        *result = no_operand();
    } else if (is_choice_of_literals(op, call)) {
        *result = choose_literal(c, op, call);
    } else {
        become_value(result, call_by_signature(c, call));
    }
}
