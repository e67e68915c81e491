#include "ir/uniformity.h"
#include "ir/verify.h"
#include "passes/rewrite.h"

const char *const pass_names[PASS_COUNT] = {
#define X(id, function, name) name,
    PASSES(X)
#undef X
};

static void (*const pass_functions[PASS_COUNT])(const Lowering *lowering) = {
#define X(id, function, name) function,
    PASSES(X)
#undef X
};

// What each pass cannot do without.
static const PassSet companions[PASS_COUNT] = {
    [PASS_COPY_ARGUMENTS] = PASS_BIT(SPECIALIZE_PARAMETERS),
    [PASS_COMBINE_SAMPLERS] = PASS_BIT(SPECIALIZE_PARAMETERS),
    [PASS_EXPLICIT_PADDING] = PASS_BIT(SPECIALIZE_PARAMETERS),
    [PASS_WRAP_ATOMICS] = PASS_BIT(SPECIALIZE_PARAMETERS),
    [PASS_SPLIT_STORAGE_ACCESSES] = PASS_BIT(SPECIALIZE_PARAMETERS),
    [PASS_MARK_MIXED_ACCESSES] = PASS_BIT(SPECIALIZE_PARAMETERS),
    [PASS_SIMPLIFY_INDEXED_STORES] = PASS_BIT(SPECIALIZE_PARAMETERS),
    [PASS_KEEP_SHORT_CIRCUITS] = PASS_BIT(INLINE_VALUES),
    [PASS_KEEP_CONDITIONALS] = PASS_BIT(INLINE_VALUES),
    [PASS_HOIST_CONTINUES] = PASS_BIT(RESULTS_TO_VARIABLES),
    [PASS_ENCLOSE_CONTINUES] = PASS_BIT(RESULTS_TO_VARIABLES),
    [PASS_INLINE_VALUES] = PASS_BIT(EXPAND_INSERTS) | PASS_BIT(REMOVE_DEAD_CODE) | PASS_BIT(RESULTS_TO_VARIABLES),
    [PASS_SIMPLIFY_STEPS] = PASS_BIT(INLINE_VALUES),
};

static PassSet with_companions(PassSet passes) {
    PassSet wider = passes;
    for (Pass pass = 0; pass < PASS_COUNT; pass++) {
        if (passes >> pass & 1) wider |= companions[pass];
    }
    return wider == passes ? passes : with_companions(wider);
}

bool has_reference_parameters(const IrModule *module) {
    VEC_EACH (IrFunction *const, function, &module->functions) {
        VEC_EACH (IrValue *const, parameter, &(*function)->parameters) {
            if (is_reference(*parameter)) return true;
        }
    }
    return false;
}

uint32_t most_values(const IrModule *module) {
    uint32_t most = 0;
    VEC_EACH (IrFunction *const, function, &module->functions) {
        if ((*function)->value_count > most) most = (*function)->value_count;
    }
    return most;
}

bool has_stage(const IrModule *module, Stage stage) {
    VEC_EACH (IrEntry *const, entry, &module->entries) {
        if ((*entry)->stage == stage) return true;
    }
    return false;
}

// IR that was read from text may lack the marks, and so may the body of an instruction function.
static void mark_varying_descriptors(Arena *scratch, Program *program) {
    IrModule *module = program->module;
    VEC_EACH (IrGlobal *const, global, &module->globals) {
        if (!(*global)->is_array) continue;
        program_settle(scratch, program);
        ir_mark_varying(scratch, module, ir_effects(scratch, module));
        return;
    }
}

// These are next to each other in the order, and look at one function at a time.
#define LOCAL_PASSES                                                                                                   \
    (PASS_BIT(PROMOTE_VARIABLES) | PASS_BIT(SPILL_INDEXED_VALUES) | PASS_BIT(EXPAND_INSERTS) |                         \
     PASS_BIT(REMOVE_DEAD_CODE))

// These find nothing to change in a function that may be borrowed.
#define OUTWARD_PASSES                                                                                                 \
    (PASS_BIT(ADJUST_CLIP_SPACE) | PASS_BIT(BOUND_DISCARD_LOOPS) | PASS_BIT(SPECIALIZE_PARAMETERS) |                   \
     PASS_BIT(COPY_ARGUMENTS) | PASS_BIT(SPLIT_GLOBALS) | PASS_BIT(MARK_MIXED_ACCESSES))

void run_local_passes(const Lowering *lowering, PassSet passes, IrFunction **functions, uint32_t count) {
    IrModule *module = lowering->module;
    IrFunction **all = module->functions.items;
    uint32_t all_count = module->functions.count;
    module->functions.items = functions;
    module->functions.count = count;
    for (Pass pass = PASS_PROMOTE_VARIABLES; pass <= PASS_REMOVE_DEAD_CODE; pass++) {
        if (passes >> pass & 1) pass_functions[pass](lowering);
    }
    module->functions.items = all;
    module->functions.count = all_count;
}

// Takes as many functions as stay in the cache through all of the passes, and then the next.
static void run_in_batches(const Lowering *lowering, PassSet passes) {
    enum { VALUES_AT_ONCE = 2000 };
    const IrModule *module = lowering->module;
    for (uint32_t next = 0; next < module->functions.count;) {
        FunctionList batch = {0};
        for (uint32_t values = 0; next < module->functions.count && values < VALUES_AT_ONCE; next++) {
            IrFunction *function = module->functions.items[next];
            if (function->is_borrowed) continue;
            VEC_PUSH(lowering->scratch, &batch, function);
            values += function->value_count;
        }
        run_local_passes(lowering, passes, batch.items, batch.count);
        arena_free(lowering->scratch);
    }
}

Pass program_lower(Arena *scratch, Program *program, PassSet passes, const PassOptions *options,
                   Diagnostics *diagnostics) {
    passes = with_companions(passes) & ~program->done;
    if (!passes) return PASS_COUNT;
    if (program->owed || passes & ~(LOCAL_PASSES | OUTWARD_PASSES)) program_settle(scratch, program);
    Lowering lowering = {scratch, program->module, options, diagnostics};
    uint32_t errors = diagnostics->error_count;
    for (Pass pass = 0; pass < PASS_COUNT; pass++) {
        if (!((passes & ~program->done) >> pass & 1)) continue;
        PassSet together = (PassSet)1 << pass;
        if (together & LOCAL_PASSES) {
            if (!options->verify) together = passes & LOCAL_PASSES;
            run_in_batches(&lowering, together);
            program->owed |= together;
        } else {
            pass_functions[pass](&lowering);
            arena_free(scratch);
        }
        program->done |= together;
        // That one's error is a limit which the source has passed. Any other is a fault of ours.
        if (diagnostics->error_count != errors) return pass == PASS_SPECIALIZE_PARAMETERS ? PASS_COUNT : pass;
        if (options->verify && !ir_verify(scratch, program->module, diagnostics)) return pass;
    }
    mark_varying_descriptors(scratch, program);
    return PASS_COUNT;
}
