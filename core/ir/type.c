#include "ir/type.h"

#include "base/number.h"
#include "ir/handle.h"
#include "ir/layout.h"

const char *scalar_name(ScalarKind kind) {
#define X(name, spelling, bits) spelling,
    static const char names[][5] = {SCALAR_KINDS(X)};
#undef X
    return names[kind];
}

uint64_t scalar_to_bits(ScalarKind kind, Scalar value) {
    if (scalar_in(kind, HAS_FLOAT)) return number_to_bits(value.f, scalar_bits(kind));
    return scalar_bits(kind) == 64 ? value.u : (uint32_t)value.u;
}

Scalar scalar_from_bits(ScalarKind kind, uint64_t bits) {
    switch (kind) {
    case SCALAR_BOOL: return (Scalar){.u = (uint32_t)bits != 0};
    case SCALAR_I32: return (Scalar){.u = ((uint32_t)bits ^ UINT64_C(0x80000000)) - UINT64_C(0x80000000)};
    case SCALAR_U32: return (Scalar){.u = (uint32_t)bits};
    case SCALAR_F16: return (Scalar){.f = number_from_bits((uint16_t)bits, 16)};
    case SCALAR_F32: return (Scalar){.f = number_from_bits((uint32_t)bits, 32)};
    default: return (Scalar){.u = bits};
    }
}

static Type *add_type(TypeTable *types, Type shape) {
    Type *type = arena_copy(types->arena, &shape, sizeof shape);
    type->id = types->all.count;
    type->pointer = NULL;
    VEC_PUSH(types->arena, &types->all, type);
    return type;
}

TypeTable *type_table_new(Arena *arena) {
    TypeTable *types = ARENA_NEW(arena, TypeTable);
    types->arena = arena;
    types->nothing = add_type(types, (Type){.kind = TYPE_VOID});
    return types;
}

static Type repetition(TypeKind kind, const Type *element, uint32_t count) {
    return (Type){.kind = kind,
                  .scalar = element->scalar,
                  .count = count,
                  .contains = element->contains | (count ? 0 : HAS_RUNTIME_ARRAY),
                  .depth = element->depth + 1,
                  .fields_within = element->fields_within,
                  .cells = element->cells * count,
                  .element = element};
}

const Type *type_make_vector(TypeTable *types, ScalarKind scalar, uint32_t lanes) {
    Type shape = {.kind = TYPE_SCALAR, .scalar = scalar, .contains = 1U << scalar, .cells = 1};
    if (lanes > 1) {
        const Type *element = types->lanes[scalar][1];
        shape = repetition(TYPE_VECTOR, element ? element : type_make_vector(types, scalar, 1), lanes);
    }
    types->lanes[scalar][lanes] = add_type(types, shape);
    return types->lanes[scalar][lanes];
}

// `detail` is whatever tells apart two types of one kind and element.
static const Type *intern(TypeTable *types, Type shape, uint32_t detail) {
    uint64_t key = (uint64_t)(shape.element ? shape.element->id : 0) << 36 | (uint64_t)shape.kind << 32 | detail;
    const Type *type = map_get(&types->derived, key);
    if (!type) {
        type = add_type(types, shape);
        map_put(types->arena, &types->derived, key, type);
    }
    return type;
}

const Type *type_matrix(TypeTable *types, ScalarKind scalar, uint32_t columns, uint32_t rows) {
    return intern(types, repetition(TYPE_MATRIX, type_vector(types, scalar, rows), columns), columns);
}

const Type *type_array(TypeTable *types, const Type *element, uint32_t length) {
    return intern(types, repetition(TYPE_ARRAY, element, length), length);
}

const Type *type_pointer(TypeTable *types, const Type *pointee) {
    if (!pointee->pointer) {
        ((Type *)pointee)->pointer = add_type(types, (Type){.kind = TYPE_POINTER, .cells = 1, .element = pointee});
    }
    return pointee->pointer;
}

const Type *type_sampler(TypeTable *types, bool is_shadow) {
    return intern(types, (Type){.kind = TYPE_SAMPLER, .cells = 1, .is_shadow = is_shadow}, is_shadow);
}

const Type *type_image(TypeTable *types, ScalarKind texel, ImageShape shape) {
    uint32_t detail = (uint32_t)(shape.dim << 12 | shape.format << 4 | shape.is_depth << 3 | shape.is_arrayed << 2 |
                                 shape.is_multisampled << 1 | shape.is_storage);
    Type type = {.kind = TYPE_IMAGE, .cells = 1, .element = type_scalar(types, texel), .image = shape};
    return intern(types, type, detail);
}

const Type *type_combined(TypeTable *types, const Type *image, bool is_shadow) {
    Type type = {.kind = TYPE_COMBINED, .cells = 1, .element = image, .image = image->image, .is_shadow = is_shadow};
    return intern(types, type, is_shadow);
}

static Type record_shape(const Name *module, const Name *name, Span span, LayoutRule rule, Field *fields,
                         uint32_t count) {
    Layout layout = layout_place_fields(fields, count, rule);
    Type record = {.kind = TYPE_RECORD,
                   .count = count,
                   .name = name,
                   .module = module,
                   .span = span,
                   .fields = fields,
                   .rule = rule,
                   .size = layout.size,
                   .align = layout.align};
    for (uint32_t i = 0; i < count; i++) {
        const Type *part = fields[i].type;
        record.contains |= part->contains;
        record.cells += part->cells;
        if (record.fields_within <= TYPE_MAX_FIELDS_WITHIN) record.fields_within += 1 + part->fields_within;
        if (part->depth >= record.depth) record.depth = part->depth + 1;
    }
    return record;
}

const Type *type_record(TypeTable *types, const Name *module, const Name *name, Span span, LayoutRule rule,
                        Field *fields, uint32_t count) {
    return add_type(types, record_shape(module, name, span, rule, fields, count));
}

const Type *type_wrapper(TypeTable *types, Wrapper wrapper, const Name *name, const Name *field, const Type *content) {
    Field *only = ARENA_NEW(types->arena, Field);
    *only = (Field){.name = field, .type = content};
    Type record = record_shape(name, name, (Span){0}, LAYOUT_NATURAL, only, 1);
    record.wrapper = wrapper;
    return add_type(types, record);
}

const Type *type_enum(TypeTable *types, const Name *module, const Name *name, Span span, ScalarKind scalar,
                      const EnumMember *members, uint32_t count) {
    return add_type(types, (Type){.kind = TYPE_ENUM,
                                  .scalar = scalar,
                                  .count = count,
                                  .contains = 1U << scalar,
                                  .cells = 1,
                                  .element = type_scalar(types, scalar),
                                  .name = name,
                                  .module = module,
                                  .span = span,
                                  .members = members});
}

// The N of a leading `xN`, or 0.
static uint32_t dimension(const char *text) {
    return text[0] == 'x' && text[1] >= '2' && text[1] <= '4' ? (uint32_t)(text[1] - '0') : 0;
}

const Type *type_numeric_by_name(TypeTable *types, const char *name) {
    for (ScalarKind scalar = 0; scalar < SCALAR_KIND_COUNT; scalar++) {
        const char *prefix = scalar_name(scalar);
        if (name[0] != prefix[0] || strncmp(name, prefix, strlen(prefix)) != 0) continue;
        const char *rest = name + strlen(prefix);
        if (!rest[0]) return type_scalar(types, scalar);
        uint32_t first = dimension(rest);
        if (!first) return NULL;
        if (!rest[2]) return type_vector(types, scalar, first);
        uint32_t second = dimension(rest + 2);
        return second && !rest[4] && scalar_in(scalar, HAS_FLOAT) ? type_matrix(types, scalar, first, second) : NULL;
    }
    return NULL;
}

bool type_is_too_large(const Type *type) {
    if (type->cells > TYPE_MAX_CELLS || type->depth > TYPE_MAX_DEPTH) return true;
    if (type->kind == TYPE_RECORD && type->count > TYPE_MAX_FIELDS) return true;
    if (type->fields_within > TYPE_MAX_FIELDS_WITHIN) return true;
    return layout_of(type, LAYOUT_NATURAL).size > TYPE_MAX_BYTES;
}

static void write_name(Text *text, const Type *type, bool qualified) {
    switch (type->kind) {
    case TYPE_VOID: text_add(text, "nothing"); break;
    case TYPE_SCALAR: text_add(text, scalar_name(type->scalar)); break;
    case TYPE_VECTOR: text_format(text, "%sx%u", scalar_name(type->scalar), type->count); break;
    case TYPE_MATRIX:
        text_format(text, "%sx%ux%u", scalar_name(type->scalar), type->count, type->element->count);
        break;
    case TYPE_ARRAY:
        text_format(text, "[%.0u]", type->count);
        write_name(text, type->element, qualified);
        break;
    case TYPE_POINTER:
        if (!type_is_runtime_array(type->element)) text_add(text, "*");
        write_name(text, type->element, qualified);
        break;
    case TYPE_RECORD:
    case TYPE_ENUM:
        if (qualified && type->module) text_format(text, "%s.", type->module->text);
        text_add(text, type->name->text);
        break;
    default: handle_write_name(text, type); break;
    }
}

const char *type_name(Arena *arena, const Type *type) {
    Text text = {.arena = arena};
    write_name(&text, type, false);
    return text_string(&text);
}

const char *type_qualified_name(Arena *arena, const Type *type) {
    Text text = {.arena = arena};
    write_name(&text, type, true);
    return text_string(&text);
}

uint64_t type_part_cell(const Type *type, uint32_t index) {
    if (type->kind != TYPE_RECORD) return type->element->cells * index;
    uint64_t cell = 0;
    for (uint32_t i = 0; i < index; i++) cell += type->fields[i].type->cells;
    return cell;
}
