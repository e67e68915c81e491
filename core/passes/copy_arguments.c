// Needs: specialize-parameters, so that pointer arguments are into function memory, which nothing else can see during
// the call.
// Leaves: each pointer argument a whole variable or a parameter, but for an instruction function's. A part of one is
// copied to a new variable, and back if the callee may write it.
#include "passes/rewrite.h"

static bool is_part(const IrValue *argument) {
    return argument->op == IR_FIELD || argument->op == IR_ELEMENT;
}

static void copy_around(const Lowering *lowering, const IrEffects *effects, IrBuilder *b, IrValue *call) {
    IrValue **given = arena_copy(lowering->scratch, call->operands, call->operand_count * sizeof(IrValue *));
    b->span = call->span;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (is_part(given[i]))
            call->operands[i] = ir_var(b, call->callee->parameters.items[i]->name, ir_load(b, given[i]));
    }
    ir_append(b->block, call);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (is_part(given[i]) && ir_operand_access(effects, call, i) & ACCESS_WRITE) {
            ir_store(b, given[i], ir_load(b, call->operands[i]));
        }
    }
}

static void copy_in_block(const Lowering *lowering, const IrEffects *effects, IrFunction *function, IrBlock *block) {
    IrBuilder builder = {.module = lowering->module, .function = function, .block = block};
    IR_EACH_TAKEN (instruction, block) {
        if (is_plain_call(instruction)) {
            copy_around(lowering, effects, &builder, instruction);
            continue;
        }
        ir_append(block, instruction);
        if (!op_is(instruction->op, OP_CONTROL)) continue;
        for (uint32_t i = 0; i < instruction->control->block_count; i++) {
            copy_in_block(lowering, effects, function, &instruction->control->blocks[i]);
        }
    }
}

void copy_arguments(const Lowering *lowering) {
    if (!has_reference_parameters(lowering->module)) return;
    const IrEffects *effects = ir_effects(lowering->scratch, lowering->module);
    VEC_EACH (IrFunction *, function, &lowering->module->functions) {
        if ((*function)->may_hold & OP_CALLS) copy_in_block(lowering, effects, *function, &(*function)->body);
    }
}
