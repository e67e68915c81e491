// Lowering: choosing what to emit, then the passes that a target asks for. Each pass's file says what it needs and
// what it leaves.
#ifndef SHADELUA_PASSES_PASSES_H
#define SHADELUA_PASSES_PASSES_H

#include "base/diagnostic.h"
#include "ir/ir.h"

// X(id, function, name), in the order in which they run. Any may be left out, or run later than the rest; but a pass
// brings with it those that it needs.
#define PASSES(X)                                                                                                      \
    X(ADJUST_CLIP_SPACE, adjust_clip_space, "adjust-clip-space")                                                       \
    X(BOUND_DISCARD_LOOPS, bound_discard_loops, "bound-discard-loops")                                                 \
    X(SPECIALIZE_PARAMETERS, specialize_parameters, "specialize-parameters")                                           \
    X(CLAMP_INDICES, clamp_indices, "clamp-indices")                                                                   \
    X(COPY_ARGUMENTS, copy_arguments, "copy-arguments")                                                                \
    X(SPLIT_GLOBALS, split_globals, "split-globals")                                                                   \
    X(SPLIT_SAMPLERS, split_samplers, "split-samplers")                                                                \
    X(COMBINE_SAMPLERS, combine_samplers, "combine-samplers")                                                          \
    X(SPLIT_VARYINGS, split_varyings, "split-varyings")                                                                \
    X(LOCALIZE_INTERFACE, localize_interface, "localize-interface")                                                    \
    X(EXPLICIT_PADDING, explicit_padding, "explicit-padding")                                                          \
    X(WRAP_ATOMICS, wrap_atomics, "wrap-atomics")                                                                      \
    X(SPLIT_STORAGE_ACCESSES, split_storage_accesses, "split-storage-accesses")                                        \
    X(MARK_MIXED_ACCESSES, mark_mixed_accesses, "mark-mixed-accesses")                                                 \
    X(SIMPLIFY_INDEXED_STORES, simplify_indexed_stores, "simplify-indexed-stores")                                     \
    X(USE_STAND_INS, use_stand_ins, "use-stand-ins")                                                                   \
    X(CLAMP_BIT_FIELDS, clamp_bit_fields, "clamp-bit-fields")                                                          \
    X(MASK_SHIFTS, mask_shifts, "mask-shifts")                                                                         \
    X(EXPAND_SIGNED_REMAINDER, expand_signed_remainder, "expand-signed-remainder")                                     \
    X(AVOID_ZERO_DIVISORS, avoid_zero_divisors, "avoid-zero-divisors")                                                 \
    X(UNSIGNED_ARITHMETIC, unsigned_arithmetic, "unsigned-arithmetic")                                                 \
    X(PROMOTE_VARIABLES, promote_variables, "promote-variables")                                                       \
    X(SPILL_INDEXED_VALUES, spill_indexed_values, "spill-indexed-values")                                              \
    X(EXPAND_INSERTS, expand_inserts, "expand-inserts")                                                                \
    X(REMOVE_DEAD_CODE, remove_dead_code, "remove-dead-code")                                                          \
    X(KEEP_SHORT_CIRCUITS, keep_short_circuits, "keep-short-circuits")                                                 \
    X(KEEP_CONDITIONALS, keep_conditionals, "keep-conditionals")                                                       \
    X(RESULTS_TO_VARIABLES, results_to_variables, "results-to-variables")                                              \
    X(HOIST_CONTINUES, hoist_continues, "hoist-continues")                                                             \
    X(ENCLOSE_CONTINUES, enclose_continues, "enclose-continues")                                                       \
    X(MARK_WGSL_BARRIERS, mark_wgsl_barriers, "mark-wgsl-barriers")                                                    \
    X(INLINE_VALUES, inline_values, "inline-values")                                                                   \
    X(SIMPLIFY_STEPS, simplify_steps, "simplify-steps")

// clang-format off
typedef enum Pass {
#define X(id, function, name) PASS_##id,
    PASSES(X)
#undef X
    PASS_COUNT
} Pass;
// clang-format on

// Bit `1 << pass` for each pass.
typedef uint64_t PassSet;
_Static_assert(PASS_COUNT < 64, "a PassSet has a bit for each pass");

#define PASS_BIT(id) ((PassSet)1 << PASS_##id)

// Without these a module cannot be written as valid SPIR-V that means the same.
#define PASSES_SPIRV_NEEDS                                                                                             \
    (PASS_BIT(BOUND_DISCARD_LOOPS) | PASS_BIT(SPECIALIZE_PARAMETERS) | PASS_BIT(COPY_ARGUMENTS) |                      \
     PASS_BIT(SPLIT_GLOBALS) | PASS_BIT(SPILL_INDEXED_VALUES))

extern const char *const pass_names[PASS_COUNT];

typedef struct Selection {
    const char *target, *family;
    // The entry points to keep, of the module's own. With none, all are kept; or a library's exports.
    IrEntry *const *entries;
    uint32_t entry_count;
} Selection;

// A module on its way to one target.
typedef struct Program {
    IrModule *module;
    PassSet done;
    PassSet owed; // those of them that have yet to run on its borrowed functions
} Program;

// Copies what the selection reaches, its entry points' `listed` globals and the `is_declared` ones into `arena`, each
// in its old order. The copy shares the original's types, names, sources and constants, so it must not outlive them.
// It also borrows the code of functions that only compute.
// In the copy a function has an `instruction` only if its calls are that instruction, and then a body only if it is
// exported; the family "shade" keeps both. The module is NULL after an error, which has a `feature` and a `form`.
Program program_select(Arena *arena, const IrModule *module, const Selection *selection, Diagnostics *diagnostics);

// How a language places the fields of a block when it is told nothing. Those from PACKING_STD140 on align arrays and
// records to 16 bytes, so they cannot hold every storage block.
typedef enum Packing {
    PACKING_EXACT, // the target can state offsets and strides
    PACKING_STD430,
    PACKING_METAL,
    PACKING_SCALAR,
    PACKING_STD140,
    PACKING_WGSL_UNIFORM,
    PACKING_CBUFFER,
    PACKING_COUNT
} Packing;

extern const char *const packing_names[PACKING_COUNT];

// Operations that a target lacks, for which functions written in Shade stand in.
typedef uint64_t StandInSet;

// Empty if there is none of that name.
StandInSet stand_ins_by_name(const char *name);
// NULL past the last. A name may come several times running.
const char *stand_in_name(uint32_t index);

typedef struct PassOptions {
    StandInSet stand_ins;
    // Checks a module that imports only from `std`; NULL after an error. The passes cannot reach the checker
    // themselves.
    const IrModule *(*check_text)(Arena *arena, const char *text, Diagnostics *diagnostics);
    Packing uniform_packing, storage_packing, push_packing;
    bool flip_y;
    bool depth_from_minus_one; // the target's depth is "-1..1"
    bool verify;               // run ir_verify after each pass
} PassOptions;

// Runs those of `passes` that have not run yet, in place; `scratch` is emptied between them. Returns PASS_COUNT, or the
// pass after which the verifier reported faults.
Pass program_lower(Arena *scratch, Program *program, PassSet passes, const PassOptions *options,
                   Diagnostics *diagnostics);

// Whoever reads a lowered program's code first calls this, which gives each borrowed function code of its own.
void program_settle(Arena *scratch, Program *program);
// Or else this, for each function in turn. The code that `visit` is shown may be gone when it returns, but for the
// constants. Both free `scratch`.
void program_visit(Arena *scratch, const Program *program, IrFunction *function,
                   void (*visit)(void *context, const IrFunction *function), void *context);

// After inline-values, the only results are those of conditional expressions. This is the `if` of one.
static inline IrValue *ir_conditional_of(const IrValue *result) {
    return result->next;
}

// After inline-values: whether the instruction is part of a later statement, and no statement itself.
static inline bool is_spelled_elsewhere(const IrValue *instruction) {
    if (!(instruction->flags & IR_FLAG_INLINE)) return false;
    return instruction->op != IR_IF || instruction->control->results.items[0]->flags & IR_FLAG_INLINE;
}

#endif
