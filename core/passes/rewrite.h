// What the passes share.
#ifndef SHADELUA_PASSES_REWRITE_H
#define SHADELUA_PASSES_REWRITE_H

#include "ir/builder.h"
#include "ir/effects.h"
#include "passes/passes.h"

typedef struct Lowering {
    Arena *scratch;
    IrModule *module;
    const PassOptions *options;
    Diagnostics *diagnostics; // for faults in the compiler itself
} Lowering;

#define X(id, function, name) void function(const Lowering *lowering);
PASSES(X)
#undef X

// Walks instructions that were taken from a block. The body may append `instruction` to a block, or drop it.
#define IR_EACH_TAKEN(instruction, block)                                                                              \
    for (IrValue *instruction = ir_take_instructions(block), *following;                                               \
         instruction && (following = instruction->next, true); instruction = following)

static inline bool has_id(const IrValue *value) {
    return value->op != IR_CONSTANT && value->op != IR_GLOBAL;
}

// A pointer or a handle.
static inline bool is_reference(const IrValue *value) {
    return value->type->kind >= TYPE_POINTER;
}

// A scalar, a vector or an enum.
static inline bool is_selectable(const Type *type) {
    return type->kind == TYPE_ENUM || type_has_lanes_of(type, HAS_SCALAR);
}

// A call that is not an instruction.
static inline bool is_plain_call(const IrValue *instruction) {
    return instruction->op == IR_CALL && !instruction->callee->instruction;
}

// Runs passes that look at one function at a time, on these.
void run_local_passes(const Lowering *lowering, PassSet passes, IrFunction **functions, uint32_t count);
bool may_borrow(const IrFunction *function);
bool has_reference_parameters(const IrModule *module);
// The size of a table by id that will do for each function in turn.
uint32_t most_values(const IrModule *module);
bool has_stage(const IrModule *module, Stage stage);

// Is shown an instruction, with `b` placed just before it. Returns the instruction to keep it, another value to stand
// for it from now on, or NULL to drop one that nothing uses. It is not shown what it emits.
typedef IrValue *Rewrite(IrBuilder *b, IrValue *instruction, void *context);

// Goes through instructions in order, a control instruction before what it holds.
void rewrite_function(const Lowering *lowering, IrFunction *function, Rewrite *rewrite, void *context);
void rewrite_module(const Lowering *lowering, Rewrite *rewrite, void *context);

// Turns a value into another instruction in place, so that its uses need not be found.
void become(IrModule *module, IrValue *value, IrOp op, IrValue *const *operands, uint32_t count);
// Puts the instructions of `front`, which has no exit, at the start of `block`.
void prepend(IrBlock *block, const IrBlock *front);
// A field, an element, a column or a lane; with no new instruction if it is already at hand.
IrValue *part_of(IrBuilder *b, IrValue *whole, uint32_t index);
// To a field, an element, a column or a lane.
IrValue *pointer_to_part(IrBuilder *b, IrValue *pointer, uint32_t index);

// An `if` whose arms both yield one value, as `?:`, `&&` and `||` make.
bool is_conditional(const IrValue *instruction);
// Declares a variable for a conditional's result at `b`, and has the arms assign it instead of yielding.
IrValue *assign_in_arms(IrBuilder *b, IrValue *conditional);

// A global like `global`, in no module's list yet.
IrGlobal *clone_global(Arena *arena, const IrGlobal *global);
void append_global(IrModule *module, IrGlobal *global);
void retype_global(IrModule *module, IrGlobal *global, const Type *type);
// `name`, an underscore and `suffix`.
const Name *suffixed_name(const Lowering *lowering, const Name *name, const char *suffix);

// Copies one function's code into another.
typedef struct Cloner {
    IrBuilder builder;
    IrValue **values; // what stands for each of the original's, by id
    // If set, is shown each copied instruction that could mention a global or a function.
    bool (*adapt)(IrValue *copy, void *context);
    void *context;
} Cloner;

// Leaves it with no parameters and no body.
void empty_function(IrFunction *function);
// A function like `original`, with no parameters or body yet and in no module's list.
IrFunction *clone_heading(IrModule *module, const IrFunction *original);
Cloner cloner_new(Arena *scratch, IrModule *module, const IrFunction *original, IrFunction *copy);
void clone_parameter(Cloner *cloner, const IrValue *parameter);
// Each of the original's parameters must have something to stand for it.
void clone_body(Cloner *cloner, const IrFunction *original);

// Copies functions from a module that has its own types and names, and that uses no records, enums, handles or globals.
typedef struct Importer {
    const Lowering *lowering;
    IrFunction **copies; // by the original's index
    Span span;           // given to all that is copied
} Importer;

// Adds the function, and those that it calls, to the end of the module.
IrFunction *import_function(Importer *importer, const IrFunction *original);

typedef Vec(IrFunction *) FunctionList;

// A key, spelled a word at a time, under which there may be a copy of a function.
typedef struct Variant {
    uint32_t id;
    IrFunction *function;
} Variant;

// The copies of a module's functions that one pass makes. Each has its original's index until they are committed.
typedef struct Variants {
    const Lowering *lowering;
    Map keys;
    FunctionList *copies; // by the original's index
} Variants;

Variants variants_new(const Lowering *lowering);
Variant *variant_start(Variants *variants, const IrFunction *original);
Variant *variant_next(Variants *variants, const Variant *prefix, uint32_t word);
// Makes the variant's function, for the caller to fill.
Cloner variant_define(Variants *variants, Variant *variant, const IrFunction *original);
// Puts each copy after its original, and drops the functions that no entry point or export reaches any more.
void variants_commit(const Variants *variants);

#endif
