#include "check/checker.h"

enum {
    SMALL_OPERANDS = 4,
    SMALL_CELLS = 16,
    MOST_FOLDED_CELLS = 1 << 16,
    MOST_UNROLLED_CELLS = 32, // a larger array is compared in a loop
};

IrBlock *enter_block(Checker *c, IrBlock *block) {
    IrBlock *before = c->frame->builder.block;
    c->frame->builder.block = block;
    return before;
}

void splice_block(Checker *c, const IrBlock *block) {
    if (!block->first) return;
    IrBlock *current = c->frame->builder.block;
    *(current->last ? &current->last->next : &current->first) = block->first;
    current->last = block->last;
}

IrValue *fold(Checker *c, const IrValue *instruction, IrValue *const *operands, const char **fault) {
    static const Scalar zeros[SMALL_CELLS];
    uint32_t count = instruction->operand_count;
    if (instruction->type->cells > MOST_FOLDED_CELLS) return NULL;
    const Scalar *small[SMALL_OPERANDS];
    const Scalar **cells = count <= SMALL_OPERANDS ? small : ARENA_ARRAY(c->arena, const Scalar *, count);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t size = operands[i]->type->cells;
        cells[i] = operands[i]->cells;
        if (!cells[i] && size > MOST_FOLDED_CELLS) return NULL;
        if (!cells[i]) cells[i] = size <= SMALL_CELLS ? zeros : ARENA_ARRAY(c->arena, Scalar, size);
    }
    Scalar *result = NULL;
    IrValue *constant = ir_constant_to_fill(c->ir, instruction->type, &result);
    *fault = eval_operation(instruction, cells, result);
    return *fault ? NULL : constant;
}

static bool divides_by_zero(IrOp op, IrValue *const *operands) {
    if (op != IR_DIVIDE && op != IR_REMAINDER) return false;
    const IrValue *divisor = operands[1];
    if (!ir_is_constant(divisor) || !scalar_in(divisor->type->scalar, HAS_INTEGER)) return false;
    for (uint32_t i = 0; i < divisor->type->cells; i++) {
        if (ir_cell(divisor, i).u == 0) return true;
    }
    return false;
}

// `lanes` is a swizzle's, or NULL.
static IrValue *fold_or_emit(Checker *c, IrOp op, const Type *type, IrValue *const *operands, uint32_t count,
                             const uint8_t *lanes) {
    uint32_t constants = 0;
    while (constants < count && ir_is_constant(operands[constants])) constants++;
    const char *fault = divides_by_zero(op, operands) ? "integer division by zero" : NULL;
    if (!fault && constants == count && op_is(op, OP_PURE)) {
        IrValue shape = {.op = (uint8_t)op, .type = type, .operands = (IrValue **)operands, .operand_count = count};
        if (lanes) memcpy(shape.lanes, lanes, type->count);
        IrValue *constant = fold(c, &shape, operands, &fault);
        if (constant) return constant;
    }
    if (fault && !c->frame->is_skipped) error_at(c, c->frame->builder.span, "%s (`%s`)", fault, spell(c, type));
    IrValue *instruction = ir_emit(&c->frame->builder, op, type, operands, count);
    if (lanes) memcpy(instruction->lanes, lanes, type->count);
    return instruction;
}

IrValue *emit(Checker *c, IrOp op, const Type *type, IrValue *const *operands, uint32_t count) {
    return fold_or_emit(c, op, type, operands, count, NULL);
}

IrValue *emit1(Checker *c, IrOp op, const Type *type, IrValue *a) {
    if (!ir_is_constant(a)) return ir_emit1(&c->frame->builder, op, type, a);
    return emit(c, op, type, (IrValue *[]){a, NULL}, 1);
}

IrValue *emit2(Checker *c, IrOp op, const Type *type, IrValue *a, IrValue *b) {
    if (!ir_is_constant(b) || (!ir_is_constant(a) && op != IR_DIVIDE && op != IR_REMAINDER)) {
        return ir_emit2(&c->frame->builder, op, type, a, b);
    }
    return emit(c, op, type, (IrValue *[]){a, b}, 2);
}

IrValue *emit_extract(Checker *c, IrValue *composite, uint32_t index) {
    // A stage's parameters and result are only put together to be taken apart.
    if (composite->op == IR_CONSTRUCT && composite->type->kind == TYPE_RECORD && !composite->name) {
        return composite->operands[index];
    }
    if (!ir_is_constant(composite)) return ir_extract(&c->frame->builder, composite, index);
    const Scalar *cells = composite->cells ? composite->cells + type_part_cell(composite->type, index) : NULL;
    return ir_constant(c->ir, type_part(composite->type, index), cells);
}

IrValue *emit_swizzle(Checker *c, IrValue *vector, const uint8_t *lanes, uint32_t count) {
    if (count == 1) return emit_extract(c, vector, lanes[0]);
    const Type *type = type_vector(c->types, vector->type->scalar, count);
    if (type == vector->type && memcmp(lanes, "\0\1\2\3", count) == 0) return vector;
    return fold_or_emit(c, IR_SWIZZLE, type, &vector, 1, lanes);
}

IrValue *emit_widen(Checker *c, IrValue *value, uint32_t lanes) {
    if (lanes == 1 || value->type->kind != TYPE_SCALAR) return value;
    const Type *type = type_vector(c->types, value->type->scalar, lanes);
    return ir_is_constant(value) ? ir_constant_splat(c->ir, type, ir_cell(value, 0)) : emit1(c, IR_SPLAT, type, value);
}

IrValue *emit_convert(Checker *c, IrValue *value, ScalarKind scalar) {
    if (value->type->kind == TYPE_ENUM) value = emit1(c, IR_CONVERT, value->type->element, value);
    const Type *type = type_vector(c->types, scalar, type_lanes(value->type));
    return type == value->type ? value : emit1(c, IR_CONVERT, type, value);
}

static IrValue *compare_in_loop(Checker *c, IrValue *left, IrValue *right, bool is_equal) {
    IrBuilder *builder = &c->frame->builder;
    const Type *element = left->type->element;
    IrValue *answer = ir_var(builder, NULL, ir_constant_bool(c->ir, is_equal));
    CountedLoop loop = open_counted_loop(c, NULL, ir_constant_u32(c->ir, 0), ir_constant_u32(c->ir, left->type->count));
    IrValue *a = emit2(c, IR_INDEX, element, left, loop.index);
    IrValue *part = emit_comparison(c, a, emit2(c, IR_INDEX, element, right, loop.index), is_equal);
    ir_store(builder, answer, emit2(c, is_equal ? IR_AND : IR_OR, part->type, ir_load(builder, answer), part));
    close_counted_loop(c, &loop);
    return ir_load(builder, answer);
}

IrValue *emit_comparison(Checker *c, IrValue *left, IrValue *right, bool is_equal) {
    const Type *type = left->type;
    const Type *answer_type = type_scalar(c->types, SCALAR_BOOL);
    if (type->kind == TYPE_SCALAR || type->kind == TYPE_ENUM || type->kind == TYPE_VECTOR) {
        const Type *lanes_type = type_vector(c->types, SCALAR_BOOL, type_lanes(type));
        IrValue *lanes = emit2(c, is_equal ? IR_EQUAL : IR_NOT_EQUAL, lanes_type, left, right);
        return type->kind == TYPE_VECTOR ? emit1(c, is_equal ? IR_ALL : IR_ANY, answer_type, lanes) : lanes;
    }
    if (type->kind == TYPE_ARRAY && type->cells > MOST_UNROLLED_CELLS) return compare_in_loop(c, left, right, is_equal);
    IrValue *answer = NULL;
    for (uint32_t i = 0; i < type->count; i++) {
        IrValue *a = emit_extract(c, left, i);
        IrValue *part = emit_comparison(c, a, emit_extract(c, right, i), is_equal);
        answer = answer ? emit2(c, is_equal ? IR_AND : IR_OR, answer_type, answer, part) : part;
    }
    return answer;
}
