// Module variables, decorated by what the entry points do with them.
#include "spirv/writer/state.h"

enum { ACCESS_BOTH = ACCESS_READ | ACCESS_WRITE };

static void note_function(Writer *w, const IrFunction *function, uint32_t stages) {
    const IrEffects *effects = &w->effects[function->index];
    if (effects->flags & EFFECT_DISCARD) w->discards = true;
    VEC_EACH (const IrReach, reach, &effects->reached) {
        uint32_t access = reach->access;
        GlobalState *state = &w->globals[reach->global->index];
        state->access |= access;
        state->stages |= stages;
        // Without this a barrier orders the accesses but need not make the writes visible.
        if ((effects->flags & EFFECT_BARRIER) && (access & ACCESS_BOTH) == ACCESS_BOTH) state->is_coherent = true;
    }
}

static void note_entry(Writer *w, const IrEntry *entry) {
    note_function(w, entry->function, 1U << entry->stage);
    VEC_EACH (IrGlobal *const, listed, &entry->listed) w->globals[(*listed)->index].stages |= 1U << entry->stage;
    if (!entry->is_invariant) return;
    VEC_EACH (const IrReach, reach, &w->effects[entry->function->index].reached) {
        if (reach->global->built_in == BUILT_IN_POSITION) w->globals[reach->global->index].is_invariant = true;
    }
}

static SpvStorageClass storage_class(const Writer *w, const IrGlobal *global) {
    if (type_is_handle(global->type)) return SpvStorageClassUniformConstant;
    switch (global->role) {
    case ROLE_INPUT: return SpvStorageClassInput;
    case ROLE_OUTPUT: return SpvStorageClassOutput;
    case ROLE_UNIFORM: return SpvStorageClassUniform;
    case ROLE_STORAGE: return w->options->version >= 13 ? SpvStorageClassStorageBuffer : SpvStorageClassUniform;
    case ROLE_PUSH: return SpvStorageClassPushConstant;
    case ROLE_SHARED: return SpvStorageClassWorkgroup;
    default: return SpvStorageClassPrivate;
    }
}

static Form outer_form(const IrGlobal *global, SpvStorageClass storage) {
    if (storage == SpvStorageClassUniform) return global->role == ROLE_STORAGE ? FORM_BUFFER_BLOCK : FORM_BLOCK;
    return storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassPushConstant ? FORM_BLOCK : FORM_PLAIN;
}

static void need_16_bit_storage(Writer *w, const IrGlobal *global) {
    SpvCapability capability;
    switch (global->role) {
    case ROLE_INPUT:
    case ROLE_OUTPUT: capability = SpvCapabilityStorageInputOutput16; break;
    case ROLE_UNIFORM: capability = SpvCapabilityUniformAndStorageBuffer16BitAccess; break;
    case ROLE_STORAGE: capability = SpvCapabilityStorageBuffer16BitAccess; break;
    case ROLE_PUSH: capability = SpvCapabilityStoragePushConstant16; break;
    default: return;
    }
    spv_need(w, SPIRV_CAPABILITY, capability, type_scalar(w->module->types, SCALAR_F16));
}

// No validator enforces these, and drivers ignore them or crash.
static void check_opengl_rules(Writer *w, const IrGlobal *global, SpirvBinding slot) {
    const char *name = global->name->text;
    const char *target = w->options->target_name;
    const Type *type = global->type;
    if (global->role == ROLE_PUSH) {
        Diagnostic *error = spv_unsupported(w, "push-constants",
                                            "`%s` is push constants, which target `%s` does not have", name, target);
        diagnostic_hint(error, "make it a uniform block");
    } else if (type->kind == TYPE_SAMPLER || (type->kind == TYPE_IMAGE && !type->image.is_storage)) {
        Diagnostic *error = spv_unsupported(w, "separate-samplers",
                                            "`%s` is a `%s`, but target `%s` has no separate textures and samplers",
                                            name, type_name(w->arena, type), target);
        diagnostic_hint(error, "use a combined handle, such as `Sampler2D`");
    } else if (role_is_descriptor(global->role) && slot.set != 0) {
        Diagnostic *error = spv_unsupported(w, "descriptor-sets", "`%s` is in set %u, but target `%s` has only set 0",
                                            name, slot.set, target);
        diagnostic_hint(error, "move it to set 0, or define a target whose `descriptor_binding` does");
    }
}

static void decorate_storage(Writer *w, const IrGlobal *global, const GlobalState *state) {
    bool is_image = type_is_handle(global->type);
    if ((state->access & ACCESS_WRITE) && !(global->qualifiers & QUALIFIER_READONLY)) {
        w->result.storing_stages |= state->stages;
        w->barrier_memory |= is_image ? SpvMemorySemanticsImageMemoryMask : SpvMemorySemanticsUniformMemoryMask;
    } else {
        spv_decorate(w, state->id, SpvDecorationNonWritable);
    }
    // Vulkan takes an image of no format to be read, which needs a device feature, unless it says otherwise.
    bool is_unread_blank = is_image && !global->type->image.format && !(state->access & ACCESS_READ);
    if ((global->qualifiers & QUALIFIER_WRITEONLY) || is_unread_blank)
        spv_decorate(w, state->id, SpvDecorationNonReadable);
    if ((global->qualifiers & QUALIFIER_COHERENT) || state->is_coherent)
        spv_decorate(w, state->id, SpvDecorationCoherent);
}

static void decorate_varying(Writer *w, const IrGlobal *global, const GlobalState *state) {
    spv_decorate_with(w, state->id, SpvDecorationLocation, global->location);
    // Attributes and attachments are not interpolated. One that no stage uses is judged by the module's stages.
    uint32_t stages = state->stages ? state->stages : w->stages;
    if (stages && !(stages & (global->role == ROLE_INPUT ? IN_FRAGMENT : IN_VERTEX))) return;
    if (global->interpolation == INTERPOLATE_FLAT || (global->type->contains & (HAS_INTEGER | HAS_64_BITS))) {
        spv_decorate(w, state->id, SpvDecorationFlat);
    } else if (global->interpolation == INTERPOLATE_LINEAR) {
        spv_decorate(w, state->id, SpvDecorationNoPerspective);
    }
    if (global->sampling == SAMPLING_CENTROID) spv_decorate(w, state->id, SpvDecorationCentroid);
    if (global->sampling == SAMPLING_SAMPLE) spv_decorate(w, state->id, SpvDecorationSample);
}

static Id declare_variable(Writer *w, SpvStorageClass storage, Id pointee, Id initial) {
    if (++w->variable_count > MAX_GLOBAL_VARIABLES) spv_past_limit(w, MAX_GLOBAL_VARIABLES, "variables in a module");
    spv_need(w, SPIRV_STORAGE_CLASS, storage, NULL);
    Id type = spv_pointer_type(w, storage, pointee);
    Id id = spv_new_id(w);
    spv_instruction(w, SECTION_GLOBALS, SpvOpVariable, (const uint32_t[]){type, id, storage, initial}, initial ? 4 : 3);
    return id;
}

static void mark_built_in(Writer *w, Id variable, SpvBuiltIn built_in) {
    spv_need(w, SPIRV_BUILT_IN, built_in, NULL);
    spv_decorate_with(w, variable, SpvDecorationBuiltIn, built_in);
}

static const SpirvTerm *chosen_built_in(Writer *w, BuiltIn built_in) {
    const char *ours = built_in_table[built_in].name;
    const char *theirs = w->options->built_ins[built_in];
    const char *target = w->options->target_name;
    if (!theirs) {
        spv_unsupported(w, ours, "target `%s` does not have the built-in `%s`", target, ours);
        return NULL;
    }
    const SpirvTerm *term = spv_chosen_term(w, SPIRV_BUILT_IN, theirs, "built_in");
    if (!term) return NULL;
    bool is_opengl = w->options->environment == SPIRV_OPENGL;
    if (is_opengl ? term->value == SpvBuiltInVertexIndex || term->value == SpvBuiltInInstanceIndex
                  : term->value == SpvBuiltInVertexId || term->value == SpvBuiltInInstanceId) {
        report_error(w->diagnostics, spv_user_span(w), "`built_in` of target `%s` gives `%s`, which %s does not have",
                     target, theirs, is_opengl ? "OpenGL" : "Vulkan");
    }
    return term;
}

static void decorate_built_in(Writer *w, const IrGlobal *global, GlobalState *state) {
    const SpirvTerm *term = chosen_built_in(w, global->built_in);
    if (!term) return;
    mark_built_in(w, state->id, (SpvBuiltIn)term->value);
    if (state->is_invariant) spv_decorate(w, state->id, SpvDecorationInvariant);
    if (global->role == ROLE_INPUT && (state->stages & IN_FRAGMENT) && (global->type->contains & HAS_INTEGER)) {
        spv_decorate(w, state->id, SpvDecorationFlat);
    }
    if (term->value == SpvBuiltInHelperInvocation && w->options->version >= 16) {
        spv_decorate(w, state->id, SpvDecorationVolatile);
    }
    if (term->value == SpvBuiltInInstanceId && state->access) {
        state->base_instance = declare_variable(w, SpvStorageClassInput, state->type, 0);
        mark_built_in(w, state->base_instance, SpvBuiltInBaseInstance);
    }
}

static Id descriptor_array_type(Writer *w, const IrGlobal *global, Id element) {
    if (global->count) return spv_unique(w, SpvOpTypeArray, 0, WORDS(element, spv_u32(w, global->count)));
    spv_need(w, SPIRV_CAPABILITY, SpvCapabilityRuntimeDescriptorArray, NULL);
    return spv_unique(w, SpvOpTypeRuntimeArray, 0, WORDS(element));
}

static void write_variable(Writer *w, const IrGlobal *global, GlobalState *state) {
    state->storage = storage_class(w, global);
    state->form = outer_form(global, state->storage);
    state->type = type_is_runtime_array(global->type) ? spv_wrapper_type(w, global, state->form)
                                                      : spv_twin(w, global->type, state->form);
    if (scalar_in(SCALAR_F16, global->type->contains)) need_16_bit_storage(w, global);
    Id pointee = global->is_array ? descriptor_array_type(w, global, state->type) : state->type;
    state->id = declare_variable(w, state->storage, pointee, global->initial ? spv_constant(w, global->initial) : 0);

    const SpirvBinding *mapped = w->options->bindings;
    SpirvBinding slot = mapped ? mapped[global->index] : (SpirvBinding){global->set, global->binding};
    if (w->options->environment == SPIRV_OPENGL) check_opengl_rules(w, global, slot);
    if (role_is_descriptor(global->role)) {
        spv_decorate_with(w, state->id, SpvDecorationDescriptorSet, slot.set);
        spv_decorate_with(w, state->id, SpvDecorationBinding, slot.binding);
        if (global->role == ROLE_STORAGE) decorate_storage(w, global, state);
    } else if (global->built_in) {
        decorate_built_in(w, global, state);
    } else if (global->role == ROLE_INPUT || global->role == ROLE_OUTPUT) {
        decorate_varying(w, global, state);
    }
}

void spv_write_globals(Writer *w) {
    const IrModule *module = w->module;
    w->globals = ARENA_ARRAY(w->arena, GlobalState, module->globals.count);
    VEC_EACH (IrEntry *const, entry, &module->entries) {
        w->stages |= 1U << (*entry)->stage;
        note_entry(w, *entry);
    }
    VEC_EACH (IrFunction *const, function, &module->functions) {
        if ((*function)->is_export) note_function(w, *function, 0);
    }
    // What a library is linked with may write any memory.
    if (!w->stages) w->barrier_memory = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask;

    for (uint32_t i = 0; i < module->globals.count; i++) {
        const IrGlobal *global = module->globals.items[i];
        GlobalState *state = &w->globals[i];
        w->site = (Site){.global = global};
        if (global->role == ROLE_SPEC) {
            state->id = spv_spec_constant(w, global->initial);
            spv_decorate_with(w, state->id, SpvDecorationSpecId, global->spec_id);
        } else {
            write_variable(w, global, state);
        }
        spv_name(w, state->id, global->name);
    }
}
