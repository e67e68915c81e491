#include "check/checker.h"

enum { SHORT_CHAIN = 8 };

IrOp lane_operation(Operator op) {
    static const uint8_t operations[] = {
        [OPERATOR_ADD] = IR_ADD,
        [OPERATOR_SUBTRACT] = IR_SUBTRACT,
        [OPERATOR_MULTIPLY] = IR_MULTIPLY,
        [OPERATOR_DIVIDE] = IR_DIVIDE,
        [OPERATOR_REMAINDER] = IR_REMAINDER,
        [OPERATOR_SHIFT_LEFT] = IR_SHIFT_LEFT,
        [OPERATOR_SHIFT_RIGHT] = IR_SHIFT_RIGHT,
        [OPERATOR_AND] = IR_AND,
        [OPERATOR_XOR] = IR_XOR,
        [OPERATOR_OR] = IR_OR,
        [OPERATOR_EQUAL] = IR_EQUAL,
        [OPERATOR_NOT_EQUAL] = IR_NOT_EQUAL,
        [OPERATOR_LESS] = IR_LESS,
        [OPERATOR_LESS_EQUAL] = IR_LESS_EQUAL,
        [OPERATOR_GREATER] = IR_GREATER,
        [OPERATOR_GREATER_EQUAL] = IR_GREATER_EQUAL,
        [OPERATOR_NEGATE] = IR_NEGATE,
        [OPERATOR_NOT] = IR_NOT,
        [OPERATOR_COMPLEMENT] = IR_NOT,
    };
    return (IrOp)operations[op];
}

static Operand check_address(Checker *c, const Expr *expr) {
    Operand operand = check_expression(c, expr->left);
    if (operand.kind == OPERAND_ERROR) return operand;
    if (is_pointer(operand)) {
        const char *text = quote(c, operand.span);
        diagnostic_hint(error_at(c, expr->span, "`%s` is already a pointer", text), "pass it as it is: `%s`", text);
        return no_operand();
    }
    if (operand.root || operand.kind > OPERAND_STRING) return take_address(c, operand, expr->span);
    diagnostic_hint(error_at(c, expr->span, "`&` cannot point to `%s`: it is not a variable", quote(c, operand.span)),
                    "put it in a `var` first");
    return no_operand();
}

static Operand refuse_unary(Checker *c, const Expr *expr, Operand operand) {
    Diagnostic *error =
        error_at(c, expr->span, "cannot apply `%s` to %s", operator_spelling(expr->op), describe(c, operand));
    const Type *type = lone_type(c, operand);
    if (expr->op == OPERATOR_DEREFERENCE) {
        diagnostic_hint(error, "`*` reads through a pointer parameter");
    } else if (expr->op == OPERATOR_NOT && type && type_has_lanes_of(type, HAS_INTEGER)) {
        diagnostic_hint(error, "`!` is for bools: compare with 0, or write `~` to flip the bits");
    } else if (expr->op == OPERATOR_COMPLEMENT && type && type_has_lanes_of(type, HAS_BOOL)) {
        diagnostic_hint(error, "write `!`");
    }
    return no_operand();
}

Operand check_unary(Checker *c, const Expr *expr) {
    Operator op = expr->op;
    if (op == OPERATOR_ADDRESS) return check_address(c, expr);
    Operand operand = check_value(c, expr->left);
    if (operand.kind == OPERAND_ERROR) return operand;
    if (op == OPERATOR_DEREFERENCE)
        return is_pointer(operand) ? see_through_pointer(operand) : refuse_unary(c, expr, operand);
    if (operand.kind == OPERAND_UNTYPED && op != OPERATOR_NOT) return untyped_unary(c, op, operand, expr->span);
    if (operand.kind != OPERAND_VALUE) return refuse_unary(c, expr, operand);
    const Type *type = operand.type;
    emit_at(c, expr->span);
    if (op == OPERATOR_NEGATE && type->kind == TYPE_MATRIX) {
        IrValue *factor = ir_constant_splat(c->ir, type_scalar(c->types, type->scalar), (Scalar){.f = -1});
        return value_operand(emit2(c, IR_MATRIX_SCALE, type, operand.value, factor), expr->span);
    }
    uint32_t scalars = op == OPERATOR_NEGATE ? HAS_NUMBER : op == OPERATOR_NOT ? HAS_BOOL : HAS_INTEGER;
    if (!type_has_lanes_of(type, scalars)) return refuse_unary(c, expr, operand);
    return value_operand(emit1(c, lane_operation(op), type, operand.value), expr->span);
}

static const char *mismatch_hint(Checker *c, Operator op, const Type *left, const Type *right) {
    if (left->kind == TYPE_POINTER || right->kind == TYPE_POINTER) return "`*p` is the value that `p` points to";
    if (left->kind == TYPE_ENUM || right->kind == TYPE_ENUM) return "an enum is not a number; convert it with `as`";
    if (left->kind == TYPE_MATRIX && right->kind != TYPE_SCALAR && left->scalar == right->scalar &&
        op == OPERATOR_MULTIPLY) {
        return arena_format(c->arena, "the right side needs %u rows or lanes, one for each column of the left",
                            left->count);
    }
    if (!has_lanes(left) || !has_lanes(right)) return NULL;
    if (is_shift(op)) return "the left side must be an integer, and the count an `i32` or a `u32`";
    if (left->scalar != right->scalar) return "nothing converts by itself; convert one side with `as`";
    if (left == right || (op != OPERATOR_EQUAL && op != OPERATOR_NOT_EQUAL)) return NULL;
    return "`==` compares whole values of one type; `equal` compares lane by lane";
}

static RARE Operand refuse_binary(Checker *c, Operator op, Operand left, Operand right, Span at) {
    Diagnostic *error =
        error_at(c, at, "cannot apply `%s` to %s and %s", operator_spelling(op), describe(c, left), describe(c, right));
    const Type *left_type = lone_type(c, left);
    const Type *right_type = lone_type(c, right);
    if (left_type && right_type) error->hint = mismatch_hint(c, op, left_type, right_type);
    return no_operand();
}

static IrValue *divide_matrix(Checker *c, IrValue *matrix, IrValue *scalar) {
    const Type *column = matrix->type->element;
    IrValue *divisor = emit_widen(c, scalar, column->count);
    IrValue *columns[4];
    for (uint32_t i = 0; i < matrix->type->count; i++) {
        columns[i] = emit2(c, IR_DIVIDE, column, emit_extract(c, matrix, i), divisor);
    }
    return emit(c, IR_CONSTRUCT, matrix->type, columns, matrix->type->count);
}

// These give NULL if the operator does not apply.
static OUT_OF_LINE IrValue *matrix_operation(Checker *c, Operator op, IrValue *a, IrValue *b) {
    const Type *scalar = type_scalar(c->types, (a->type->kind == TYPE_MATRIX ? a : b)->type->scalar);
    if (op == OPERATOR_ADD || op == OPERATOR_SUBTRACT) {
        return a->type == b->type ? emit2(c, op == OPERATOR_ADD ? IR_MATRIX_ADD : IR_MATRIX_SUBTRACT, a->type, a, b)
                                  : NULL;
    }
    if (op == OPERATOR_DIVIDE) return b->type == scalar ? divide_matrix(c, a, b) : NULL;
    if (op != OPERATOR_MULTIPLY) return NULL;
    if (b->type == scalar) return emit2(c, IR_MATRIX_SCALE, a->type, a, b);
    if (a->type == scalar) return emit2(c, IR_MATRIX_SCALE, b->type, b, a);
    const Type *product = op_product_type(c->types, a->type, b->type);
    return product ? emit2(c, IR_PRODUCT, product, a, b) : NULL;
}

static OUT_OF_LINE IrValue *lanewise_operation(Checker *c, Operator op, IrValue *a, IrValue *b) {
    IrOp operation = lane_operation(op);
    const Type *left = a->type;
    const Type *right = b->type;
    uint32_t scalars = op_table[operation].scalars;
    if (!type_has_lanes_of(left, scalars) || !type_has_lanes_of(right, is_shift(op) ? scalars : 1U << left->scalar))
        return NULL;
    uint32_t lanes = left->kind == TYPE_VECTOR ? left->count : type_lanes(right);
    if (right->kind == TYPE_VECTOR && right->count != lanes) return NULL;
    const Type *result = type_vector(c->types, is_comparison(op) ? SCALAR_BOOL : left->scalar, lanes);
    if (op == OPERATOR_MULTIPLY && left != right && scalar_in(left->scalar, HAS_FLOAT)) {
        return left == result ? emit2(c, IR_VECTOR_SCALE, result, a, b) : emit2(c, IR_VECTOR_SCALE, result, b, a);
    }
    a = emit_widen(c, a, lanes);
    return emit2(c, operation, result, a, emit_widen(c, b, lanes));
}

static IrValue *typed_operation(Checker *c, Operator op, IrValue *a, IrValue *b) {
    if (op == OPERATOR_EQUAL || op == OPERATOR_NOT_EQUAL) {
        return a->type == b->type && type_is_data(a->type) ? emit_comparison(c, a, b, op == OPERATOR_EQUAL) : NULL;
    }
    IrOp operation = lane_operation(op);
    if (a->type == b->type && !is_comparison(op) && type_has_lanes_of(a->type, op_table[operation].scalars)) {
        return emit2(c, operation, a->type, a, b);
    }
    bool has_matrix = a->type->kind == TYPE_MATRIX || b->type->kind == TYPE_MATRIX;
    return has_matrix ? matrix_operation(c, op, a, b) : lanewise_operation(c, op, a, b);
}

static Operand apply_shift(Checker *c, Operator op, Operand left, Operand right, Span at) {
    const Type *count_type = lone_type(c, right);
    if (!type_has_lanes_of(count_type, HAS_INT32)) return refuse_binary(c, op, left, right, at);
    IrValue *count = count_type->kind == TYPE_SCALAR ? to_index(c, right, "a shift's count") : to_value(c, right);
    if (!count) return no_operand();
    count = emit_convert(c, count, SCALAR_U32);
    Span span = span_join(left.span, right.span);
    if (left.kind == OPERAND_UNTYPED) return untyped_shift(c, op, left, count, span);
    IrValue *result = lanewise_operation(c, op, left.value, count);
    return result ? value_operand(result, span) : refuse_binary(c, op, left, right, at);
}

static bool can_meet(const Untyped *untyped, const Type *type) {
    return type->kind >= TYPE_SCALAR && type->kind <= TYPE_MATRIX &&
           scalar_in(type->scalar, untyped->is_float ? HAS_FLOAT : HAS_NUMBER);
}

static inline bool is_number_or_value(Operand operand) {
    return operand.kind == OPERAND_VALUE || operand.kind == OPERAND_UNTYPED;
}

// Outside a constant, one of them must come from a `$` form.
static bool are_comparable_strings(Checker *c, Operand left, Operand right) {
    if (left.kind != OPERAND_STRING || right.kind != OPERAND_STRING) return false;
    return c->frame->wants_constant || quote(c, left.span)[0] == '$' || quote(c, right.span)[0] == '$';
}

// Whatever is not arithmetic or a comparison between a value and a value or a number.
static OUT_OF_LINE Operand apply_other(Checker *c, Operator op, Operand left, Operand right, Span at) {
    if (left.kind == OPERAND_ERROR || right.kind == OPERAND_ERROR) return no_operand();
    if ((op == OPERATOR_EQUAL || op == OPERATOR_NOT_EQUAL) && are_comparable_strings(c, left, right)) {
        IrValue *answer = ir_constant_bool(c->ir, (left.string == right.string) == (op == OPERATOR_EQUAL));
        return value_operand(answer, span_join(left.span, right.span));
    }
    if (!is_number_or_value(left) || !is_number_or_value(right)) return refuse_binary(c, op, left, right, at);
    if (left.kind == OPERAND_UNTYPED && right.kind == OPERAND_UNTYPED) return untyped_binary(c, op, left, right, at);
    emit_at(c, at);
    return is_shift(op) ? apply_shift(c, op, left, right, at) : refuse_binary(c, op, left, right, at);
}

static inline bool meets_value(const Operand *operand, const Operand *value) {
    if (value->kind != OPERAND_VALUE) return false;
    return operand->kind == OPERAND_VALUE ||
           (operand->kind == OPERAND_UNTYPED && can_meet(operand->untyped, value->type));
}

void apply_binary(Checker *c, Operator op, Operand *left, const Operand *right, Span at) {
    if (is_shift(op) || !(meets_value(right, left) || meets_value(left, right))) {
        *left = apply_other(c, op, *left, *right, at);
        return;
    }
    emit_at(c, at);
    IrValue *a = left->kind == OPERAND_UNTYPED ? settle(c, *left, right->type->scalar) : left->value;
    IrValue *b = right->kind == OPERAND_UNTYPED ? settle(c, *right, left->type->scalar) : right->value;
    IrValue *result = a && b ? typed_operation(c, op, a, b) : NULL;
    if (a && b && !result) refuse_binary(c, op, *left, *right, at);
    left->span = span_join(left->span, right->span);
    become_value(left, result);
}

// Only `==` and `!=` need both sides to have one type.
void check_right_operand(Checker *c, const Operand *left, const Expr *binary, Operand *right) {
    bool is_equality = binary->op == OPERATOR_EQUAL || binary->op == OPERATOR_NOT_EQUAL;
    if (is_equality && left->kind == OPERAND_VALUE) {
        *right = check_value_for(c, binary->right, left->type);
    } else {
        check_value_beside(c, binary->right, left, right);
    }
}

Span operator_span(const Expr *binary) {
    return (Span){binary->mark, operator_length(binary->op)};
}

// `result` holds the left side.
static IN_LINE void check_link(Checker *c, const Expr *link, Operand *result) {
    if (link->op == OPERATOR_AND_THEN || link->op == OPERATOR_OR_ELSE) {
        *result = check_short_circuit(c, *result, link);
    } else {
        Operand right;
        check_right_operand(c, result, link, &right);
        apply_binary(c, link->op, result, &right, operator_span(link));
    }
    result->span = link->span;
}

// A chain leans to the left and may be long, so that side is walked with a loop.
void check_binary(Checker *c, const Expr *expr, Operand *result) {
    uint32_t count = 0;
    for (const Expr *link = expr; link->kind == EXPR_BINARY; link = link->left) count++;
    const Expr *short_chain[SHORT_CHAIN];
    const Expr **chain = count <= SHORT_CHAIN ? short_chain : ARENA_ARRAY(c->arena, const Expr *, count);
    for (uint32_t i = 0; i < count; i++, expr = expr->left) chain[i] = expr;
    check_value_into(c, expr, NULL, result);
    while (count--) check_link(c, chain[count], result);
}
