#include "ir/ops.h"

const OpInfo op_table[IR_OP_COUNT] = {
#define OP(id, name, signature, scalars, shape, flags, ...) {name, signature, scalars, SHAPE_##shape, flags},
#include "ir/ops.def"
#undef OP
};

IrOp op_by_name(const char *name) {
    for (IrOp op = 0; op < IR_OP_COUNT; op++) {
        const char *own = op_table[op].name;
        if (name[0] == own[0] && name[1] == own[1] && strcmp(name, own) == 0) return op;
    }
    return IR_OP_COUNT;
}

const char *op_function_name(IrOp op) {
    return op == IR_IMAGE_LOAD ? "load" : op == IR_IMAGE_STORE ? "store" : op_table[op].name;
}

IrOp op_by_function_name(const char *name) {
    if (strcmp(name, "load") == 0) return IR_IMAGE_LOAD;
    if (strcmp(name, "store") == 0) return IR_IMAGE_STORE;
    IrOp op = op_by_name(name);
    return op != IR_OP_COUNT && op_is(op, OP_FUNCTION) && op_function_name(op) == op_table[op].name ? op : IR_OP_COUNT;
}

static bool has_shape(const Type *type, OpShape shape) {
    switch (shape) {
    case SHAPE_ANY: return type->kind == TYPE_SCALAR || type->kind == TYPE_VECTOR;
    case SHAPE_SCALAR: return type->kind == TYPE_SCALAR;
    case SHAPE_VECTOR: return type->kind == TYPE_VECTOR;
    case SHAPE_THREE_LANES: return type_lanes(type) == 3;
    case SHAPE_MATRIX: return type->kind == TYPE_MATRIX;
    default: return type->kind == TYPE_MATRIX && type->count == type->element->count;
    }
}

bool op_accepts(IrOp op, const Type *type) {
    if (type->kind == TYPE_ENUM) return op == IR_EQUAL || op == IR_NOT_EQUAL;
    return has_shape(type, op_table[op].shape) && scalar_in(type->scalar, op_table[op].scalars);
}

const Type *op_letter_type(TypeTable *types, char letter, const Type *generic) {
    switch (letter) {
    case 'T': return generic;
    case 'P': return type_pointer(types, generic);
    case 'S': return type_scalar(types, generic->scalar);
    case 'B': return type_vector(types, SCALAR_BOOL, type_lanes(generic));
    case 'N': return type_vector(types, SCALAR_U32, type_lanes(generic));
    case 'b': return type_scalar(types, SCALAR_BOOL);
    case 'u': return type_scalar(types, SCALAR_U32);
    case '2': return type_vector(types, SCALAR_F32, 2);
    case '4': return type_vector(types, SCALAR_F32, 4);
    case 'W': return type_vector(types, SCALAR_U32, 4);
    default: return types->nothing;
    }
}

const Type *op_product_type(TypeTable *types, const Type *left, const Type *right) {
    if (left->scalar != right->scalar) return NULL;
    if (left->kind == TYPE_VECTOR && right->kind == TYPE_MATRIX && left == right->element) {
        return type_vector(types, left->scalar, right->count);
    }
    if (left->kind != TYPE_MATRIX) return NULL;
    if (right->kind == TYPE_VECTOR && right->count == left->count) return left->element;
    if (right->kind == TYPE_MATRIX && right->element->count == left->count) {
        return type_matrix(types, left->scalar, right->count, left->element->count);
    }
    return NULL;
}
