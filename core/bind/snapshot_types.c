// The snapshot's types and constants.
#include "bind/snapshot.h"

#include "base/number.h"
#include "ir/handle.h"
#include "ir/layout.h"

#include <math.h>

static void set_scalar(lua_State *L, ScalarKind kind) {
    set_string(L, "scalar", scalar_name(kind));
    set_string(L, "class", scalar_class(kind));
    set_integer(L, "bits", scalar_bits(kind));
}

static void push_field(Snapshot *s, const Field *field, LayoutRule rule) {
    lua_State *L = s->L;
    lua_createtable(L, 0, 5);
    set_name(L, "name", field->name);
    set_type(s, "type", field->type);
    set_integer(L, "offset", field->offset);
    set_flag(L, "placed", field->has_offset);
    if (field->format) set_string(L, "format", field->format->name);
    set_integer(L, "size", (lua_Integer)layout_of_field(field, rule).size);
    lua_newtable(L);
    for (const Type *part = field->type; part->kind == TYPE_ARRAY || part->kind == TYPE_MATRIX; part = part->element) {
        lua_pushinteger(L, layout_of(part, rule).stride);
        append(L);
    }
    lua_setfield(L, -2, "strides");
}

static void describe_record(Snapshot *s, const Type *record) {
    static const char *const rules[] = {"natural", "packed", "std140", "std430"};
    lua_State *L = s->L;
    set_string(L, "layout", rules[record->rule]);
    if (record->wrapper) set_string(L, "wrapper", record->wrapper == WRAPPER_ATOMIC ? "atomic" : "packed");
    lua_createtable(L, (int)record->count, 0);
    for (uint32_t i = 0; i < record->count; i++) {
        push_field(s, &record->fields[i], record->rule);
        append(L);
    }
    lua_setfield(L, -2, "fields");
}

static void describe_data(Snapshot *s, const Type *type) {
    lua_State *L = s->L;
    Layout layout = layout_of(type, LAYOUT_NATURAL);
    set_integer(L, "size", (lua_Integer)layout.size);
    set_integer(L, "align", layout.align);
    set_integer(L, "cells", (lua_Integer)type->cells);
    set_flag(L, "unsized", type->contains & HAS_RUNTIME_ARRAY);
    if (type->kind != TYPE_SCALAR && type->kind != TYPE_RECORD) set_type(s, "element", type->element);
    if (type->kind != TYPE_ARRAY && type->kind != TYPE_RECORD) set_scalar(L, type->scalar);
    switch (type->kind) {
    case TYPE_RECORD: describe_record(s, type); break;
    case TYPE_ARRAY:
        set_integer(L, "length", type->count);
        set_integer(L, "stride", layout.stride);
        break;
    case TYPE_MATRIX:
        set_integer(L, "columns", type->count);
        set_integer(L, "rows", type->element->count);
        set_integer(L, "stride", layout.stride);
        break;
    default: set_integer(L, "lanes", type_lanes(type)); break;
    }
    if (type->kind == TYPE_ENUM) set_members(L, type);
    if (type->kind != TYPE_RECORD && type->kind != TYPE_ENUM) return;
    set_name(L, "module", type->module);
    lua_pushvalue(L, -1);
    lua_rawseti(L, s->records, (lua_Integer)lua_rawlen(L, s->records) + 1);
}

static void describe_handle(Snapshot *s, const Type *type) {
    lua_State *L = s->L;
    set_flag(L, "shadow", type->is_shadow);
    if (type->kind == TYPE_SAMPLER) return;
    const Type *image = type->kind == TYPE_COMBINED ? type->element : type;
    if (image != type) set_type(s, "texture", image);
    set_scalar(L, image->element->scalar);
    set_string(L, "dimension", dimension_name(image->image.dim));
    set_flag(L, "arrayed", image->image.is_arrayed);
    set_flag(L, "multisampled", image->image.is_multisampled);
    set_flag(L, "depth", image->image.is_depth);
    if (!image->image.format) return;
    set_string(L, "format", image_formats[image->image.format].name);
    set_integer(L, "format_number", image->image.format);
}

void snapshot_type(Snapshot *s, const Type *type) {
    lua_State *L = s->L;
    if (type->kind == TYPE_POINTER) type = type->element;
    if (lua_rawgeti(L, s->types, type->id + 1) != LUA_TNIL) return;
    lua_pop(L, 1);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_createtable(L, 0, 12);
    lua_pushvalue(L, -1);
    lua_rawseti(L, s->types, type->id + 1);
    set_string(L, "kind", type_kind_name(type));
    set_string(L, "name", type_name(s->arena, type));
    if (type_is_handle(type)) {
        describe_handle(s, type);
    } else if (type->kind != TYPE_VOID) {
        describe_data(s, type);
    }
}

void snapshot_scalar(Snapshot *s, const Type *type, Scalar value) {
    lua_State *L = s->L;
    bool is_float = scalar_in(type->scalar, HAS_FLOAT);
    lua_createtable(L, 0, 3 + is_float + (value.u == 0));
    set_op_and_type(s, IR_CONSTANT, type);
    push_key(s, KEY_VALUE);
    if (is_float) {
        lua_pushnumber(L, value.f);
    } else if (type->scalar == SCALAR_BOOL) {
        lua_pushboolean(L, value.u != 0);
    } else {
        lua_pushinteger(L, value.i);
    }
    set_pair(s);
    set_flag(L, "zero", value.u == 0);
    if (!is_float || !isfinite(value.f)) return;
    const char *text = number_format_real(s->arena, value.f, scalar_bits(type->scalar));
    push_key(s, KEY_TEXT);
    lua_pushlstring(L, text, strlen(text));
    set_pair(s);
}

static bool are_zero(const Scalar *cells, uint64_t count) {
    for (uint64_t i = 0; cells && i < count; i++) {
        if (cells[i].u) return false;
    }
    return true;
}

static void push_cells(Snapshot *s, const Type *type, const Scalar *cells) {
    lua_State *L = s->L;
    if (type->kind == TYPE_SCALAR || type->kind == TYPE_ENUM) {
        snapshot_scalar(s, type, cells ? cells[0] : (Scalar){0});
        return;
    }
    bool is_zero = are_zero(cells, type->cells);
    uint32_t count = is_zero && (type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD) ? 0 : type->count;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_createtable(L, (int)count, 2 + is_zero);
    set_op_and_type(s, IR_CONSTANT, type);
    set_flag(L, "zero", is_zero);
    for (uint32_t i = 0; i < count; i++) {
        push_cells(s, type_part(type, i), is_zero ? NULL : cells + type_part_cell(type, i));
        lua_rawseti(L, -2, i + 1);
    }
}

// An array or a named constant is one table however often it is used, so that a printer can declare it once.
void snapshot_constant(Snapshot *s, const IrValue *constant) {
    lua_State *L = s->L;
    bool is_shared = constant->name || constant->type->kind == TYPE_ARRAY;
    if (is_shared) {
        if (lua_rawgetp(L, s->constants, constant) != LUA_TNIL) return;
        lua_pop(L, 1);
    }
    push_cells(s, constant->type, constant->cells);
    if (!is_shared) return;
    set_name(L, "name", constant->name);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, s->constants, constant);
}
