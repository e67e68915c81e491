#include "ext/spirv_tools/optimizer.h"

#include <algorithm>
#include <memory>
#include <spirv-tools/optimizer.hpp>
#include <sstream>

// The steps of `spirv-opt -O`, with two changes. `eliminate-dead-inserts` is left out: it drops a change to a vector or
// a record that is then put in an array. `cfg-cleanup` follows `merge-blocks`, which leaves a branch behind when it
// takes a loop apart.
#define PRUNE " eliminate-dead-code-aggressive "
#define FORWARD_STORES " eliminate-local-single-block eliminate-local-single-store" PRUNE
#define TO_SSA " scalar-replacement=100 convert-local-access-chains" FORWARD_STORES "ssa-rewrite" PRUNE
#define MERGE " merge-blocks cfg-cleanup "
static const char PASSES[] =
    "wrap-opkill eliminate-dead-branches merge-return inline-entry-points-exhaustive eliminate-dead-functions" PRUNE
    "private-to-local" FORWARD_STORES TO_SSA "ccp" PRUNE
    "loop-unroll eliminate-dead-branches redundancy-elimination combine-access-chains simplify-instructions" TO_SSA
    "vector-dce eliminate-dead-branches simplify-instructions if-conversion copy-propagate-arrays "
    "reduce-load-size" PRUNE MERGE "redundancy-elimination eliminate-dead-branches" MERGE "simplify-instructions";

static bool register_passes(spvtools::Optimizer &optimizer) {
    std::istringstream names(PASSES);
    for (std::string name; names >> name;) {
        if (!optimizer.RegisterPassFromFlag("--" + name)) return false;
    }
    return true;
}

// Allocated the way that spvBinaryDestroy frees.
static spv_binary make_binary(const std::vector<uint32_t> &words) {
    auto binary = std::make_unique<spv_binary_t>();
    binary->code = new uint32_t[words.size()];
    binary->wordCount = words.size();
    std::copy(words.begin(), words.end(), binary->code);
    return binary.release();
}

bool optimize_module(spv_target_env environment, spv_const_binary module, spv_binary *binary,
                     spv_diagnostic *diagnostic) try {
    spvtools::Optimizer optimizer(environment);
    optimizer.SetMessageConsumer([=](spv_message_level_t level, const char *, spv_position_t place, const char *text) {
        if (level <= SPV_MSG_ERROR && !*diagnostic) *diagnostic = spvDiagnosticCreate(&place, text);
    });
    if (!register_passes(optimizer)) return false;

    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    options.set_preserve_bindings(true);
    options.set_preserve_spec_constants(true);

    std::vector<uint32_t> words;
    if (!optimizer.Run(module->code, module->wordCount, &words, options)) return false;
    *binary = make_binary(words);
    return true;
} catch (...) { // no exception may cross into C
    return false;
}
