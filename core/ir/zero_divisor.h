// Mesa's llvmpipe leaves a float's quotient by a constant zero undefined. IEEE 754 gives its product with infinity the
// same value, so emitted code has `x * factor / divisor` instead.
#ifndef SHADELUA_IR_ZERO_DIVISOR_H
#define SHADELUA_IR_ZERO_DIVISOR_H

#include "ir/ir.h"

typedef struct ZeroDivisor {
    Scalar factor[4];  // infinity in each lane that was zero, and 1 in the others
    Scalar divisor[4]; // 1 in each lane that was zero
    bool is_all_zero;
} ZeroDivisor;

// Whether the instruction divides floats by a constant that has a lane of positive zero.
bool ir_split_zero_divisor(const IrValue *instruction, ZeroDivisor *parts);

#endif
