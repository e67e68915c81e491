// How much work a module would be for SPIRV-Tools, which cannot be stopped once it has begun. Its time grows much
// faster than the module in a few ways, and these are counted beforehand.
#ifndef SHADELUA_SPIRV_COST_H
#define SHADELUA_SPIRV_COST_H

#include "spirv/binary.h"

// Each is NULL, or what there is too much of, as a sentence without its full stop.
typedef struct SpirvExcess {
    const char *to_validate, *to_optimize;
} SpirvExcess;

// The module need not be valid.
SpirvExcess spirv_excess(Arena *arena, const void *bytes, size_t size);

#endif
