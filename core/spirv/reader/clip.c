// Brings the position into Shade's clip space at every exit of a vertex stage. Each target then takes it from there.
#include "spirv/reader/state.h"

enum { LANE_Y = 1, LANE_Z, LANE_W };

static IrValue *lane_of(Reader *r, uint32_t lane) {
    return pointer_to_part(&r->b, &r->built_ins[BUILT_IN_POSITION]->value, lane);
}

static void adjust(Reader *r) {
    IrValue *lane = lane_of(r, r->clip == SOURCE_CLIP_VULKAN ? LANE_Y : LANE_Z);
    IrValue *value = ir_load(&r->b, lane);
    if (r->clip == SOURCE_CLIP_VULKAN) {
        value = lift_apply(r, IR_NEGATE, value, NULL);
    } else {
        value = lift_apply(r, IR_ADD, value, ir_load(&r->b, lane_of(r, LANE_W)));
        value = lift_apply(r, IR_MULTIPLY, value, lift_number(r, value->type, 0.5));
    }
    ir_store(&r->b, lane, value);
}

static IrValue *adjust_before_return(IrBuilder *b, IrValue *instruction, void *context) {
    Reader *r = context;
    r->b = *b;
    if (instruction->op == IR_RETURN) adjust(r);
    return instruction;
}

void lift_into_shade_clip_space(Reader *r) {
    const IrGlobal *position = r->built_ins[BUILT_IN_POSITION];
    if (!position || r->clip == SOURCE_CLIP_Y_UP) return;
    Lowering lowering = {.scratch = r->scratch, .module = r->module};
    const IrEffects *effects = ir_effects(r->scratch, r->module);
    VEC_EACH (IrEntry *, entry, &r->module->entries) {
        IrFunction *function = (*entry)->function;
        if (!(ir_global_access(&effects[function->index], position) & ACCESS_WRITE)) continue;
        rewrite_function(&lowering, function, adjust_before_return, r);
    }
}
