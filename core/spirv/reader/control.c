// From SPIR-V's graph of blocks to nested ifs and loops, by following its merge instructions. Each block is lifted
// once, where the edge to it stands; an edge that leaves a construct becomes an exit.
#include "spirv/reader/control.h"

Block *lift_block_at(Reader *r, const Instruction *instruction, uint32_t operand) {
    const Instruction *label = lift_follow(r, instruction, operand);
    Block *block = label->opcode == SpvOpLabel ? lift_slot(r, label)->block : NULL;
    lift_require(r, block && block->function == r->b.function, "a branch is not to a block of its function");
    return block;
}

static bool is_merge(const Instruction *instruction) {
    return instruction->opcode == SpvOpSelectionMerge || instruction->opcode == SpvOpLoopMerge;
}

static bool is_loop_header(const Block *block) {
    return block->merge && block->merge->opcode == SpvOpLoopMerge;
}

static bool is_selection_header(const Block *block) {
    return block->merge && block->merge->opcode == SpvOpSelectionMerge;
}

static void add_edge(Reader *r, Block *block, uint32_t operand) {
    Block *target = lift_block_at(r, block->terminator, operand);
    VEC_PUSH(r->scratch, &block->successors, target);
    target->predecessor_count++;
}

static void find_edges(Reader *r, Block *block) {
    const Instruction *terminator = r->current = block->terminator;
    if (terminator->opcode == SpvOpBranch) add_edge(r, block, 0);
    if (terminator->opcode == SpvOpSwitch) {
        uint32_t label_words = scalar_bits(lift_result_type(r, lift_follow(r, terminator, 0))->scalar) == 64 ? 2 : 1;
        for (uint32_t i = 1; i < terminator->operand_count; i += 1 + label_words) add_edge(r, block, i);
    }
    if (terminator->opcode != SpvOpBranchConditional) return;
    add_edge(r, block, 1);
    add_edge(r, block, 2);
    for (uint32_t i = 0; i < 2; i++) {
        Block *target = block->successors.items[i];
        if (!is_loop_header(target)) continue;
        target->tests_last |= lift_block_at(r, target->merge, 0) == block->successors.items[1 - i];
    }
}

// Returns the first.
static Block *find_blocks(Reader *r, const Instruction *function) {
    Vec(Block *) blocks = {0};
    Block *block = NULL;
    for (const Instruction *each = function; each->opcode != SpvOpFunctionEnd; each++) {
        if (each->opcode == SpvOpLabel) {
            block = lift_slot(r, each)->block = ARENA_NEW(r->scratch, Block);
            *block = (Block){.function = r->b.function, .label = each, .terminator = each};
            VEC_PUSH(r->scratch, &blocks, block);
        } else if (block && each->opcode != SpvOpLine && each->opcode != SpvOpNoLine) {
            block->terminator = each;
            block->has_phis |= each->opcode == SpvOpPhi;
            if (is_merge(each)) block->merge = each;
        }
    }
    if (!block) lift_refuse(r, "Linkage", "the imported function `%s`", r->b.function->name->text);
    VEC_EACH (Block *, each, &blocks) find_edges(r, *each);
    r->current = function;
    return blocks.items[0];
}

Scope *lift_open_scope(Reader *r, IrBlock *block) {
    r->scope = ARENA_NEW(r->scratch, Scope);
    *r->scope = (Scope){block, r->b.function, true};
    r->b.block = block;
    return r->scope;
}

// All are read before any is written, since one phi may take another's old value.
void lift_cross_edge(Reader *r, const Block *from, const Block *to) {
    IrValueList variables = {0}, values = {0};
    for (const Instruction *phi = to->label; to->has_phis && phi < to->terminator; phi++) {
        for (uint32_t i = 0; phi->opcode == SpvOpPhi && i + 1 < phi->operand_count; i += 2) {
            const Instruction *incoming = lift_follow(r, phi, i);
            if (phi->operands[i + 1] != from->label->result || incoming == phi) continue;
            IrValue *variable = lift_phi_variable(r, phi);
            IrValue *value = lift_value(r, incoming);
            VEC_PUSH(r->scratch, &variables, variable);
            VEC_PUSH(r->scratch, &values, value);
        }
    }
    for (uint32_t i = 0; i < values.count; i++) ir_store(&r->b, variables.items[i], values.items[i]);
}

Construct *lift_left_by(Construct *construct, const Block *target) {
    while (construct && target != construct->follow && target != construct->merge) construct = construct->outer;
    return construct;
}

static Construct *nearest_breakable(Construct *construct) {
    while (construct->kind == IN_ARM) construct = construct->outer;
    return construct;
}

static void reach_follow(Reader *r, Construct *construct) {
    static const IrOp exits[] = {[IN_FUNCTION] = IR_UNREACHABLE,
                                 [IN_ARM] = IR_YIELD,
                                 [IN_CASE] = IR_BREAK,
                                 [IN_BODY] = IR_CONTINUE,
                                 [IN_STEP] = IR_REPEAT};
    construct->is_follow_reached = true;
    ir_emit0(&r->b, exits[construct->kind], NULL);
}

void lift_set_leaving(Reader *r, Construct *construct, bool is_leaving) {
    const Type *truth = type_scalar(r->types, SCALAR_BOOL);
    if (!construct->is_leaving) construct->is_leaving = lift_variable(r, name_of(r->module->names, "done"), truth);
    ir_store(&r->b, construct->is_leaving, ir_constant_bool(r->module, is_leaving));
}

static _Noreturn void refuse_unstructured(Reader *r) {
    lift_refuse(r, "unstructured control flow", "unstructured control flow");
}

static void break_loop(Reader *r, Construct *construct) {
    Construct *nearest = nearest_breakable(construct);
    if (nearest->kind == IN_CASE) {
        lift_set_leaving(r, nearest, true);
    } else {
        nearest->is_merge_reached = true;
    }
    ir_emit0(&r->b, IR_BREAK, NULL);
}

// Ends the IR block if going to `target` leaves a construct.
static bool leave(Reader *r, Construct *construct, const Block *target) {
    Construct *left = lift_left_by(construct, target);
    if (!left) return false;
    Construct *loop = construct;
    while (loop->kind == IN_ARM || loop->kind == IN_CASE) loop = loop->outer;
    if (target == construct->follow) {
        reach_follow(r, construct);
    } else if (left->kind == IN_CASE && left == nearest_breakable(construct)) {
        left->is_follow_reached = true;
        ir_emit0(&r->b, IR_BREAK, NULL);
    } else if (loop->kind == IN_BODY && target == loop->follow) {
        loop->is_follow_reached = true;
        ir_emit0(&r->b, IR_CONTINUE, NULL);
    } else if (loop->kind == IN_BODY && target == loop->merge) {
        break_loop(r, construct);
    } else if (loop->kind == IN_STEP && target == loop->merge && loop->is_leaving &&
               construct->follow == loop->follow) {
        lift_set_leaving(r, loop, true);
        loop->is_merge_reached = true;
        reach_follow(r, construct);
    } else {
        refuse_unstructured(r);
    }
    return true;
}

void lift_break_if(Reader *r, IrValue *is_leaving, Construct *construct) {
    IrBlock *outer = r->b.block;
    IrBlock *arms = ir_control(&r->b, IR_IF, ir_load(&r->b, is_leaving), 2)->control->blocks;
    r->b.block = &arms[IR_THEN];
    break_loop(r, construct);
    r->b.block = &arms[IR_ELSE];
    ir_emit0(&r->b, IR_YIELD, NULL);
    r->b.block = outer;
}

Scope *lift_enter(Reader *r, IrBlock *block) {
    Scope *outer = r->scope;
    lift_descend(r);
    lift_open_scope(r, block);
    return outer;
}

void lift_return_to(Reader *r, Scope *outer) {
    r->scope->is_open = false;
    r->scope = outer;
    r->b.block = outer->block;
    lift_ascend(r);
}

void lift_region(Reader *r, IrBlock *into, const Block *from, Block *start, Construct *construct) {
    Scope *outer = lift_enter(r, into);
    if (from) lift_cross_edge(r, from, start);
    lift_sequence(r, start, construct);
    lift_return_to(r, outer);
}

// 2 for `break`, 1 for `continue`, and 0 if no exit leads there from inside an `if`.
static int exit_rank(Construct *construct, const Block *target) {
    const Construct *left = lift_left_by(construct, target);
    if (!left || left->kind == IN_ARM || left->kind == IN_STEP) return 0;
    return target == left->merge ? 2 : 1;
}

// A conditional branch with no merge block of its own. Where it can, it becomes `if (...) { exit }` and goes on.
static Block *branch_out(Reader *r, Block *block, IrBlock *arms, Construct *construct) {
    Block **targets = block->successors.items;
    int ranks[] = {exit_rank(construct, targets[IR_THEN]), exit_rank(construct, targets[IR_ELSE])};
    if (!ranks[IR_THEN] && !ranks[IR_ELSE]) {
        Construct inner = {IN_ARM, construct, .follow = construct->follow};
        for (uint32_t arm = IR_THEN; arm <= IR_ELSE; arm++) lift_region(r, &arms[arm], block, targets[arm], &inner);
        if (inner.is_follow_reached) reach_follow(r, construct);
        return NULL;
    }
    uint32_t leaving = ranks[IR_THEN] >= ranks[IR_ELSE] ? IR_THEN : IR_ELSE, staying = 1 - leaving;
    lift_region(r, &arms[leaving], block, targets[leaving], &(Construct){IN_ARM, construct, .follow = NULL});
    ir_emit0(&(IrBuilder){r->module, r->b.function, &arms[staying], r->b.span}, IR_YIELD, NULL);
    lift_cross_edge(r, block, targets[staying]);
    return targets[staying];
}

static Block *lift_if(Reader *r, Block *block, Construct *construct) {
    Block **targets = block->successors.items;
    bool is_certain = targets[IR_THEN] == targets[IR_ELSE];
    IrValue *condition = is_certain ? ir_constant_bool(r->module, true) : lift_operand(r, block->terminator, 0);
    IrBlock *arms = ir_control(&r->b, IR_IF, condition, 2)->control->blocks;
    if (!is_selection_header(block)) return branch_out(r, block, arms, construct);
    Construct inner = {IN_ARM, construct, .follow = lift_block_at(r, block->merge, 0)};
    lift_region(r, &arms[IR_THEN], block, targets[IR_THEN], &inner);
    Ladder own = {0};
    inner.ladder = construct->ladder ? construct->ladder : &own;
    inner.links = construct->links + 1;
    lift_region(r, &arms[IR_ELSE], block, is_certain ? inner.follow : targets[IR_ELSE], &inner);
    lift_rest_of_ladder(r, &own, construct);
    return inner.is_follow_reached ? inner.follow : NULL;
}

// The IR's `discard` goes on, so the function is left too.
static void lift_kill(Reader *r) {
    const Type *result = r->b.function->result;
    IrValue *zero = ir_constant(r->module, result, NULL);
    ir_emit0(&r->b, IR_DISCARD, NULL);
    ir_emit(&r->b, IR_RETURN, NULL, &zero, result->kind != TYPE_VOID);
}

// Each of these returns the block to go to next, with its phis set; or NULL.
static Block *lift_block(Reader *r, Block *block, Construct *construct) {
    const Instruction *terminator = block->terminator;
    for (const Instruction *each = block->label + 1; each < terminator; each++) {
        if (!is_merge(each)) lift_statement(r, each);
    }
    lift_visit(r, terminator);
    Block **targets = block->successors.items;
    switch (terminator->opcode) {
    case SpvOpBranchConditional:
        if (targets[IR_THEN] != targets[IR_ELSE] || is_selection_header(block)) return lift_if(r, block, construct);
        // fall through
    case SpvOpBranch: lift_cross_edge(r, block, targets[0]); return targets[0];
    case SpvOpSwitch: return lift_switch(r, block, construct);
    case SpvOpReturn: ir_emit0(&r->b, IR_RETURN, NULL); break;
    case SpvOpReturnValue: ir_emit1(&r->b, IR_RETURN, NULL, lift_operand(r, terminator, 0)); break;
    case SpvOpKill:
    case SpvOpTerminateInvocation: lift_kill(r); break;
    case SpvOpUnreachable: break;
    default: lift_refuse_term(r, "a block that ends with", SPIRV_CORE, terminator->opcode);
    }
    return NULL;
}

// Only `repeat` leaves a step. So a test at the end of a loop joins the body if there is one way to it, and otherwise
// sets a variable that the next pass starts by testing.
static Block *lift_loop(Reader *r, Block *header, Construct *outer) {
    Block *merge = lift_block_at(r, header->merge, 0), *proceed = lift_block_at(r, header->merge, 1);
    bool has_step = proceed != header && !(header->tests_last && proceed->predecessor_count == 1);
    Construct body = {IN_BODY, outer, .follow = has_step ? proceed : header, .merge = merge};
    Construct step = {IN_STEP, outer, .follow = header, .merge = merge};
    lift_visit(r, header->merge);
    if (has_step && header->tests_last) lift_set_leaving(r, &step, false);
    IrBlock *blocks = ir_control(&r->b, IR_LOOP, NULL, 2)->control->blocks;
    Scope *scope = lift_enter(r, &blocks[IR_LOOP_BODY]);
    if (step.is_leaving) lift_break_if(r, step.is_leaving, &body);
    body.is_merge_reached = false; // by that `break` only if the step is
    lift_sequence(r, lift_block(r, header, &body), &body);
    lift_return_to(r, scope);
    lift_region(r, &blocks[IR_LOOP_STEP], NULL, body.is_follow_reached ? body.follow : header, &step);
    return body.is_merge_reached || step.is_merge_reached ? merge : NULL;
}

void lift_sequence(Reader *r, Block *start, Construct *construct) {
    for (Block *block = start; block && !leave(r, construct, block) && !lift_put_off(r, block, construct);) {
        if (block->is_lifted) refuse_unstructured(r);
        block->is_lifted = true;
        block = is_loop_header(block) ? lift_loop(r, block, construct) : lift_block(r, block, construct);
    }
    if (!ir_block_has_exit(r->b.block)) ir_emit0(&r->b, IR_UNREACHABLE, NULL);
}

void lift_blocks(Reader *r, const Instruction *function) {
    lift_sequence(r, find_blocks(r, function), &(Construct){.kind = IN_FUNCTION});
}
