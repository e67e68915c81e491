#include "passes/footprint.h"

enum {
    REGION_STORAGE = 1 << 2, // all of it, since a host may bind one buffer twice
    REGION_SHARED = 1 << 3,
    REGION_ARGUMENTS = 1 << 4,
    FIRST_GLOBAL_REGION = 5,
    FIRST_LOCAL_REGION = 21,
    // A pointer parameter may lead anywhere but to the function's own variables.
    REGIONS_OF_PARAMETERS = (1 << FIRST_LOCAL_REGION) - REGION_STORAGE,
};

static Regions regions_of_global(const IrGlobal *global) {
    switch (global->role) {
    case ROLE_STORAGE: return REGION_STORAGE;
    case ROLE_SHARED: return REGION_SHARED;
    case ROLE_INPUT: return global->built_in == BUILT_IN_HELPER_INVOCATION ? REGION_ACTIVITY : 0;
    case ROLE_PRIVATE:
    case ROLE_OUTPUT:
        return (Regions)1 << (FIRST_GLOBAL_REGION + global->index % (FIRST_LOCAL_REGION - FIRST_GLOBAL_REGION));
    default: return 0;
    }
}

Regions regions_of(IrValue *reference) {
    const IrValue *root = ir_root(reference);
    switch (root->op) {
    case IR_GLOBAL: return regions_of_global(root->global);
    case IR_VAR: return (Regions)1 << (FIRST_LOCAL_REGION + root->id % (REGION_COUNT - FIRST_LOCAL_REGION));
    default: return root->type->kind == TYPE_POINTER ? REGIONS_OF_PARAMETERS : REGION_STORAGE;
    }
}

static void add_access(Footprint *footprint, Regions regions, uint32_t access) {
    if (access & ACCESS_READ) footprint->reads |= regions;
    if (access & (ACCESS_WRITE | ACCESS_ATOMIC)) footprint->writes |= regions | REGION_EFFECTS;
}

static Footprint footprint_of_flags(uint32_t effect_flags) {
    Footprint footprint = {0};
    if (effect_flags & EFFECT_BARRIER) footprint.writes |= REGION_STORAGE | REGION_SHARED | REGION_EFFECTS;
    if (effect_flags & EFFECT_DISCARD) footprint.writes |= REGION_ACTIVITY | REGION_EFFECTS;
    if (effect_flags & EFFECT_ASSERT) footprint.writes |= REGION_EFFECTS;
    return footprint;
}

Footprints footprints_new(const Lowering *lowering) {
    const IrModule *module = lowering->module;
    Footprints all = {ir_effects(lowering->scratch, module),
                      ARENA_ARRAY(lowering->scratch, Footprint, module->functions.count)};
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const IrFunction *function = module->functions.items[i];
        // An instruction that gives nothing is there for an effect, and nothing says which.
        bool is_opaque = function->instruction && function->result->kind == TYPE_VOID;
        Footprint *footprint = &all.of_calls[i];
        *footprint = footprint_of_flags(is_opaque ? EFFECT_BARRIER | EFFECT_DISCARD : all.effects[i].flags);
        footprint->reads |= REGION_ACTIVITY;
        VEC_EACH (const IrReach, reach, &all.effects[i].reached) {
            add_access(footprint, regions_of_global(reach->global), reach->access);
        }
    }
    return all;
}

static Footprint footprint_of_operation(const Footprints *footprints, const IrValue *instruction) {
    switch (instruction->op) {
    case IR_CALL: return footprints->of_calls[instruction->callee->index];
    case IR_BARRIER: return footprint_of_flags(EFFECT_BARRIER);
    case IR_ASSERT: return footprint_of_flags(EFFECT_ASSERT);
    case IR_DISCARD:
    case IR_BREAK:
    case IR_CONTINUE:
    case IR_RETURN: return footprint_of_flags(EFFECT_DISCARD);
    default: return (Footprint){.reads = op_is(instruction->op, OP_FRAGMENT | OP_SUBGROUP) ? REGION_ACTIVITY : 0};
    }
}

Footprint footprint_of(const Footprints *footprints, const IrValue *instruction) {
    if (op_is(instruction->op, OP_PURE)) return (Footprint){0};
    Footprint footprint = footprint_of_operation(footprints, instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        IrValue *operand = instruction->operands[i];
        if (!is_reference(operand)) continue;
        add_access(&footprint, regions_of(operand), ir_operand_access(footprints->effects, instruction, i));
    }
    return footprint;
}
