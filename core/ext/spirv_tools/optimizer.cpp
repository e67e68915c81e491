#include "ext/spirv_tools/optimizer.h"

#include <algorithm>
#include <memory>
#include <spirv-tools/optimizer.hpp>
#include <spirv/unified1/spirv.h>
#include <sstream>
#include <unordered_set>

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

// The optimiser turns -(x / c) into x / -c even of unsigned integers, so their negation becomes x - x - x.
static std::vector<uint32_t> without_unsigned_negations(spv_const_binary module) {
    enum { BOUND = 3, HEADER_WORDS = 5 };
    const uint32_t subtract = 5 << SpvWordCountShift | SpvOpISub, *end = module->code + module->wordCount;
    std::vector<uint32_t> words(module->code, module->code + HEADER_WORDS);
    std::unordered_set<uint32_t> unsigned_types;
    for (const uint32_t *at = module->code + HEADER_WORDS; at < end; at += *at >> SpvWordCountShift) {
        uint32_t opcode = *at & SpvOpCodeMask;
        if ((opcode == SpvOpTypeInt && !at[3]) || (opcode == SpvOpTypeVector && unsigned_types.count(at[2]))) {
            unsigned_types.insert(at[1]);
        }
        if (opcode == SpvOpSNegate && unsigned_types.count(at[1])) {
            uint32_t type = at[1], result = at[2], x = at[3], zero = words[BOUND]++;
            words.insert(words.end(), {subtract, type, zero, x, x, subtract, type, result, zero, x});
        } else {
            words.insert(words.end(), at, at + (*at >> SpvWordCountShift));
        }
    }
    return words;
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

    std::vector<uint32_t> given = without_unsigned_negations(module), words;
    if (!optimizer.Run(given.data(), given.size(), &words, options)) return false;
    *binary = make_binary(words);
    return true;
} catch (...) { // no exception may cross into C
    return false;
}
