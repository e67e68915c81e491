// Making values: casts, `T(...)` and `T { ... }`.
#include "check/checker.h"

static IrValue *convert_to(Checker *c, IrValue *value, const Type *type) {
    if (!value || value->type == type) return value;
    value = emit_convert(c, value, type->scalar);
    return type->kind == TYPE_ENUM ? emit1(c, IR_CONVERT, type, value) : value;
}

// The type flows down if the number can have it. Else the number is worked out first, in the widest type that is free.
static ScalarKind scalar_before_cast(const Untyped *untyped, ScalarKind wanted) {
    if (scalar_in(wanted, HAS_FLOAT)) return untyped->has_integer_operation && !untyped->is_float ? SCALAR_I32 : wanted;
    if (untyped->is_float) return untyped->is_literal ? SCALAR_F64 : SCALAR_F32;
    if (wanted != SCALAR_BOOL) return wanted;
    return untyped->kind == UNTYPED_INTEGER ? SCALAR_F64 : SCALAR_I32;
}

// Keeps the upper left part, and fills the rest from the identity.
static IrValue *resize_matrix(Checker *c, IrValue *matrix, const Type *type) {
    const Type *scalar = type_scalar(c->types, type->scalar);
    uint32_t rows = type->element->count;
    uint32_t kept_rows = rows < matrix->type->element->count ? rows : matrix->type->element->count;
    IrValue *columns[4];
    for (uint32_t column = 0; column < type->count; column++) {
        IrValue *parts[4];
        uint32_t count = 0;
        uint32_t row = 0;
        if (column < matrix->type->count) {
            IrValue *kept = emit_swizzle(c, emit_extract(c, matrix, column), (uint8_t[]){0, 1, 2, 3}, kept_rows);
            parts[count++] = emit_convert(c, kept, type->scalar);
            row = kept_rows;
        }
        for (; row < rows; row++) parts[count++] = ir_constant_splat(c->ir, scalar, (Scalar){.f = row == column});
        columns[column] = count == 1 ? parts[0] : emit(c, IR_CONSTRUCT, type->element, parts, count);
    }
    return emit(c, IR_CONSTRUCT, type, columns, type->count);
}

static bool are_matrices_of_one_shape(const Type *a, const Type *b) {
    return a->kind == TYPE_MATRIX && b->kind == TYPE_MATRIX && a->count == b->count &&
           a->element->count == b->element->count;
}

Operand check_cast(Checker *c, Operand operand, const Type *type, Span span) {
    if (operand.kind == OPERAND_ERROR) return operand;
    if (operand.kind == OPERAND_VALUE && operand.type == type && type_is_data(type))
        return value_operand(operand.value, span);
    const Type *given = lone_type(c, operand);
    emit_at(c, span);
    if (given && are_matrices_of_one_shape(given, type))
        return value_operand(resize_matrix(c, operand.value, type), span);
    if (!given || !has_lanes(given) || !has_lanes(type) || type_lanes(given) != type_lanes(type)) {
        Diagnostic *error = error_at(c, span, "cannot convert %s to `%s`", describe(c, operand), spell(c, type));
        if (given && given->kind == TYPE_SCALAR && type->kind == TYPE_VECTOR) {
            diagnostic_hint(error, "`%s(x)` puts a scalar in every lane", spell(c, type));
        } else {
            diagnostic_hint(error, "numbers, bools and enums convert, and vectors of equal width");
        }
        return no_operand();
    }
    IrValue *value = operand.kind == OPERAND_UNTYPED
                         ? settle(c, operand, scalar_before_cast(operand.untyped, type->scalar))
                         : operand.value;
    return value_operand(convert_to(c, value, type), span);
}

static IN_LINE uint32_t lanes_of(Operand operand) {
    if (operand.kind == OPERAND_UNTYPED) return operand.untyped->lanes;
    return operand.type ? type_lanes(operand.type) : 1;
}

static IrValue *construct_vector(Checker *c, const Type *type, const Operand *arguments, uint32_t count, Span span) {
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < count; i++) lanes += lanes_of(arguments[i]);
    if (count == 1 && lanes == type->count) return check_cast(c, arguments[0], type, span).value;
    if (lanes != type->count && lanes != 1) {
        const char *given = count == 1 ? describe(c, arguments[0]) : "its arguments together";
        Diagnostic *error =
            error_at(c, span, "`%s` has %u lanes, but gets %u from %s", spell(c, type), type->count, lanes, given);
        if (count == 1 && lanes > type->count)
            diagnostic_hint(error, "choose lanes with a swizzle such as `.%.*s`", (int)type->count, "xyz");
        return NULL;
    }
    IrValue *parts[4];
    bool is_good = true;
    for (uint32_t i = 0; i < count; i++) {
        const Type *part = type_vector(c->types, type->scalar, lanes_of(arguments[i]));
        parts[i] = coerce(c, arguments[i], part, "this part of a vector");
        is_good &= parts[i] != NULL;
    }
    if (!is_good) return NULL;
    return count == 1 ? emit_widen(c, parts[0], type->count) : emit(c, IR_CONSTRUCT, type, parts, count);
}

static IrValue *construct_column(Checker *c, const Type *column, const Operand *scalars) {
    IrValue *parts[4];
    for (uint32_t i = 0; i < column->count; i++) {
        parts[i] = coerce(c, scalars[i], column->element, "this part of a matrix");
        if (!parts[i]) return NULL;
    }
    return emit(c, IR_CONSTRUCT, column, parts, column->count);
}

static IrValue *construct_matrix(Checker *c, const Type *type, const Operand *arguments, uint32_t count, Span span) {
    if (count == 1 && arguments[0].kind == OPERAND_VALUE && arguments[0].type->kind == TYPE_MATRIX) {
        return arguments[0].type == type ? arguments[0].value : resize_matrix(c, arguments[0].value, type);
    }
    if (count != type->count && count != type->cells) {
        Diagnostic *error =
            error_at(c, span, "`%s` is made of %u columns, %u scalars or another matrix, but has %u argument%s here",
                     spell(c, type), type->count, (uint32_t)type->cells, count, plural(count));
        if (count == 1)
            diagnostic_hint(
                error,
                "one scalar could mean the diagonal or every part; for the identity, `std.math` has `identity4()`");
        return NULL;
    }
    IrValue *columns[4];
    for (uint32_t i = 0; i < type->count; i++) {
        columns[i] = count == type->count
                         ? coerce(c, arguments[i], type->element, "this column")
                         : construct_column(c, type->element, arguments + (size_t)i * type->element->count);
        if (!columns[i]) return NULL;
    }
    return emit(c, IR_CONSTRUCT, type, columns, type->count);
}

IrValue *check_constructor(Checker *c, const Call *call) {
    const Type *type = call->callee.type;
    Span span = call->expr->span;
    if (!type_is_data(type) && !require_data(c, type, span, "made here")) return NULL;
    if (!call->count) return ir_constant(c->ir, type, NULL);
    switch (type->kind) {
    case TYPE_VECTOR: return construct_vector(c, type, call->arguments, call->count, span);
    case TYPE_MATRIX: return construct_matrix(c, type, call->arguments, call->count, span);
    case TYPE_ARRAY:
    case TYPE_RECORD:
        diagnostic_hint(error_at(c, span, "`%s` is made with braces, not brackets", spell(c, type)),
                        "write `%s { %s }`", quote(c, call->callee.span),
                        type->kind == TYPE_ARRAY ? "a, b" : "field: value");
        return NULL;
    default:
        if (report_argument_count(c, call, spell(c, type), 1, 1)) return NULL;
        return check_cast(c, call->arguments[0], type, span).value;
    }
}

static const Expr *value_of_item(const Expr *item) {
    return item->kind == EXPR_FIELD_VALUE ? item->left : item;
}

// False after an error. `given` has the item that set each field.
static bool check_field_value(Checker *c, const Type *record, const Expr *item, const Expr **given, IrValue **fields) {
    int32_t index = item->kind == EXPR_FIELD_VALUE ? find_field(c, record, item->name, member_span(item)) : -1;
    Operand operand = check_value_for(c, value_of_item(item), index < 0 ? NULL : record->fields[index].type);
    if (item->kind != EXPR_FIELD_VALUE) {
        diagnostic_hint(error_at(c, item->span, "each value in `%s { ... }` needs its field's name", spell(c, record)),
                        "write `%s: %s`", item->kind == EXPR_NAME ? item->name->text : record->fields[0].name->text,
                        quote(c, item->span));
        return false;
    }
    if (index < 0) return false;
    if (given[index]) {
        diagnostic_note(error_at(c, member_span(item), "the field `%s` is given twice", item->name->text),
                        member_span(given[index]), "the first is here");
        return false;
    }
    given[index] = item;
    const Type *type = record->fields[index].type;
    const char *what = fits(operand, type) ? NULL : arena_format(c->arena, "the field `%s`", item->name->text);
    fields[index] = coerce(c, operand, type, what);
    return fields[index] != NULL;
}

static IrValue *construct_record(Checker *c, const Type *record, const Expr *expr) {
    IrValue **fields = ARENA_ARRAY(c->arena, IrValue *, record->count);
    const Expr **given = ARENA_ARRAY(c->arena, const Expr *, record->count);
    bool is_good = true;
    LIST_EACH (const Expr, item, expr->list) {
        is_good &= check_field_value(c, record, item, given, fields);
        // Whoever left out one name probably left out the rest.
        if (item->kind != EXPR_FIELD_VALUE) break;
    }
    if (!is_good) return NULL;
    if (!expr->list) return ir_constant(c->ir, record, NULL);
    for (uint32_t i = 0; i < record->count; i++) {
        if (!fields[i]) fields[i] = ir_constant(c->ir, record->fields[i].type, NULL);
    }
    emit_at(c, expr->span);
    return emit(c, IR_CONSTRUCT, record, fields, record->count);
}

static IrValue *construct_array(Checker *c, const Type *array, const Expr *expr) {
    uint32_t count = count_expressions(expr->list);
    IrValue **elements = ARENA_ARRAY(c->arena, IrValue *, count);
    bool is_good = count == array->count;
    if (!is_good) {
        Diagnostic *error = error_at(c, expr->left->span, "`%s` needs %u element%s, but has %u here", spell(c, array),
                                     array->count, plural(array->count), count);
        diagnostic_hint(error, count ? "`[_]` counts them for you" : "`T()` is an array of zeros");
    }
    IrValue **element = elements;
    LIST_EACH (const Expr, item, expr->list) {
        if (item->kind == EXPR_FIELD_VALUE) {
            error_at(c, member_span(item), "`%s` is an array, so it has no field `%s`", spell(c, array),
                     item->name->text);
            return NULL;
        }
        *element = coerce(c, check_value_for(c, item, array->element), array->element, "this element");
        is_good &= *element++ != NULL;
    }
    emit_at(c, expr->span);
    return is_good ? emit(c, IR_CONSTRUCT, array, elements, count) : NULL;
}

static const Type *check_braced_type(Checker *c, const Expr *expr) {
    const Expr *type = expr->left;
    if (type->kind != EXPR_ARRAY_TYPE || !type->right || !is_blank(type->right)) return check_type(c, type);
    const Type *element = check_type(c, type->left);
    if (!expr->list) error_at(c, expr->span, "an array needs at least one element");
    return element && expr->list ? checked_array(c, element, count_expressions(expr->list), type->span) : NULL;
}

Operand check_braces(Checker *c, const Expr *expr) {
    const Type *type = check_braced_type(c, expr);
    if (type && require_data(c, type, expr->left->span, "made here")) {
        if (type->kind == TYPE_RECORD) return value_operand(construct_record(c, type, expr), expr->span);
        if (type->kind == TYPE_ARRAY) return value_operand(construct_array(c, type, expr), expr->span);
        diagnostic_hint(error_at(c, expr->span, "`%s` is made with brackets, not braces", spell(c, type)),
                        "write `%s(...)`", quote(c, expr->left->span));
    }
    LIST_EACH (const Expr, item, expr->list) check_value(c, value_of_item(item));
    return no_operand();
}
