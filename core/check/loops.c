#include "check/checker.h"

static void leave_unless(Checker *c, IrValue *condition) {
    IrBuilder *builder = &c->frame->builder;
    IrBlock *arms = ir_control(builder, IR_IF, condition, 2)->control->blocks;
    IrBlock *body = enter_block(c, &arms[IR_THEN]);
    ir_emit0(builder, IR_YIELD, NULL);
    enter_block(c, &arms[IR_ELSE]);
    ir_emit0(builder, IR_BREAK, NULL);
    enter_block(c, body);
}

// Returns the path by which its `break`s leave.
static Path check_loop_body(Checker *c, const Stmt *body) {
    Breakable loop = {.outer = c->frame->breakable, .is_loop = true, .after = PATH_DEAD};
    c->frame->breakable = &loop;
    check_statement(c, body);
    c->frame->breakable = loop.outer;
    return loop.after;
}

// Nothing may leave a step early, and a hook's text could.
static void check_step(Checker *c, const Stmt *step) {
    if (step->kind == STMT_EXPRESSION && is_hook_call(step->value)) {
        diagnostic_hint(error_at(c, step->span, "a hook cannot give the step of a `for`"),
                        "call it in the loop's body");
    } else {
        check_statement(c, step);
    }
}

void check_loop(Checker *c, const Stmt *stmt) {
    Frame *frame = c->frame;
    Path before = frame->path;
    open_scope(c);
    if (stmt->kind == STMT_FOR && stmt->start) check_statement(c, stmt->start);
    emit_at(c, stmt->span);
    IrBlock *blocks = ir_control(&frame->builder, IR_LOOP, NULL, 2)->control->blocks;
    IrBlock *outside = enter_block(c, &blocks[IR_LOOP_BODY]);
    IrValue *condition = stmt->value ? check_condition(c, stmt->value) : ir_constant_bool(c->ir, true);
    bool is_endless = ir_is_constant(condition) && ir_cell(condition, 0).u;
    if (!is_endless) leave_unless(c, condition);

    enter_block(c, &blocks[IR_LOOP_STEP]);
    if (stmt->step) check_step(c, stmt->step);
    ir_emit0(&frame->builder, IR_REPEAT, NULL);

    enter_block(c, &blocks[IR_LOOP_BODY]);
    Path after = check_loop_body(c, stmt->body);
    close_block(c, IR_CONTINUE);
    resume_block(c, outside, is_endless ? after : before);
    close_scope(c);
}

CountedLoop open_counted_loop(Checker *c, const Name *name, IrValue *from, IrValue *to) {
    IrBuilder *builder = &c->frame->builder;
    CountedLoop loop = {.counter = ir_var(builder, name, from), .path = c->frame->path};
    IrValue *instruction = ir_control(builder, IR_LOOP, NULL, 2);
    instruction->flags = IR_FLAG_COUNTED;
    loop.control = instruction->control;
    loop.outside = enter_block(c, &loop.control->blocks[IR_LOOP_STEP]);
    IrValue *one = ir_constant_splat(c->ir, from->type, (Scalar){.u = 1});
    ir_store(builder, loop.counter, ir_emit2(builder, IR_ADD, from->type, ir_load(builder, loop.counter), one));
    ir_emit0(builder, IR_REPEAT, NULL);
    enter_block(c, &loop.control->blocks[IR_LOOP_BODY]);
    loop.index = ir_load(builder, loop.counter);
    leave_unless(c, ir_emit2(builder, IR_LESS, type_scalar(c->types, SCALAR_BOOL), loop.index, to));
    return loop;
}

void close_counted_loop(Checker *c, const CountedLoop *loop) {
    close_block(c, IR_CONTINUE);
    enter_block(c, loop->outside);
    c->frame->path = loop->path;
}

// Gives both the counter's type. False after an error.
static bool settle_bounds(Checker *c, const Decl *counter, const Operand bounds[2], IrValue *values[2]) {
    const Type *type = counter->type ? check_type(c, counter->type) : NULL;
    if (bounds[0].kind == OPERAND_ERROR || bounds[1].kind == OPERAND_ERROR || (counter->type && !type)) return false;
    Operand lead = bounds[0].kind == OPERAND_UNTYPED && bounds[1].kind == OPERAND_VALUE ? bounds[1] : bounds[0];
    if (!type) type = lone_type(c, lead);
    if (!type || type->kind != TYPE_SCALAR || !scalar_in(type->scalar, HAS_INTEGER)) {
        error_at(c, counter->type ? counter->type->span : lead.span, "a range must be of integers, not of %s",
                 type ? arena_format(c->arena, "`%s`", spell(c, type)) : "strings");
        return false;
    }
    values[0] = coerce(c, bounds[0], type, "the range's start");
    values[1] = coerce(c, bounds[1], type, "the range's end");
    return values[0] && values[1];
}

void check_range_loop(Checker *c, const Stmt *stmt) {
    const Decl *counter = stmt->decl;
    Operand bounds[2] = {check_value(c, counter->value)};
    bounds[1] = check_value(c, stmt->value);
    IrValue *values[2];
    bool is_good = settle_bounds(c, counter, bounds, values);
    if (!is_good) values[0] = values[1] = ir_constant_u32(c->ir, 0);
    emit_at(c, stmt->span);
    CountedLoop loop = open_counted_loop(c, counter->name, values[0], values[1]);
    open_scope(c);
    declare_local(c, counter->name, counter->span, FIXED_COUNTER,
                  value_operand(is_good ? loop.index : NULL, counter->span));
    check_loop_body(c, stmt->body);
    close_scope(c);
    close_counted_loop(c, &loop);
}

static bool take_passes(Checker *c, Wide count, Span span) {
    if (count <= MAX_UNROLLED_PASSES - c->unrolled_passes) {
        c->unrolled_passes += (uint32_t)count;
        return true;
    }
    diagnostic_hint(error_at(c, span, "this `$for` passes the limit of %d unrolled passes in all", MAX_UNROLLED_PASSES),
                    "use `for`");
    return false;
}

void check_unrolled_loop(Checker *c, const Stmt *stmt) {
    const Decl *counter = stmt->decl;
    Operand bounds[2] = {check_constant(c, counter->value, NULL, "a bound of `$for`")};
    bounds[1] = check_constant(c, stmt->value, NULL, "a bound of `$for`");
    IrValue *values[2];
    if (!settle_bounds(c, counter, bounds, values)) {
        c->frame->may_have_left = true;
        return;
    }
    Wide from = wide_of(values[0]);
    Wide to = wide_of(values[1]);
    if (from >= to || !take_passes(c, to - from, stmt->span)) return;
    // An error would only repeat itself in the later passes.
    uint32_t errors = c->diagnostics->error_count;
    for (Wide i = from; i < to && c->diagnostics->error_count == errors; i++) {
        IrValue *index = ir_constant_splat(c->ir, values[0]->type, (Scalar){.u = (uint64_t)i});
        open_scope(c);
        declare_local(c, counter->name, counter->span, FIXED_COUNTER, value_operand(index, counter->span))
            ->is_unrolled = true;
        check_statement(c, stmt->body);
        close_scope(c);
    }
    c->frame->may_have_left |= c->diagnostics->error_count != errors;
}
