// Needs: nothing.
// Leaves: the entry points that reach or list a global agreeing on whether they write it (storage) and on their stage
// (inputs and outputs), so that it can be decorated for them all. The first to use a global keeps it; those that
// disagree get a twin, and their own copies of the functions that reach it.
#include "passes/rewrite.h"

// What stands for one global, for each way of using it.
typedef struct Claims {
    IrGlobal *by_use[STAGE_COUNT];
    bool is_claimed;
} Claims;

typedef struct Splitter {
    Variants variants;
    const IrEffects *effects;
    Claims *claims;     // by the original's index
    IrGlobal **current; // likewise: the twin that this entry point uses, or NULL
    IrGlobalList replaced;
    FunctionList pending;
} Splitter;

// Notes the entry point's use of a global, and returns what stands for it there.
static IrGlobal *claim(Splitter *s, const IrEntry *entry, IrGlobal *global) {
    const Lowering *lowering = s->variants.lowering;
    uint32_t use = global->role == ROLE_INPUT || global->role == ROLE_OUTPUT ? entry->stage : 0;
    if (global->role == ROLE_STORAGE)
        use = !!(ir_global_access(&s->effects[entry->function->index], global) & ACCESS_WRITE);
    Claims *claims = &s->claims[global->index];
    if (!claims->is_claimed) claims->by_use[use] = global;
    claims->is_claimed = true;
    if (!claims->by_use[use]) {
        claims->by_use[use] = clone_global(lowering->module->arena, global);
        claims->by_use[use]->is_declared = false;
        append_global(lowering->module, claims->by_use[use]);
    }
    return claims->by_use[use];
}

// The function itself if it reaches nothing that this entry point replaces.
static IrFunction *variant_for_entry(Splitter *s, IrFunction *function) {
    Variant *variant = NULL;
    VEC_EACH (IrGlobal *, global, &s->replaced) {
        if (!ir_global_access(&s->effects[function->index], *global)) continue;
        if (!variant) variant = variant_start(&s->variants, function);
        variant = variant_next(&s->variants, variant, s->current[(*global)->index]->index);
    }
    if (!variant) return function;
    if (!variant->function) {
        Cloner cloner = variant_define(&s->variants, variant, function);
        VEC_EACH (IrValue *, parameter, &function->parameters) clone_parameter(&cloner, *parameter);
        clone_body(&cloner, function);
        VEC_PUSH(s->variants.lowering->scratch, &s->pending, variant->function);
    }
    return variant->function;
}

static bool redirect(IrValue *instruction, void *context) {
    Splitter *s = context;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const IrValue *operand = instruction->operands[i];
        IrGlobal *twin = operand->op == IR_GLOBAL ? s->current[operand->global->index] : NULL;
        if (twin) instruction->operands[i] = &twin->value;
    }
    if (is_plain_call(instruction)) instruction->callee = variant_for_entry(s, instruction->callee);
    return false;
}

static void split_for_entry(Splitter *s, IrEntry *entry) {
    const Lowering *lowering = s->variants.lowering;
    VEC_EACH (IrGlobal *, global, &s->replaced) s->current[(*global)->index] = NULL;
    s->replaced.count = 0;
    VEC_EACH (const IrReach, reach, &s->effects[entry->function->index].reached) {
        IrGlobal *global = reach->global;
        IrGlobal *twin = claim(s, entry, global);
        if (twin == global) continue;
        s->current[global->index] = twin;
        VEC_PUSH(lowering->scratch, &s->replaced, global);
    }
    VEC_EACH (IrGlobal *, global, &entry->listed) *global = claim(s, entry, *global);
    VEC_EACH (IrStream, stream, &entry->streams) {
        VEC_EACH (IrAttribute, attribute, &stream->attributes) attribute->input = claim(s, entry, attribute->input);
    }
    if (s->replaced.count) VEC_PUSH(lowering->scratch, &s->pending, entry->function);
    while (s->pending.count) ir_find(&s->pending.items[--s->pending.count]->body, redirect, s);
}

void split_globals(const Lowering *lowering) {
    const IrModule *module = lowering->module;
    if (module->entries.count < 2) return;
    uint32_t global_count = module->globals.count;
    Splitter s = {.variants = variants_new(lowering),
                  .effects = ir_effects(lowering->scratch, module),
                  .claims = ARENA_ARRAY(lowering->scratch, Claims, global_count),
                  .current = ARENA_ARRAY(lowering->scratch, IrGlobal *, global_count)};
    VEC_EACH (IrEntry *const, entry, &module->entries) split_for_entry(&s, *entry);
    variants_commit(&s.variants);
}
