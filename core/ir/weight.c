#include "ir/weight.h"

#include "base/map.h"

typedef struct Scales {
    Arena *scratch;
    Map arrays;
    uint64_t weight, most;
} Scales;

// The value itself, and all that it holds at every level.
static uint64_t count_parts(const Type *type) {
    if (type->kind == TYPE_SCALAR || type->kind == TYPE_ENUM) return 1;
    if (type->kind != TYPE_RECORD) return 1 + type->count * count_parts(type_part(type, 0));
    uint64_t count = 1;
    for (uint32_t i = 0; i < type->count; i++) count += count_parts(type_part(type, i));
    return count;
}

static void add_constant(Scales *s, IrValue *value) {
    if (!ir_is_constant(value) || !value->cells || value->type->kind == TYPE_SCALAR) return;
    if (value->type->kind == TYPE_ARRAY) {
        if (map_get(&s->arrays, pointer_key(value))) return;
        map_put(s->scratch, &s->arrays, pointer_key(value), value);
    }
    s->weight += count_parts(value->type);
}

static bool tips_scales(IrValue *instruction, void *context) {
    Scales *s = context;
    for (uint32_t i = 0; i < instruction->operand_count; i++) add_constant(s, instruction->operands[i]);
    return ++s->weight > s->most;
}

bool ir_weighs_at_most(Arena *scratch, const IrModule *module, uint64_t most, Site *excess) {
    Scales s = {.scratch = scratch, .most = most};
    VEC_EACH (IrGlobal *const, global, &module->globals) {
        if ((*global)->initial) add_constant(&s, (*global)->initial);
        *excess = (Site){.global = *global};
        if (s.weight > most) return false;
    }
    VEC_EACH (IrFunction *const, function, &module->functions) {
        *excess = (Site){.function = *function, .instruction = ir_find(&(*function)->body, tips_scales, &s)};
        if (excess->instruction) return false;
    }
    return true;
}
