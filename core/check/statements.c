#include "check/stage.h"

// What follows is still checked, into a block that nothing uses.
static void end_path(Checker *c) {
    c->frame->path = PATH_DEAD;
    enter_block(c, &c->frame->scratch.body);
}

void close_block(Checker *c, IrOp exit) {
    if (c->frame->path != PATH_DEAD) ir_emit0(&c->frame->builder, exit, NULL);
}

void resume_block(Checker *c, IrBlock *block, Path path) {
    enter_block(c, block);
    c->frame->path = path;
    if (path != PATH_DEAD) return;
    ir_emit0(&c->frame->builder, IR_UNREACHABLE, NULL);
    end_path(c);
}

static bool require_local_type(Checker *c, const Decl *decl, const Type *type, Span span) {
    return type_is_data(type) ||
           require_data(c, type, span, arena_format(c->arena, "the local `%s`", decl->name->text));
}

static IrValue *check_initial_value(Checker *c, const Decl *decl) {
    const Type *type = decl->type ? check_type(c, decl->type) : NULL;
    if (type && !require_local_type(c, decl, type, decl->type->span)) type = NULL;
    Operand given = decl->value ? check_value_for(c, decl->value, type) : no_operand();
    if (!decl->type) {
        IrValue *value = to_value(c, given);
        return value && require_local_type(c, decl, value->type, given.span) ? value : NULL;
    }
    if (!type) return NULL;
    IrValue *value = coerce(c, given, type, "the value");
    // After an error, the declared type still lets its uses be checked.
    return value ? value : ir_constant(c->ir, type, NULL);
}

// A constant gets an instruction of its own, so that printed code keeps its name and a division by it or an index with
// it, which an `if` may guard, is left to run time.
static IrValue *name_value(Checker *c, IrValue *value, const Name *name, uint32_t first_new_id) {
    if (ir_is_constant(value)) {
        if (!has_lanes(value->type)) return value;
        value = ir_emit1(&c->frame->builder, IR_COPY, value->type, value);
    }
    if (value->id >= first_new_id) value->name = name;
    return value;
}

static void check_declaration(Checker *c, const Decl *decl) {
    IrBuilder *builder = &c->frame->builder;
    if (decl->decorators) read_decorators(c, decl, ON_OTHER);
    if (!decl->value && require_type_or_value(c, decl) && decl->kind == DECL_VAL) {
        diagnostic_hint(error_at(c, decl->span, "`%s` is fixed, so it needs a value here", decl->name->text),
                        "declare it with `var` to assign it later");
    }
    uint32_t first_new_id = builder->function->value_count;
    IrValue *value = check_initial_value(c, decl);
    emit_at(c, decl->span);
    Operand operand = no_operand();
    if (value && decl->kind == DECL_VAR) {
        operand = place_operand(ir_var(builder, decl->name, value), decl->span);
    } else if (value) {
        operand = value_operand(name_value(c, value, decl->name, first_new_id), decl->span);
    }
    declare_local(c, decl->name, decl->span, decl->kind == DECL_VAR ? ASSIGNABLE : FIXED_VAL, operand);
}

static bool require_distinct_lanes(Checker *c, Operand place) {
    if (!repeats_lane(place)) return true;
    error_at(c, place.span, "cannot assign to `%s`: its swizzle repeats a lane", quote(c, place.span));
    return false;
}

static bool require_copyable(Checker *c, Operand place) {
    return type_is_data(place.type) || to_value(c, place);
}

static void check_assignment(Checker *c, const Stmt *stmt) {
    Operand place = check_expression(c, stmt->target);
    if (!require_writable(c, place, "assign to") || !require_distinct_lanes(c, place) || !require_copyable(c, place)) {
        check_value(c, stmt->value);
        return;
    }
    Operand given = stmt->op ? load_operand(c, place) : check_value_for(c, stmt->value, place.type);
    if (stmt->op) {
        Operand change;
        check_value_beside(c, stmt->value, &given, &change);
        apply_binary(c, stmt->op, &given, &change, stmt->span);
    }
    IrValue *value = coerce(c, given, place.type, stmt->op ? "the result" : "the value");
    emit_at(c, stmt->span);
    if (value) store_operand(c, place, value);
}

// Drivers and shader languages limit nesting (llvmpipe to 80 levels, past which it ignores conditions; HLSL to 64), so
// a long `else if` ladder is cut into flights.
typedef struct Ladder {
    const Stmt *rest; // what has not been checked: an IF, the last BLOCK, or NULL
    IrValue *goes_on; // a variable, set when a flight takes none of its arms
    Path before, after;
} Ladder;

static bool is_link(const Stmt *stmt) {
    return stmt && stmt->kind == STMT_IF;
}

static bool is_long_ladder(const Stmt *stmt) {
    for (uint32_t links = 0; links < IR_FLIGHT_LINKS && is_link(stmt); links++) stmt = stmt->otherwise;
    return is_link(stmt);
}

static void check_flight(Checker *c, Ladder *ladder, uint32_t links) {
    Frame *frame = c->frame;
    const Stmt *stmt = ladder->rest;
    if (is_link(stmt) && !links) {
        ir_store(&frame->builder, ladder->goes_on, ir_constant_bool(c->ir, true));
        return;
    }
    if (!is_link(stmt)) {
        if (stmt) check_statement(c, stmt);
        ladder->rest = NULL;
        ladder->after = join_paths(ladder->after, frame->path);
        return;
    }
    IrValue *condition = check_condition(c, stmt->value);
    emit_at(c, stmt->span);
    IrControl *control = ir_control(&frame->builder, IR_IF, condition, 2)->control;
    IrBlock *outside = enter_block(c, &control->blocks[IR_THEN]);
    check_statement(c, stmt->body);
    close_block(c, IR_YIELD);
    Path after_then = frame->path;
    ladder->after = join_paths(ladder->after, after_then);
    ladder->rest = stmt->otherwise;
    enter_block(c, &control->blocks[IR_ELSE]);
    frame->path = ladder->before;
    check_flight(c, ladder, links - 1);
    close_block(c, IR_YIELD);
    resume_block(c, outside, join_paths(after_then, frame->path));
}

static void check_if(Checker *c, const Stmt *stmt) {
    IrBuilder *builder = &c->frame->builder;
    Ladder ladder = {.rest = stmt, .before = c->frame->path, .after = PATH_DEAD};
    emit_at(c, stmt->span);
    if (is_long_ladder(stmt)) {
        ladder.goes_on = ir_var(builder, name_of(c->ir->names, "goes_on"), ir_constant_bool(c->ir, false));
    }
    check_flight(c, &ladder, IR_FLIGHT_LINKS);
    while (ladder.rest) {
        emit_at(c, ladder.rest->span);
        IrControl *guard = ir_control(builder, IR_IF, ir_load(builder, ladder.goes_on), 2)->control;
        IrBlock *outside = enter_block(c, &guard->blocks[IR_ELSE]);
        close_block(c, IR_YIELD);
        enter_block(c, &guard->blocks[IR_THEN]);
        ir_store(builder, ladder.goes_on, ir_constant_bool(c->ir, false));
        check_flight(c, &ladder, IR_FLIGHT_LINKS);
        close_block(c, IR_YIELD);
        resume_block(c, outside, ladder.rest ? ladder.before : ladder.after);
    }
}

static void check_static_if(Checker *c, const Stmt *stmt) {
    for (; stmt && stmt->kind == STMT_STATIC_IF; stmt = stmt->otherwise) {
        bool is_taken = false;
        if (!check_static_condition(c, stmt->value, &is_taken)) {
            // It may have declared names, or returned.
            c->frame->has_gaps = c->frame->may_have_left = true;
            return;
        }
        if (!is_taken) continue;
        stmt = stmt->body;
        break;
    }
    if (stmt) check_statements(c, stmt->body);
}

static void check_jump(Checker *c, const Stmt *stmt) {
    bool is_break = stmt->kind == STMT_BREAK;
    Breakable *target = c->frame->breakable;
    while (target && !is_break && !target->is_loop) target = target->outer;
    if (!target) {
        error_at(c, stmt->span, "%s",
                 is_break ? "`break` must be in a loop or a `switch`" : "`continue` must be in a loop");
        return;
    }
    if (is_break) target->after = join_paths(target->after, c->frame->path);
    close_block(c, is_break ? IR_BREAK : IR_CONTINUE);
    end_path(c);
}

static IrValue *check_returned_value(Checker *c, const Stmt *stmt) {
    const Instance *instance = c->frame->instance;
    const char *name = instance->ir->name->text;
    const Type *result = instance->result;
    Operand given = stmt->value ? check_value_for(c, stmt->value, result) : no_operand();
    if (!result) return NULL;
    if (result->kind != TYPE_VOID) {
        if (!stmt->value)
            error_at(c, stmt->span, "`%s` must return `%s`, but this returns nothing", name, spell(c, result));
        return coerce(c, given, result,
                      fits(given, result) ? NULL : arena_format(c->arena, "the result of `%s`", name));
    }
    if (given.kind != OPERAND_ERROR) {
        diagnostic_hint(error_at(c, given.span, "`%s` has no result, but this returns %s", name, describe(c, given)),
                        "give the result's type after the parameters: `fun %s(...) T`", name);
    }
    return NULL;
}

static void check_return(Checker *c, const Stmt *stmt) {
    if (!c->frame->instance) {
        error_at(c, stmt->span, "`return` must be in a function");
        return;
    }
    IrValue *value = check_returned_value(c, stmt);
    emit_at(c, stmt->span);
    const StageInfo *stage = c->frame->instance->function->stage;
    if (stage && value) store_stage_result(c, stage, value);
    ir_emit(&c->frame->builder, IR_RETURN, NULL, &value, value && !stage);
    end_path(c);
}

static void check_call_statement(Checker *c, const Stmt *stmt) {
    if (is_hook_call(stmt->value)) {
        check_hook_statement(c, stmt->value);
        return;
    }
    Operand result = check_expression(c, stmt->value);
    // Its branches still wait for a type.
    if (result.kind == OPERAND_UNTYPED && !result.untyped->is_literal) to_value(c, result);
}

void check_statements(Checker *c, const Stmt *first) {
    LIST_EACH (const Stmt, stmt, first) check_statement(c, stmt);
}

void check_statement(Checker *c, const Stmt *stmt) {
    if (!descend(c, stmt->span)) return;
    emit_at(c, stmt->span);
    switch ((StmtKind)stmt->kind) {
    case STMT_BLOCK:
        open_scope(c);
        check_statements(c, stmt->body);
        close_scope(c);
        break;
    case STMT_DECLARATION: check_declaration(c, stmt->decl); break;
    case STMT_ASSIGN: check_assignment(c, stmt); break;
    case STMT_EXPRESSION: check_call_statement(c, stmt); break;
    case STMT_IF: check_if(c, stmt); break;
    case STMT_WHILE:
    case STMT_FOR: check_loop(c, stmt); break;
    case STMT_FOR_RANGE: check_range_loop(c, stmt); break;
    case STMT_SWITCH: check_switch(c, stmt); break;
    case STMT_BREAK:
    case STMT_CONTINUE: check_jump(c, stmt); break;
    case STMT_RETURN: check_return(c, stmt); break;
    case STMT_DISCARD:
        ir_emit0(&c->frame->builder, IR_DISCARD, NULL);
        if (c->frame->path == PATH_LIVE) c->frame->path = PATH_DISCARDED;
        break;
    case STMT_STATIC_IF: check_static_if(c, stmt); break;
    case STMT_STATIC_FOR: check_unrolled_loop(c, stmt); break;
    }
    c->depth--;
}
