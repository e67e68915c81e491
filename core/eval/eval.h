// The evaluator: runs IR on the CPU with a GPU's arithmetic.
#ifndef SHADELUA_EVAL_EVAL_H
#define SHADELUA_EVAL_EVAL_H

#include "ir/ir.h"

#include <signal.h>

// Works out an OP_PURE instruction. `operands[i]` is the cells of operand i, never NULL, and `result` overlaps none of
// them. Returns NULL, or what went wrong ("integer division by zero").
const char *eval_operation(const IrValue *instruction, const Scalar *const *operands, Scalar *result);

enum { EVAL_DEFAULT_STEP_LIMIT = 100000000, EVAL_MAX_CELLS = 1 << 24 };

// A value that a failed `assert` was about. The cells last until the next run.
typedef struct EvalWitness {
    const Type *type;
    const Scalar *cells;
} EvalWitness;

typedef struct EvalFault {
    const char *message; // NULL if all went well
    bool out_of_steps, was_interrupted;
    bool is_waiting;            // at a barrier, which is no fault
    const IrValue *instruction; // NULL if the function could not start
    const IrGlobal *missing;    // the variable that was used and has no value, if that was the fault
    Span span;
    IrCallChain calls; // outermost first
    Vec(EvalWitness) witnesses;
} EvalFault;

// A run as one invocation, alone in its subgroup. In the memory that it is given, a runtime array is one cell that
// holds its length, followed by its elements. An array of descriptors is the address of each, and a handle is an
// EvalHandle.
typedef struct EvalInvocation {
    // The cells of module variables, by IrGlobal.index. One with none starts at its initial value, or at zero if it is
    // shared or an output; to use any other is a fault.
    Scalar *const *globals;
    uint32_t global_count;
    const volatile sig_atomic_t *interrupt; // stops the run soon after it is set; may be NULL
    bool has_company;                       // others share its workgroup, so it waits at each barrier
} EvalInvocation;

// Keeps what it has prepared for each function, so a function must not change once it has been run.
typedef struct Evaluator Evaluator;

Evaluator *evaluator_new(Arena *arena);
// One that shares what `other` prepares, for a run that goes on beside its runs.
Evaluator *evaluator_beside(const Evaluator *other);

// Runs a function whose callees all have their bodies; they need not be in a module or in order yet. `arguments[i]` is
// the cells of a value, or the cells that a pointer parameter refers to. An instruction function with no body,
// recursion, and whatever needs a rasteriser are faults.
EvalFault eval_invoke(Evaluator *evaluator, const EvalInvocation *invocation, const IrFunction *function,
                      Scalar *const *arguments, Scalar *result, uint64_t step_limit);

// Of the latest run.
uint64_t eval_steps_taken(const Evaluator *evaluator);

// Goes on from the barrier at which a run of a function with no result is waiting.
EvalFault eval_resume(Evaluator *evaluator);

// The same as eval_invoke for a constant, which belongs to no invocation: barriers and subgroup operations are faults
// too.
static inline EvalFault eval_call(Evaluator *evaluator, const IrFunction *function, Scalar *const *arguments,
                                  Scalar *result, uint64_t step_limit) {
    return eval_invoke(evaluator, NULL, function, arguments, result, step_limit);
}

#endif
