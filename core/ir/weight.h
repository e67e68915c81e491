// How large a module is once it is spelled out, which takes far more memory than the IR does.
#ifndef SHADELUA_IR_WEIGHT_H
#define SHADELUA_IR_WEIGHT_H

#include "ir/site.h"

// Counts instructions, and the parts of their constants: an array's once, however often it is used. Returns false
// with the place at which the count passes `most`.
bool ir_weighs_at_most(Arena *scratch, const IrModule *module, uint64_t most, Site *excess);

#endif
