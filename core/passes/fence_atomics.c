// Needs: specialize-parameters.
// Leaves: IR_FLAG_FENCED on each atomic operation on a field of a buffer to which its entry point also plainly stores.
// Mesa's OpenGL does not count an atomic operation as a read. Without a memory barrier, it drops the store before one
// if another store follows.
#include "passes/rewrite.h"

// A bit for each entry point, and one for all exports. Entry points that share a bit only get more fences.
typedef uint64_t Roots;
enum { EXPORT_BIT = 63 };

typedef struct Fencer {
    Arena *scratch;
    Roots *callers; // that reach each function, by its index
    Roots current;
    Map stores; // from a field's key to the Roots that store to it
} Fencer;

static bool is_in_buffer(IrValue *pointer) {
    const IrValue *root = ir_root(pointer);
    return root->op == IR_GLOBAL && root->global->role == ROLE_STORAGE;
}

// The same for all elements of an array.
static uint64_t field_key(const IrValue *pointer) {
    if (pointer->op == IR_GLOBAL) return (uint64_t)pointer->global->index << 32 | 1;
    uint64_t whole = field_key(pointer->operands[0]);
    return pointer->op == IR_FIELD ? whole * 0x9E3779B97F4A7C15U + pointer->index : whole;
}

static bool note_store_or_call(IrValue *instruction, void *context) {
    Fencer *fencer = context;
    if (instruction->op == IR_CALL) fencer->callers[instruction->callee->index] |= fencer->current;
    if (instruction->op != IR_STORE || !is_in_buffer(instruction->operands[0])) return false;
    uint64_t key = field_key(instruction->operands[0]);
    Roots *roots = map_get(&fencer->stores, key);
    if (!roots) {
        roots = ARENA_ARRAY(fencer->scratch, Roots, 1);
        map_put(fencer->scratch, &fencer->stores, key, roots);
    }
    *roots |= fencer->current;
    return false;
}

static bool is_stored_to(const Fencer *fencer, const IrValue *pointer) {
    const Roots *roots = map_get(&fencer->stores, field_key(pointer));
    if (roots && *roots & fencer->current) return true;
    return pointer->op != IR_GLOBAL && is_stored_to(fencer, pointer->operands[0]);
}

static bool mark(IrValue *instruction, void *context) {
    if (!op_is(instruction->op, OP_ATOMIC) || instruction->op == IR_ATOMIC_STORE) return false;
    IrValue *pointer = instruction->operands[0];
    if (is_in_buffer(pointer) && is_stored_to(context, pointer)) instruction->flags |= IR_FLAG_FENCED;
    return false;
}

// Shows it the instructions of each function after those of all that call it.
static void visit_from_roots(Fencer *fencer, const IrModule *module, bool (*visit)(IrValue *, void *)) {
    for (uint32_t i = module->functions.count; i-- > 0;) {
        const IrFunction *function = module->functions.items[i];
        fencer->current = fencer->callers[i] | (Roots)function->is_export << EXPORT_BIT;
        if (ir_may_reach_out(function)) ir_find(&function->body, visit, fencer);
    }
}

void fence_atomics(const Lowering *lowering) {
    const IrModule *module = lowering->module;
    Fencer fencer = {lowering->scratch, ARENA_ARRAY(lowering->scratch, Roots, module->functions.count), 0, {0}};
    for (uint32_t i = 0; i < module->entries.count; i++) {
        fencer.callers[module->entries.items[i]->function->index] |= (Roots)1 << i % EXPORT_BIT;
    }
    visit_from_roots(&fencer, module, note_store_or_call);
    if (fencer.stores.count) visit_from_roots(&fencer, module, mark);
}
