// Constants, each declared once.
#include "spirv/writer/state.h"

static uint32_t literal_words(ScalarKind scalar, Scalar value, uint32_t words[2]) {
    uint64_t bits = scalar_to_bits(scalar, value);
    words[0] = (uint32_t)bits;
    words[1] = (uint32_t)(bits >> 32);
    return scalar_in(scalar, HAS_64_BITS) ? 2 : 1;
}

static inline NumberSlot *slot_of(const NumberTable *table, uint32_t word) {
    uint32_t mask = table->capacity - 1;
    uint32_t at = (uint32_t)(word * 0x9E3779B97F4A7C15U >> 32) & mask;
    while (table->slots[at].id && table->slots[at].word != word) at = (at + 1) & mask;
    return &table->slots[at];
}

static OUT_OF_LINE void grow(Writer *w, NumberTable *table) {
    NumberTable old = *table;
    table->capacity = old.capacity ? old.capacity * 4 : 64;
    table->slots = ARENA_ARRAY(w->arena, NumberSlot, table->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].id) *slot_of(table, old.slots[i].word) = old.slots[i];
    }
}

static OUT_OF_LINE Id bool_or_wide_constant(Writer *w, const Type *type, Scalar value) {
    Id type_id = spv_type(w, type);
    if (type->scalar == SCALAR_BOOL)
        return spv_unique(w, value.u ? SpvOpConstantTrue : SpvOpConstantFalse, type_id, NULL, 0);
    uint32_t words[2];
    uint32_t count = literal_words(type->scalar, value, words);
    return spv_unique(w, SpvOpConstant, type_id, words, count);
}

static Id scalar_constant(Writer *w, const Type *type, Scalar value) {
    if (scalar_in(type->scalar, HAS_BOOL | HAS_64_BITS)) return bool_or_wide_constant(w, type, value);
    uint32_t word = (uint32_t)scalar_to_bits(type->scalar, value);
    NumberTable *table = &w->numbers[type->scalar];
    if (table->count * 2 >= table->capacity) grow(w, table);
    NumberSlot *slot = slot_of(table, word);
    if (slot->id) return slot->id;
    Id type_id = spv_type(w, type);
    *slot = (NumberSlot){word, spv_new_id(w)};
    table->count++;
    DECLARE(w, SECTION_GLOBALS, SpvOpConstant, type_id, slot->id, word);
    return slot->id;
}

Id spv_u32(Writer *w, uint32_t value) {
    return scalar_constant(w, type_scalar(w->module->types, SCALAR_U32), (Scalar){.u = value});
}

static bool is_single(const Type *type) {
    return type->kind == TYPE_SCALAR || type->kind == TYPE_ENUM;
}

Id spv_zero(Writer *w, const Type *type) {
    if (is_single(type)) return scalar_constant(w, type, (Scalar){0});
    Id type_id = spv_type(w, type);
    // SPIRV-Tools 2023.1 crashes when it folds a store into a null, or a product with one, and finds no bits in one.
    bool is_spelled_out = w->options->is_for_optimizer;
    if (is_spelled_out && type->count > MAX_PARTS) spv_past_limit(w, MAX_PARTS, "elements in an array to be optimised");
    if (!is_spelled_out || w->is_past_limit) return spv_unique(w, SpvOpConstantNull, type_id, NULL, 0);
    uint32_t mark = w->stack.count;
    Id part = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        if (!part || type->kind == TYPE_RECORD) part = spv_zero(w, type_part(type, i));
        spv_push(w, part);
    }
    return spv_pop_unique(w, mark, SpvOpConstantComposite, type_id);
}

static bool all_zero(const Scalar *cells, uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        if (cells[i].u) return false;
    }
    return true;
}

static OUT_OF_LINE Id composite_constant(Writer *w, const Type *type, const Scalar *cells) {
    if (all_zero(cells, type->cells) || w->is_past_limit) return spv_zero(w, type);
    if (type->count > MAX_PARTS) spv_past_limit(w, MAX_PARTS, "elements in a constant array");
    Id type_id = spv_type(w, type);
    uint32_t mark = w->stack.count;
    for (uint32_t i = 0; i < type->count && !w->is_past_limit; i++) {
        const Type *part = type_part(type, i);
        spv_push(w, spv_constant_of(w, part, cells));
        cells += part->cells;
    }
    return spv_pop_unique(w, mark, SpvOpConstantComposite, type_id);
}

Id spv_constant_of(Writer *w, const Type *type, const Scalar *cells) {
    return is_single(type) ? scalar_constant(w, type, *cells) : composite_constant(w, type, cells);
}

static OUT_OF_LINE Id large_constant(Writer *w, const IrValue *constant) {
    Id *id = map_get(&w->aggregates, pointer_key(constant));
    if (!id) {
        id = ARENA_NEW(w->arena, Id);
        *id = spv_constant_of(w, constant->type, constant->cells);
        map_put(w->arena, &w->aggregates, pointer_key(constant), id);
    }
    return *id;
}

Id spv_constant(Writer *w, const IrValue *constant) {
    if (!constant->cells) return spv_zero(w, constant->type);
    if (constant->type->cells > 4) return large_constant(w, constant);
    return spv_constant_of(w, constant->type, constant->cells);
}

Id spv_splat(Writer *w, const Type *type, Scalar value) {
    return spv_constant_of(w, type, (const Scalar[]){value, value, value, value});
}

Id spv_spec_constant(Writer *w, const IrValue *initial) {
    Scalar value = ir_cell(initial, 0);
    uint32_t operands[4] = {spv_type(w, initial->type)};
    operands[1] = spv_new_id(w);
    if (initial->type->scalar == SCALAR_BOOL) {
        spv_instruction(w, SECTION_GLOBALS, value.u ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse, operands, 2);
    } else {
        uint32_t count = literal_words(initial->type->scalar, value, operands + 2);
        spv_instruction(w, SECTION_GLOBALS, SpvOpSpecConstant, operands, 2 + count);
    }
    return operands[1];
}
