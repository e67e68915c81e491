// Instructions as words.
#include "spirv/writer/state.h"

void spv_prepare(Writer *w, Section section, SpvOp opcode, uint32_t operand_count) {
    bool is_common = (uint32_t)opcode < COMMON_OPCODES;
    if (!is_common || !w->checked_opcodes[opcode]) spv_need(w, SPIRV_CORE, opcode, NULL);
    if (is_common) w->checked_opcodes[opcode] = true;
    if (operand_count >= MAX_INSTRUCTION_WORDS) spv_past_limit(w, MAX_INSTRUCTION_WORDS, "words in an instruction");
    VEC_RESERVE(w->arena, &w->sections[section], operand_count + 1);
}

// Most instructions are too short for memcpy to pay.
static void copy_words(uint32_t *to, const uint32_t *from, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) to[i] = from[i];
}

Id spv_compute(Writer *w, SpvOp opcode, const uint32_t *type_and_operands, uint32_t count) {
    Id id = spv_new_id(w);
    uint32_t *operands = spv_begin(w, SECTION_CODE, opcode, count + 1);
    operands[0] = type_and_operands[0];
    operands[1] = id;
    copy_words(operands + 2, type_and_operands + 1, count - 1);
    return id;
}

static OUT_OF_LINE Id import_set(Writer *w, SpirvTable set) {
    uint32_t mark = w->stack.count;
    w->sets[set] = spv_new_id(w);
    spv_push(w, w->sets[set]);
    spv_push_string(w, spirv_set_name(set), strlen(spirv_set_name(set)));
    spv_pop_instruction(w, mark, SECTION_IMPORTS, SpvOpExtInstImport);
    return w->sets[set];
}

Id spv_extended(Writer *w, SpirvTable set, uint32_t instruction, const uint32_t *type_and_operands, uint32_t count) {
    bool is_common = set == SPIRV_GLSL && instruction < GLSLstd450Count;
    if (!is_common || !w->checked_extended[instruction]) spv_need(w, set, instruction, NULL);
    if (is_common) w->checked_extended[instruction] = true;
    Id id = spv_new_id(w);
    uint32_t *operands = spv_begin(w, SECTION_CODE, SpvOpExtInst, count + 3);
    operands[0] = type_and_operands[0];
    operands[1] = id;
    operands[3] = instruction;
    copy_words(operands + 4, type_and_operands + 1, count - 1);
    // Last, since the operands may lie on the stack, which this can move.
    operands[2] = w->sets[set] ? w->sets[set] : import_set(w, set);
    return id;
}

static OUT_OF_LINE void grow_uniques(Writer *w) {
    const UniqueSlot *old = w->uniques;
    uint32_t old_capacity = w->unique_capacity;
    w->unique_capacity = old_capacity ? old_capacity * 4 : 64;
    w->uniques = ARENA_ARRAY(w->arena, UniqueSlot, w->unique_capacity);
    uint32_t mask = w->unique_capacity - 1;
    for (uint32_t i = 0; i < old_capacity; i++) {
        if (!old[i].id) continue;
        uint32_t at = old[i].hash & mask;
        while (w->uniques[at].id) at = (at + 1) & mask;
        w->uniques[at] = old[i];
    }
}

static uint32_t hash_declaration(uint32_t first_word, Id type, const uint32_t *operands, uint32_t count) {
    const uint64_t multiplier = 0x9E3779B97F4A7C15U;
    uint64_t hash = ((uint64_t)type << 32 | first_word) * multiplier;
    for (uint32_t i = 0; i < count; i++) hash = (hash ^ hash >> 32 ^ operands[i]) * multiplier;
    return (uint32_t)(hash >> 32);
}

Id spv_unique(Writer *w, SpvOp opcode, Id type, const uint32_t *operands, uint32_t count) {
    if (w->unique_count * 2 >= w->unique_capacity) grow_uniques(w);
    uint32_t leading = type ? 3 : 2;
    uint32_t first_word = (leading + count) << SpvWordCountShift | opcode;
    uint32_t hash = hash_declaration(first_word, type, operands, count);
    const Words *globals = &w->sections[SECTION_GLOBALS];
    uint32_t mask = w->unique_capacity - 1;
    uint32_t at = hash & mask;
    for (; w->uniques[at].id; at = (at + 1) & mask) {
        if (w->uniques[at].hash != hash || w->uniques[at].length != leading + count) continue;
        const uint32_t *earlier = globals->items + w->uniques[at].start;
        if (earlier[0] != first_word || (type && earlier[1] != type)) continue;
        if (!count || memcmp(earlier + leading, operands, count * sizeof *operands) == 0) return w->uniques[at].id;
    }
    Id id = spv_new_id(w);
    w->uniques[at] = (UniqueSlot){hash, globals->count, leading + count, id};
    w->unique_count++;
    uint32_t *words = spv_begin(w, SECTION_GLOBALS, opcode, leading - 1 + count);
    if (type) *words++ = type;
    words[0] = id;
    copy_words(words + 1, operands, count);
    return id;
}

void spv_decorate(Writer *w, Id target, SpvDecoration decoration) {
    spv_need(w, SPIRV_DECORATION, decoration, NULL);
    DECLARE(w, SECTION_DECORATIONS, SpvOpDecorate, target, decoration);
}

void spv_decorate_with(Writer *w, Id target, SpvDecoration decoration, uint32_t literal) {
    spv_need(w, SPIRV_DECORATION, decoration, NULL);
    DECLARE(w, SECTION_DECORATIONS, SpvOpDecorate, target, decoration, literal);
}

void spv_pack_string(uint32_t *words, const char *text, size_t length) {
    const uint8_t *bytes = (const uint8_t *)text;
    for (; length >= 4; length -= 4, bytes += 4) {
        *words++ = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    }
    uint32_t last = 0;
    while (length--) last = last << 8 | bytes[length];
    *words = last;
}

void spv_push_string(Writer *w, const char *text, size_t length) {
    if (length > MAX_STRING_BYTES) spv_past_limit(w, MAX_STRING_BYTES, "characters in a name");
    uint32_t count = (uint32_t)(length / 4 + 1);
    VEC_RESERVE(w->arena, &w->stack, count);
    spv_pack_string(w->stack.items + w->stack.count, text, length);
    w->stack.count += count;
}

void spv_pop_instruction(Writer *w, uint32_t mark, Section section, SpvOp opcode) {
    spv_instruction(w, section, opcode, w->stack.items + mark, w->stack.count - mark);
    w->stack.count = mark;
}

Id spv_pop_compute(Writer *w, uint32_t mark, SpvOp opcode) {
    Id id = spv_compute(w, opcode, w->stack.items + mark, w->stack.count - mark);
    w->stack.count = mark;
    return id;
}

Id spv_pop_unique(Writer *w, uint32_t mark, SpvOp opcode, Id type) {
    Id id = spv_unique(w, opcode, type, w->stack.items + mark, w->stack.count - mark);
    w->stack.count = mark;
    return id;
}
