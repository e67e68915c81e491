#include "ir/effects.h"

#include <stdlib.h>
#include <string.h>

enum { READS = ACCESS_READ | ACCESS_SURE_READ, WRITES = ACCESS_WRITE | ACCESS_SURE_WRITE };

static bool is_known_to_write(const IrInstruction *instruction, uint32_t operand) {
    static const struct {
        const char *prefix;
        uint32_t operand;
    } writers[] = {{"OpStore", 0},  {"OpCopyMemory", 0}, {"OpImageWrite", 0},
                   {"OpAtomic", 0}, {"Modf", 1},         {"Frexp", 1}};
    if (!name_is(instruction->family, "spirv") || name_is(instruction->name, "OpAtomicLoad")) return false;
    for (uint32_t i = 0; i < COUNT_OF(writers); i++) {
        const char *prefix = writers[i].prefix;
        if (strncmp(instruction->name->text, prefix, strlen(prefix)) == 0) return operand == writers[i].operand;
    }
    return false;
}

static uint32_t call_access(const IrEffects *effects, const IrFunction *callee, uint32_t operand) {
    if (!callee->instruction) return effects[callee->index].parameters[operand];
    return ACCESS_READ | (is_known_to_write(callee->instruction, operand) ? WRITES : ACCESS_WRITE);
}

uint32_t ir_operand_access(const IrEffects *effects, const IrValue *instruction, uint32_t operand) {
    switch (instruction->op) {
    case IR_FIELD:
    case IR_ELEMENT:
    case IR_DESCRIPTOR:
    case IR_LEN:
    case IR_TEXTURE_SIZE:
    case IR_TEXTURE_LEVELS: return ACCESS_USE;
    case IR_STORE:
    case IR_IMAGE_STORE: return ACCESS_USE | WRITES;
    case IR_ATOMIC_LOAD: return ACCESS_USE | READS | ACCESS_ATOMIC;
    case IR_ATOMIC_STORE: return ACCESS_USE | WRITES | ACCESS_ATOMIC;
    case IR_CALL: return ACCESS_USE | call_access(effects, instruction->callee, operand);
    default: return ACCESS_USE | READS | (op_is(instruction->op, OP_ATOMIC) ? WRITES | ACCESS_ATOMIC : 0);
    }
}

typedef struct Summary {
    Arena *arena;
    const IrEffects *all;
    IrEffects *own;
    uint32_t *positions; // in `own->reached`, by IrGlobal.index; another function's may linger
} Summary;

static void add_global(const Summary *summary, IrGlobal *global, uint32_t access) {
    IrReachList *reached = &summary->own->reached;
    uint32_t *position = &summary->positions[global->index];
    if (*position >= reached->count || reached->items[*position].global != global) {
        *position = reached->count;
        VEC_PUSH(summary->arena, reached, (IrReach){global, 0});
    }
    reached->items[*position].access |= access;
}

static void add_call(const Summary *summary, const IrFunction *callee) {
    if (callee->instruction) return;
    const IrEffects *theirs = &summary->all[callee->index];
    summary->own->flags |= theirs->flags;
    VEC_EACH (const IrReach, reach, &theirs->reached) add_global(summary, reach->global, reach->access);
}

static void add_operands(const Summary *summary, const IrValue *instruction) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (instruction->operands[i]->type->kind < TYPE_POINTER) continue;
        const IrValue *root = ir_root(instruction->operands[i]);
        if (root->op != IR_GLOBAL && root->op != IR_PARAMETER) continue;
        uint32_t access = ir_operand_access(summary->all, instruction, i);
        if (root->op == IR_GLOBAL) {
            add_global(summary, root->global, access);
        } else {
            summary->own->parameters[root->index] |= (uint8_t)access;
        }
    }
}

static void add_block(const Summary *summary, const IrBlock *block) {
    IR_EACH (instruction, block) {
        if (op_is(instruction->op, OP_PURE)) continue;
        if (op_is(instruction->op, OP_CONTROL)) {
            const IrControl *control = instruction->control;
            for (uint32_t i = 0; i < control->block_count; i++) add_block(summary, &control->blocks[i]);
            continue;
        }
        add_operands(summary, instruction);
        if (op_is(instruction->op, OP_FRAGMENT)) summary->own->flags |= EFFECT_FRAGMENT;
        if (instruction->op == IR_DISCARD) summary->own->flags |= EFFECT_DISCARD;
        if (instruction->op == IR_BARRIER) summary->own->flags |= EFFECT_BARRIER;
        if (instruction->op == IR_ASSERT) summary->own->flags |= EFFECT_ASSERT;
        if (instruction->op == IR_CALL) add_call(summary, instruction->callee);
    }
}

static int compare_indices(const void *left, const void *right) {
    uint32_t a = ((const IrReach *)left)->global->index, b = ((const IrReach *)right)->global->index;
    return (a > b) - (a < b);
}

// The list itself, if it is in order.
static IrReachList sorted_by_index(Arena *arena, IrReachList list) {
    uint32_t in_order = 1;
    while (in_order < list.count && compare_indices(&list.items[in_order - 1], &list.items[in_order]) <= 0) in_order++;
    if (in_order >= list.count) return list;
    IrReachList copy = {arena_copy(arena, list.items, list.count * sizeof(IrReach)), list.count, list.count};
    qsort(copy.items, copy.count, sizeof(IrReach), compare_indices);
    return copy;
}

const IrEffects *ir_effects(Arena *arena, const IrModule *module) {
    IrEffects *effects = ARENA_ARRAY(arena, IrEffects, module->functions.count);
    uint32_t *positions = ARENA_ARRAY(arena, uint32_t, module->globals.count);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const IrFunction *function = module->functions.items[i];
        effects[i].parameters = ARENA_ARRAY(arena, uint8_t, function->parameters.count);
        if (ir_may_reach_out(function)) add_block(&(Summary){arena, effects, &effects[i], positions}, &function->body);
        effects[i].by_index = sorted_by_index(arena, effects[i].reached);
    }
    return effects;
}

uint32_t ir_global_access(const IrEffects *effects, const IrGlobal *global) {
    const IrReachList *list = &effects->by_index;
    if (!list->count) return 0;
    IrReach wanted = {global->value.global, 0};
    const IrReach *found = bsearch(&wanted, list->items, list->count, sizeof(IrReach), compare_indices);
    return found ? found->access : 0;
}

IrReachList ir_entry_globals(Arena *arena, const IrEffects *effects, const IrEntry *entry) {
    if (!entry->listed.count) return effects->by_index;
    IrReachList all = {0};
    VEC_EACH (const IrReach, reach, &effects->by_index) VEC_PUSH(arena, &all, *reach);
    VEC_EACH (IrGlobal *const, listed, &entry->listed) VEC_PUSH(arena, &all, (IrReach){*listed, ACCESS_LISTED});
    all = sorted_by_index(arena, all);
    uint32_t last = 0;
    for (uint32_t i = 1; i < all.count; i++) {
        if (all.items[i].global != all.items[last].global) all.items[++last] = all.items[i];
        all.items[last].access |= all.items[i].access;
    }
    all.count = last + 1;
    return all;
}
