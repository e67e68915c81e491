// Needs: nothing.
// Leaves: no float divided by a constant that has a zero lane, which ir/zero_divisor.h explains.
#include "ir/zero_divisor.h"
#include "passes/rewrite.h"

static IrValue *constant(IrModule *module, const Type *type, const Scalar *cells) {
    return ir_constant(module, type, arena_copy(module->arena, cells, type->cells * sizeof(Scalar)));
}

static IrValue *avoid(IrBuilder *b, IrValue *instruction, void *context) {
    (void)context;
    ZeroDivisor parts;
    if (!ir_split_zero_divisor(instruction, &parts)) return instruction;
    const Type *type = instruction->type;
    IrValue *factor = constant(b->module, type, parts.factor);
    IrValue *product = ir_emit2(b, IR_MULTIPLY, type, instruction->operands[0], factor);
    if (parts.is_all_zero) return product;
    return ir_emit2(b, IR_DIVIDE, type, product, constant(b->module, type, parts.divisor));
}

void avoid_zero_divisors(const Lowering *lowering) {
    rewrite_module(lowering, avoid, NULL);
}
