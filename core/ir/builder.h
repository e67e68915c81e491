// Making IR. Nothing here checks types or folds constants.
#ifndef SHADELUA_IR_BUILDER_H
#define SHADELUA_IR_BUILDER_H

#include "ir/ir.h"

// Instructions go at the end of `block`. A pass changes a block by taking its instructions and adding them back.
typedef struct IrBuilder {
    IrModule *module;
    IrFunction *function;
    IrBlock *block;
    Span span; // given to each new value
} IrBuilder;

// Makes a table of types if `types` is NULL.
IrModule *ir_module_new(Arena *arena, NameTable *names, SourceSet *sources, TypeTable *types, const Name *name);
IrGlobal *ir_add_global(IrModule *module, Role role, const Type *type, const Name *name, Span span);
// Returns void and has an empty body, to start with.
IrFunction *ir_function_new(IrModule *module, const Name *name, Span span);
void ir_add_function(IrModule *module, IrFunction *function);

// Keeps `cells`.
IrValue *ir_constant(IrModule *module, const Type *type, const Scalar *cells);
// The caller sets all of `*cells`.
IrValue *ir_constant_to_fill(IrModule *module, const Type *type, Scalar **cells);
// Every cell is `value`.
IrValue *ir_constant_splat(IrModule *module, const Type *type, Scalar value);
IrValue *ir_constant_u32(IrModule *module, uint32_t value);
IrValue *ir_constant_bool(IrModule *module, bool value);

// A value in no block yet, with room for its operands.
IrValue *ir_value_new(IrBuilder *builder, IrOp op, const Type *type, uint32_t operand_count);
// Adds an IR_PARAMETER or an IR_RESULT to its list.
IrValue *ir_add_to_list(IrBuilder *builder, IrValueList *list, IrOp op, const Type *type);

static inline IrValue *ir_append(IrBlock *block, IrValue *instruction) {
    instruction->next = NULL;
    *(block->last ? &block->last->next : &block->first) = instruction;
    block->last = instruction;
    return instruction;
}

// Empties the block, and returns what was its first instruction.
static inline IrValue *ir_take_instructions(IrBlock *block) {
    IrValue *first = block->first;
    block->first = block->last = NULL;
    return first;
}

// A NULL type is void.
IrValue *ir_emit(IrBuilder *builder, IrOp op, const Type *type, IrValue *const *operands, uint32_t count);
IrValue *ir_emit0(IrBuilder *builder, IrOp op, const Type *type);
IrValue *ir_emit1(IrBuilder *builder, IrOp op, const Type *type, IrValue *a);
IrValue *ir_emit2(IrBuilder *builder, IrOp op, const Type *type, IrValue *a, IrValue *b);

IrValue *ir_var(IrBuilder *builder, const Name *name, IrValue *initial);
IrValue *ir_load(IrBuilder *builder, IrValue *pointer);
IrValue *ir_store(IrBuilder *builder, IrValue *pointer, IrValue *value);
IrValue *ir_field(IrBuilder *builder, IrValue *pointer, uint32_t index);
IrValue *ir_element(IrBuilder *builder, IrValue *pointer, IrValue *index);
IrValue *ir_extract(IrBuilder *builder, IrValue *composite, uint32_t index);
IrValue *ir_call(IrBuilder *builder, IrFunction *callee, IrValue *const *arguments, uint32_t count);
// An if, a loop or a switch with empty blocks. `operand` is NULL for a loop.
IrValue *ir_control(IrBuilder *builder, IrOp op, IrValue *operand, uint32_t block_count);

#endif
