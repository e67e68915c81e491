#include "check/checker.h"

static IN_LINE IrValue *read_place(Checker *c, Operand place) {
    const IrValue *root = ir_root(place.value);
    if (root->op == IR_GLOBAL && root->global->qualifiers & QUALIFIER_WRITEONLY) {
        Diagnostic *error = error_at(c, place.span, "cannot read `%s`, which is \"writeonly\"", root->name->text);
        diagnostic_note(error, root->span, "`%s` is declared here", root->name->text);
        return NULL;
    }
    emit_at(c, place.span);
    IrValue *value = ir_load(&c->frame->builder, place.value);
    if (place.lane_count) return emit_swizzle(c, value, place.lanes, place.lane_count);
    // A built-in that was declared signed.
    return value->type == place.type ? value : emit_convert(c, value, place.type->scalar);
}

static void report_not_a_value(Checker *c, Operand operand) {
    const char *text = quote(c, operand.span);
    Diagnostic *error = error_at(c, operand.span, "`%s` is %s, not a value", text, describe(c, operand));
    if (operand.kind == OPERAND_DESCRIPTORS) {
        diagnostic_hint(error, "choose one of them: `%s[i]`", text);
    } else if (operand.kind == OPERAND_TYPE) {
        diagnostic_hint(error, "`%s()` is its zero", text);
    } else if (operand.kind != OPERAND_MODULE) {
        diagnostic_hint(error, "call it: `%s(...)`", text);
    }
}

void load_other(Checker *c, Operand *operand) {
    if (operand->kind != OPERAND_PLACE) {
        report_not_a_value(c, *operand);
        *operand = no_operand();
    } else if (!(operand->type->contains & HAS_RUNTIME_ARRAY)) {
        const Binding *root = operand->root;
        become_value(operand, read_place(c, *operand));
        operand->root = root;
    }
}

IrValue *other_to_value(Checker *c, Operand operand) {
    operand = load_operand(c, operand);
    switch (operand.kind) {
    case OPERAND_VALUE:
        if (operand.type->kind != TYPE_VOID) return operand.value;
        error_at(c, operand.span, "`%s` returns nothing, so it has no value", quote(c, operand.span));
        return NULL;
    case OPERAND_UNTYPED: return settle(c, operand, lone_scalar(operand.untyped));
    case OPERAND_STRING:
        error_at(c, operand.span, "a string is not a value: strings appear only in decorators and `$` forms");
        return NULL;
    case OPERAND_PLACE:
        diagnostic_hint(error_at(c, operand.span, "`%s` is or holds a runtime array (%s), so it cannot be copied",
                                 quote(c, operand.span), describe(c, operand)),
                        "use one element at a time");
        return NULL;
    default: return NULL;
    }
}

Diagnostic *report_mismatch(Checker *c, Operand operand, const Type *wanted, const char *what) {
    const char *type = spell(c, wanted);
    Diagnostic *error = error_at(c, operand.span, "%s must be `%s`, but this is %s", what, type, describe(c, operand));
    const char *text = quote(c, operand.span);
    const Type *given = lone_type(c, operand);
    if (!given) return error;
    if (wanted->kind == TYPE_POINTER && given == wanted->element) {
        diagnostic_hint(error, "pass its address: `&%s`", text);
    } else if (given->kind == TYPE_POINTER && given->element == wanted) {
        diagnostic_hint(error, "read through the pointer: `*%s`", text);
    } else if (!has_lanes(given) || !has_lanes(wanted)) {
        return error;
    } else if (type_lanes(given) == type_lanes(wanted)) {
        if (wanted->kind == TYPE_SCALAR && wanted->scalar == SCALAR_BOOL && given->kind == TYPE_SCALAR) {
            diagnostic_hint(error, "compare it: `%s != 0`", text);
        } else {
            diagnostic_hint(error, "nothing converts by itself; write `%s(%s)`, or use `as %s`", type, text, type);
        }
    } else if (given->scalar == SCALAR_BOOL && wanted->scalar == SCALAR_BOOL && wanted->kind == TYPE_SCALAR) {
        diagnostic_hint(error, "write `all(%s)` or `any(%s)`", text, text);
    } else if (type_lanes(given) > type_lanes(wanted)) {
        diagnostic_hint(error, "choose lanes with a swizzle such as `.%.*s`", (int)type_lanes(wanted), "xyz");
    } else {
        diagnostic_hint(error, "write `%s(%s%s)`", type, text, given->kind == TYPE_VECTOR ? ", ..." : "");
    }
    return error;
}

IrValue *coerce_other(Checker *c, Operand operand, const Type *type, const char *what) {
    load_in_place(c, &operand);
    if (operand.kind == OPERAND_ERROR) return NULL;
    if (operand.type == type) return operand.kind == OPERAND_VALUE ? operand.value : to_value(c, operand);
    report_mismatch(c, operand, type, what);
    return NULL;
}

// As the sign that holds it.
static ScalarKind index_scalar(const Untyped *untyped) {
    return untyped->kind == UNTYPED_INTEGER && untyped->integer > INT32_MAX ? SCALAR_U32 : SCALAR_I32;
}

bool fits_loosely(const Operand *operand, const Type *type, bool any_sign) {
    uint32_t lanes = type_lanes(type);
    if (operand->kind == OPERAND_UNTYPED) {
        return can_settle_as(operand->untyped, type) &&
               (operand->untyped->lanes == 1 || operand->untyped->lanes == lanes);
    }
    if (operand->kind != OPERAND_VALUE) return false;
    uint32_t scalars = any_sign && scalar_in(type->scalar, HAS_INT32) ? HAS_INT32 : 1U << type->scalar;
    return operand->type == type || (type_has_lanes_of(type, scalars) && type_has_lanes_of(operand->type, scalars) &&
                                     (operand->type->kind == TYPE_SCALAR || operand->type->count == lanes));
}

IrValue *coerce_loosely(Checker *c, const Operand *operand, const Type *type, bool any_sign, const char *what) {
    if (operand->type == type || !fits_loosely(operand, type, any_sign)) return coerce(c, *operand, type, what);
    IrValue *value = operand->kind == OPERAND_UNTYPED ? settle(c, *operand, type->scalar)
                                                      : emit_convert(c, operand->value, type->scalar);
    return value ? emit_widen(c, value, type_lanes(type)) : NULL;
}

IrValue *to_index(Checker *c, Operand operand, const char *what) {
    if (operand.kind == OPERAND_ERROR) return NULL;
    if (operand.kind == OPERAND_UNTYPED && !operand.untyped->is_float && operand.untyped->lanes == 1) {
        return settle(c, operand, index_scalar(operand.untyped));
    }
    if (operand.kind == OPERAND_VALUE && operand.type->kind == TYPE_SCALAR &&
        scalar_in(operand.type->scalar, HAS_INT32)) {
        return operand.value;
    }
    Diagnostic *error =
        error_at(c, operand.span, "%s must be an `i32` or a `u32`, but this is %s", what, describe(c, operand));
    if (operand.type && has_lanes(operand.type) && type_lanes(operand.type) == 1) {
        diagnostic_hint(error, "convert it with `as u32`");
    }
    return NULL;
}

static const char *role_fixity(const Binding *binding) {
    const IrValue *value = binding->operand.value;
    const IrGlobal *global = value->op == IR_GLOBAL ? value->global : NULL;
    if (!global || global->role == ROLE_INPUT) return "is an input";
    if (global->role == ROLE_UNIFORM) return "is a uniform block";
    if (global->role == ROLE_PUSH) return "holds push constants";
    return global->role == ROLE_SPEC ? "is a specialisation constant" : "is a handle";
}

static void report_fixed(Checker *c, Operand operand, const char *action) {
    static const struct {
        const char *reason, *hint;
    } fixities[] = {
        [ASSIGNABLE] = {"is not a variable here", "`*p` is the value that a pointer `p` points to"},
        [FIXED_VAL] = {"is fixed", "declare it with `var`"},
        [FIXED_CONSTANT] = {"is a constant", "declare it with `var`, or copy it into one"},
        [FIXED_PARAMETER] = {"is a parameter, and parameters are fixed", "copy it into a `var`, or take a pointer"},
        [FIXED_COUNTER] = {"is a loop's counter, which is fixed", "write `for (var i = ...; ...; ...)`"},
        [FIXED_CONST_REFERENCE] = {"is `const`", "remove `const` from its type"},
        [FIXED_READONLY] = {"is \"readonly\"", "remove \"readonly\" from its role"},
        [FIXED_ROLE] = {NULL, "copy it into a `var`"},
    };
    const Binding *root = operand.root;
    const char *name = root->name->text;
    const char *reason = root->fixity == FIXED_ROLE ? role_fixity(root) : fixities[root->fixity].reason;
    Diagnostic *error =
        error_at(c, operand.span, "cannot %s `%s`: `%s` %s", action, quote(c, operand.span), name, reason);
    if (!source_of(c->ir->sources, root->span)->is_std)
        diagnostic_note(error, root->span, "`%s` is declared here", name);
    diagnostic_hint(error, "%s", fixities[root->fixity].hint);
}

bool require_writable(Checker *c, Operand operand, const char *action) {
    if (operand.kind == OPERAND_ERROR) return false;
    if (operand.kind == OPERAND_PLACE && operand.root && operand.root->fixity == ASSIGNABLE) return true;
    if (operand.kind >= OPERAND_DESCRIPTORS) {
        error_at(c, operand.span, "cannot %s `%s`: it is %s", action, quote(c, operand.span), describe(c, operand));
    } else if (operand.root) {
        report_fixed(c, operand, action);
    } else {
        error_at(c, operand.span, "cannot %s `%s`: it is not a variable", action, quote(c, operand.span));
    }
    return false;
}

// Lane by lane, since another invocation may be writing the others.
void store_operand(Checker *c, Operand place, IrValue *value) {
    IrBuilder *builder = &c->frame->builder;
    if (!place.lane_count) ir_store(builder, place.value, value);
    for (uint32_t i = 0; i < place.lane_count; i++) {
        IrValue *lane = ir_element(builder, place.value, ir_constant_u32(c->ir, place.lanes[i]));
        ir_store(builder, lane, emit_extract(c, value, i));
    }
}
