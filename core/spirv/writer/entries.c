// Entry points: their interface lists and execution modes.
#include "spirv/writer/state.h"

static const SpvExecutionModel execution_models[STAGE_COUNT] = {
    [STAGE_VERTEX] = SpvExecutionModelVertex,
    [STAGE_FRAGMENT] = SpvExecutionModelFragment,
    [STAGE_COMPUTE] = SpvExecutionModelGLCompute,
};

// Before 1.4 an entry point lists only its inputs and outputs.
static bool belongs_in_interface(const Writer *w, const IrGlobal *global) {
    if (global->role == ROLE_INPUT || global->role == ROLE_OUTPUT) return true;
    return global->role != ROLE_SPEC && w->options->version >= 14;
}

static void write_entry_point(Writer *w, const IrEntry *entry) {
    IrReachList globals = ir_entry_globals(w->arena, &w->effects[entry->function->index], entry);
    const char *name = w->options->entry_name ? w->options->entry_name : entry->function->name->text;
    spv_need(w, SPIRV_EXECUTION_MODEL, execution_models[entry->stage], NULL);
    uint32_t mark = w->stack.count;
    spv_push(w, execution_models[entry->stage]);
    spv_push(w, w->functions[entry->function->index]);
    spv_push_string(w, name, strlen(name));
    VEC_EACH (const IrReach, reach, &globals) {
        if (!belongs_in_interface(w, reach->global)) continue;
        const GlobalState *state = &w->globals[reach->global->index];
        spv_push(w, state->id);
        if (state->base_instance) spv_push(w, state->base_instance);
    }
    spv_pop_instruction(w, mark, SECTION_ENTRIES, SpvOpEntryPoint);
}

static void write_mode(Writer *w, const IrEntry *entry, uint32_t mode, const uint32_t *literals, uint32_t count) {
    spv_need(w, SPIRV_EXECUTION_MODE, mode, NULL);
    uint32_t mark = w->stack.count;
    spv_push(w, w->functions[entry->function->index]);
    spv_push(w, mode);
    for (uint32_t i = 0; i < count; i++) spv_push(w, literals[i]);
    spv_pop_instruction(w, mark, SECTION_MODES, SpvOpExecutionMode);
}

// Whether the entry point has a mode, given where its modes start.
static bool has_mode(const Writer *w, uint32_t start, uint32_t mode) {
    const Words *modes = &w->sections[SECTION_MODES];
    for (uint32_t at = start; at < modes->count && !w->is_past_limit; at += modes->items[at] >> SpvWordCountShift) {
        if (modes->items[at + 2] == mode) return true;
    }
    return false;
}

static const char *mode_fault(Writer *w, const SpirvTerm *term, const SpirvMode *mode) {
    const char *operands = spirv_operands(term);
    size_t count = strlen(operands);
    if (strchr(operands, 'i')) return "takes ids, which a target cannot give";
    if (mode->literal_count != count) {
        return arena_format(w->arena, "takes %zu number%s, not %u", count, count == 1 ? "" : "s", mode->literal_count);
    }
    bool is_vulkan = w->options->environment == SPIRV_VULKAN;
    bool is_opengl_only =
        term->value == SpvExecutionModeOriginLowerLeft || term->value == SpvExecutionModePixelCenterInteger;
    return is_vulkan && is_opengl_only ? "Vulkan does not have" : NULL;
}

static void write_chosen_mode(Writer *w, const IrEntry *entry, const SpirvMode *mode) {
    const SpirvTerm *term = spv_chosen_term(w, SPIRV_EXECUTION_MODE, mode->name, "execution_modes");
    if (!term) return;
    const char *fault = mode_fault(w, term, mode);
    if (fault) {
        report_error(w->diagnostics, spv_user_span(w), "`execution_modes` of target `%s` gives `%s`, which %s",
                     w->options->target_name, mode->name, fault);
    } else {
        write_mode(w, entry, term->value, mode->literals, mode->literal_count);
    }
}

// Declaring DepthReplacing without a write would leave the depth undefined.
static bool reaches_depth(const Writer *w, const IrEntry *entry) {
    VEC_EACH (const IrReach, reach, &w->effects[entry->function->index].reached) {
        if (reach->global->built_in == BUILT_IN_FRAG_DEPTH) return true;
    }
    return false;
}

static void write_modes(Writer *w, const IrEntry *entry, const SpirvModeList *chosen) {
    uint32_t start = w->sections[SECTION_MODES].count;
    if (chosen)
        VEC_EACH (const SpirvMode, mode, chosen) write_chosen_mode(w, entry, mode);
    if (entry->stage == STAGE_COMPUTE && !has_mode(w, start, SpvExecutionModeLocalSize)) {
        write_mode(w, entry, SpvExecutionModeLocalSize, entry->workgroup, 3);
    }
    if (entry->stage != STAGE_FRAGMENT) return;
    SpvExecutionMode wanted[3];
    uint32_t count = 0;
    if (!has_mode(w, start, SpvExecutionModeOriginLowerLeft)) wanted[count++] = SpvExecutionModeOriginUpperLeft;
    if (entry->early_tests) wanted[count++] = SpvExecutionModeEarlyFragmentTests;
    if (reaches_depth(w, entry)) wanted[count++] = SpvExecutionModeDepthReplacing;
    for (uint32_t i = 0; i < count; i++) {
        if (!has_mode(w, start, wanted[i])) write_mode(w, entry, wanted[i], NULL, 0);
    }
}

// A host finds an entry point by its stage and name.
static void check_name(Writer *w, Map *taken, const IrEntry *entry) {
    const char *forced = w->options->entry_name;
    uint64_t key = (forced ? 0 : (uint64_t)entry->function->name->id * STAGE_COUNT) + entry->stage;
    const IrFunction *earlier = map_get(taken, key);
    map_put(w->arena, taken, key, entry->function);
    if (!earlier) return;
    Diagnostic *error = report_error(w->diagnostics, entry->function->span, "two %s stages would both be named `%s`",
                                     stage_names[entry->stage], forced ? forced : earlier->name->text);
    diagnostic_note(error, earlier->span, "the other is `%s`", earlier->name->text);
    diagnostic_hint(error, "compile one entry point at a time");
}

void spv_write_entries(Writer *w) {
    DECLARE(w, SECTION_ENTRIES, SpvOpMemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450);
    Map taken = {0};
    for (uint32_t i = 0; i < w->module->entries.count; i++) {
        const IrEntry *entry = w->module->entries.items[i];
        w->site = (Site){.function = entry->function};
        check_name(w, &taken, entry);
        write_entry_point(w, entry);
        write_modes(w, entry, w->options->modes ? &w->options->modes[i] : NULL);
    }
}
