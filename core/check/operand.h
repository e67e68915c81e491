// What an expression means, and how that becomes a value of a type.
#ifndef SHADELUA_CHECK_OPERAND_H
#define SHADELUA_CHECK_OPERAND_H

#include "check/check.h"

typedef struct Binding Binding;
typedef struct Function Function;
typedef struct Intrinsic Intrinsic;
typedef struct Module Module;

// Holds every literal of every integer type. Arenas align to 8.
__extension__ typedef __int128 Wide __attribute__((aligned(8)));

typedef enum UntypedKind {
    UNTYPED_INTEGER,
    UNTYPED_FLOAT,
    UNTYPED_UNARY,  // op left
    UNTYPED_BINARY, // left op right
    UNTYPED_SHIFT,  // left op value
    UNTYPED_SELECT, // value ? left : right
    UNTYPED_BRANCH, // the same, where value is an `if` whose arms still lack their exits
} UntypedKind;

// A number that has not met a type. Its typed parts have been emitted, in order; the rest is pure, and is emitted when
// the type is known.
typedef struct Untyped {
    uint8_t kind; // UntypedKind
    uint8_t op;   // Operator
    uint8_t lanes;
    bool is_float;
    bool is_literal;            // made of literals alone, so it can settle many times
    bool has_integer_operation; // it or one of its parts needs_integer
    uint16_t operations;        // how many settling it will take
    union {
        Wide integer;
        struct {
            double real;
            IrValue *as_f32; // or NULL
        };
        struct {
            const struct Untyped *left, *right;
            IrValue *value;
        };
    };
} Untyped;

typedef enum OperandKind {
    OPERAND_ERROR,
    OPERAND_VALUE,       // `value`
    OPERAND_PLACE,       // what `value` points to, or some of its `lanes`
    OPERAND_UNTYPED,     // `untyped`
    OPERAND_STRING,      // `string`
    OPERAND_DESCRIPTORS, // `value` is an array of them, not yet indexed
    OPERAND_TYPE,        // `type`
    OPERAND_MODULE,      // `module`
    OPERAND_FUNCTION,    // `function`
    OPERAND_BUILT_IN,    // `op`
    OPERAND_INTRINSIC,   // `intrinsic`
} OperandKind;

typedef struct Operand {
    uint8_t kind; // OperandKind
    uint8_t lane_count;
    uint8_t lanes[4];
    Span span;
    const Type *type;
    const Binding *root; // the name that it is, is a part of, or points into; or NULL
    union {
        IrValue *value;
        const Untyped *untyped;
        const Name *string;
        Module *module;
        Function *function;
        IrOp op;
        const Intrinsic *intrinsic;
    };
} Operand;

// Why something cannot be assigned.
typedef enum Fixity {
    ASSIGNABLE,
    FIXED_VAL,
    FIXED_CONSTANT,
    FIXED_PARAMETER,
    FIXED_COUNTER,
    FIXED_CONST_REFERENCE,
    FIXED_READONLY,
    FIXED_ROLE,
} Fixity;

struct Binding {
    const Name *name;
    Span span;
    Fixity fixity;
    Operand operand;
};

// An operand is too large for registers, and a copy of one that has just been filled in stalls the processor. So the
// paths that most expressions take fill in their caller's, and what takes one by value is IN_LINE at least at first.

static inline Operand no_operand(void) {
    return (Operand){.kind = OPERAND_ERROR};
}

static inline Operand value_operand(IrValue *value, Span span) {
    return value ? (Operand){.kind = OPERAND_VALUE, .span = span, .type = value->type, .value = value} : no_operand();
}

static inline Operand place_operand(IrValue *pointer, Span span) {
    return (Operand){.kind = OPERAND_PLACE, .span = span, .type = pointer->type->element, .value = pointer};
}

static inline Operand type_operand(const Type *type, Span span) {
    return type ? (Operand){.kind = OPERAND_TYPE, .span = span, .type = type} : no_operand();
}

// Leaves the span. `value` may be NULL after an error.
static IN_LINE void become_value(Operand *operand, IrValue *value) {
    *operand = (Operand){.kind = value ? OPERAND_VALUE : OPERAND_ERROR,
                         .span = operand->span,
                         .type = value ? value->type : NULL,
                         .value = value};
}

static inline bool is_number_literal(Operand operand) {
    return operand.kind == OPERAND_UNTYPED && operand.untyped->kind <= UNTYPED_FLOAT;
}

static inline bool is_pointer(Operand operand) {
    return operand.kind == OPERAND_VALUE && operand.type->kind == TYPE_POINTER;
}

static inline bool repeats_lane(Operand place) {
    uint32_t seen = 0;
    for (uint32_t i = 0; i < place.lane_count; i++) {
        if (seen >> place.lanes[i] & 1) return true;
        seen |= 1U << place.lanes[i];
    }
    return false;
}

static inline bool is_comparison(Operator op) {
    return op >= OPERATOR_EQUAL && op <= OPERATOR_GREATER_EQUAL;
}

static inline bool is_bitwise(Operator op) {
    return op >= OPERATOR_SHIFT_LEFT && op <= OPERATOR_OR;
}

static inline bool is_shift(Operator op) {
    return op == OPERATOR_SHIFT_LEFT || op == OPERATOR_SHIFT_RIGHT;
}

// A scalar, a vector or an enum.
static inline bool has_lanes(const Type *type) {
    return type->kind == TYPE_ENUM || type_has_lanes_of(type, HAS_SCALAR);
}

// operand.c
// For a place, or what is no value at all.
void load_other(Checker *c, Operand *operand);
IrValue *other_to_value(Checker *c, Operand operand);
IrValue *coerce_other(Checker *c, Operand operand, const Type *type, const char *what);
// Reports that `what` wanted another type.
Diagnostic *report_mismatch(Checker *c, Operand operand, const Type *wanted, const char *what);
// Like coerce, but a scalar may stand for a vector, and an `i32` and a `u32` for each other if `any_sign`.
IrValue *coerce_loosely(Checker *c, const Operand *operand, const Type *type, bool any_sign, const char *what);
// Whether that would find no mismatch, so that its message need not be made.
bool fits_loosely(const Operand *operand, const Type *type, bool any_sign);
// An `i32` or a `u32`.
IrValue *to_index(Checker *c, Operand operand, const char *what);
// `action` is "assign to" or the like.
bool require_writable(Checker *c, Operand operand, const char *action);
void store_operand(Checker *c, Operand place, IrValue *value);

// untyped.c
Operand untyped_integer(Checker *c, Wide value, Span span);
Operand untyped_float(Checker *c, double value, Span span);
const Untyped *float_literal(Checker *c, double value);
Operand untyped_unary(Checker *c, Operator op, Operand operand, Span span);
// Any binary operator but `&&` and `||`. A comparison gives a typed value.
Operand untyped_binary(Checker *c, Operator op, Operand left, Operand right, Span at);
Operand untyped_shift(Checker *c, Operator op, Operand left, IrValue *count, Span span);
// The side of a choice that a constant takes; a float if the other is one.
Operand untyped_chosen(Checker *c, Operand chosen, Operand other);
Operand untyped_select(Checker *c, IrValue *condition, Operand left, Operand right, Span span);
Operand untyped_branch(Checker *c, IrValue *branch, Operand left, Operand right, Span span);

// settle.c
IrValue *settle_untyped(Checker *c, const Untyped *untyped, Span span, ScalarKind scalar);
// Whether settling as a float would change what its operators mean.
bool needs_integer(const Untyped *untyped);
const char *format_wide(Checker *c, Wide value);
bool wide_fits(Wide value, ScalarKind scalar);

// Gives it that kind of lanes. NULL after an error.
static IN_LINE IrValue *settle(Checker *c, Operand operand, ScalarKind scalar) {
    const Untyped *untyped = operand.untyped;
    if (untyped->kind == UNTYPED_FLOAT && scalar == SCALAR_F32 && untyped->as_f32) return untyped->as_f32;
    return settle_untyped(c, untyped, operand.span, scalar);
}

// Leaves a value, an untyped number, a string, or a place too large to read (one that holds a runtime array).
static IN_LINE void load_in_place(Checker *c, Operand *operand) {
    if (operand->kind == OPERAND_PLACE || operand->kind >= OPERAND_DESCRIPTORS) load_other(c, operand);
}

static IN_LINE Operand load_operand(Checker *c, Operand operand) {
    load_in_place(c, &operand);
    return operand;
}

// A value of its own type, or of the type that a literal has alone.
static IN_LINE IrValue *to_value(Checker *c, Operand operand) {
    return operand.kind == OPERAND_VALUE && operand.type->kind != TYPE_VOID ? operand.value
                                                                            : other_to_value(c, operand);
}

static inline bool can_settle_as(const Untyped *untyped, const Type *type) {
    return type_has_lanes_of(type, untyped->is_float ? HAS_FLOAT : HAS_NUMBER);
}

// Whether coerce would find no mismatch in a loaded operand, so that its message need not be made.
static IN_LINE bool fits(Operand operand, const Type *type) {
    if (operand.kind != OPERAND_UNTYPED) return operand.kind == OPERAND_VALUE && operand.type == type;
    return can_settle_as(operand.untyped, type) && operand.untyped->lanes == type_lanes(type);
}

// `what` is the place that wants it, for the message: "this field".
static IN_LINE IrValue *coerce(Checker *c, Operand operand, const Type *type, const char *what) {
    if (!fits(operand, type)) return coerce_other(c, operand, type, what);
    return operand.kind == OPERAND_VALUE ? operand.value : settle(c, operand, type->scalar);
}

static inline ScalarKind lone_scalar(const Untyped *untyped) {
    return untyped->is_float ? SCALAR_F32 : SCALAR_I32;
}

static inline Wide wide_of(const IrValue *constant) {
    Scalar cell = ir_cell(constant, 0);
    return scalar_in(constant->type->scalar, HAS_SIGNED) ? (Wide)cell.i : (Wide)cell.u;
}

#endif
