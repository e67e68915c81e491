// What each function does, through all that it calls. Whatever cannot be followed counts as a read and a write.
#ifndef SHADELUA_IR_EFFECTS_H
#define SHADELUA_IR_EFFECTS_H

#include "ir/ir.h"

enum {
    ACCESS_USE = 1, // any mention, even for its length
    ACCESS_READ = 2,
    ACCESS_WRITE = 4,
    ACCESS_ATOMIC = 8,
    // Of what an instruction function is given, READ and WRITE are assumed. These are never assumed.
    ACCESS_SURE_READ = 16,
    ACCESS_SURE_WRITE = 32,
    ACCESS_LISTED = 64, // only from ir_entry_globals
};

enum {
    EFFECT_FRAGMENT = 1, // reaches an OP_FRAGMENT operation
    EFFECT_BARRIER = 2,
    EFFECT_ASSERT = 4,
    EFFECT_DISCARD = 8,
};

typedef struct IrReach {
    IrGlobal *global;
    uint32_t access; // ACCESS_ bits
} IrReach;
typedef Vec(IrReach) IrReachList;

typedef struct IrEffects {
    IrReachList reached;  // in the order of first mention
    IrReachList by_index; // the same, in the module's order
    uint8_t *parameters;  // ACCESS_ bits for what each pointer or handle refers to
    uint32_t flags;
} IrEffects;

// By IrFunction.index. It stays true until the module changes.
const IrEffects *ir_effects(Arena *arena, const IrModule *module);

// The ACCESS_ bits for one global; none if the function does not reach it.
uint32_t ir_global_access(const IrEffects *effects, const IrGlobal *global);

// What an entry point reaches or lists, in the module's order. `effects` are its function's.
IrReachList ir_entry_globals(Arena *arena, const IrEffects *effects, const IrEntry *entry);

// The ACCESS_ bits for what one pointer or handle operand of an instruction refers to.
uint32_t ir_operand_access(const IrEffects *effects, const IrValue *instruction, uint32_t operand);

#endif
