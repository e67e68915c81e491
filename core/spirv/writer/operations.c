// Operations on values: those that ops.def spells, and the ones that it leaves to the writer.
#include "ir/zero_divisor.h"
#include "spirv/writer/state.h"

// A spelling is an opcode, or a GLSL.std.450 instruction with this bit set; 0 is the writer's own.
enum { IS_EXTENDED = 1 << 15 };

static const uint16_t spellings[IR_OP_COUNT][SCALAR_KIND_COUNT] = {
#define CORE(name) SpvOp##name
#define GLSL(name) (IS_EXTENDED | GLSLstd450##name)
#define OWN 0
#define NONE 0
#define OP(id, name, signature, scalars, shape, flags, real, with_sign, without_sign, truth, evaluation)               \
    {[SCALAR_F16] = real,      [SCALAR_F32] = real,         [SCALAR_F64] = real,         [SCALAR_I32] = with_sign,     \
     [SCALAR_I64] = with_sign, [SCALAR_U32] = without_sign, [SCALAR_U64] = without_sign, [SCALAR_BOOL] = truth},
#include "ir/ops.def"
#undef OP
};

// The first operand picks the column, or what it points to.
static uint32_t spelling_of(const IrValue *instruction) {
    const Type *type = instruction->operand_count ? instruction->operands[0]->type : instruction->type;
    return spellings[instruction->op][(type->kind == TYPE_POINTER ? type->element : type)->scalar];
}

Id spv_spread(Writer *w, ScalarKind scalar, uint32_t lanes, Id value) {
    if (lanes == 1) return value;
    const uint32_t words[] = {spv_vector_type(w, scalar, lanes), value, value, value, value};
    return spv_compute(w, SpvOpCompositeConstruct, words, 1 + lanes);
}

Id spv_select(Writer *w, const Type *type, const Type *condition_type, Id condition, Id if_true, Id if_false) {
    if (w->options->version < 14 && condition_type->kind == TYPE_SCALAR) {
        condition = spv_spread(w, SCALAR_BOOL, type_lanes(type), condition);
    }
    return COMPUTE(w, SpvOpSelect, spv_type(w, type), condition, if_true, if_false);
}

static OUT_OF_LINE Id construct(Writer *w, const IrValue *instruction) {
    if (instruction->operands[0]->type == instruction->type) return spv_value(w, instruction->operands[0]);
    uint32_t mark = w->stack.count;
    spv_push(w, spv_type(w, instruction->type));
    for (uint32_t i = 0; i < instruction->operand_count; i++) spv_push(w, spv_value(w, instruction->operands[i]));
    return spv_pop_compute(w, mark, SpvOpCompositeConstruct);
}

static Id swizzle(Writer *w, const IrValue *instruction, Id type, Id vector) {
    const uint8_t *lanes = instruction->lanes;
    const uint32_t words[] = {type, vector, vector, lanes[0], lanes[1], lanes[2], lanes[3]};
    return spv_compute(w, SpvOpVectorShuffle, words, 3 + instruction->type->count);
}

static OUT_OF_LINE Id index_value(Writer *w, const IrValue *instruction) {
    Id type = spv_type(w, instruction->type);
    Id composite = spv_value(w, instruction->operands[0]);
    const IrValue *index = instruction->operands[1];
    if (ir_is_constant(index) && ir_cell(index, 0).u < instruction->operands[0]->type->count) {
        return COMPUTE(w, SpvOpCompositeExtract, type, composite, (uint32_t)ir_cell(index, 0).u);
    }
    return COMPUTE(w, SpvOpVectorExtractDynamic, type, composite, spv_value(w, index));
}

static Id resize_integer(Writer *w, const Type *from, const Type *to, Id value) {
    Id type = spv_type(w, to);
    if (scalar_bits(from->scalar) == scalar_bits(to->scalar)) return COMPUTE(w, SpvOpBitcast, type, value);
    if (from->scalar != SCALAR_U32) return COMPUTE(w, SpvOpSConvert, type, value);
    // OpUConvert gives only unsigned types.
    Id widened = COMPUTE(w, SpvOpUConvert, spv_vector_type(w, SCALAR_U64, type_lanes(to)), value);
    return to->scalar == SCALAR_U64 ? widened : COMPUTE(w, SpvOpBitcast, type, widened);
}

static Id one(Writer *w, const Type *type) {
    return spv_splat(w, type, scalar_in(type->scalar, HAS_FLOAT) ? (Scalar){.f = 1} : (Scalar){.u = 1});
}

static Id convert(Writer *w, const Type *from, const Type *to, Id value) {
    if (from->scalar == to->scalar) return value;
    Id type = spv_type(w, to);
    bool from_float = scalar_in(from->scalar, HAS_FLOAT);
    bool to_float = scalar_in(to->scalar, HAS_FLOAT);
    if (from->scalar == SCALAR_BOOL) {
        Id if_true = one(w, to);
        return COMPUTE(w, SpvOpSelect, type, value, if_true, spv_zero(w, to));
    }
    if (to->scalar == SCALAR_BOOL) {
        return COMPUTE(w, from_float ? SpvOpFUnordNotEqual : SpvOpINotEqual, type, value, spv_zero(w, from));
    }
    if (from_float && to_float) return COMPUTE(w, SpvOpFConvert, type, value);
    if (from_float)
        return COMPUTE(w, scalar_in(to->scalar, HAS_SIGNED) ? SpvOpConvertFToS : SpvOpConvertFToU, type, value);
    if (to_float)
        return COMPUTE(w, scalar_in(from->scalar, HAS_SIGNED) ? SpvOpConvertSToF : SpvOpConvertUToF, type, value);
    return resize_integer(w, from, to, value);
}

// OpSRem is undefined on negative operands in Vulkan, and wrong on some GPUs.
static Id signed_remainder(Writer *w, Id type, Id dividend, Id divisor) {
    Id quotient = COMPUTE(w, SpvOpSDiv, type, dividend, divisor);
    Id whole = COMPUTE(w, SpvOpIMul, type, divisor, quotient);
    return COMPUTE(w, SpvOpISub, type, dividend, whole);
}

static Id by_column(Writer *w, SpvOp opcode, const Type *matrix, Id left, Id right) {
    Id column = spv_type(w, matrix->element);
    uint32_t words[5] = {spv_type(w, matrix)};
    for (uint32_t i = 0; i < matrix->count; i++) {
        Id a = COMPUTE(w, SpvOpCompositeExtract, column, left, i);
        Id b = COMPUTE(w, SpvOpCompositeExtract, column, right, i);
        words[1 + i] = COMPUTE(w, opcode, column, a, b);
    }
    return spv_compute(w, SpvOpCompositeConstruct, words, 1 + matrix->count);
}

static SpvOp product_opcode(const IrValue *instruction) {
    if (instruction->operands[0]->type->kind == TYPE_VECTOR) return SpvOpVectorTimesMatrix;
    return instruction->operands[1]->type->kind == TYPE_VECTOR ? SpvOpMatrixTimesVector : SpvOpMatrixTimesMatrix;
}

static bool is_transposed(const IrValue *matrix) {
    while (matrix->op == IR_COPY || matrix->op == IR_MATRIX_SCALE) matrix = matrix->operands[0];
    return matrix->op == IR_TRANSPOSE;
}

// Mesa crashes on a product of two transposes that are not square, scaled or not. So the right one is made afresh.
static Id product(Writer *w, const IrValue *instruction, const Id *words) {
    const IrValue *left = instruction->operands[0], *right = instruction->operands[1];
    if (!is_transposed(left) || !is_transposed(right)) return spv_compute(w, product_opcode(instruction), words, 3);
    Id column = spv_type(w, right->type->element);
    uint32_t parts[5] = {spv_type(w, right->type)};
    for (uint32_t i = 0; i < right->type->count; i++)
        parts[1 + i] = COMPUTE(w, SpvOpCompositeExtract, column, words[2], i);
    Id rebuilt = spv_compute(w, SpvOpCompositeConstruct, parts, 1 + right->type->count);
    return COMPUTE(w, SpvOpMatrixTimesMatrix, words[0], words[1], rebuilt);
}

static Id integer_dot(Writer *w, const Type *vector, Id left, Id right) {
    Id lane = spv_type(w, vector->element);
    Id products = COMPUTE(w, SpvOpIMul, spv_type(w, vector), left, right);
    Id sum = COMPUTE(w, SpvOpCompositeExtract, lane, products, 0);
    for (uint32_t i = 1; i < vector->count; i++) {
        Id next = COMPUTE(w, SpvOpCompositeExtract, lane, products, i);
        sum = COMPUTE(w, SpvOpIAdd, lane, sum, next);
    }
    return sum;
}

static Id saturate(Writer *w, const Type *type, Id value) {
    Id low = spv_zero(w, type);
    Id high = one(w, type);
    return EXTENDED(w, GLSLstd450FClamp, spv_type(w, type), value, low, high);
}

// `words` is the result's type, then the operands.
static OUT_OF_LINE Id own_operation(Writer *w, const IrValue *instruction, const Id *words) {
    const Type *type = instruction->type;
    const Type *first = instruction->operands[0]->type;
    switch (instruction->op) {
    case IR_SPLAT: return spv_spread(w, type->scalar, type->count, words[1]);
    case IR_EXTRACT: return COMPUTE(w, SpvOpCompositeExtract, words[0], words[1], instruction->index);
    case IR_INSERT: return COMPUTE(w, SpvOpCompositeInsert, words[0], words[2], words[1], instruction->index);
    case IR_SWIZZLE: return swizzle(w, instruction, words[0], words[1]);
    case IR_CONVERT: return convert(w, first, type, words[1]);
    case IR_SELECT: return spv_select(w, type, first, words[1], words[2], words[3]);
    case IR_REMAINDER: return signed_remainder(w, words[0], words[1], words[2]);
    case IR_MATRIX_ADD: return by_column(w, SpvOpFAdd, type, words[1], words[2]);
    case IR_MATRIX_SUBTRACT: return by_column(w, SpvOpFSub, type, words[1], words[2]);
    case IR_PRODUCT: return product(w, instruction, words);
    case IR_SIGN: return EXTENDED(w, GLSLstd450UMin, words[0], words[1], one(w, type));
    case IR_SATURATE: return saturate(w, type, words[1]);
    case IR_DOT: return integer_dot(w, first, words[1], words[2]);
    default: return words[1]; // a copy, or `abs` of what has no sign
    }
}

// The optimiser of SPIRV-Tools 2023.1 takes the constants in a quotient of halves for singles. Rounding the quotient of
// singles gives the same half.
static Id quotient(Writer *w, const Type *type, Id dividend, Id divisor) {
    Id type_id = spv_type(w, type);
    if (type->scalar != SCALAR_F16 || !w->options->is_for_optimizer)
        return COMPUTE(w, SpvOpFDiv, type_id, dividend, divisor);
    Id singles = spv_type(w, type_vector(w->module->types, SCALAR_F32, type_lanes(type)));
    dividend = COMPUTE(w, SpvOpFConvert, singles, dividend);
    divisor = COMPUTE(w, SpvOpFConvert, singles, divisor);
    Id result = COMPUTE(w, SpvOpFDiv, singles, dividend, divisor);
    return COMPUTE(w, SpvOpFConvert, type_id, result);
}

static OUT_OF_LINE Id divide_floats(Writer *w, const IrValue *instruction) {
    Id type = spv_type(w, instruction->type);
    Id dividend = spv_value(w, instruction->operands[0]);
    ZeroDivisor parts;
    if (!ir_split_zero_divisor(instruction, &parts))
        return quotient(w, instruction->type, dividend, spv_value(w, instruction->operands[1]));
    Id scaled = COMPUTE(w, SpvOpFMul, type, dividend, spv_constant_of(w, instruction->type, parts.factor));
    if (parts.is_all_zero) return scaled;
    return quotient(w, instruction->type, scaled, spv_constant_of(w, instruction->type, parts.divisor));
}

// SPIRV-Tools 2023.1 optimises -(x / c) to x / -c, which is wrong of unsigned integers and of the smallest signed one.
static OUT_OF_LINE Id negate_integers(Writer *w, const IrValue *instruction) {
    const IrValue *source = instruction->operands[0];
    Id type = spv_type(w, instruction->type), value = spv_value(w, source);
    while (source->op == IR_COPY) source = source->operands[0];
    if (scalar_in(instruction->type->scalar, HAS_SIGNED) && source->op != IR_DIVIDE)
        return COMPUTE(w, SpvOpSNegate, type, value);
    return COMPUTE(w, SpvOpISub, type, spv_zero(w, instruction->type), value);
}

static OUT_OF_LINE Id value_operation(Writer *w, const IrValue *instruction) {
    uint32_t spelling = spelling_of(instruction);
    if (spelling == SpvOpFDiv) return divide_floats(w, instruction);
    if (spelling == SpvOpSNegate) return negate_integers(w, instruction);
    Id words[4] = {spv_type(w, instruction->type)};
    uint32_t count = 1;
    for (uint32_t i = 0; i < instruction->operand_count; i++) words[count++] = spv_value(w, instruction->operands[i]);
    if (!spelling) return own_operation(w, instruction, words);
    if (spelling & IS_EXTENDED) return spv_extended(w, SPIRV_GLSL, spelling & ~(uint32_t)IS_EXTENDED, words, count);
    if (spelling == SpvOpBitcast && instruction->type == instruction->operands[0]->type) return words[1];
    return spv_compute(w, (SpvOp)spelling, words, count);
}

static OUT_OF_LINE Id subgroup_operation(Writer *w, const IrValue *instruction) {
    uint32_t mark = w->stack.count;
    spv_push(w, spv_type(w, instruction->type));
    spv_push(w, spv_u32(w, SpvScopeSubgroup));
    if (instruction->op == IR_SUBGROUP_ADD || instruction->op == IR_SUBGROUP_MIN ||
        instruction->op == IR_SUBGROUP_MAX) {
        // The grammar offers others for the instruction and for `Reduce`, but only this one allows both together.
        spv_need(w, SPIRV_CAPABILITY, SpvCapabilityGroupNonUniformArithmetic, NULL);
        spv_push(w, SpvGroupOperationReduce);
    }
    if (instruction->operand_count) spv_push(w, spv_value(w, instruction->operands[0]));
    return spv_pop_compute(w, mark, (SpvOp)spelling_of(instruction));
}

static OUT_OF_LINE void barrier(Writer *w) {
    Id scope = spv_u32(w, SpvScopeWorkgroup);
    uint32_t semantics =
        SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask | w->barrier_memory;
    EMIT(w, SpvOpControlBarrier, scope, scope, spv_u32(w, semantics));
}

static RARE Id refuse_wide(Writer *w, const IrValue *instruction) {
    const char *name = op_function_name(instruction->op);
    Diagnostic *error = spv_unsupported(w, name, "target `%s` has no `%s` of an `%s`", w->options->target_name, name,
                                        type_name(w->arena, instruction->type));
    diagnostic_hint(error, "GPUs work it out in at most 32 bits; convert the argument with `as`");
    return 0;
}

static RARE Id refuse_assert(Writer *w) {
    Diagnostic *error =
        spv_unsupported(w, "assert", "`assert` runs only on the CPU, not on target `%s`", w->options->target_name);
    diagnostic_hint(error, "call it from a `#[test]` function");
    return 0;
}

Id spv_operation(Writer *w, const IrValue *instruction) {
    switch (instruction->op) {
    case IR_VAR:
    case IR_LOAD:
    case IR_STORE:
    case IR_FIELD:
    case IR_ELEMENT:
    case IR_DESCRIPTOR:
    case IR_LEN: return spv_memory_operation(w, instruction);
    case IR_CALL: return type_is_handle(instruction->type) ? 0 : spv_call(w, instruction);
    case IR_COMBINE: return 0; // handles are made where they are used
    case IR_CONSTRUCT: return construct(w, instruction);
    case IR_INDEX: return index_value(w, instruction);
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT: return spv_shift(w, instruction);
    case IR_EXTRACT_BITS:
    case IR_INSERT_BITS: return spv_bit_field(w, instruction);
    case IR_ATOMIC_COMPARE_EXCHANGE: return spv_atomic(w, instruction, SpvOpAtomicCompareExchange);
    case IR_BARRIER: barrier(w); return 0;
    case IR_ASSERT: return refuse_assert(w);
    default: break;
    }
    uint32_t flags = op_table[instruction->op].flags;
    if (flags & OP_TEXTURE) return spv_texture_operation(w, instruction);
    if (flags & OP_ATOMIC) return spv_atomic(w, instruction, (SpvOp)spelling_of(instruction));
    if (flags & OP_SUBGROUP) return subgroup_operation(w, instruction);
    if ((flags & OP_NARROW) && scalar_in(instruction->type->scalar, HAS_64_BITS)) {
        return instruction->type->scalar == SCALAR_F64 ? refuse_wide(w, instruction)
                                                       : spv_wide_bit_function(w, instruction);
    }
    return value_operation(w, instruction);
}
