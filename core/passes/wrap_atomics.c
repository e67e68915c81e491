// Needs: specialize-parameters.
// Leaves: each integer that an atomic operation can reach inside a WRAPPER_ATOMIC, and every access to it atomic. A
// buffer that nothing writes needs none, so `atomic_load` there becomes a plain load.
#include "passes/twins.h"

// The parts of a type that lead to atomics. All the elements of an array count as one.
typedef struct Marks Marks;
struct Marks {
    Marks **parts; // NULL where there is none, and for the integer itself
};

typedef struct AtomicWrapper {
    Twins twins;
    bool *is_written; // by the global's index
    Marks **marks;    // likewise
    const Type *boxes[SCALAR_KIND_COUNT];
    Map records; // twins, by a hash of the original and the types of the fields
} AtomicWrapper;

static Marks *mark(const AtomicWrapper *w, const IrValue *pointer) {
    Arena *scratch = w->twins.lowering->scratch;
    if (pointer->op == IR_DESCRIPTOR) return mark(w, pointer->operands[0]);
    Marks **marks;
    if (pointer->op == IR_GLOBAL) {
        marks = &w->marks[pointer->global->index];
    } else {
        Marks *whole = mark(w, pointer->operands[0]);
        bool is_field = pointer->op == IR_FIELD;
        if (!whole->parts)
            whole->parts = ARENA_ARRAY(scratch, Marks *, is_field ? pointer->operands[0]->type->element->count : 1);
        marks = &whole->parts[is_field ? pointer->index : 0];
    }
    if (!*marks) *marks = ARENA_NEW(scratch, Marks);
    return *marks;
}

static bool note_atomic(IrValue *instruction, void *context) {
    const AtomicWrapper *w = context;
    if (!op_is(instruction->op, OP_ATOMIC)) return false;
    const IrValue *root = ir_root(instruction->operands[0]);
    if (root->op != IR_GLOBAL) return false;
    if (w->is_written[root->global->index]) {
        mark(w, instruction->operands[0]);
    } else {
        instruction->op = IR_LOAD;
    }
    return false;
}

static const Type *box_of(AtomicWrapper *w, const Type *integer) {
    const IrModule *module = w->twins.lowering->module;
    const Type **box = &w->boxes[integer->scalar];
    if (!*box) {
        const Name *name =
            suffixed_name(w->twins.lowering, name_of(module->names, "Atomic"), scalar_name(integer->scalar));
        *box = twins_note_box(
            &w->twins, type_wrapper(module->types, WRAPPER_ATOMIC, name, name_of(module->names, "value"), integer));
    }
    return *box;
}

static bool has_fields(const Type *twin, const Type *record, const Field *fields) {
    if (twin->count != record->count || twin->span.start != record->span.start) return false;
    for (uint32_t i = 0; i < twin->count; i++) {
        if (twin->fields[i].type != fields[i].type || twin->fields[i].name != fields[i].name) return false;
    }
    return true;
}

static const Type *twin_of(AtomicWrapper *w, const Type *type, const Marks *marks);

static const Type *record_twin(AtomicWrapper *w, const Type *record, const Marks *marks) {
    const Lowering *lowering = w->twins.lowering;
    TypeTable *types = lowering->module->types;
    Field *fields = arena_copy(types->arena, record->fields, record->count * sizeof(Field));
    uint64_t hash = record->id;
    for (uint32_t i = 0; i < record->count; i++) {
        fields[i].type = twin_of(w, fields[i].type, marks->parts[i]);
        hash = (hash ^ fields[i].type->id) * UINT64_C(0x100000001B3);
    }
    const Type *twin = map_get(&w->records, hash);
    if (twin && has_fields(twin, record, fields)) return twin;
    twin = type_record(types, record->module, suffixed_name(lowering, record->name, "atomic"), record->span,
                       record->rule, fields, record->count);
    map_put(lowering->scratch, &w->records, hash, twin);
    return twin;
}

static const Type *twin_of(AtomicWrapper *w, const Type *type, const Marks *marks) {
    if (!marks) return type;
    if (type->kind == TYPE_SCALAR) return box_of(w, type);
    if (type->kind == TYPE_RECORD) return record_twin(w, type, marks);
    return type_array(w->twins.lowering->module->types, twin_of(w, type->element, marks->parts[0]), type->count);
}

void wrap_atomics(const Lowering *lowering) {
    const IrModule *module = lowering->module;
    uint32_t count = module->globals.count;
    AtomicWrapper w = {.twins = twins_new(lowering),
                       .is_written = ARENA_ARRAY(lowering->scratch, bool, count),
                       .marks = ARENA_ARRAY(lowering->scratch, Marks *, count)};
    const IrEffects *effects = ir_effects(lowering->scratch, module);
    uint32_t all_accesses = 0;
    for (uint32_t function = 0; function < module->functions.count; function++) {
        VEC_EACH (const IrReach, reach, &effects[function].reached) {
            all_accesses |= reach->access;
            if (reach->access & ACCESS_WRITE) w.is_written[reach->global->index] = true;
        }
    }
    if (!(all_accesses & ACCESS_ATOMIC)) return;
    VEC_EACH (IrFunction *const, function, &module->functions) ir_find(&(*function)->body, note_atomic, &w);
    for (uint32_t i = 0; i < count; i++) {
        IrGlobal *global = module->globals.items[i];
        twins_assign(&w.twins, global, twin_of(&w, global->type, w.marks[i]));
    }
    twins_apply(&w.twins);
}
