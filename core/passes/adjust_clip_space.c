// Needs: positions in Shade's clip space, which has y up and z from 0 to 1.
// Leaves: at every exit of a vertex stage, the position in the target's, unless the stage is `native_clip`.
#include "passes/rewrite.h"

enum { LANE_Y = 1, LANE_Z, LANE_W, LANE_COUNT };

typedef struct Adjuster {
    const PassOptions *options;
    IrBuilder builder;
    IrValue *position;
} Adjuster;

static IrValue *widened_depth(IrBuilder *b, IrValue *z, IrValue *w) {
    IrValue *twice = ir_emit2(b, IR_MULTIPLY, z->type, z, ir_constant_splat(b->module, z->type, (Scalar){.f = 2}));
    return ir_emit2(b, IR_SUBTRACT, z->type, twice, w);
}

static IrValue *adjusted(Adjuster *a, IrValue *position) {
    IrBuilder *b = &a->builder;
    const Type *real = position->type->element;
    IrValue *lanes[LANE_COUNT];
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) lanes[lane] = part_of(b, position, lane);
    if (a->options->flip_y) lanes[LANE_Y] = ir_emit1(b, IR_NEGATE, real, lanes[LANE_Y]);
    if (a->options->depth_from_minus_one) lanes[LANE_Z] = widened_depth(b, lanes[LANE_Z], lanes[LANE_W]);
    return ir_emit(b, IR_CONSTRUCT, position->type, lanes, LANE_COUNT);
}

// The store of the whole position that the block returns with, if nothing after it could see the difference.
static IrValue *final_store(const Adjuster *a, const IrBlock *block) {
    IrValue *store = NULL;
    if (!block->last || block->last->op != IR_RETURN) return NULL;
    IR_EACH (instruction, block) {
        if (instruction->op == IR_STORE && ir_root(instruction->operands[0]) == a->position) {
            store = instruction->operands[0] == a->position ? instruction : NULL;
        } else if (instruction->op != IR_STORE && !op_is(instruction->op, OP_PURE | OP_EXIT)) {
            store = NULL;
        }
    }
    return store;
}

static bool is_lane(const Adjuster *a, const IrValue *pointer, uint32_t lane) {
    return pointer->op == IR_ELEMENT && pointer->operands[0] == a->position && ir_is_constant(pointer->operands[1]) &&
           ir_cell(pointer->operands[1], 0).u == lane;
}

// Whether the block ends, from here, with `position.y = -position.y` and a return, as lifted Vulkan code does.
static bool is_closing_flip(const Adjuster *a, const IrValue *lane) {
    static const IrOp ops[] = {IR_LOAD, IR_NEGATE, IR_STORE};
    if (!is_lane(a, lane, LANE_Y)) return false;
    const IrValue *last = lane;
    for (size_t i = 0; i < COUNT_OF(ops); i++, last = last->next) {
        const IrValue *next = last->next;
        if (next->op != ops[i] || next->operands[next->operand_count - 1] != last) return false;
        if (next->op == IR_STORE && next->operands[0] != lane) return false;
    }
    return last->next->op == IR_RETURN;
}

// Two flips make none, which leaves only the depth to see to.
static void replace_flip(Adjuster *a) {
    IrBuilder *b = &a->builder;
    if (a->options->depth_from_minus_one) {
        IrValue *lane = pointer_to_part(b, a->position, LANE_Z);
        IrValue *z = ir_load(b, lane);
        ir_store(b, lane, widened_depth(b, z, ir_load(b, pointer_to_part(b, a->position, LANE_W))));
    }
    ir_emit0(b, IR_RETURN, NULL);
}

static void adjust_block(Adjuster *a, IrBlock *block) {
    IrBuilder *b = &a->builder;
    IrValue *store = final_store(a, block);
    IR_EACH_TAKEN (instruction, block) {
        b->block = block;
        b->span = instruction->span;
        if (a->options->flip_y && is_closing_flip(a, instruction)) {
            replace_flip(a);
            return;
        }
        if (instruction == store) {
            instruction->operands[1] = adjusted(a, instruction->operands[1]);
        } else if (instruction->op == IR_RETURN && !store) {
            ir_store(b, a->position, adjusted(a, ir_load(b, a->position)));
        } else if (op_is(instruction->op, OP_CONTROL)) {
            IrControl *control = instruction->control;
            for (uint32_t i = 0; i < control->block_count; i++) adjust_block(a, &control->blocks[i]);
        }
        ir_append(block, instruction);
    }
}

void adjust_clip_space(const Lowering *lowering) {
    IrModule *module = lowering->module;
    const PassOptions *options = lowering->options;
    if (!has_stage(module, STAGE_VERTEX) || !(options->flip_y || options->depth_from_minus_one)) return;
    const IrEffects *effects = ir_effects(lowering->scratch, module);
    VEC_EACH (IrEntry *, entry, &module->entries) {
        IrFunction *function = (*entry)->function;
        if ((*entry)->stage != STAGE_VERTEX || (*entry)->native_clip) continue;
        VEC_EACH (const IrReach, reach, &effects[function->index].by_index) {
            if (reach->global->built_in != BUILT_IN_POSITION || !(reach->access & ACCESS_WRITE)) continue;
            Adjuster adjuster = {options, {.module = module, .function = function}, &reach->global->value};
            adjust_block(&adjuster, &function->body);
        }
    }
}
