// Structured control flow. The IR's exits carry values, so each OpPhi is read straight off the edges into its block.
#include "spirv/writer/state.h"

// A block that exits lead to.
typedef struct Join {
    Id label;
    const IrValueList *values; // that the edges bring
    Words edges;               // for each, the block that it leaves and then its values
} Join;

// A loop or a switch.
struct Construct {
    Construct *outer;
    Join merge, step;
    bool is_loop;
    bool is_in_step; // its own or an outer loop's step is being written
};

static const IrValue *write_instructions(Writer *w, const IrBlock *block);

bool spv_is_in_loop(const Writer *w) {
    const Construct *construct = w->construct;
    while (construct && !construct->is_loop) construct = construct->outer;
    return construct != NULL;
}

static bool is_in_step(const Writer *w) {
    return w->construct && w->construct->is_in_step;
}

static void open_block(Writer *w, Id label) {
    EMIT(w, SpvOpLabel, label);
    w->block = label;
    w->line = (Span){0};
}

static void enter(Writer *w) {
    if (++w->nesting > MAX_NESTING) spv_past_limit(w, MAX_NESTING, "levels of nested control flow");
}

// A loop's header holds the body up to its first branch, which saves a block and lets the test be the header's own.
static void prepare_branch(Writer *w) {
    if (!w->header.merge) return;
    EMIT(w, SpvOpLoopMerge, w->header.merge, w->header.step, SpvLoopControlMaskNone);
    w->header = (OpenHeader){0};
}

static void branch(Writer *w, Id target) {
    prepare_branch(w);
    EMIT(w, SpvOpBranch, target);
    w->block = 0;
}

// For what a loop's header cannot end with: anything but a branch with no merge of its own.
static void leave_header(Writer *w) {
    if (!w->header.merge) return;
    Id next = spv_new_id(w);
    branch(w, next);
    open_block(w, next);
}

static void terminate(Writer *w, SpvOp opcode, Id operand) {
    leave_header(w);
    spv_instruction(w, SECTION_CODE, opcode, &operand, operand ? 1 : 0);
    w->block = 0;
}

static Join new_join(Writer *w, const IrValueList *values) {
    return (Join){.label = spv_new_id(w), .values = values};
}

// `exit` may be NULL if the join takes no values.
static void add_edge(Writer *w, Join *join, const IrValue *exit) {
    VEC_RESERVE(w->arena, &join->edges, 1 + join->values->count);
    join->edges.items[join->edges.count++] = w->block;
    for (uint32_t i = 0; exit && i < exit->operand_count; i++) {
        join->edges.items[join->edges.count++] = spv_value(w, exit->operands[i]);
    }
}

static void jump(Writer *w, Join *join, const IrValue *exit) {
    add_edge(w, join, exit);
    branch(w, join->label);
}

// An OpPhi is needed only where the edges differ.
static Id joined_value(Writer *w, const Join *join, uint32_t index) {
    const IrValue *value = join->values->items[index];
    const Words *edges = &join->edges;
    if (!edges->count) return spv_zero(w, value->type);
    uint32_t stride = 1 + join->values->count;
    uint32_t mark = w->stack.count;
    bool differ = false;
    spv_push(w, spv_type(w, value->type));
    for (uint32_t at = 0; at < edges->count; at += stride) {
        differ |= edges->items[at + 1 + index] != edges->items[1 + index];
        spv_push(w, edges->items[at + 1 + index]);
        spv_push(w, edges->items[at]);
    }
    if (!differ) {
        w->stack.count = mark;
        return edges->items[1 + index];
    }
    Id phi = spv_pop_compute(w, mark, SpvOpPhi);
    spv_name(w, phi, value->name);
    return phi;
}

static void open_join(Writer *w, const Join *join) {
    open_block(w, join->label);
    for (uint32_t i = 0; i < join->values->count; i++)
        w->values[join->values->items[i]->id].id = joined_value(w, join, i);
}

// A merge block must exist even if nothing leads to it. In a step it must also lead on, to the back edge.
static void open_merge(Writer *w, const Join *merge) {
    w->nesting--;
    if (merge->edges.count || is_in_step(w)) {
        open_join(w, merge);
    } else {
        open_block(w, merge->label);
        terminate(w, SpvOpUnreachable, 0);
    }
}

static Join *exit_target(const Writer *w, const IrValue *exit) {
    Construct *construct = w->construct;
    if (exit->op == IR_BREAK) return &construct->merge;
    while (!construct->is_loop) construct = construct->outer;
    return &construct->step;
}

// Any exit but `yield` and `repeat`, which the owner of their block sees to.
static OUT_OF_LINE void write_exit(Writer *w, const IrValue *exit) {
    if (exit->op == IR_BREAK || exit->op == IR_CONTINUE) {
        jump(w, exit_target(w, exit), exit);
    } else if (exit->op == IR_UNREACHABLE) {
        terminate(w, SpvOpUnreachable, 0);
    } else if (exit->operand_count) {
        terminate(w, SpvOpReturnValue, spv_value(w, exit->operands[0]));
    } else {
        terminate(w, SpvOpReturn, 0);
    }
}

static bool holds_only(const IrBlock *block, IrOp exit) {
    return block->first->op == exit;
}

// `if (c) { break; }` needs no construct: one conditional branch leaves, and the other arm simply follows.
static bool write_conditional_exit(Writer *w, const IrValue *instruction) {
    if (!w->construct || !w->construct->is_loop) return false;
    const IrControl *control = instruction->control;
    const IrBlock *arms = control->blocks;
    uint32_t leaving =
        holds_only(&arms[IR_THEN], IR_BREAK) || holds_only(&arms[IR_THEN], IR_CONTINUE) ? IR_THEN : IR_ELSE;
    if (!holds_only(&arms[leaving], IR_BREAK) && !holds_only(&arms[leaving], IR_CONTINUE)) return false;

    Id condition = spv_value(w, instruction->operands[0]);
    Join *join = exit_target(w, arms[leaving].first);
    add_edge(w, join, arms[leaving].first);
    Id next = spv_new_id(w);
    prepare_branch(w);
    EMIT(w, SpvOpBranchConditional, condition, leaving == IR_THEN ? join->label : next,
         leaving == IR_THEN ? next : join->label);
    open_block(w, next);
    const IrValue *yield = write_instructions(w, &arms[!leaving]);
    for (uint32_t i = 0; yield && i < yield->operand_count; i++) {
        w->values[control->results.items[i]->id].id = spv_value(w, yield->operands[i]);
    }
    return true;
}

// An `if` that only chooses between values that exist already.
static bool write_selections(Writer *w, const IrValue *instruction) {
    const IrControl *control = instruction->control;
    if (!holds_only(&control->blocks[IR_THEN], IR_YIELD) || !holds_only(&control->blocks[IR_ELSE], IR_YIELD))
        return false;
    VEC_EACH (IrValue *const, result, &control->results) {
        if (!type_has_lanes_of((*result)->type, HAS_SCALAR)) return false;
    }
    const IrValue *condition = instruction->operands[0];
    for (uint32_t i = 0; i < control->results.count; i++) {
        const IrValue *result = control->results.items[i];
        Id if_true = spv_value(w, control->blocks[IR_THEN].first->operands[i]);
        Id if_false = spv_value(w, control->blocks[IR_ELSE].first->operands[i]);
        w->values[result->id].id =
            spv_select(w, result->type, condition->type, spv_value(w, condition), if_true, if_false);
        spv_name(w, w->values[result->id].id, result->name);
    }
    return true;
}

static OUT_OF_LINE void write_if(Writer *w, const IrValue *instruction) {
    if (write_conditional_exit(w, instruction) || write_selections(w, instruction)) return;
    const IrBlock *arms = instruction->control->blocks;
    leave_header(w);
    enter(w);
    Join merge = new_join(w, &instruction->control->results);
    // An empty arm is an edge from the header to the merge, of which there can be only one.
    Id labels[2];
    for (uint32_t arm = IR_THEN; arm <= IR_ELSE; arm++) {
        bool is_edge = holds_only(&arms[arm], IR_YIELD) && !merge.edges.count;
        if (is_edge) add_edge(w, &merge, arms[arm].first);
        labels[arm] = is_edge ? merge.label : spv_new_id(w);
    }
    Id condition = spv_value(w, instruction->operands[0]);
    EMIT(w, SpvOpSelectionMerge, merge.label, SpvSelectionControlMaskNone);
    EMIT(w, SpvOpBranchConditional, condition, labels[IR_THEN], labels[IR_ELSE]);
    for (uint32_t arm = IR_THEN; arm <= IR_ELSE; arm++) {
        if (labels[arm] == merge.label) continue;
        open_block(w, labels[arm]);
        const IrValue *yield = write_instructions(w, &arms[arm]);
        if (yield) jump(w, &merge, yield);
    }
    open_merge(w, &merge);
}

// `first_arm` is the label of arm 0, and the others follow it.
static void write_switch_head(Writer *w, const IrValue *instruction, Join *merge, Id first_arm) {
    const IrControl *control = instruction->control;
    ScalarKind scalar = instruction->operands[0]->type->scalar;
    uint32_t mark = w->stack.count;
    uint32_t label_count = 0;
    spv_push(w, spv_value(w, instruction->operands[0]));
    spv_push(w, merge->label);
    for (uint32_t arm = 0; arm < control->block_count; arm++) {
        if (control->blocks[arm].is_default) w->stack.items[mark + 1] = first_arm + arm;
        label_count += control->blocks[arm].labels.count;
        VEC_EACH (const Scalar, label, &control->blocks[arm].labels) {
            spv_push(w, (uint32_t)label->u);
            if (scalar_in(scalar, HAS_64_BITS)) spv_push(w, (uint32_t)(label->u >> 32));
            spv_push(w, first_arm + arm);
        }
    }
    if (label_count > MAX_SWITCH_LABELS) spv_past_limit(w, MAX_SWITCH_LABELS, "labels in a `switch`");
    if (w->stack.items[mark + 1] == merge->label) add_edge(w, merge, NULL);
    EMIT(w, SpvOpSelectionMerge, merge->label, SpvSelectionControlMaskNone);
    spv_pop_instruction(w, mark, SECTION_CODE, SpvOpSwitch);
}

static OUT_OF_LINE void write_switch(Writer *w, const IrValue *instruction) {
    const IrControl *control = instruction->control;
    leave_header(w);
    enter(w);
    Construct choice = {.outer = w->construct, .merge = new_join(w, &control->results), .is_in_step = is_in_step(w)};
    Id first_arm = w->bound;
    for (uint32_t arm = 0; arm < control->block_count; arm++) spv_new_id(w);
    write_switch_head(w, instruction, &choice.merge, first_arm);
    w->construct = &choice;
    for (uint32_t arm = 0; arm < control->block_count; arm++) {
        if (!control->blocks[arm].is_default && !control->blocks[arm].labels.count) continue;
        open_block(w, first_arm + arm);
        write_instructions(w, &control->blocks[arm]);
    }
    w->construct = choice.outer;
    open_merge(w, &choice.merge);
}

// Returns the block before the header.
static Id open_header(Writer *w, Id header) {
    Id before = w->block;
    enter(w);
    branch(w, header);
    open_block(w, header);
    return before;
}

// The operands of a header's OpPhi, which the back edge fills in.
enum { PHI_FIRST_VALUE = 3, PHI_BACK_VALUE = 5, PHI_BACK_BLOCK = 6, PHI_WORDS = 7 };

static void write_step(Writer *w, Construct *loop, const IrBlock *step, Id header, uint32_t first_phi, uint32_t count) {
    const IrValue *repeat = NULL;
    loop->is_in_step = true;
    if (loop->step.edges.count) {
        open_join(w, &loop->step);
        repeat = write_instructions(w, step);
    } else {
        open_block(w, loop->step.label); // a loop that never repeats still needs its back edge
    }
    for (uint32_t i = 0; i < count; i++) {
        Id value = repeat ? spv_value(w, repeat->operands[i]) : 0;
        uint32_t *phi = w->sections[SECTION_CODE].items + first_phi + i * PHI_WORDS;
        phi[PHI_BACK_VALUE] = repeat ? value : phi[PHI_FIRST_VALUE];
        phi[PHI_BACK_BLOCK] = w->block;
    }
    branch(w, header);
}

static OUT_OF_LINE void write_loop(Writer *w, const IrValue *instruction) {
    const IrControl *control = instruction->control;
    const IrBlock *body = &control->blocks[IR_LOOP_BODY];
    const IrBlock *step = &control->blocks[IR_LOOP_STEP];
    Id header = spv_new_id(w);
    Id before = open_header(w, header);
    Construct loop = {.outer = w->construct, .is_loop = true, .is_in_step = is_in_step(w)};
    loop.step = new_join(w, &step->parameters);
    loop.merge = new_join(w, &control->results);
    uint32_t first_phi = w->sections[SECTION_CODE].count;
    for (uint32_t i = 0; i < body->parameters.count; i++) {
        const IrValue *parameter = body->parameters.items[i];
        Id type = spv_type(w, parameter->type);
        w->values[parameter->id].id = COMPUTE(w, SpvOpPhi, type, spv_value(w, instruction->operands[i]), before, 0, 0);
        spv_name(w, w->values[parameter->id].id, parameter->name);
    }
    w->header = (OpenHeader){loop.merge.label, loop.step.label};
    w->construct = &loop;
    write_instructions(w, body);
    write_step(w, &loop, step, header, first_phi, body->parameters.count);
    w->construct = loop.outer;
    open_merge(w, &loop.merge);
}

CountedLoop spv_begin_counted_loop(Writer *w) {
    Id type = spv_vector_type(w, SCALAR_U32, 1);
    CountedLoop loop = {.header = spv_new_id(w)};
    loop.next = spv_new_id(w);
    loop.step = spv_new_id(w);
    loop.merge = spv_new_id(w);
    Id before = open_header(w, loop.header);
    loop.index = COMPUTE(w, SpvOpPhi, type, spv_u32(w, 0), before, loop.next, loop.step);
    w->header = (OpenHeader){loop.merge, loop.step};
    return loop;
}

void spv_end_counted_loop(Writer *w, const CountedLoop *loop, uint32_t count) {
    Id type = spv_vector_type(w, SCALAR_U32, 1);
    Id truth = spv_vector_type(w, SCALAR_BOOL, 1);
    branch(w, loop->step);
    open_block(w, loop->step);
    EMIT(w, SpvOpIAdd, type, loop->next, loop->index, spv_u32(w, 1));
    Id has_more = COMPUTE(w, SpvOpULessThan, truth, loop->next, spv_u32(w, count));
    EMIT(w, SpvOpBranchConditional, has_more, loop->header, loop->merge);
    open_block(w, loop->merge);
    w->nesting--;
}

static OUT_OF_LINE void write_discard(Writer *w) {
    if (w->discard == SpvOpDemoteToHelperInvocationEXT) {
        spv_begin(w, SECTION_CODE, w->discard, 0);
    } else if (is_in_step(w)) {
        // Every path through a step must reach the back edge, so the instruction hides in a function.
        if (!w->kill_function) w->kill_function = spv_new_id(w);
        COMPUTE(w, SpvOpFunctionCall, spv_type(w, w->module->types->nothing), w->kill_function);
    } else {
        terminate(w, w->discard, 0);
    }
}

static void write_operation(Writer *w, const IrValue *instruction) {
    Id id = w->values[instruction->id].id = spv_operation(w, instruction);
    // Constants are shared, so a name on one would mislead.
    if (!instruction->name || !id || (instruction->op == IR_COPY && ir_is_constant(instruction->operands[0]))) return;
    spv_name(w, id, instruction->name);
}

// Returns the `yield` or `repeat` that ends the block, unwritten; or NULL if control has gone elsewhere.
static const IrValue *write_instructions(Writer *w, const IrBlock *block) {
    bool has_lines = spv_has_lines(w);
    for (const IrValue *instruction = block->first; w->block; instruction = instruction->next) {
        w->site.instruction = instruction;
        if (instruction->op == IR_YIELD || instruction->op == IR_REPEAT) return instruction;
        if (has_lines) spv_line(w, instruction->span);
        switch (instruction->op) {
        case IR_IF: write_if(w, instruction); break;
        case IR_SWITCH: write_switch(w, instruction); break;
        case IR_LOOP: write_loop(w, instruction); break;
        case IR_DISCARD: write_discard(w); break;
        case IR_BREAK:
        case IR_CONTINUE:
        case IR_RETURN:
        case IR_UNREACHABLE: write_exit(w, instruction); break;
        default: write_operation(w, instruction);
        }
    }
    return NULL;
}

void spv_write_body(Writer *w, const IrBlock *body) {
    write_instructions(w, body);
}
