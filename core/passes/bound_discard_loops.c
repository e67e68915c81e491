// Needs: nothing.
// Leaves: no loop that only a `discard` would end. A demoted invocation goes on, for the sake of its neighbours'
// derivatives, so each loop that can discard and is not counted draws on one budget of passes from then on, and
// returns from its function when that is spent.
#include "passes/rewrite.h"

// Enough for loops that end by themselves to do so, and little enough to spin through in each discarded fragment.
enum { PASSES_AFTER_DISCARD = 512 };

typedef struct Bounder {
    IrBuilder builder;
    const Type *count_type, *flag_type;
    bool *can_discard; // by function
    IrValue *counter;  // zero until the invocation discards; NULL until a loop needs it
} Bounder;

static IrValue *counter(Bounder *bounder) {
    if (!bounder->counter) {
        IrModule *module = bounder->builder.module;
        const Name *name = name_of(module->names, "passes_since_discard");
        IrGlobal *global = ir_add_global(module, ROLE_PRIVATE, bounder->count_type, name, bounder->builder.span);
        global->initial = ir_constant_u32(module, 0);
        bounder->counter = &global->value;
    }
    return bounder->counter;
}

// Starts an `if` whose other arm does nothing, and goes into its first.
static void enter_if(Bounder *bounder, IrOp comparison, IrValue *count, uint32_t limit) {
    IrBuilder *b = &bounder->builder;
    IrValue *condition = ir_emit2(b, comparison, bounder->flag_type, count, ir_constant_u32(b->module, limit));
    IrBlock *arms = ir_control(b, IR_IF, condition, 2)->control->blocks;
    b->block = &arms[IR_ELSE];
    ir_emit0(b, IR_YIELD, NULL);
    b->block = &arms[IR_THEN];
}

// What follows the loop may be unreachable, so it returns; but no exit may leave another loop's step.
static void give_up(IrBuilder *b, const IrValue *loop, bool is_in_step) {
    const IrValueList *results = &loop->control->results;
    uint32_t count = is_in_step ? results->count : b->function->result->kind != TYPE_VOID;
    IrValue *exit = ir_append(b->block, ir_value_new(b, is_in_step ? IR_BREAK : IR_RETURN, NULL, count));
    for (uint32_t i = 0; i < count; i++) {
        exit->operands[i] = ir_constant(b->module, is_in_step ? results->items[i]->type : b->function->result, NULL);
    }
}

// if (count != 0) { count += 1; if (count > limit) { return; } }
static void bound_loop(Bounder *bounder, const IrValue *loop, bool is_in_step) {
    IrBuilder *b = &bounder->builder;
    IrBlock check = {0};
    b->block = &check;
    b->span = loop->span;
    IrValue *count = ir_load(b, counter(bounder));
    enter_if(bounder, IR_NOT_EQUAL, count, 0);
    IrBlock *discarded = b->block;
    ir_store(b, bounder->counter, ir_emit2(b, IR_ADD, count->type, count, ir_constant_u32(b->module, 1)));
    enter_if(bounder, IR_GREATER, count, PASSES_AFTER_DISCARD);
    give_up(b, loop, is_in_step);
    b->block = discarded;
    ir_emit0(b, IR_YIELD, NULL);
    prepend(&loop->control->blocks[IR_LOOP_BODY], &check);
}

// Returns whether the block can discard.
static bool bound_loops(Bounder *bounder, const IrBlock *block, bool is_in_step) {
    bool can_discard = false;
    IR_EACH (instruction, block) {
        can_discard |= instruction->op == IR_DISCARD;
        if (is_plain_call(instruction)) can_discard |= bounder->can_discard[instruction->callee->index];
        if (!op_is(instruction->op, OP_CONTROL)) continue;
        bool is_loop = instruction->op == IR_LOOP, inside = false;
        for (uint32_t i = 0; i < instruction->control->block_count; i++) {
            bool is_step = is_loop && i == IR_LOOP_STEP;
            inside |= bound_loops(bounder, &instruction->control->blocks[i], is_in_step || is_step);
        }
        if (inside && is_loop && !(instruction->flags & IR_FLAG_COUNTED)) bound_loop(bounder, instruction, is_in_step);
        can_discard |= inside;
    }
    return can_discard;
}

// Follows a discard with `count |= 1`, which never gives passes back.
static bool start_counting(IrValue *instruction, void *context) {
    if (instruction->op != IR_DISCARD) return false;
    Bounder *bounder = context;
    IrBuilder *b = &bounder->builder;
    IrBlock added = {0};
    b->block = &added;
    b->span = instruction->span;
    IrValue *count = ir_load(b, bounder->counter);
    ir_store(b, bounder->counter, ir_emit2(b, IR_OR, count->type, count, ir_constant_u32(b->module, 1)));
    added.last->next = instruction->next;
    instruction->next = added.first;
    b->block = NULL;
    return false;
}

void bound_discard_loops(const Lowering *lowering) {
    IrModule *module = lowering->module;
    if (module->entries.count && !has_stage(module, STAGE_FRAGMENT)) return;
    Bounder bounder = {.builder = {.module = module},
                       .count_type = type_scalar(module->types, SCALAR_U32),
                       .flag_type = type_scalar(module->types, SCALAR_BOOL),
                       .can_discard = ARENA_ARRAY(lowering->scratch, bool, module->functions.count)};
    VEC_EACH (IrFunction *, function, &module->functions) {
        if (!((*function)->may_hold & (OP_CALLS | OP_FRAGMENT))) continue;
        bounder.builder.function = *function;
        bounder.can_discard[(*function)->index] = bound_loops(&bounder, &(*function)->body, false);
    }
    if (!bounder.counter) return;
    VEC_EACH (IrFunction *, function, &module->functions) {
        bounder.builder.function = *function;
        if (bounder.can_discard[(*function)->index]) ir_find(&(*function)->body, start_counting, &bounder);
    }
}
