// To SPIR-V an `else if` ladder is a nest as deep as it is long, and other languages limit nesting. So after a flight
// of links the rest is put off: a variable is set in its place, and it follows the ladder's first `if` under that
// variable.
#include "spirv/reader/control.h"

static bool is_line(const Instruction *instruction) {
    return instruction->opcode == SpvOpLine || instruction->opcode == SpvOpNoLine;
}

// Whether it comes to the same as going straight to `follow`.
static bool does_nothing(const Block *block, const Block *follow) {
    for (const Instruction *each = block->label + 1; each < block->terminator; each++) {
        if (!is_line(each)) return false;
    }
    if (block->terminator->opcode == SpvOpUnreachable) return true;
    return block->terminator->opcode == SpvOpBranch && block->successors.items[0] == follow && !follow->has_phis;
}

bool lift_put_off(Reader *r, Block *start, Construct *arm) {
    Ladder *ladder = arm->ladder;
    if (!ladder || (!ladder->rest.count && arm->links < IR_FLIGHT_LINKS)) return false;
    if (!does_nothing(start, arm->follow)) {
        const Type *truth = type_scalar(r->types, SCALAR_BOOL);
        Remainder rest = {lift_variable(r, name_of(r->module->names, "goes_on"), truth), start, arm->follow};
        VEC_PUSH(r->scratch, &ladder->rest, rest);
        ir_store(&r->b, rest.is_reached, ir_constant_bool(r->module, true));
    }
    arm->is_follow_reached = true;
    ir_emit0(&r->b, IR_YIELD, NULL);
    return true;
}

// In a loop, the pass before may have left them set.
static void clear_variables(Reader *r, const Ladder *ladder) {
    IrValue **link = &r->b.block->first;
    while (*link != r->b.block->last) link = &(*link)->next;
    VEC_EACH (const Remainder, rest, &ladder->rest) {
        IrBlock aside = {0};
        IrBuilder builder = {r->module, r->b.function, &aside, (*link)->span};
        IrValue *store = ir_store(&builder, rest->is_reached, ir_constant_bool(r->module, false));
        store->next = *link;
        *link = store;
    }
}

void lift_rest_of_ladder(Reader *r, const Ladder *ladder, Construct *outer) {
    if (!ladder->rest.count) return;
    clear_variables(r, ladder);
    VEC_EACH (const Remainder, rest, &ladder->rest) {
        IrBlock *arms = ir_control(&r->b, IR_IF, ir_load(&r->b, rest->is_reached), 2)->control->blocks;
        ir_emit0(&(IrBuilder){r->module, r->b.function, &arms[IR_ELSE], r->b.span}, IR_YIELD, NULL);
        lift_region(r, &arms[IR_THEN], NULL, rest->start, &(Construct){IN_ARM, outer, .follow = rest->follow});
    }
}
