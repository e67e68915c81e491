// Expressions that choose: `&&`, `||`, `?:` and `select`.
#include "check/checker.h"

enum { MOST_SPECULATED = 8 };

// One side of a choice, checked into a block of its own.
typedef struct Side {
    IrBlock block;
    bool is_skipped; // a constant rules it out
    Operand operand;
    IrValue *value;
} Side;

static void check_side(Checker *c, Side *side, const Expr *expr, const Type *wanted) {
    bool was_skipped = c->frame->is_skipped;
    c->frame->is_skipped |= side->is_skipped;
    IrBlock *outside = enter_block(c, &side->block);
    side->operand = check_value_for(c, expr, wanted);
    enter_block(c, outside);
    c->frame->is_skipped = was_skipped;
}

static void coerce_side(Checker *c, Side *side, const Type *type, const char *what) {
    bool was_skipped = c->frame->is_skipped;
    c->frame->is_skipped |= side->is_skipped;
    IrBlock *outside = enter_block(c, &side->block);
    side->value = coerce(c, side->operand, type, what);
    enter_block(c, outside);
    c->frame->is_skipped = was_skipped;
}

// Whether nobody could tell that it ran needlessly.
static bool is_harmless(IrValue *instruction) {
    if (op_is(instruction->op, OP_PURE)) return !op_is(instruction->op, OP_TRAPS | OP_FUNCTION);
    if (instruction->op != IR_LOAD && instruction->op != IR_FIELD && instruction->op != IR_ELEMENT) return false;
    if (instruction->op == IR_ELEMENT && !ir_is_constant(instruction->operands[1])) return false;
    const IrValue *root = ir_root(instruction->operands[0]);
    if (root->op != IR_GLOBAL) return root->op == IR_VAR;
    const IrGlobal *global = root->global;
    return global->role != ROLE_STORAGE && global->role != ROLE_SHARED &&
           global->built_in != BUILT_IN_HELPER_INVOCATION;
}

// Running a little needlessly costs a GPU less than a branch.
static bool is_worth_speculating(const Side *side) {
    uint32_t count = 0;
    IR_EACH (instruction, &side->block) {
        if (++count > MOST_SPECULATED || !is_harmless(instruction)) return false;
    }
    return true;
}

static IrValue *emit_if(Checker *c, IrValue *condition, const Side sides[2]) {
    IrValue *branch = ir_control(&c->frame->builder, IR_IF, condition, 2);
    for (uint32_t i = 0; i < 2; i++) branch->control->blocks[i] = sides[i].block;
    return branch;
}

static IrValue *emit_branches(Checker *c, IrValue *condition, const Side sides[2]) {
    IrBuilder *builder = &c->frame->builder;
    IrControl *control = emit_if(c, condition, sides)->control;
    for (uint32_t i = 0; i < 2; i++) {
        IrBlock *outside = enter_block(c, &control->blocks[i]);
        ir_emit1(builder, IR_YIELD, NULL, sides[i].value);
        enter_block(c, outside);
    }
    return ir_add_to_list(builder, &control->results, IR_RESULT, sides[0].value->type);
}

Operand check_short_circuit(Checker *c, Operand left, const Expr *expr) {
    const Type *type = type_scalar(c->types, SCALAR_BOOL);
    bool is_and = expr->op == OPERATOR_AND_THEN;
    const char *what = is_and ? "each side of `&&`" : "each side of `||`";
    IrValue *condition = coerce(c, left, type, what);
    Side sides[2] = {0};
    Side *right = &sides[is_and ? IR_THEN : IR_ELSE];
    right->is_skipped = condition && ir_is_constant(condition) && (ir_cell(condition, 0).u != 0) != is_and;
    check_side(c, right, expr->right, type);
    // The same mistake on both sides is one mistake.
    if (condition || right->operand.type != left.type) coerce_side(c, right, type, what);
    if (!condition || !right->value) return no_operand();
    if (right->is_skipped) return value_operand(condition, expr->span);
    emit_at(c, expr->span);
    if (ir_is_constant(condition) || is_worth_speculating(right)) {
        splice_block(c, &right->block);
        if (ir_is_constant(condition)) return value_operand(right->value, expr->span);
        return value_operand(emit2(c, is_and ? IR_AND : IR_OR, type, condition, right->value), expr->span);
    }
    sides[is_and ? IR_ELSE : IR_THEN].value = ir_constant_bool(c->ir, !is_and);
    return value_operand(emit_branches(c, condition, sides), expr->span);
}

static Operand choose_untyped(Checker *c, IrValue *condition, const Side sides[2], Span span) {
    Operand first = sides[IR_THEN].operand;
    Operand second = sides[IR_ELSE].operand;
    if (ir_is_constant(condition)) {
        bool is_first = !sides[IR_THEN].is_skipped;
        splice_block(c, &sides[is_first ? IR_THEN : IR_ELSE].block);
        return untyped_chosen(c, is_first ? first : second, is_first ? second : first);
    }
    if (is_number_literal(first) && is_number_literal(second)) return untyped_select(c, condition, first, second, span);
    return untyped_branch(c, emit_if(c, condition, sides), first, second, span);
}

static IrValue *choose_typed(Checker *c, IrValue *condition, const Side sides[2]) {
    if (ir_is_constant(condition)) {
        const Side *taken = &sides[sides[IR_THEN].is_skipped];
        splice_block(c, &taken->block);
        return taken->value;
    }
    const Type *type = sides[IR_THEN].value->type;
    if (!has_lanes(type) || !is_worth_speculating(&sides[IR_THEN]) || !is_worth_speculating(&sides[IR_ELSE])) {
        return emit_branches(c, condition, sides);
    }
    for (uint32_t i = 0; i < 2; i++) splice_block(c, &sides[i].block);
    return emit(c, IR_SELECT, type, (IrValue *[]){condition, sides[IR_THEN].value, sides[IR_ELSE].value}, 3);
}

Operand check_conditional(Checker *c, const Expr *expr, const Type *wanted) {
    IrValue *condition = coerce(c, check_value(c, expr->left), type_scalar(c->types, SCALAR_BOOL), "the condition");
    Side sides[2] = {0};
    if (condition && ir_is_constant(condition)) sides[ir_cell(condition, 0).u ? IR_ELSE : IR_THEN].is_skipped = true;
    check_side(c, &sides[IR_THEN], expr->list, wanted);
    check_side(c, &sides[IR_ELSE], expr->list->next, wanted);
    Operand first = sides[IR_THEN].operand;
    Operand second = sides[IR_ELSE].operand;
    if (!condition || first.kind == OPERAND_ERROR || second.kind == OPERAND_ERROR) return no_operand();
    emit_at(c, expr->span);
    if (first.kind == OPERAND_UNTYPED && second.kind == OPERAND_UNTYPED)
        return choose_untyped(c, condition, sides, expr->span);
    if (first.kind == OPERAND_STRING && second.kind == OPERAND_STRING && ir_is_constant(condition)) {
        return sides[IR_THEN].is_skipped ? second : first;
    }
    const IrValue *typed = to_value(c, first.kind == OPERAND_UNTYPED ? second : first);
    if (!typed || !require_data(c, typed->type, expr->span, "chosen by `?:`")) return no_operand();
    for (uint32_t i = 0; i < 2; i++) coerce_side(c, &sides[i], typed->type, "each side of `?:`");
    if (!sides[IR_THEN].value || !sides[IR_ELSE].value) return no_operand();
    return value_operand(choose_typed(c, condition, sides), expr->span);
}

// The type of `select`'s result, from its operand `typed`.
static const Type *selected_type(Checker *c, const Operand *arguments, Operand typed) {
    if (typed.kind != OPERAND_VALUE || !has_lanes(typed.type)) {
        diagnostic_hint(
            error_at(c, typed.span, "`select` chooses between scalars or vectors, but this is %s", describe(c, typed)),
            "write `c ? a : b`");
        return NULL;
    }
    if (typed.type->kind == TYPE_ENUM && arguments[0].type->kind == TYPE_VECTOR) {
        report_mismatch(c, arguments[0], type_scalar(c->types, SCALAR_BOOL), "the condition of `select`");
        return NULL;
    }
    if (typed.type->kind == TYPE_ENUM) return typed.type;
    uint32_t lanes = 1;
    for (uint32_t i = 3; i-- > 0 && lanes == 1;) {
        const Type *type = lone_type(c, arguments[i]);
        if (type) lanes = type_lanes(type);
    }
    if (arguments[0].type->kind == TYPE_VECTOR && arguments[0].type->count != lanes) {
        error_at(c, arguments[0].span, "`select` cannot choose lanes of `%s` by a `%s`",
                 spell(c, type_vector(c->types, typed.type->scalar, lanes)), spell(c, arguments[0].type));
        return NULL;
    }
    return type_vector(c->types, typed.type->scalar, lanes);
}

Operand check_select(Checker *c, const Operand *arguments, Span span) {
    Operand condition = arguments[0];
    if (condition.kind != OPERAND_VALUE || !type_has_lanes_of(condition.type, HAS_BOOL)) {
        diagnostic_hint(error_at(c, condition.span,
                                 "the condition of `select` must be `bool` or a vector of them, but this is %s",
                                 describe(c, condition)),
                        "the condition comes first: `select(condition, if_true, if_false)`");
        return no_operand();
    }
    if (arguments[1].kind == OPERAND_UNTYPED && arguments[2].kind == OPERAND_UNTYPED) {
        return untyped_select(c, condition.value, arguments[1], arguments[2], span);
    }
    const Type *type = selected_type(c, arguments, arguments[arguments[1].kind == OPERAND_UNTYPED ? 2 : 1]);
    if (!type) return no_operand();
    IrValue *operands[3] = {condition.value};
    for (uint32_t i = 1; i < 3; i++)
        operands[i] = coerce_loosely(c, &arguments[i], type, false, "each choice of `select`");
    return value_operand(operands[1] && operands[2] ? emit(c, IR_SELECT, type, operands, 3) : NULL, span);
}
