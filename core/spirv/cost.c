#include "spirv/cost.h"

typedef enum Work { WORK_INSTRUCTIONS, WORK_BRANCHES, WORK_CALLS, WORK_ENTRIES, WORK_TYPES, WORK_COUNT } Work;

// Roughly what SPIRV-Tools 2023.1 takes for each unit that is counted below.
static const struct {
    double nanoseconds;
    const char *excess;
} works[WORK_COUNT] = {
    [WORK_INSTRUCTIONS] = {2000, "it has too many instructions"},
    [WORK_BRANCHES] = {4, "a function has too many branches, or nests them too deeply"},
    [WORK_CALLS] = {150, "its chains of calls are too long"},
    [WORK_ENTRIES] = {20, "it has too many entry points"},
    [WORK_TYPES] = {100, "its records hold too many fields"},
};

static const double MOST_NANOSECONDS = 4e9;
enum {
    MOST_BYTES = 32 << 20,
    DEEPEST_CALLS = 8000,
    MOST_INLINED = 500000,
    JUMP_WEIGHT = 25, // the optimiser's time goes with the square of the calls and branches
};

// What is known of an id. Counts that double at each level are kept as floats, which do not wrap.
typedef struct Tally {
    float parts;   // of a type: it and the types within it, repeats and all
    float reached; // of a function: no fewer than it and those that it leads to; 0 until it is visited
    float inlined; // of a function: its instructions once every call is replaced by its body
    bool is_merge; // of a label
} Tally;

typedef struct Survey {
    const SpirvBinary *binary;
    Tally *tallies; // by the index of an instruction, and one more for an id that nothing defines
    float function_count;
    double work[WORK_COUNT];
} Survey;

static Tally *tally_of(const Survey *s, uint32_t id) {
    const SpirvInstruction *definition = spirv_definition(s->binary, id);
    return &s->tallies[definition->result ? definition - s->binary->instructions.items : s->binary->instructions.count];
}

static bool is_merge(const SpirvInstruction *instruction) {
    return instruction->opcode == SpvOpSelectionMerge || instruction->opcode == SpvOpLoopMerge;
}

// The validator walks the whole of a type where it is declared, and wherever a value has it.
static void weigh_types(Survey *s, const SpirvInstruction *instruction) {
    float parts = 1;
    switch (instruction->opcode) {
    case SpvOpTypeStruct:
        for (uint32_t i = 0; i < instruction->operand_count; i++) parts += tally_of(s, instruction->operands[i])->parts;
        break;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: parts += tally_of(s, instruction->operands[0])->parts; break;
    case SpvOpVariable:
        parts = tally_of(s, spirv_operand(spirv_definition(s->binary, instruction->type), 1))->parts;
        break;
    default: parts += tally_of(s, instruction->type)->parts;
    }
    if (instruction->result && !instruction->type) tally_of(s, instruction->result)->parts = parts;
    s->work[WORK_TYPES] += parts;
}

// To learn whether one block dominates another it climbs through those before it: for each construct around a block,
// and for each value that a block uses.
static void weigh_branches(Survey *s, const SpirvInstruction *function) {
    double blocks = 0, nesting = 0;
    for (const SpirvInstruction *each = function; each->opcode != SpvOpFunctionEnd; each++) {
        if (is_merge(each)) {
            Tally *merge = tally_of(s, each->operands[0]);
            nesting += !merge->is_merge;
            merge->is_merge = true;
            blocks++;
        } else if (each->opcode == SpvOpLabel) {
            bool ends_construct = tally_of(s, each->result)->is_merge;
            if (ends_construct && nesting > 0) nesting--;
            if (!ends_construct && each[-1].opcode == SpvOpBranch && each[-1].operands[0] == each->result) blocks++;
            s->work[WORK_BRANCHES] += blocks * nesting * 4;
        }
        s->work[WORK_BRANCHES] += blocks;
    }
}

// To look for recursion it lists all that each function leads to.
static const Tally *weigh_calls(Survey *s, const SpirvInstruction *function, uint32_t depth) {
    Tally *tally = tally_of(s, function->result);
    if (tally->reached > 0 || function->opcode != SpvOpFunction) return tally;
    tally->reached = depth < DEEPEST_CALLS ? 1 : s->function_count;
    for (const SpirvInstruction *each = function; depth < DEEPEST_CALLS && each->opcode != SpvOpFunctionEnd; each++) {
        tally->inlined += is_merge(each) || each->opcode == SpvOpFunctionCall ? JUMP_WEIGHT : 1;
        if (each->opcode != SpvOpFunctionCall) continue;
        const Tally *callee = weigh_calls(s, spirv_follow(s->binary, each, 0), depth + 1);
        tally->inlined += callee->inlined;
        tally->reached += callee->reached;
        if (tally->reached > s->function_count) tally->reached = s->function_count;
    }
    s->work[WORK_CALLS] += tally->reached;
    return tally;
}

static const char *excess_to_validate(const Survey *s) {
    double total = 0, most = 0;
    const char *excess = NULL;
    for (Work work = 0; work < WORK_COUNT; work++) {
        double nanoseconds = s->work[work] * works[work].nanoseconds;
        total += nanoseconds;
        if (nanoseconds < most) continue;
        most = nanoseconds;
        excess = works[work].excess;
    }
    return total > MOST_NANOSECONDS ? excess : NULL;
}

static SpirvExcess survey(Arena *arena, const SpirvBinary *binary) {
    Survey s = {.binary = binary, .tallies = ARENA_ARRAY(arena, Tally, binary->instructions.count + 1)};
    s.work[WORK_INSTRUCTIONS] = binary->instructions.count;
    VEC_EACH (const SpirvInstruction, each, &binary->instructions) {
        weigh_types(&s, each);
        if (each->opcode == SpvOpFunction) s.function_count++;
    }
    double entries = 0, inlined = 0;
    VEC_EACH (const SpirvInstruction, each, &binary->instructions) {
        if (each->opcode == SpvOpFunction) {
            weigh_branches(&s, each);
            weigh_calls(&s, each, 0);
        } else if (each->opcode == SpvOpEntryPoint) {
            inlined += weigh_calls(&s, spirv_follow(binary, each, 1), 0)->inlined;
            entries++;
        }
    }
    s.work[WORK_ENTRIES] = entries * entries;
    const char *excess = excess_to_validate(&s);
    return (SpirvExcess){excess, inlined > MOST_INLINED ? "it is too long once each call is inlined" : excess};
}

SpirvExcess spirv_excess(Arena *arena, const void *bytes, size_t size) {
    if (size > MOST_BYTES) return (SpirvExcess){works[WORK_INSTRUCTIONS].excess, works[WORK_INSTRUCTIONS].excess};
    SpirvBinary binary;
    // The validator soon finds what our parser does.
    return spirv_parse(arena, bytes, size, &binary) ? (SpirvExcess){0} : survey(arena, &binary);
}
