#include "ir/layout.h"

#include "base/text.h"
#include "ir/interface.h"

enum { STD140_ALIGN = 16 };

static bool is_named(LayoutRule rule) {
    return rule == LAYOUT_STD140 || rule == LAYOUT_STD430;
}

static Layout lanes_layout(uint32_t bits, uint32_t lanes, LayoutRule rule) {
    uint32_t bytes = bits / 8;
    uint32_t aligned_lanes = lanes != 3 ? lanes : is_named(rule) ? 4 : 1;
    return (Layout){.size = (uint64_t)bytes * lanes, .align = rule == LAYOUT_PACKED ? 1 : bytes * aligned_lanes};
}

static uint32_t aggregate_align(uint32_t align, LayoutRule rule) {
    return rule == LAYOUT_STD140 && align < STD140_ALIGN ? STD140_ALIGN : align;
}

// Fields laid end to end under one rule.
typedef struct Placement {
    LayoutRule rule;
    uint64_t end;
    uint32_t align;
} Placement;

// Returns where the field goes: its own offset if that is possible, else the first place that is.
static uint64_t place(Placement *placement, const Field *field) {
    Layout layout = layout_of_field(field, placement->rule);
    uint64_t earliest = field->has_offset && field->offset > placement->end ? field->offset : placement->end;
    uint64_t offset = round_up(earliest, layout.align);
    placement->end = offset + layout.size;
    if (layout.align > placement->align) placement->align = layout.align;
    return offset;
}

static Layout finish(const Placement *placement) {
    uint32_t align = aggregate_align(placement->align, placement->rule);
    return (Layout){.size = round_up(placement->end, align), .align = align};
}

static Layout record_layout(const Type *record, LayoutRule rule) {
    if (!is_named(rule) || rule == record->rule || record->wrapper) {
        return (Layout){.size = record->size, .align = rule == LAYOUT_PACKED ? 1 : record->align};
    }
    // Its offsets agree with the outer rule, which may still align and pad it more.
    Placement placement = {.rule = rule, .align = 1};
    for (uint32_t i = 0; i < record->count; i++) place(&placement, &record->fields[i]);
    return finish(&placement);
}

Layout layout_of(const Type *type, LayoutRule rule) {
    switch (type->kind) {
    case TYPE_SCALAR:
    case TYPE_ENUM:
    case TYPE_VECTOR: return lanes_layout(scalar_bits(type->scalar), type_lanes(type), rule);
    case TYPE_MATRIX:
    case TYPE_ARRAY: {
        Layout element = layout_of(type->element, rule);
        uint32_t align = aggregate_align(element.align, rule);
        uint64_t stride = round_up(element.size, align);
        return (Layout){.size = stride * type->count, .align = align, .stride = (uint32_t)stride};
    }
    case TYPE_RECORD: return record_layout(type, rule);
    default: return (Layout){.align = 1};
    }
}

Layout layout_of_field(const Field *field, LayoutRule rule) {
    return field->format ? lanes_layout(field->format->bits, field->format->lanes, rule) : layout_of(field->type, rule);
}

Layout layout_place_fields(Field *fields, uint32_t count, LayoutRule rule) {
    Placement placement = {.rule = rule, .align = 1};
    for (uint32_t i = 0; i < count; i++) {
        uint64_t offset = place(&placement, &fields[i]);
        if (!fields[i].has_offset) fields[i].offset = (uint32_t)offset;
    }
    return finish(&placement);
}

// The first field that `rule` would put elsewhere, and where.
static const Field *first_moved_field(const Type *record, LayoutRule rule, uint64_t *offset) {
    Placement placement = {.rule = rule, .align = 1};
    for (uint32_t i = 0; i < record->count; i++) {
        *offset = place(&placement, &record->fields[i]);
        if (*offset != record->fields[i].offset) return &record->fields[i];
    }
    return NULL;
}

const Field *layout_misplaced_field(const Type *record) {
    uint64_t offset;
    return first_moved_field(record, record->rule, &offset);
}

bool layout_agrees_with(const Type *record, LayoutRule rule) {
    if (record->rule == rule) return true;
    uint64_t offset;
    if (first_moved_field(record, rule, &offset)) return false;
    for (uint32_t i = 0; i < record->count; i++) {
        const Type *type = record->fields[i].type;
        for (; type->kind == TYPE_ARRAY || type->kind == TYPE_MATRIX; type = type->element) {
            if (layout_of(type, rule).stride != layout_of(type, record->rule).stride) return false;
        }
        if (type->kind == TYPE_RECORD && !layout_agrees_with(type, rule)) return false;
    }
    return true;
}

typedef struct BlockWalk {
    Arena *arena;
    bool is_uniform;
    bool is_padded; // inside a record that names its layout
    const Type *record;
    const Field *field;
} BlockWalk;

static BlockFault fault(const BlockWalk *walk, const char *problem, const char *hint) {
    return (BlockFault){walk->record, walk->field, problem, hint};
}

static const char *naming_advice(const BlockWalk *walk) {
    const char *layout = walk->is_uniform ? "std140" : "std430";
    if (!walk->record) return arena_format(walk->arena, "wrap it in a record marked `#[layout(\"%s\")]`", layout);
    return arena_format(walk->arena, "mark `%s` with `#[layout(\"%s\")]`", walk->record->name->text, layout);
}

static BlockFault three_lane_fault(const BlockWalk *walk, const Type *type) {
    const char *name = type_name(walk->arena, type);
    const char *shape = type->kind == TYPE_MATRIX ? "3-lane columns" : "3 lanes";
    return fault(walk, arena_format(walk->arena, "holds `%s`, whose %s a block would have to pad", name, shape),
                 arena_format(walk->arena, "use `%.*s4`, or %s", (int)strlen(name) - 1, name, naming_advice(walk)));
}

static BlockFault record_fault(BlockWalk walk, const Type *record);

static BlockFault type_fault(const BlockWalk *walk, const Type *type) {
    if (type->kind == TYPE_RECORD) return record_fault(*walk, type);
    if (type->kind != TYPE_ARRAY && type->scalar == SCALAR_BOOL) {
        return fault(walk, "holds a `bool`, which has no size in a block", "store a `u32` and compare it with 0");
    }
    const Type *lanes = type->kind == TYPE_MATRIX ? type->element : type;
    if (type_lanes(lanes) == 3 && !walk->is_padded) return three_lane_fault(walk, type);
    if (type->kind != TYPE_ARRAY && type->kind != TYPE_MATRIX) return (BlockFault){0};
    if (walk->is_uniform && type_is_runtime_array(type)) {
        return fault(walk, "is a runtime array, which only a storage block can hold", "give it a length");
    }
    BlockFault inner = type->kind == TYPE_ARRAY ? type_fault(walk, type->element) : (BlockFault){0};
    uint32_t stride = layout_of(type, walk->record ? walk->record->rule : LAYOUT_NATURAL).stride;
    if (inner.problem || !walk->is_uniform || stride % STD140_ALIGN == 0) return inner;
    return fault(walk,
                 arena_format(walk->arena, "holds `%s` with a stride of %u, but a uniform block needs a multiple of 16",
                              type_name(walk->arena, type), stride),
                 arena_format(walk->arena, "use 16-byte parts such as `f32x4`, use a storage block, or %s",
                              naming_advice(walk)));
}

static BlockFault record_fault(BlockWalk walk, const Type *record) {
    if (record->rule == LAYOUT_PACKED) {
        return fault(&walk,
                     arena_format(walk.arena, "holds `%s`, which is `#[packed]` and so cannot be in a block",
                                  record->name->text),
                     "a packed record can only be a vertex stream; remove `#[packed]`");
    }
    walk.record = record;
    walk.is_padded |= is_named(record->rule);
    uint64_t offset = 0;
    const Field *moved = walk.is_uniform ? first_moved_field(record, LAYOUT_STD140, &offset) : NULL;
    for (uint32_t i = 0; i < record->count; i++) {
        walk.field = &record->fields[i];
        if (walk.field->format) {
            return fault(&walk, "has a `#[format]`, which only a vertex stream can decode",
                         "store the bits in a `u32` and use an `unpack_` function");
        }
        BlockFault inner = type_fault(&walk, walk.field->type);
        if (inner.problem) return inner;
        if (walk.field != moved) continue;
        return fault(
            &walk,
            arena_format(walk.arena, "is at offset %u, but a uniform block (std140) would put it at %u", moved->offset,
                         (uint32_t)offset),
            arena_format(walk.arena, "give it `#[offset(%u)]`, or %s", (uint32_t)offset, naming_advice(&walk)));
    }
    return (BlockFault){0};
}

BlockFault layout_block_fault(Arena *arena, const Type *type, bool is_uniform) {
    BlockWalk walk = {.arena = arena, .is_uniform = is_uniform};
    return type_fault(&walk, type);
}

// The rule of the innermost record that holds the byte at `offset`.
static LayoutRule rule_at(const Type *type, uint32_t offset, LayoutRule outer) {
    if (type->kind != TYPE_RECORD) return outer;
    const Field *field = &type->fields[type->count - 1];
    while (field != type->fields && field->offset > offset) field--;
    return rule_at(field->type, offset - field->offset, type->rule);
}

Layout layout_at(const Type *whole, uint32_t offset, const Type *part) {
    return layout_of(part, rule_at(whole, offset, LAYOUT_NATURAL));
}
