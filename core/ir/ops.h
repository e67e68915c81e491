// The operations of ops.def, and the rules that its columns stand for.
#ifndef SHADELUA_IR_OPS_H
#define SHADELUA_IR_OPS_H

#include "ir/type.h"

typedef enum IrOp {
#define OP(id, ...) IR_##id,
#include "ir/ops.def"
#undef OP
    IR_OP_COUNT
} IrOp;

enum {
    OP_PURE = 1 << 0,     // a function of its operands alone
    OP_TRAPS = 1 << 1,    // some operands are undefined on a GPU and an error on the CPU
    OP_CONTROL = 1 << 2,  // holds blocks
    OP_EXIT = 1 << 3,     // ends its block
    OP_FUNCTION = 1 << 4, // a built-in function of Shade
    OP_FRAGMENT = 1 << 5, // only in that stage
    OP_COMPUTE = 1 << 6,
    OP_CPU = 1 << 7, // in no stage
    OP_TEXTURE = 1 << 8,
    OP_ATOMIC = 1 << 9,
    OP_SUBGROUP = 1 << 10,
    OP_EDGES_FIRST = 1 << 11, // the last argument gives the width, not the first
    OP_NARROW = 1 << 12,      // GPUs have no 64-bit form of it
    // For IrFunction.may_hold:
    OP_CALLS = 1 << 13,
    OP_INDEXES = 1 << 14,
    OP_NAMES_GLOBAL = 1 << 15,
    OP_REACHES_OUT = OP_CALLS | OP_NAMES_GLOBAL | OP_TEXTURE | OP_FRAGMENT | OP_COMPUTE | OP_CPU,
    OP_SOUGHT = OP_REACHES_OUT | OP_INDEXES,
    OP_MATHS = OP_PURE | OP_FUNCTION,
    OP_NARROW_MATHS = OP_MATHS | OP_NARROW,
};

// What a signature's T may be. ANY is a scalar or a vector.
typedef enum OpShape { SHAPE_ANY, SHAPE_SCALAR, SHAPE_VECTOR, SHAPE_THREE_LANES, SHAPE_MATRIX, SHAPE_SQUARE } OpShape;

typedef struct OpInfo {
    const char *name;
    const char *signature;
    uint32_t scalars;
    OpShape shape;
    uint32_t flags;
} OpInfo;

extern const OpInfo op_table[IR_OP_COUNT];

static inline bool op_is(IrOp op, uint32_t flags) {
    return (op_table[op].flags & flags) != 0;
}

// By its name in the IR, or by its name as a built-in function; IR_OP_COUNT if there is none.
IrOp op_by_name(const char *name);
IrOp op_by_function_name(const char *name);
// What a Shade programmer calls it.
const char *op_function_name(IrOp op);

// Whether `type` may be the T of the operation's signature.
bool op_accepts(IrOp op, const Type *type);
// What a letter of a signature stands for, given T.
const Type *op_letter_type(TypeTable *types, char letter, const Type *generic);
// The type of matrix * matrix, matrix * vector or vector * matrix; NULL if the two do not fit.
const Type *op_product_type(TypeTable *types, const Type *left, const Type *right);

#endif
