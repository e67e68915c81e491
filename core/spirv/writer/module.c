// The module as a whole: the order of the work, and the sections joined under a header.
#include "spirv/writer/state.h"

// Khronos keeps this generator number for tools that have not registered one.
enum { GENERATOR = 0 };

// The writer adds no types to the table but scalars and vectors.
enum { MOST_ADDED_TYPES = SCALAR_KIND_COUNT * 4 };

static SpvOp chosen_discard(Writer *w) {
    const char *name = w->options->discard;
    const SpirvTerm *term = name ? spirv_term_by_name(SPIRV_CORE, name) : spirv_term(SPIRV_CORE, SpvOpKill);
    SpvOp opcode = term ? (SpvOp)term->value : SpvOpNop;
    if (opcode == SpvOpKill || opcode == SpvOpTerminateInvocation || opcode == SpvOpDemoteToHelperInvocationEXT) {
        return opcode;
    }
    Diagnostic *error = report_error(w->diagnostics, (Span){0},
                                     "`discard_instruction` of target `%s` gives `%s`, which does not discard",
                                     w->options->target_name, name);
    diagnostic_hint(error, "give `OpKill`, `OpTerminateInvocation` or `OpDemoteToHelperInvocation`");
    return SpvOpKill;
}

// The function that stands for the module in a message, and whose file a debugger should open first.
static const IrFunction *main_function(const IrModule *module) {
    if (module->entries.count) return module->entries.items[0]->function;
    return module->functions.count ? module->functions.items[module->functions.count - 1] : NULL;
}

// Tools look for capabilities by name, so implied ones are declared too; but not `Matrix`, which every shader has.
static void write_features(Writer *w) {
    const SpirvTerm *feature = NULL;
    while ((feature = spirv_features_next(&w->result.used, SPIRV_CAPABILITY, feature))) {
        if (feature->value == SpvCapabilityMatrix) continue;
        DECLARE(w, SECTION_FEATURES, SpvOpCapability, feature->value);
    }
    while ((feature = spirv_features_next(&w->result.used, SPIRV_EXTENSION, feature))) {
        uint32_t mark = w->stack.count;
        spv_push_string(w, spirv_name(feature), strlen(spirv_name(feature)));
        spv_pop_instruction(w, mark, SECTION_FEATURES, SpvOpExtension);
    }
}

// The functions are most of a module, so they move up to make room for the rest.
static void join_sections(Writer *w) {
    uint32_t functions_start = SPIRV_HEADER_WORDS;
    for (Section section = 0; section < SECTION_FUNCTIONS; section++) functions_start += w->sections[section].count;
    Words *functions = &w->sections[SECTION_FUNCTIONS];
    VEC_RESERVE(w->arena, functions, functions_start);
    uint32_t *words = functions->items;
    memmove(words + functions_start, words, functions->count * sizeof *words);
    uint32_t version = w->options->version / 10 << 16 | w->options->version % 10 << 8;
    memcpy(words, (const uint32_t[]){SpvMagicNumber, version, GENERATOR, w->bound, 0},
           SPIRV_HEADER_WORDS * sizeof *words);
    uint32_t at = SPIRV_HEADER_WORDS;
    for (Section section = 0; section < SECTION_FUNCTIONS; section++) {
        const Words *part = &w->sections[section];
        memcpy(words + at, part->items, part->count * sizeof *words);
        at += part->count;
    }
    VEC_EACH (SpirvCall, call, &w->result.calls) {
        call->word += functions_start;
        call->function_word += functions_start;
    }
    w->result.words = words;
    w->result.word_count = functions_start + functions->count;
}

// A guess at the sizes, which saves most of the copying that growth would take.
static void reserve_sections(Writer *w) {
    size_t values = 0;
    VEC_EACH (IrFunction *const, function, &w->module->functions) values += (*function)->value_count + 4;
    for (Section section = 0; section < SECTION_COUNT; section++) {
        size_t share = section == SECTION_FUNCTIONS ? values * 6 : section == SECTION_NAMES ? values : 0;
        VEC_RESERVE(w->arena, &w->sections[section], share + (section >= SECTION_NAMES ? 256 : 32));
    }
    VEC_RESERVE(w->arena, &w->stack, 64);
}

SpirvModule spirv_write(Arena *arena, Arena *scratch, const Program *program, const SpirvOptions *options,
                        Diagnostics *diagnostics) {
    const IrModule *module = program->module;
    uint32_t earlier_errors = diagnostics->error_count;
    Writer writer = {.arena = arena, .module = module, .options = options, .diagnostics = diagnostics, .bound = 1};
    Writer *w = &writer;
    w->effects = ir_effects(arena, module);
    w->types = arena_alloc(arena, (module->types->all.count + MOST_ADDED_TYPES) * sizeof *w->types);
    w->discard = chosen_discard(w);
    reserve_sections(w);

    w->site = (Site){.function = main_function(module)};
    spv_need(w, SPIRV_CAPABILITY, SpvCapabilityShader, NULL);
    if (!module->entries.count) spirv_features_add(&w->result.used, spirv_term(SPIRV_CAPABILITY, SpvCapabilityLinkage));
    if (spv_has_lines(w) && w->site.function) spv_source(w, w->site.function->span);
    spv_write_globals(w);
    spv_write_functions(w, scratch, program);
    spv_write_entries(w);
    write_features(w);
    if (diagnostics->error_count == earlier_errors) join_sections(w);
    return w->result;
}
