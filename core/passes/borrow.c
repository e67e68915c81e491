// Functions whose code a program shares with the module that it was selected from. Most helpers only compute, so their
// code mentions nothing that a copy has its own of. They are copied when a pass must change them; and for SPIR-V one at
// a time as they are written, in memory that stays in the cache.
#include "passes/rewrite.h"

bool may_borrow(const IrFunction *function) {
    return !function->instruction && !(function->may_hold & OP_INDEXES) && !ir_may_reach_out(function);
}

static void copy_own_code(Arena *scratch, IrModule *module, IrFunction *function) {
    const IrFunction original = *function;
    empty_function(function);
    Cloner cloner = cloner_new(scratch, module, &original, function);
    VEC_EACH (IrValue *const, parameter, &original.parameters) clone_parameter(&cloner, *parameter);
    clone_body(&cloner, &original);
    function->may_hold = original.may_hold;
}

static void settle_function(Arena *scratch, const Program *program, IrFunction *function) {
    copy_own_code(scratch, program->module, function);
    run_local_passes(&(Lowering){.scratch = scratch, .module = program->module}, program->owed, &function, 1);
}

void program_settle(Arena *scratch, Program *program) {
    VEC_EACH (IrFunction *, function, &program->module->functions) {
        if (!(*function)->is_borrowed) continue;
        settle_function(scratch, program, *function);
        arena_free(scratch);
    }
    program->owed = 0;
}

void program_visit(Arena *scratch, const Program *program, IrFunction *function,
                   void (*visit)(void *context, const IrFunction *function), void *context) {
    if (!function->is_borrowed || !program->owed) {
        visit(context, function);
        return;
    }
    const IrFunction borrowed = *function;
    Arena *lasting = program->module->arena;
    program->module->arena = scratch;
    settle_function(scratch, program, function);
    program->module->arena = lasting;
    visit(context, function);
    *function = borrowed;
    arena_free(scratch);
}
