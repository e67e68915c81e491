// Where data lies in memory. A record has one layout; an array or a matrix follows the rule of the record that holds
// it, and LAYOUT_NATURAL when none does.
#ifndef SHADELUA_IR_LAYOUT_H
#define SHADELUA_IR_LAYOUT_H

#include "ir/type.h"

typedef struct Layout {
    uint64_t size; // a runtime array's is 0
    uint32_t align;
    uint32_t stride; // between an array's elements or a matrix's columns
} Layout;

Layout layout_of(const Type *type, LayoutRule rule);
// That of `part`, by the rule of the innermost record of `whole` at `offset`.
Layout layout_at(const Type *whole, uint32_t offset, const Type *part);
Layout layout_of_field(const Field *field, LayoutRule rule);

// Gives offsets to the fields that have none, and returns the record's layout.
Layout layout_place_fields(Field *fields, uint32_t count, LayoutRule rule);
// The first field whose own offset is misaligned or overlaps the field before it, or NULL.
const Field *layout_misplaced_field(const Type *record);

// Whether a record's offsets and strides are the ones that `rule` would give it.
bool layout_agrees_with(const Type *record, LayoutRule rule);

// Why a type cannot be the contents of a block.
typedef struct BlockFault {
    const Type *record;  // that holds the field
    const Field *field;  // both are NULL if the fault is in the block's own type
    const char *problem; // "holds a `bool`, which has no size in a block"; NULL if all is well
    const char *hint;
} BlockFault;

BlockFault layout_block_fault(Arena *arena, const Type *type, bool is_uniform);

static inline uint64_t round_up(uint64_t size, uint32_t align) {
    return (size + align - 1) / align * align;
}

#endif
