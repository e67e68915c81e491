#include "bind/object.h"

// One for each Lua state. Every guarded function has it, and the objects' metatable, as upvalues.
typedef struct Memory {
    Heap heap;
    size_t told;         // how much of `heap.reserved` the collector has heard of
    size_t untold_count; // objects made since it last heard
} Memory;

enum { UPVALUE_MEMORY = 1, UPVALUE_METATABLE, UPVALUE_FUNCTION, UPVALUE_COUNT = UPVALUE_FUNCTION };

// Arenas dwarf a small Lua heap, so telling the collector of each would cost a whole collection for every compile.
enum { COLLECTOR_BATCH_BYTES = 4 << 20 };

// Lua counts garbage that has a finaliser as live when it plans its next collection, so a loop that made little else
// would put each one off for longer than the last.
enum { OBJECT_WEIGHT_BYTES = 1 << 10 };

static const char memory_key[] = "shadelua.core.memory";
static const char object_key[] = "shadelua.core.object";

static Memory *memory_of(lua_State *L) {
    return lua_touserdata(L, lua_upvalueindex(UPVALUE_MEMORY));
}

static Object *object_at(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TUSERDATA || !lua_getmetatable(L, index)) return NULL;
    bool is_ours = lua_rawequal(L, -1, lua_upvalueindex(UPVALUE_METATABLE));
    lua_pop(L, 1);
    return is_ours ? lua_touserdata(L, index) : NULL;
}

static Object *root_of(Object *object) {
    while (object && object->parent) object = object->parent;
    return object;
}

// Counts what the arenas have gained as if Lua had allocated it.
static void tell_collector(lua_State *L, Memory *memory) {
    if (memory->told > memory->heap.reserved) memory->told = memory->heap.reserved;
    size_t untold = memory->heap.reserved - memory->told + memory->untold_count++ * OBJECT_WEIGHT_BYTES;
    if (untold < COLLECTOR_BATCH_BYTES) return;
    memory->told = memory->heap.reserved;
    memory->untold_count = 0;
    if (lua_gc(L, LUA_GCISRUNNING) == 1) lua_gc(L, LUA_GCSTEP, (int)(untold >> 10));
}

Object *object_new(lua_State *L, ObjectKind kind, int parent) {
    Memory *memory = memory_of(L);
    tell_collector(L, memory);
    Object *object = memset(lua_newuserdatauv(L, sizeof *object, 1), 0, sizeof *object);
    object->kind = kind;
    object->arena.heap = &memory->heap;
    lua_pushvalue(L, lua_upvalueindex(UPVALUE_METATABLE));
    lua_setmetatable(L, -2);
    if (parent) {
        object->parent = lua_touserdata(L, parent);
        lua_pushvalue(L, parent);
        lua_setiuservalue(L, -2, 1);
    }
    return object;
}

Object *object_self(lua_State *L, ObjectKind kind) {
    static const char *const kind_names[] = {"scratch", "workspace", "checked module", "program"};
    Object *self = object_at(L, 1);
    luaL_argexpected(L, self && self->kind == kind, 1, kind_names[kind]);
    for (const Object *object = self; object; object = object->parent) {
        if (object->is_freed) luaL_error(L, "this %s has been freed", kind_names[object->kind]);
    }
    return self;
}

void object_free(Object *object) {
    arena_free(&object->arena);
    object->is_freed = true;
}

// The error is an ordinary failure, so that the command reports it as it does any other.
static int raise_exhausted(lua_State *L) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_getfield(L, -1, "shadelua.errors");
    lua_getfield(L, -1, "plain");
    lua_pushliteral(L, "compile");
    lua_pushfstring(L, "the compiler ran out of memory; no step may take more than %d MB", ARENA_LIMIT >> 20);
    lua_pushliteral(L, "look for a very large constant, array or `$for`");
    lua_call(L, 3, 1);
    return lua_error(L);
}

typedef struct Call {
    lua_State *L;
    lua_CFunction function;
    int result_count;
} Call;

static void make_call(void *context) {
    Call *call = context;
    call->result_count = call->function(call->L);
}

static int call_under_heap_guard(lua_State *L) {
    Object *root = root_of(object_at(L, 1));
    Call call = {L, lua_tocfunction(L, lua_upvalueindex(UPVALUE_FUNCTION)), 0};
    if (root && root->is_spent) return raise_exhausted(L);
    if (heap_guard(&memory_of(L)->heap, make_call, &call)) return call.result_count;
    if (root) root->is_spent = true;
    // What the call had made is garbage now, and may hold a great deal.
    lua_settop(L, 1);
    lua_gc(L, LUA_GCCOLLECT);
    return raise_exhausted(L);
}

// A Lua error jumps past heap_guard, so it is caught here to put back what the guard would have.
static int call_protected(lua_State *L) {
    Heap *heap = &memory_of(L)->heap;
    jmp_buf *escape = heap->escape;
    Object *root = root_of(object_at(L, 1));
    // A callback or a finaliser could otherwise change or free what a call further out is reading.
    if (root && root->is_busy) return luaL_error(L, "a module cannot be used while it is being compiled");
    int argument_count = lua_gettop(L);
    lua_settop(L, argument_count + 2);
    lua_rotate(L, 1, 2);
    if (root) lua_copy(L, 3, 1); // keeps `root` alive
    lua_copy(L, lua_upvalueindex(UPVALUE_FUNCTION), 2);

    if (root) root->is_busy = true;
    int status = lua_pcall(L, argument_count, LUA_MULTRET, 0);
    if (root) root->is_busy = false;
    heap->escape = escape;
    return status == LUA_OK ? lua_gettop(L) - 1 : lua_error(L);
}

static int collect_object(lua_State *L) {
    object_free(luaL_checkudata(L, 1, object_key));
    return 0;
}

static int collect_memory(lua_State *L) {
    Memory *memory = luaL_checkudata(L, 1, memory_key);
    heap_free(&memory->heap);
    return 0;
}

static void push_metatable(lua_State *L, const char *key, lua_CFunction collect) {
    if (!luaL_newmetatable(L, key)) return;
    lua_pushcfunction(L, collect);
    lua_setfield(L, -2, "__gc");
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
}

// It is made before any object, so it is finalised after them all.
static void push_memory(lua_State *L) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, memory_key) != LUA_TNIL) return;
    lua_pop(L, 1);
    *(Memory *)lua_newuserdatauv(L, sizeof(Memory), 0) = (Memory){0};
    push_metatable(L, memory_key, collect_memory);
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, memory_key);
}

void object_register(lua_State *L, const luaL_Reg *functions) {
    for (; functions->name; functions++) {
        for (int layer = 0; layer < 2; layer++) {
            push_memory(L);
            push_metatable(L, object_key, collect_object);
        }
        lua_pushcfunction(L, functions->func);
        lua_pushcclosure(L, call_under_heap_guard, UPVALUE_COUNT);
        lua_pushcclosure(L, call_protected, UPVALUE_COUNT);
        lua_setfield(L, -2, functions->name);
    }
}
