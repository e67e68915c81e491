// Making values and taking them apart. Producers spell `vec4(v, 1)` a lane at a time, which is put together again here.
#include "spirv/reader/state.h"

enum { MAX_LANES = 4, MAX_PARTS_COPIED = 4096 };

IrValue *lift_part(Reader *r, IrValue *whole, uint32_t index) {
    lift_require(r, type_is_data(whole->type) && index < whole->type->count, "a value has no such part");
    if (whole->name) return ir_extract(&r->b, whole, index);
    if (whole->op == IR_SPLAT) return whole->operands[0];
    if (whole->op == IR_SWIZZLE) return lift_part(r, whole->operands[0], whole->lanes[index]);
    return part_of(&r->b, whole, index);
}

IrValue *lift_splat(Reader *r, IrValue *scalar, uint32_t lanes) {
    lift_require(r, scalar->type->kind == TYPE_SCALAR, "an operand is not a scalar");
    if (lanes == 1) return scalar;
    const Type *type = type_vector(r->types, scalar->type->scalar, lanes);
    if (ir_is_constant(scalar)) return ir_constant_splat(r->module, type, ir_cell(scalar, 0));
    return ir_emit1(&r->b, IR_SPLAT, type, scalar);
}

// NULL unless it is a lane of a vector.
static IrValue *vector_behind(const IrValue *part) {
    bool is_lane = part->op == IR_EXTRACT && !part->name && part->operands[0]->type->kind == TYPE_VECTOR;
    return is_lane ? part->operands[0] : NULL;
}

// `lanes` are all of one vector.
static IrValue *swizzle_of(Reader *r, IrValue *const *lanes, uint32_t count) {
    IrValue *vector = lanes[0]->operands[0];
    bool is_whole = count == vector->type->count;
    for (uint32_t i = 0; i < count; i++) is_whole &= lanes[i]->index == i;
    if (is_whole) return vector;
    IrValue *swizzle = ir_emit1(&r->b, IR_SWIZZLE, type_vector(r->types, vector->type->scalar, count), vector);
    for (uint32_t i = 0; i < count; i++) swizzle->lanes[i] = (uint8_t)lanes[i]->index;
    return swizzle;
}

static IrValue *make_vector(Reader *r, const Type *type, IrValue *const *parts, uint32_t count) {
    uint32_t lanes = 0;
    bool is_splat = count == type->count, is_constant = is_splat;
    for (uint32_t i = 0; i < count; i++) {
        lift_require(r, type_has_lanes_of(parts[i]->type, type->contains), "a vector has the wrong parts");
        lanes += type_lanes(parts[i]->type);
        is_splat &= parts[i] == parts[0];
        is_constant &= ir_is_constant(parts[i]);
    }
    lift_require(r, count && lanes == type->count, "a vector has the wrong parts");
    if (is_splat) return lift_splat(r, parts[0], count);
    if (is_constant) {
        Scalar *cells = ARENA_ARRAY(r->module->arena, Scalar, count);
        for (uint32_t i = 0; i < count; i++) cells[i] = ir_cell(parts[i], 0);
        return ir_constant(r->module, type, cells);
    }
    IrValue *groups[MAX_LANES] = {0};
    uint32_t group_count = 0;
    for (uint32_t i = 0, run = 0; i < count; i += run) {
        const IrValue *vector = vector_behind(parts[i]);
        for (run = 1; vector && i + run < count && vector_behind(parts[i + run]) == vector;) run++;
        groups[group_count++] = run > 1 ? swizzle_of(r, parts + i, run) : parts[i];
    }
    return group_count == 1 ? groups[0] : ir_emit(&r->b, IR_CONSTRUCT, type, groups, group_count);
}

IrValue *lift_first_lanes(Reader *r, IrValue *value, uint32_t count) {
    lift_require(r, type_has_lanes_of(value->type, HAS_SCALAR) && type_lanes(value->type) >= count,
                 "an operand has too few lanes");
    if (type_lanes(value->type) == count) return value;
    IrValue *lanes[MAX_LANES] = {0};
    for (uint32_t i = 0; i < count; i++) lanes[i] = lift_part(r, value, i);
    return count == 1 ? lanes[0] : make_vector(r, type_vector(r->types, value->type->scalar, count), lanes, count);
}

static IrValue **room_for_parts(Reader *r, const Type *type) {
    if (type->cells > (uint64_t)MAX_PARTS_COPIED * MAX_LANES * MAX_LANES || type->count > MAX_PARTS_COPIED) {
        lift_refuse(r, "type size", "a copy between layouts of a type as large as `%s`", type_name(r->scratch, type));
    }
    return ARENA_ARRAY(r->scratch, IrValue *, type->count);
}

IrValue *lift_transpose(Reader *r, IrValue *value) {
    const Type *type = value->type;
    if (type->kind == TYPE_MATRIX) {
        if (value->op == IR_TRANSPOSE) return value->operands[0];
        const Type *flipped = type_matrix(r->types, type->scalar, type->element->count, type->count);
        return ir_emit1(&r->b, IR_TRANSPOSE, flipped, value);
    }
    lift_require(r, type->kind == TYPE_ARRAY && type->count, "an operand is not a matrix");
    IrValue **parts = room_for_parts(r, type);
    for (uint32_t i = 0; i < type->count; i++) parts[i] = lift_transpose(r, lift_part(r, value, i));
    return ir_emit(&r->b, IR_CONSTRUCT, type_array(r->types, parts[0]->type, type->count), parts, type->count);
}

uint32_t lift_member_count(Reader *r, const Instruction *type) {
    return type->opcode == SpvOpTypeStruct ? type->operand_count : lift_type(r, type)->count;
}

IrValue *lift_member(Reader *r, IrValue *whole, const Instruction *type, uint32_t index) {
    Storage storage = lift_storage_of(r, type, index);
    if (!storage.is_split) {
        IrValue *part = lift_part(r, whole, storage.field);
        return storage.is_transposed ? lift_transpose(r, part) : part;
    }
    const Type *vector = lift_type(r, lift_part_type(r, type, index));
    IrValue *lanes[MAX_LANES] = {0};
    for (uint32_t i = 0; i < vector->count; i++) lanes[i] = lift_part(r, whole, storage.field + i);
    return make_vector(r, vector, lanes, vector->count);
}

// What the fields that hold a member are to be. Returns how many there are.
static uint32_t as_stored(Reader *r, const Instruction *type, uint32_t index, IrValue *member, IrValue **fields) {
    Storage storage = lift_storage_of(r, type, index);
    lift_require(r, member->type == lift_type(r, lift_part_type(r, type, index)), "a value has the wrong parts");
    if (!storage.is_split) {
        fields[0] = storage.is_transposed ? lift_transpose(r, member) : member;
        return 1;
    }
    for (uint32_t i = 0; i < member->type->count; i++) fields[i] = lift_part(r, member, i);
    return member->type->count;
}

IrValue *lift_assemble(Reader *r, const Instruction *type, IrValue *const *parts, uint32_t count) {
    const Type *whole = lift_type(r, type);
    if (whole->kind == TYPE_VECTOR) return make_vector(r, whole, parts, count);
    lift_require(r, count && count == lift_member_count(r, type), "a value has the wrong parts");
    IrValue *value = ir_value_new(&r->b, IR_CONSTRUCT, whole, whole->count);
    for (uint32_t i = 0, at = 0; i < count; i++) at += as_stored(r, type, i, parts[i], value->operands + at);
    return ir_append(r->b.block, value);
}

static IrValue *copy_logical(Reader *r, IrValue *value, const Instruction *from, const Instruction *to) {
    if (value->type == lift_type(r, to)) return value;
    IrValue **parts = room_for_parts(r, lift_type(r, from));
    uint32_t count = lift_member_count(r, from);
    for (uint32_t i = 0; i < count; i++) {
        IrValue *part = lift_member(r, value, from, i);
        parts[i] = copy_logical(r, part, lift_part_type(r, from, i), lift_part_type(r, to, i));
    }
    return lift_assemble(r, to, parts, count);
}

static IrValue *construct(Reader *r, const Instruction *instruction) {
    IrValue **parts = ARENA_ARRAY(r->scratch, IrValue *, instruction->operand_count);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        bool repeats = i && instruction->operands[i] == instruction->operands[i - 1];
        parts[i] = repeats ? parts[i - 1] : lift_operand(r, instruction, i);
    }
    return lift_assemble(r, lift_type_of(r, instruction), parts, instruction->operand_count);
}

static IrValue *extract(Reader *r, const Instruction *instruction) {
    const Instruction *type = lift_type_of(r, lift_follow(r, instruction, 0));
    IrValue *value = lift_operand(r, instruction, 0);
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        value = lift_member(r, value, type, instruction->operands[i]);
        type = lift_part_type(r, type, instruction->operands[i]);
    }
    return value;
}

// `step` is the operand that picks a part of `whole`.
static IrValue *insert(Reader *r, const Instruction *instruction, uint32_t step, IrValue *whole,
                       const Instruction *type) {
    uint32_t index = spirv_operand(instruction, step);
    IrValue *part =
        step + 1 >= instruction->operand_count
            ? lift_operand(r, instruction, 0)
            : insert(r, instruction, step + 1, lift_member(r, whole, type, index), lift_part_type(r, type, index));
    IrValue *fields[MAX_LANES] = {0};
    for (uint32_t i = 0, count = as_stored(r, type, index, part, fields); i < count; i++) {
        whole = ir_emit2(&r->b, IR_INSERT, whole->type, whole, fields[i]);
        whole->index = lift_storage_of(r, type, index).field + i;
    }
    return whole;
}

static IrValue *shuffle(Reader *r, const Instruction *instruction) {
    const Type *type = lift_result_type(r, instruction);
    lift_require(r, type->kind == TYPE_VECTOR && instruction->operand_count == type->count + 2, "a shuffle is amiss");
    IrValue *first = lift_operand(r, instruction, 0);
    IrValue *second = instruction->operands[0] == instruction->operands[1] ? first : lift_operand(r, instruction, 1);
    IrValue *lanes[MAX_LANES] = {0};
    for (uint32_t i = 0; i < type->count; i++) {
        uint32_t lane = instruction->operands[i + 2];
        if (lane == UINT32_MAX) lane = 0; // any will do
        lanes[i] =
            lane < first->type->count ? lift_part(r, first, lane) : lift_part(r, second, lane - first->type->count);
    }
    return make_vector(r, type, lanes, type->count);
}

static IrValue *vector_operand(Reader *r, const Instruction *instruction) {
    IrValue *vector = lift_operand(r, instruction, 0);
    lift_require(r, vector->type->kind == TYPE_VECTOR, "an operand is not a vector");
    return vector;
}

static IrValue *insert_at_run_time(Reader *r, const Instruction *instruction) {
    IrValue *vector = vector_operand(r, instruction);
    IrValue *copy = lift_variable(r, NULL, vector->type);
    ir_store(&r->b, copy, vector);
    IrValue *lane = ir_element(&r->b, copy, lift_index(r, instruction, 2));
    ir_store(&r->b, lane, lift_operand(r, instruction, 1));
    return ir_load(&r->b, copy);
}

IrValue *lift_composite_operation(Reader *r, const Instruction *instruction) {
    switch (instruction->opcode) {
    case SpvOpCompositeConstruct: return construct(r, instruction);
    case SpvOpCompositeExtract: return extract(r, instruction);
    case SpvOpCompositeInsert:
        return insert(r, instruction, 2, lift_operand(r, instruction, 1), lift_type_of(r, instruction));
    case SpvOpVectorShuffle: return shuffle(r, instruction);
    case SpvOpVectorExtractDynamic: {
        IrValue *vector = vector_operand(r, instruction);
        return ir_emit2(&r->b, IR_INDEX, vector->type->element, vector, lift_index(r, instruction, 1));
    }
    case SpvOpVectorInsertDynamic: return insert_at_run_time(r, instruction);
    case SpvOpTranspose: return lift_transpose(r, lift_operand(r, instruction, 0));
    case SpvOpCopyObject: return lift_operand(r, instruction, 0);
    case SpvOpCopyLogical:
        return copy_logical(r, lift_operand(r, instruction, 0), lift_type_of(r, lift_follow(r, instruction, 0)),
                            lift_type_of(r, instruction));
    default: return NULL;
    }
}
