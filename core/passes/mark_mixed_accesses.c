// Needs: specialize-parameters.
// Leaves: IR_FLAG_MIXED on the atomic operations and the plain stores of an entry point that has both on one field of a
// buffer. Mesa's OpenGL does not count an atomic operation as a read, so it drops the store before one if another
// store follows.
#include "passes/rewrite.h"

// A bit for each entry point, and one for all exports. Entry points that share a bit only get more marks.
typedef uint64_t Roots;
enum { EXPORT_BIT = 63 };

// Who stores to a field or a whole buffer, and who has atomic operations on it or inside it.
typedef struct Users {
    Roots storing, atomic;
} Users;

typedef struct Marker {
    Arena *scratch;
    Roots *callers; // that reach each function, by its index
    Roots current;
    Map users; // by field_key
    bool has_atomics;
} Marker;

// NULL unless it is a store or an atomic operation, in a buffer.
static const IrValue *buffer_place(const IrValue *instruction) {
    if (instruction->op != IR_STORE && !op_is(instruction->op, OP_ATOMIC)) return NULL;
    const IrValue *root = ir_root(instruction->operands[0]);
    return root->op == IR_GLOBAL && root->global->role == ROLE_STORAGE ? instruction->operands[0] : NULL;
}

static const IrValue *whole_of(const IrValue *place) {
    return place->op == IR_GLOBAL ? NULL : place->operands[0];
}

// The same for all elements of an array.
static uint64_t field_key(const IrValue *place) {
    if (place->op == IR_GLOBAL) return (uint64_t)place->global->index << 32 | 1;
    uint64_t whole = field_key(whole_of(place));
    return place->op == IR_FIELD ? whole * 0x9E3779B97F4A7C15U + place->index : whole;
}

static Users *users_of(Marker *marker, const IrValue *place) {
    uint64_t key = field_key(place);
    Users *users = map_get(&marker->users, key);
    if (!users) {
        users = ARENA_ARRAY(marker->scratch, Users, 1);
        map_put(marker->scratch, &marker->users, key, users);
    }
    return users;
}

static bool note(IrValue *instruction, void *context) {
    Marker *marker = context;
    if (instruction->op == IR_CALL) marker->callers[instruction->callee->index] |= marker->current;
    const IrValue *place = buffer_place(instruction);
    if (place && instruction->op == IR_STORE) {
        users_of(marker, place)->storing |= marker->current;
    } else if (place) {
        marker->has_atomics = true;
        for (; place; place = whole_of(place)) users_of(marker, place)->atomic |= marker->current;
    }
    return false;
}

static bool mark(IrValue *instruction, void *context) {
    Marker *marker = context;
    const IrValue *place = buffer_place(instruction);
    Roots others = 0;
    if (place && instruction->op == IR_STORE) {
        others = users_of(marker, place)->atomic;
    } else {
        for (; place; place = whole_of(place)) others |= users_of(marker, place)->storing;
    }
    if (others & marker->current) instruction->flags |= IR_FLAG_MIXED;
    return false;
}

// Shows it the instructions of each function after those of all that call it.
static void visit_from_roots(Marker *marker, const IrModule *module, bool (*visit)(IrValue *, void *)) {
    for (uint32_t i = module->functions.count; i-- > 0;) {
        const IrFunction *function = module->functions.items[i];
        marker->current = marker->callers[i] | (Roots)function->is_export << EXPORT_BIT;
        if (ir_may_reach_out(function)) ir_find(&function->body, visit, marker);
    }
}

void mark_mixed_accesses(const Lowering *lowering) {
    const IrModule *module = lowering->module;
    Marker marker = {.scratch = lowering->scratch};
    marker.callers = ARENA_ARRAY(marker.scratch, Roots, module->functions.count);
    for (uint32_t i = 0; i < module->entries.count; i++) {
        marker.callers[module->entries.items[i]->function->index] |= (Roots)1 << i % EXPORT_BIT;
    }
    visit_from_roots(&marker, module, note);
    if (marker.has_atomics) visit_from_roots(&marker, module, mark);
}
