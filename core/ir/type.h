// Types, interned and compared by pointer. Records and enums are equal only to themselves.
#ifndef SHADELUA_IR_TYPE_H
#define SHADELUA_IR_TYPE_H

#include "base/map.h"
#include "base/name.h"
#include "base/source.h"

// clang-format off
// X(name, spelling, bits in memory)
#define SCALAR_KINDS(X) \
    X(BOOL, "bool", 32) X(I32, "i32", 32) X(U32, "u32", 32) X(I64, "i64", 64) X(U64, "u64", 64) \
    X(F16, "f16", 16) X(F32, "f32", 32) X(F64, "f64", 64)

typedef enum ScalarKind {
#define X(name, spelling, bits) SCALAR_##name,
    SCALAR_KINDS(X)
#undef X
    SCALAR_KIND_COUNT
} ScalarKind;
// clang-format on

// Sets of scalar kinds, and the other things that Type.contains records.
enum {
    HAS_BOOL = 1 << SCALAR_BOOL,
    HAS_F32 = 1 << SCALAR_F32,
    HAS_INT32 = 1 << SCALAR_I32 | 1 << SCALAR_U32,
    HAS_SIGNED = 1 << SCALAR_I32 | 1 << SCALAR_I64,
    HAS_UNSIGNED = 1 << SCALAR_U32 | 1 << SCALAR_U64,
    HAS_INTEGER = HAS_SIGNED | HAS_UNSIGNED,
    HAS_FLOAT = 1 << SCALAR_F16 | 1 << SCALAR_F32 | 1 << SCALAR_F64,
    HAS_NUMBER = HAS_INTEGER | HAS_FLOAT,
    HAS_SCALAR = HAS_NUMBER | HAS_BOOL,
    HAS_64_BITS = 1 << SCALAR_I64 | 1 << SCALAR_U64 | 1 << SCALAR_F64,
    HAS_RUNTIME_ARRAY = 1 << SCALAR_KIND_COUNT,
};

// One scalar of a value. Integers are sign- or zero-extended, a bool is 0 or 1, and a float is the double of equal
// value. Any value is its scalars in order, Type.cells of them, with no padding.
typedef union Scalar {
    uint64_t u;
    int64_t i;
    double f;
} Scalar;

typedef enum TypeKind {
    TYPE_VOID,
    TYPE_SCALAR,
    TYPE_VECTOR,   // `count` lanes of `element`
    TYPE_MATRIX,   // `count` columns of `element`
    TYPE_ARRAY,    // `count` of `element`; 0 is a runtime array
    TYPE_RECORD,   // `count` fields
    TYPE_ENUM,     // `count` members, stored as `element`
    TYPE_POINTER,  // to `element`, in any memory; a `[]T` parameter is a pointer to a runtime array
    TYPE_SAMPLER,  //
    TYPE_IMAGE,    // a texture or a storage image, whose texels' lanes are `element`
    TYPE_COMBINED, // the image `element` with a sampler
} TypeKind;

typedef enum LayoutRule { LAYOUT_NATURAL, LAYOUT_PACKED, LAYOUT_STD140, LAYOUT_STD430 } LayoutRule;

// What a record of one field, made by a pass, stands for in a language that has such a type.
typedef enum Wrapper {
    WRAPPER_NONE,
    WRAPPER_ATOMIC, // an integer that only atomic operations touch
    WRAPPER_PACKED, // a 3-lane vector with the size and alignment of three scalars
} Wrapper;

// The values are SPIR-V's.
typedef enum ImageDim { DIM_1D, DIM_2D, DIM_3D, DIM_CUBE, DIM_RECT, DIM_BUFFER } ImageDim;

typedef struct ImageShape {
    uint8_t dim;    // ImageDim
    uint8_t format; // SPIR-V's ImageFormat; 0 is unknown
    bool is_depth, is_arrayed, is_multisampled, is_storage;
} ImageShape;

typedef struct Type Type;
typedef struct VertexFormat VertexFormat;

typedef struct Field {
    const Name *name;
    const Type *type;
    Span span;
    uint32_t offset;
    bool has_offset;            // placed by `#[offset]`
    const VertexFormat *format; // how a stream stores it, which decides its size; or NULL
} Field;

typedef struct EnumMember {
    const Name *name;
    Span span;
    Scalar value;
} EnumMember;

struct Type {
    TypeKind kind;
    ScalarKind scalar; // of a scalar, vector, matrix or enum
    uint32_t id;       // dense, in order of creation, so a type's parts come before it
    uint32_t count;
    uint32_t contains;      // HAS_ bits, through arrays and records
    uint32_t depth;         // of nesting
    uint32_t fields_within; // its own and those of the records inside it, counting an array's element once
    uint64_t cells;         // a runtime array has none; a pointer or a handle has one
    const Type *element;
    const Type *pointer; // to it, once type_pointer has made that
    // Records and enums:
    const Name *name, *module;
    Span span;
    const Field *fields;
    const EnumMember *members;
    LayoutRule rule;
    Wrapper wrapper;
    uint64_t size; // a record's; ask ir/layout.h for any type's
    uint32_t align;
    // Handles:
    ImageShape image; // also in a combined handle
    bool is_shadow;   // a sampler or combined handle that compares
};

typedef struct TypeTable {
    Arena *arena;
    Vec(const Type *) all; // by id
    const Type *nothing;
    const Type *lanes[SCALAR_KIND_COUNT][5];
    Map derived;
} TypeTable;

enum {
    TYPE_MAX_CELLS = 1 << 26,
    TYPE_MAX_BYTES = 1 << 30,
    TYPE_MAX_DEPTH = 64,
    TYPE_MAX_FIELDS = 4096,
    TYPE_MAX_FIELDS_WITHIN = 65536
};

TypeTable *type_table_new(Arena *arena);
const Type *type_make_vector(TypeTable *types, ScalarKind scalar, uint32_t lanes);

// One lane gives the scalar.
static inline const Type *type_vector(TypeTable *types, ScalarKind scalar, uint32_t lanes) {
    const Type *type = types->lanes[scalar][lanes];
    return type ? type : type_make_vector(types, scalar, lanes);
}

static inline const Type *type_scalar(TypeTable *types, ScalarKind scalar) {
    return type_vector(types, scalar, 1);
}

const Type *type_matrix(TypeTable *types, ScalarKind scalar, uint32_t columns, uint32_t rows);
const Type *type_array(TypeTable *types, const Type *element, uint32_t length);
const Type *type_pointer(TypeTable *types, const Type *pointee);
const Type *type_sampler(TypeTable *types, bool is_shadow);
const Type *type_image(TypeTable *types, ScalarKind texel, ImageShape shape);
const Type *type_combined(TypeTable *types, const Type *image, bool is_shadow);
// Keeps `fields`, and places those without an offset of their own. See layout_misplaced_field.
const Type *type_record(TypeTable *types, const Name *module, const Name *name, Span span, LayoutRule rule,
                        Field *fields, uint32_t count);
// A record whose one field, `field`, is a `content`.
const Type *type_wrapper(TypeTable *types, Wrapper wrapper, const Name *name, const Name *field, const Type *content);
// Keeps `members`.
const Type *type_enum(TypeTable *types, const Name *module, const Name *name, Span span, ScalarKind scalar,
                      const EnumMember *members, uint32_t count);

// A scalar, vector or matrix by its spelling (`f32x3`), or NULL.
const Type *type_numeric_by_name(TypeTable *types, const char *name);
// Past a TYPE_MAX_ limit. Whoever makes an array or a record from input checks this before building on it.
bool type_is_too_large(const Type *type);

// As Shade spells it: `[4]Body`. The qualified form, `[4]sparks.Body`, is the layout file's.
const char *type_name(Arena *arena, const Type *type);
const char *type_qualified_name(Arena *arena, const Type *type);

// The type of field, element, column or lane `index`, and its first cell.
static inline const Type *type_part(const Type *type, uint32_t index) {
    return type->kind == TYPE_RECORD ? type->fields[index].type : type->element;
}

uint64_t type_part_cell(const Type *type, uint32_t index);

const char *scalar_name(ScalarKind kind);
// Between a cell and its bits in memory. Extra high bits are dropped.
uint64_t scalar_to_bits(ScalarKind kind, Scalar value);
Scalar scalar_from_bits(ScalarKind kind, uint64_t bits);

static inline uint32_t scalar_bits(ScalarKind kind) {
#define X(name, spelling, bits) bits,
    static const uint8_t widths[] = {SCALAR_KINDS(X)};
#undef X
    return widths[kind];
}

static inline bool scalar_in(ScalarKind kind, uint32_t set) {
    return (set >> kind & 1) != 0;
}

// A scalar or a vector, of a kind in `set`.
static inline bool type_has_lanes_of(const Type *type, uint32_t set) {
    return (type->kind == TYPE_SCALAR || type->kind == TYPE_VECTOR) && scalar_in(type->scalar, set);
}

static inline uint32_t type_lanes(const Type *type) {
    return type->kind == TYPE_VECTOR ? type->count : 1;
}

static inline bool type_is_handle(const Type *type) {
    return type->kind >= TYPE_SAMPLER;
}

static inline bool type_is_runtime_array(const Type *type) {
    return type->kind == TYPE_ARRAY && type->count == 0;
}

// Can be held in a variable, passed by value and returned.
static inline bool type_is_data(const Type *type) {
    return type->kind >= TYPE_SCALAR && type->kind <= TYPE_ENUM && !(type->contains & HAS_RUNTIME_ARRAY);
}

#endif
