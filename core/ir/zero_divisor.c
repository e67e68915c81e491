#include "ir/zero_divisor.h"

#include <math.h>

bool ir_split_zero_divisor(const IrValue *instruction, ZeroDivisor *parts) {
    if (instruction->op != IR_DIVIDE || !scalar_in(instruction->type->scalar, HAS_FLOAT)) return false;
    const IrValue *by = instruction->operands[1];
    while (by->op == IR_COPY || by->op == IR_SPLAT) by = by->operands[0];
    if (!ir_is_constant(by)) return false;

    uint32_t lanes = type_lanes(instruction->type), zeros = 0;
    for (uint32_t lane = 0; lane < lanes; lane++) {
        Scalar cell = ir_cell(by, lane % type_lanes(by->type));
        bool is_zero = cell.u == 0;
        parts->factor[lane].f = is_zero ? INFINITY : 1;
        parts->divisor[lane].f = is_zero ? 1 : cell.f;
        zeros += is_zero;
    }
    parts->is_all_zero = zeros == lanes;
    return zeros > 0;
}
