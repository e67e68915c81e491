// A module's types and code as the plain Lua tables of snapshot.d.lua.
#ifndef SHADELUA_BIND_SNAPSHOT_H
#define SHADELUA_BIND_SNAPSHOT_H

#include "bind/tables.h"
#include "ir/effects.h"

enum { SNAPSHOT_VERSION = 1 };

// What is known of a value before its function's tables are made.
typedef struct ValueNote {
    uint32_t last_use; // counts instructions through the function
    uint32_t end;      // likewise, of the last instruction inside a loop
} ValueNote;

// The keys that most nodes have. They wait on the stack, which saves Lua looking each up by its letters.
#define NODE_KEYS(X)                                                                                                   \
    X(OP, op) X(TYPE, type) X(ID, id) X(NAME, name) X(FILE, file) X(LINE, line) X(VALUE, value) X(TEXT, text)

// clang-format off
typedef enum NodeKey {
#define X(id, key) KEY_##id,
    NODE_KEYS(X)
#undef X
    KEY_COUNT
} NodeKey;
// clang-format on

typedef struct Snapshot {
    lua_State *L;
    Arena *arena;
    const IrModule *module;
    const IrEffects *effects; // NULL while a body is made later than its outline
    // Absolute stack indices of the tables made so far. `types` and `values` go by id, `constants` by address and
    // `op_names` by IrOp.
    int types, records, globals, functions, constants, op_names, values;
    int keys;             // likewise, of the first NodeKey
    int path;             // and of that of `source`
    const Source *source; // of the latest statement
    const IrFunction *function;
    bool is_in_std;   // a stand-in has the place of its first use, which is none of its lines
    ValueNote *notes; // by id
} Snapshot;

// snapshot.c
void push_snapshot(lua_State *L, Arena *scratch, const IrModule *module);
// Pushes the same with `true` for each function's body, and then a table for `push_body`.
void push_outline(lua_State *L, Arena *scratch, const IrModule *module);
// `shared` is the stack index of that table.
void push_body(lua_State *L, Arena *scratch, const IrModule *module, int shared, const IrFunction *function);
// Pushes nil if nothing has that id.
void push_description(lua_State *L, Arena *scratch, const IrModule *module, lua_Integer id);

// snapshot_types.c
// A pointer is given as what it points to.
void snapshot_type(Snapshot *s, const Type *type);
void snapshot_constant(Snapshot *s, const IrValue *constant);
void snapshot_scalar(Snapshot *s, const Type *type, Scalar value);

// snapshot_code.c
void snapshot_parameters(Snapshot *s);
// Pushes the body of the function whose table is on top of the stack.
void snapshot_body(Snapshot *s);
// Makes the tables of the types that the body mentions, and pushes nothing.
void snapshot_types_in_body(Snapshot *s);

// An id is a function's number, from 1, above one of its values' ids. Globals are the values of function 0.
enum { ID_VALUE_BITS = 32 };
#define ID_OF_FUNCTION_ITSELF UINT32_MAX

static inline lua_Integer id_in(const IrFunction *function, uint32_t value) {
    return (lua_Integer)(function->index + 1) << ID_VALUE_BITS | value;
}

static inline void set_flag(lua_State *L, const char *key, bool is_set) {
    if (is_set) set_boolean(L, key, true);
}

static inline void set_name(lua_State *L, const char *key, const Name *name) {
    if (name) set_string(L, key, name->text);
}

static inline void set_type(Snapshot *s, const char *key, const Type *type) {
    snapshot_type(s, type);
    lua_setfield(s->L, -2, key);
}

// A node's key is pushed before its value, and `set_pair` pops both.
static inline void push_key(Snapshot *s, NodeKey key) {
    lua_pushvalue(s->L, s->keys + (int)key);
}

static inline void set_pair(Snapshot *s) {
    lua_rawset(s->L, -3);
}

static inline void set_op_and_type(Snapshot *s, IrOp op, const Type *type) {
    push_key(s, KEY_OP);
    if (lua_rawgeti(s->L, s->op_names, op + 1) == LUA_TNIL) {
        lua_pushstring(s->L, op_table[op].name);
        lua_copy(s->L, -1, -2);
        lua_rawseti(s->L, s->op_names, op + 1);
    }
    set_pair(s);
    push_key(s, KEY_TYPE);
    snapshot_type(s, type);
    set_pair(s);
}

static inline void set_line(Snapshot *s, Span span) {
    Location at = source_locate_line(s->module->sources, span);
    if (!at.source || at.source->is_std || s->is_in_std) return;
    if (at.source != s->source) {
        s->source = at.source;
        lua_pushstring(s->L, at.source->path);
        lua_replace(s->L, s->path);
    }
    push_key(s, KEY_FILE);
    lua_pushvalue(s->L, s->path);
    set_pair(s);
    push_key(s, KEY_LINE);
    lua_pushinteger(s->L, at.line);
    set_pair(s);
}

static inline void push_access(lua_State *L, uint32_t access) {
    lua_newtable(L);
    set_flag(L, "read", access & ACCESS_READ);
    set_flag(L, "write", access & ACCESS_WRITE);
    set_flag(L, "atomic", access & ACCESS_ATOMIC);
}

#endif
