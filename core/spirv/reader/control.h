// What control.c, ladders.c and switch.c share.
#ifndef SHADELUA_SPIRV_READER_CONTROL_H
#define SHADELUA_SPIRV_READER_CONTROL_H

#include "spirv/reader/state.h"

struct Block {
    const IrFunction *function;
    const Instruction *label, *terminator;
    const Instruction *merge; // its OpSelectionMerge or OpLoopMerge, or NULL
    Vec(Block *) successors;  // in the order of the terminator's operands
    uint32_t predecessor_count;
    uint32_t searched; // the latest of Reader.searches to come by
    struct Case *as_case;
    bool has_phis, is_lifted;
    bool tests_last; // a loop's header, to which the way back is conditional
};

typedef enum ConstructKind { IN_FUNCTION, IN_ARM, IN_CASE, IN_BODY, IN_STEP } ConstructKind;

// Code of a long ladder that has been put off.
typedef struct Remainder {
    IrValue *is_reached; // a variable
    Block *start, *follow;
} Remainder;

typedef struct Ladder {
    Vec(Remainder) rest; // in the order in which they run
} Ladder;

// The inside of a control instruction that is being lifted.
typedef struct Construct {
    ConstructKind kind;
    struct Construct *outer;
    Block *follow; // where the end of its IR block leads
    Block *merge;  // where `break` leads, in a case, a body or a step
    bool is_follow_reached, is_merge_reached;
    IrValue *is_leaving; // a variable that is set to break out of the loop from a case or a step, where `break` cannot
    Ladder *ladder;      // of an `else`
    uint32_t links;      // how many of its `else`s lead here
} Construct;

Block *lift_block_at(Reader *r, const Instruction *instruction, uint32_t operand);
// Moves the builder into a new scope, and returns the one to come back to.
Scope *lift_enter(Reader *r, IrBlock *block);
void lift_return_to(Reader *r, Scope *outer);
// Gives the phis of `to` their values.
void lift_cross_edge(Reader *r, const Block *from, const Block *to);
// The construct that going to `target` would leave, or NULL.
Construct *lift_left_by(Construct *construct, const Block *target);
// Fills `into` with all that follows from going to `start`, as far as the construct's end. With a `from`, it first
// crosses that edge.
void lift_region(Reader *r, IrBlock *into, const Block *from, Block *start, Construct *construct);
// The same where the builder stands.
void lift_sequence(Reader *r, Block *start, Construct *construct);
void lift_set_leaving(Reader *r, Construct *construct, bool is_leaving);
// After a switch whose `is_leaving` is set, or at the start of such a loop's body.
void lift_break_if(Reader *r, IrValue *is_leaving, Construct *construct);
// Ends the IR block if `arm` is too far down a ladder for the code from `start` on to be lifted there.
bool lift_put_off(Reader *r, Block *start, Construct *arm);
// Lifts what was put off, just after the ladder's first `if`.
void lift_rest_of_ladder(Reader *r, const Ladder *ladder, Construct *outer);
// Returns the merge block, or NULL if nothing reaches it.
Block *lift_switch(Reader *r, Block *header, Construct *outer);

#endif
