// The IR: ordered SSA instructions in nested blocks. ops.def lists what an instruction can be.
#ifndef SHADELUA_IR_IR_H
#define SHADELUA_IR_IR_H

#include "ir/interface.h"
#include "ir/ops.h"

typedef struct IrValue IrValue;
typedef struct IrGlobal IrGlobal;
typedef struct IrFunction IrFunction;
typedef Vec(IrValue *) IrValueList;
typedef Vec(IrGlobal *) IrGlobalList;

// Instructions in order. The last, and only the last, is an exit.
typedef struct IrBlock {
    IrValue *first, *last;
    IrValueList parameters; // of a loop's body or step
    Vec(Scalar) labels;     // of a switch's arm
    bool is_default;
} IrBlock;

// The inside of an if (two arms), a switch (its arms, at most one the default; with none, no results) or a loop.
// A loop runs its body; `continue` goes on to its step, and `repeat` back to the body. A step ends with `repeat` and no
// other exit leaves it. A value is visible from its definition to the end of its block; a step also sees the body's
// parameters, and results are visible after the instruction. An exit's target is the nearest that fits.
typedef struct IrControl {
    IrBlock *blocks;
    uint32_t block_count;
    IrValueList results;
} IrControl;

enum { IR_THEN = 0, IR_ELSE = 1, IR_LOOP_BODY = 0, IR_LOOP_STEP = 1 };
enum { IR_MAX_NESTING = 1000 };
enum { IR_MAX_PARAMETERS = 255 }; // SPIR-V's, and WGSL's
// A front end cuts a long `else if` ladder into flights of this many links, one after the other.
enum { IR_FLIGHT_LINKS = 32 };

enum {
    IR_FLAG_READ_ONLY = 1 << 0, // a pointer parameter declared `const`
    IR_FLAG_VARYING = 1 << 1,   // a descriptor whose index, or a barrier whose being reached, may differ by invocation
    IR_FLAG_COUNTED = 1 << 2,   // a loop over a range, which ends whatever its body does
    // Advice from a pass to whatever emits the code. It means nothing else, so the text form leaves it out.
    IR_FLAG_INLINE = 1 << 3, // spelled at each use, not where it stands
    IR_FLAG_UNUSED = 1 << 4, // gives a value that nothing takes
    IR_FLAG_MIXED = 1 << 5,  // a store or an atomic operation on a field of a buffer that gets both
    IR_FLAGS_OF_ADVICE = IR_FLAG_INLINE | IR_FLAG_UNUSED | IR_FLAG_MIXED,
};

struct IrValue {
    uint8_t op; // IrOp
    uint8_t flags;
    uint32_t id; // below its function's value_count, for side tables; constants and globals have none
    uint32_t operand_count;
    const Type *type; // void for control instructions, whose results are values of their own
    IrValue **operands;
    IrValue *next;
    const Name *name; // the author's, or NULL; not unique
    Span span;
    union {
        const Scalar *cells; // NULL when all are zero. Constants never change, and copies of a module share them
        IrGlobal *global;
        IrFunction *callee;
        IrControl *control;
        uint32_t index;
        uint8_t lanes[4];
    };
};

#define IR_EACH(instruction, block) LIST_EACH (IrValue, instruction, (block)->first)

enum { QUALIFIER_READONLY = 1, QUALIFIER_WRITEONLY = 2, QUALIFIER_COHERENT = 4 };

// A module variable. The parameters and result of a stage are globals too: the IR has only the bare form.
struct IrGlobal {
    IrValue value;  // the operand that stands for it; an array of descriptors is only an operand of IR_DESCRIPTOR
    uint32_t index; // in IrModule.globals
    Role role;
    const Type *type; // of what it holds; of one descriptor in an array
    const Name *name, *module;
    Span span;
    IrValue *initial; // a constant: always there for a private or spec variable, else NULL
    bool is_numbered; // the compiler chose its binding, or its location as a varying
    bool is_declared; // part of the root module's interface, so emitted even if nothing reaches it
    // Inputs and outputs:
    BuiltIn built_in; // of the table's own type; an entry point reaches at most one global for each
    uint32_t location;
    Interpolation interpolation;
    Sampling sampling;
    // Descriptors:
    uint32_t set, binding;
    bool is_array;
    uint32_t count; // of an array; 0 is unbounded
    uint32_t qualifiers;
    bool is_free_of_std140; // a uniform block that explicit-padding laid out for a language with no such rule
    // Set by the passes on a sampler that was split from `texture`, and on a handle that joins `texture` and `sampler`
    // (which is NULL if the texture is only ever used without one).
    const IrGlobal *texture, *sampler;
    // Specialisation constants, which are only ever loaded:
    uint32_t spec_id;
};

// `#[op(family, set, name)]`
typedef struct IrInstruction {
    const Name *family, *set, *name;
} IrInstruction;

struct IrFunction {
    uint32_t index;            // in IrModule.functions
    const Name *name, *module; // not unique: the copies of a generic function share them
    Span span;
    IrValueList parameters; // data, pointers or handles
    const Type *result;     // void or data; an instruction function may give a handle
    IrBlock body;           // empty only in an instruction function
    uint32_t value_count;
    // At least the OP_SOUGHT traits of all its instructions, so that a search can pass it by. It starts full. Only the
    // checker empties it; the builder then adds to it, and so must whoever changes an instruction in place.
    uint32_t may_hold;
    // On a target of its family a call is this instruction, and the body is for the evaluator and for an export.
    const IrInstruction *instruction;
    bool is_export; // of a library module, as `module.name`
    bool is_test;
    bool is_borrowed; // its parameters and body are another module's, and must not be changed
};

typedef struct IrAttribute {
    IrGlobal *input;
    const Name *name;
    uint32_t offset;
    const VertexFormat *format; // of each column, for a matrix
} IrAttribute;

// A vertex stage's parameter that is read from a buffer.
typedef struct IrStream {
    const Name *name;
    const Type *type; // its size is the stride
    Span span;
    bool per_instance;
    Vec(IrAttribute) attributes;
} IrStream;

typedef struct IrEntry {
    IrFunction *function; // with no parameters and no result; nothing calls it
    Stage stage;
    uint32_t workgroup[3];
    bool early_tests, is_invariant, native_clip;
    // Part of its interface even if it never reaches them: its parameters and result, and for a module's only stage the
    // unused variables that are legal for it.
    IrGlobalList listed;
    Vec(IrStream) streams;
    const Type *varyings; // the record that a vertex stage returns or a fragment stage takes, or NULL
} IrEntry;

typedef struct IrModule {
    Arena *arena;
    NameTable *names;
    SourceSet *sources;
    TypeTable *types;
    const Name *name;
    IrGlobalList globals;
    Vec(IrFunction *) functions; // each after all that it calls
    Vec(IrEntry *) entries;      // none in a library module
    uint32_t values_built;       // by builders, kept or not
    Arena *constant_arena;       // `arena`, even while that stands for a scratch one
    char *shelf;                 // where the next constant goes
    size_t shelf_room;
} IrModule;

static inline bool ir_is_constant(const IrValue *value) {
    return value->op == IR_CONSTANT;
}

static inline Scalar ir_cell(const IrValue *constant, uint64_t cell) {
    return constant->cells ? constant->cells[cell] : (Scalar){0};
}

// The OP_ flags of the instruction, and OP_NAMES_GLOBAL if its first operand is one.
static inline uint32_t ir_traits(const IrValue *instruction) {
    bool names_global = instruction->operand_count && instruction->operands[0]->op == IR_GLOBAL;
    return op_table[instruction->op].flags | (names_global ? OP_NAMES_GLOBAL : 0);
}

static inline bool ir_block_has_exit(const IrBlock *block) {
    return block->last && op_is(block->last->op, OP_EXIT);
}

// False if it can only compute its result from its arguments.
static inline bool ir_may_reach_out(const IrFunction *function) {
    VEC_EACH (IrValue *const, parameter, &function->parameters) {
        if ((*parameter)->type->kind >= TYPE_POINTER) return true;
    }
    return function->may_hold & OP_REACHES_OUT;
}

// The variable, global or parameter that a pointer or a handle comes from. For a handle that `combine` or an
// instruction function made, that instruction.
static inline IrValue *ir_root(IrValue *value) {
    while (value->op == IR_FIELD || value->op == IR_ELEMENT || value->op == IR_DESCRIPTOR) value = value->operands[0];
    return value;
}

// The variable in which a loop over a range counts, which only the loop's step assigns and nothing reads after it. The
// body starts by loading it. NULL for any other instruction.
static inline IrValue *ir_counter_of(const IrValue *loop) {
    if (loop->op != IR_LOOP || !(loop->flags & IR_FLAG_COUNTED)) return NULL;
    const IrValue *load = loop->control->blocks[IR_LOOP_BODY].first;
    return load->op == IR_LOAD && load->operands[0]->op == IR_VAR ? load->operands[0] : NULL;
}

// Calls `visit` on each instruction in order, a control instruction before what it holds, until one returns true.
// Returns that one, or NULL.
IrValue *ir_find(const IrBlock *block, bool (*visit)(IrValue *instruction, void *context), void *context);

// A call, and the function that it stands in.
typedef struct IrCallSite {
    const IrFunction *caller;
    const IrValue *call;
} IrCallSite;
typedef Vec(IrCallSite) IrCallChain;

// Puts the functions in their order and renumbers them. Returns no calls, or else the calls that form a cycle.
IrCallChain ir_order_functions(IrModule *module);

#endif
