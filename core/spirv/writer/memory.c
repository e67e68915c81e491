// Pointers, loads, stores and atomics. A path of fields and elements becomes one access chain, where it is used.
#include "spirv/writer/state.h"

void spv_step_into(Place *place, Id index, uint32_t field) {
    const Type *part = type_part(place->type, field);
    place->form = spv_part_form(place->type, place->form, part);
    place->type = part;
    place->path[place->depth++] = index;
}

static void start_at(Place *place, Id base, SpvStorageClass storage, const Type *type) {
    place->global = NULL;
    place->base = base;
    place->storage = storage;
    place->type = type;
    place->form = FORM_PLAIN;
    place->is_varying = place->is_volatile = false;
    place->depth = 0;
}

// Stops at the block, even one that only wraps an array.
static void locate_descriptor(Writer *w, const IrValue *value, Place *place) {
    const IrGlobal *global = (value->op == IR_DESCRIPTOR ? value->operands[0] : value)->global;
    const GlobalState *state = &w->globals[global->index];
    start_at(place, state->id, state->storage, global->type);
    place->global = global;
    place->form = state->form;
    if (value->op != IR_DESCRIPTOR) return;
    place->path[place->depth++] = spv_value(w, value->operands[1]);
    place->is_varying = value->flags & IR_FLAG_VARYING;
}

// A specialisation constant has no address, so an instruction that wants one gets a copy's.
static void locate_spec_constant(Writer *w, const IrGlobal *global, Place *place) {
    start_at(place, spv_variable(w, global->type, w->globals[global->index].id), SpvStorageClassFunction, global->type);
}

void spv_locate(Writer *w, const IrValue *pointer, Place *place) {
    if (pointer->op == IR_FIELD || pointer->op == IR_ELEMENT) {
        bool is_field = pointer->op == IR_FIELD;
        spv_locate(w, pointer->operands[0], place);
        Id index = is_field ? spv_u32(w, pointer->index) : spv_value(w, pointer->operands[1]);
        spv_step_into(place, index, is_field ? pointer->index : 0);
    } else if (pointer->op == IR_GLOBAL && pointer->global->role == ROLE_SPEC) {
        locate_spec_constant(w, pointer->global, place);
    } else if (pointer->op == IR_GLOBAL || pointer->op == IR_DESCRIPTOR) {
        locate_descriptor(w, pointer, place);
        if (!type_is_runtime_array(place->type)) return;
        place->path[place->depth++] = spv_u32(w, 0);
        place->form = FORM_LAID_OUT;
    } else if (type_is_handle(pointer->type)) {
        start_at(place, w->values[pointer->id].id, SpvStorageClassUniformConstant, pointer->type);
    } else {
        start_at(place, w->values[pointer->id].id, SpvStorageClassFunction, pointer->type->element);
    }
}

static Id access_chain(Writer *w, const Place *place, Id pointee) {
    if (!place->depth) return place->base;
    Id type = spv_pointer_type(w, place->storage, pointee);
    Id id = spv_new_id(w);
    uint32_t *operands = spv_begin(w, SECTION_CODE, SpvOpAccessChain, 3 + place->depth);
    operands[0] = type;
    operands[1] = id;
    operands[2] = place->base;
    for (uint32_t i = 0; i < place->depth; i++) operands[3 + i] = place->path[i];
    if (place->is_varying) spv_decorate(w, id, SpvDecorationNonUniform);
    return id;
}

Id spv_address(Writer *w, const Place *place) {
    return access_chain(w, place, spv_twin(w, place->type, place->form));
}

// The load and the store of `x += y` share their chain.
static Id shared_address(Writer *w, const IrValue *pointer, const Place *place) {
    if (!place->depth || pointer->op == IR_GLOBAL) return spv_address(w, place);
    ValueState *state = &w->values[pointer->id];
    if (state->block != w->block) *state = (ValueState){spv_address(w, place), w->block};
    return state->id;
}

Id spv_pointer(Writer *w, const IrValue *pointer) {
    Place place;
    spv_locate(w, pointer, &place);
    return shared_address(w, pointer, &place);
}

static Id load_built_in(Writer *w, const IrGlobal *global) {
    const GlobalState *state = &w->globals[global->index];
    // Before 1.6 the variable keeps its first value, and only this instruction sees a demotion.
    bool may_be_stale = w->discards && w->discard == SpvOpDemoteToHelperInvocationEXT && w->options->version < 16;
    if (global->built_in == BUILT_IN_HELPER_INVOCATION && may_be_stale) {
        return COMPUTE(w, SpvOpIsHelperInvocationEXT, state->type);
    }
    Id value = COMPUTE(w, SpvOpLoad, state->type, state->id);
    if (!state->base_instance) return value;
    Id base = COMPUTE(w, SpvOpLoad, state->type, state->base_instance);
    return COMPUTE(w, SpvOpIAdd, state->type, value, base);
}

static Id load(Writer *w, const IrValue *pointer) {
    if (pointer->op == IR_GLOBAL) {
        if (pointer->global->role == ROLE_SPEC) return w->globals[pointer->global->index].id;
        if (pointer->global->built_in) return load_built_in(w, pointer->global);
    }
    Place place;
    spv_locate(w, pointer, &place);
    if (place.form != FORM_PLAIN) return spv_load_laid_out(w, &place);
    Id type = spv_type(w, place.type);
    return COMPUTE(w, SpvOpLoad, type, shared_address(w, pointer, &place));
}

void spv_store(Writer *w, const Place *place, Id address, Id value) {
    if (place->is_volatile) {
        EMIT(w, SpvOpStore, address, value, SpvMemoryAccessVolatileMask);
    } else {
        EMIT(w, SpvOpStore, address, value);
    }
}

static void store(Writer *w, const IrValue *instruction) {
    const IrValue *pointer = instruction->operands[0];
    Id value = spv_value(w, instruction->operands[1]);
    Place place;
    spv_locate(w, pointer, &place);
    place.is_volatile = instruction->flags & IR_FLAG_MIXED;
    if (place.form != FORM_PLAIN) {
        spv_store_laid_out(w, &place, value);
    } else {
        spv_store(w, &place, shared_address(w, pointer, &place), value);
    }
}

// An initialiser runs once for each call, so it will not do inside a loop.
static Id variable(Writer *w, const IrValue *initial) {
    Id value = spv_value(w, initial);
    if (ir_is_constant(initial) && !spv_is_in_loop(w)) return spv_variable(w, initial->type, value);
    Id id = spv_variable(w, initial->type, 0);
    EMIT(w, SpvOpStore, id, value);
    return id;
}

// The array is a block's last field, or all that a wrapper holds.
static Id array_length(Writer *w, const IrValue *array) {
    bool is_field = array->op == IR_FIELD;
    Place place;
    locate_descriptor(w, is_field ? array->operands[0] : array, &place);
    Id block = access_chain(w, &place, w->globals[place.global->index].type);
    return COMPUTE(w, SpvOpArrayLength, spv_vector_type(w, SCALAR_U32, 1), block, is_field ? array->index : 0);
}

// What it takes to index an array of each kind of descriptor: by a value that all invocations share, and by any.
typedef struct Indexing {
    SpvCapability dynamic, varying;
} Indexing;

#define INDEXING(kind)                                                                                                 \
    (Indexing) {                                                                                                       \
        SpvCapability##kind##ArrayDynamicIndexing, SpvCapability##kind##ArrayNonUniformIndexing                        \
    }

static Indexing indexing_of(const IrGlobal *global) {
    bool is_storage = global->role == ROLE_STORAGE;
    if (!type_is_handle(global->type)) return is_storage ? INDEXING(StorageBuffer) : INDEXING(UniformBuffer);
    if (global->type->kind != TYPE_SAMPLER && global->type->image.dim == DIM_BUFFER) {
        return is_storage ? INDEXING(StorageTexelBuffer) : INDEXING(UniformTexelBuffer);
    }
    return is_storage ? INDEXING(StorageImage) : INDEXING(SampledImage);
}

static void need_indexing(Writer *w, const IrValue *descriptor) {
    Indexing indexing = indexing_of(descriptor->operands[0]->global);
    if (descriptor->flags & IR_FLAG_VARYING) {
        spv_need(w, SPIRV_DECORATION, SpvDecorationNonUniform, NULL);
        if (!spirv_features_have(&w->refused, spirv_term(SPIRV_CAPABILITY, SpvCapabilityShaderNonUniform))) {
            spv_need(w, SPIRV_CAPABILITY, indexing.varying, NULL);
        }
    } else if (!ir_is_constant(descriptor->operands[1])) {
        spv_need(w, SPIRV_CAPABILITY, indexing.dynamic, NULL);
    }
}

Id spv_memory_operation(Writer *w, const IrValue *instruction) {
    const IrValue *first = instruction->operands[0];
    switch (instruction->op) {
    case IR_VAR: return variable(w, first);
    case IR_LOAD: return load(w, first);
    case IR_STORE: store(w, instruction); return 0;
    case IR_LEN: return array_length(w, first);
    case IR_DESCRIPTOR: need_indexing(w, instruction); return 0;
    default: return 0;
    }
}

Id spv_atomic(Writer *w, const IrValue *instruction, SpvOp opcode) {
    IrValue *const *operands = instruction->operands;
    Place place;
    spv_locate(w, operands[0], &place);
    if (place.storage == SpvStorageClassFunction || place.storage == SpvStorageClassPrivate) {
        Diagnostic *error = report_error(w->diagnostics, spv_user_span(w), "`%s` needs storage or shared memory",
                                         op_function_name(instruction->op));
        diagnostic_hint(error, "an exported function's pointer parameters are function memory");
    }
    uint32_t mark = w->stack.count;
    if (opcode != SpvOpAtomicStore) spv_push(w, spv_type(w, instruction->type));
    spv_push(w, shared_address(w, operands[0], &place));
    spv_push(w, spv_u32(w, place.storage == SpvStorageClassWorkgroup ? SpvScopeWorkgroup : SpvScopeDevice));
    spv_push(w, spv_u32(w, SpvMemorySemanticsMaskNone));
    if (opcode == SpvOpAtomicCompareExchange) spv_push(w, spv_u32(w, SpvMemorySemanticsMaskNone));
    // SPIR-V wants the new value before the expected one.
    for (uint32_t i = instruction->operand_count - 1; i > 0; i--) spv_push(w, spv_value(w, operands[i]));
    if (opcode != SpvOpAtomicStore) return spv_pop_compute(w, mark, opcode);
    spv_pop_instruction(w, mark, SECTION_CODE, opcode);
    return 0;
}
