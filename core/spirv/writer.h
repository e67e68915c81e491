// The SPIR-V writer. It emits every global and function of a module, and needs the module lowered so that:
// - a pointer argument is a whole function variable or a pointer parameter, and such a parameter is function memory,
//   which is never a runtime array (an instruction function may be given any pointer);
// - only a vector is the operand of an IR_INDEX whose index is not constant;
// - the entry points that reach or list a global agree on whether they write it and, for an input or an output, on
//   their stage;
// - ir_mark_varying has run.
#ifndef SHADELUA_SPIRV_WRITER_H
#define SHADELUA_SPIRV_WRITER_H

#include "passes/passes.h"
#include "spirv/grammar.h"

typedef enum SpirvEnvironment { SPIRV_VULKAN, SPIRV_OPENGL } SpirvEnvironment;

typedef struct SpirvMode {
    const char *name; // `OriginUpperLeft`
    const uint32_t *literals;
    uint32_t literal_count;
} SpirvMode;
typedef Vec(SpirvMode) SpirvModeList;

typedef struct SpirvBinding {
    uint32_t set, binding;
} SpirvBinding;

// A target's decisions. A name that SPIR-V does not have is an error that names the target.
typedef struct SpirvOptions {
    const char *target_name;
    uint32_t version;
    SpirvEnvironment environment;
    const SpirvFeatures *allowed; // a library module may use `Linkage` regardless
    const char *entry_name;       // for every entry point; NULL keeps their own
    // By index in IrModule.entries, or NULL. Unless they are given, the writer adds what the source asks for
    // (LocalSize, EarlyFragmentTests, DepthReplacing), and OriginUpperLeft to a fragment stage with no origin.
    const SpirvModeList *modes;
    // SPIR-V's names, for those that the module has; NULL where the target has none. `InstanceId` gets the base added.
    const char *built_ins[BUILT_IN_COUNT];
    const SpirvBinding *bindings; // by IrGlobal.index; NULL keeps the source's
    const char *discard;          // `OpKill`, `OpTerminateInvocation` or `OpDemoteToHelperInvocation`
    bool debug;                   // the source's text and lines
    bool is_for_optimizer;        // keep clear of what SPIRV-Tools' optimiser gets wrong
    bool strip;                   // no names, and overrides `debug`
} SpirvOptions;

// Where a call to an `#[op]` function went.
typedef struct SpirvCall {
    const IrValue *call;
    Span span;              // in the user's source
    uint32_t word;          // where its instruction starts
    uint32_t function_word; // and the OpFunction around it
} SpirvCall;

typedef struct SpirvModule {
    const uint32_t *words; // NULL after an error
    uint32_t word_count;
    SpirvFeatures used;      // with the capabilities that are implied
    uint32_t storing_stages; // the IN_ bits of the stages that have a writable buffer or image
    Vec(SpirvCall) calls;    // only a validator can say that these have the right types and stage
} SpirvModule;

// What the target lacks is a diagnostic with a `feature` and a `form`.
SpirvModule spirv_write(Arena *arena, Arena *scratch, const Program *program, const SpirvOptions *options,
                        Diagnostics *diagnostics);

// Takes a validator's complaint about an instruction (counted from 1, as SPIRV-Tools does; 0 if it named none). If an
// `#[op]` function is the cause, reports that in the source and returns true. Otherwise the fault is ours.
bool spirv_blame_call(const SpirvModule *written, uint32_t instruction, const char *message, Diagnostics *diagnostics);

#endif
