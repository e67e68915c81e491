// SPIR-V's names, and its writer.
#include "bind/functions.h"
#include "ir/uniformity.h"

static const char allowed_key[] = "shadelua.core.allowed";

static SpirvTable check_name_kind(lua_State *L) {
    static const char *const kinds[] = {"capability", "extension", NULL};
    return luaL_checkoption(L, 1, NULL, kinds) == 0 ? SPIRV_CAPABILITY : SPIRV_EXTENSION;
}

static int knows_name(lua_State *L) {
    lua_pushboolean(L, spirv_term_by_name(check_name_kind(L), luaL_checkstring(L, 2)) != NULL);
    return 1;
}

static int nearest_name(lua_State *L) {
    lua_pushstring(L, spirv_nearest_name(check_name_kind(L), luaL_checkstring(L, 2)));
    return 1;
}

static void allow_list(lua_State *L, int list, SpirvTable table, SpirvFeatures *allowed) {
    for (lua_Integer i = 1; lua_geti(L, list, i) == LUA_TSTRING; i++, lua_pop(L, 1)) {
        const SpirvTerm *term = spirv_term_by_name(table, lua_tostring(L, -1));
        luaL_argcheck(L, term, list, "SPIR-V has no such name");
        spirv_features_add(allowed, term);
    }
    lua_pop(L, 1);
}

static int allow(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checktype(L, 2, LUA_TTABLE);
    SpirvFeatures *allowed = memset(lua_newuserdatauv(L, sizeof *allowed, 0), 0, sizeof *allowed);
    luaL_newmetatable(L, allowed_key);
    lua_setmetatable(L, -2);
    allow_list(L, 1, SPIRV_CAPABILITY, allowed);
    allow_list(L, 2, SPIRV_EXTENSION, allowed);
    return 1;
}

const SpirvFeatures *check_allowed(lua_State *L, int index) {
    return luaL_checkudata(L, index, allowed_key);
}

static int allows(lua_State *L) {
    const char *name = luaL_checkstring(L, 2);
    const SpirvTerm *term = spirv_term_by_name(SPIRV_CAPABILITY, name);
    if (!term) term = spirv_term_by_name(SPIRV_EXTENSION, name);
    lua_pushboolean(L, term && spirv_features_have(check_allowed(L, 1), term));
    return 1;
}

// The writer's decisions are read from the table at this argument.
enum { DECISIONS = 2 };

static const char *string_decision(lua_State *L, const char *key, Arena *arena) {
    lua_getfield(L, DECISIONS, key);
    return pop_string(L, arena);
}

static void push_table_decision(lua_State *L, const char *key) {
    luaL_argcheck(L, lua_getfield(L, DECISIONS, key) == LUA_TTABLE, DECISIONS, key);
}

static lua_Integer pop_integer(lua_State *L) {
    luaL_argcheck(L, lua_isinteger(L, -1), DECISIONS, "expected an integer");
    lua_Integer value = lua_tointeger(L, -1);
    lua_pop(L, 1);
    return value;
}

// Pops `{ name, literal... }`.
static SpirvMode pop_mode(lua_State *L, Arena *arena) {
    lua_rawgeti(L, -1, 1);
    const char *name = pop_string(L, arena);
    luaL_argcheck(L, name, DECISIONS, "a mode has no name");
    Vec(uint32_t) literals = {0};
    for (lua_Integer i = 2; lua_rawgeti(L, -1, i) != LUA_TNIL; i++) {
        uint32_t literal = (uint32_t)pop_integer(L);
        VEC_PUSH(arena, &literals, literal);
    }
    lua_pop(L, 2);
    return (SpirvMode){name, literals.items, literals.count};
}

static const SpirvModeList *read_modes(lua_State *L, Arena *arena, const IrModule *module) {
    SpirvModeList *lists = ARENA_ARRAY(arena, SpirvModeList, module->entries.count);
    push_table_decision(L, "modes");
    for (uint32_t e = 0; e < module->entries.count; e++) {
        const char *stage = stage_names[module->entries.items[e]->stage];
        luaL_argcheck(L, lua_getfield(L, -1, stage) == LUA_TTABLE, DECISIONS, "a stage has no modes");
        for (lua_Integer i = 1; lua_rawgeti(L, -1, i) == LUA_TTABLE; i++) {
            SpirvMode mode = pop_mode(L, arena);
            VEC_PUSH(arena, &lists[e], mode);
        }
        lua_pop(L, 2);
    }
    lua_pop(L, 1);
    return lists;
}

static void read_built_ins(lua_State *L, Arena *arena, const IrModule *module, SpirvOptions *options) {
    push_table_decision(L, "built_ins");
    VEC_EACH (IrGlobal *const, global, &module->globals) {
        BuiltIn built_in = (*global)->built_in;
        if (!built_in) continue;
        lua_getfield(L, -1, built_in_table[built_in].name);
        options->built_ins[built_in] = pop_string(L, arena);
    }
    lua_pop(L, 1);
}

static bool has_integer(lua_State *L, const char *key, lua_Integer value) {
    bool has = lua_getfield(L, -1, key) == LUA_TNUMBER && lua_tointeger(L, -1) == value;
    lua_pop(L, 1);
    return has;
}

static bool has_name(lua_State *L, const char *key, const Name *name) {
    bool has = lua_getfield(L, -1, key) == LUA_TSTRING && name_is(name, lua_tostring(L, -1));
    lua_pop(L, 1);
    return has;
}

// A row that the stages of a pipeline share lists `modules`, and is there only if this module is one of them.
static bool is_of_module(lua_State *L, const Name *module) {
    bool is_shared = lua_getfield(L, -1, "modules") != LUA_TNIL;
    lua_pop(L, 1);
    return is_shared || has_name(L, "module", module);
}

// Pushes the row of the list on top that describes `global`. Rows come in the globals' order, so the search starts
// where the last one ended.
static void push_binding_of(lua_State *L, const IrModule *module, const IrGlobal *global, lua_Unsigned *row) {
    lua_Unsigned count = lua_rawlen(L, -1);
    for (lua_Unsigned tried = 0; tried < count; tried++, *row = (*row + 1) % count) {
        bool is_it = lua_rawgeti(L, -1, (lua_Integer)*row + 1) == LUA_TTABLE &&
                     has_integer(L, "binding", global->binding) && has_integer(L, "set", global->set) &&
                     has_name(L, "name", global->name) &&
                     is_of_module(L, global->module ? global->module : module->name);
        if (is_it) return;
        lua_pop(L, 1);
    }
    luaL_argerror(L, DECISIONS, "a binding is missing");
}

static const SpirvBinding *read_slots(lua_State *L, Arena *arena, const IrModule *module) {
    SpirvBinding *slots = ARENA_ARRAY(arena, SpirvBinding, module->globals.count);
    push_table_decision(L, "bindings");
    lua_Unsigned row = 0;
    VEC_EACH (IrGlobal *const, global, &module->globals) {
        if (!role_is_descriptor((*global)->role)) continue;
        // A sampler that was split from a combined handle shares its binding, which Vulkan allows.
        push_binding_of(L, module, (*global)->texture ? (*global)->texture : *global, &row);
        lua_getfield(L, -1, "slot");
        lua_getfield(L, -1, "set");
        slots[(*global)->index].set = (uint32_t)pop_integer(L);
        lua_getfield(L, -1, "binding");
        slots[(*global)->index].binding = (uint32_t)pop_integer(L);
        lua_pop(L, 2);
    }
    lua_pop(L, 1);
    return slots;
}

static SpirvOptions read_decisions(lua_State *L, Arena *arena, const IrModule *module) {
    luaL_checktype(L, DECISIONS, LUA_TTABLE);
    SpirvOptions options = {0};
    options.target_name = string_decision(L, "name", arena);
    options.entry_name = string_decision(L, "entry_name", arena);
    options.discard = string_decision(L, "discard", arena);
    luaL_argcheck(L, options.target_name && options.discard, DECISIONS, "a name is missing");
    lua_getfield(L, DECISIONS, "version");
    lua_Integer version = pop_integer(L);
    luaL_argcheck(L, version >= SPIRV_OLDEST && version <= SPIRV_NEWEST, DECISIONS, "no such version");
    options.version = (uint32_t)version;
    lua_getfield(L, DECISIONS, "is_opengl");
    options.environment = lua_toboolean(L, -1) ? SPIRV_OPENGL : SPIRV_VULKAN;
    lua_getfield(L, DECISIONS, "allowed");
    options.allowed = arena_copy(arena, check_allowed(L, -1), sizeof(SpirvFeatures));
    lua_pop(L, 2);
    options.modes = read_modes(L, arena, module);
    options.bindings = read_slots(L, arena, module);
    read_built_ins(L, arena, module, &options);
    return options;
}

static void push_usage(lua_State *L, const SpirvModule *written) {
    lua_createtable(L, 0, 4);
    set_boolean(L, "has_instructions", written->calls.count > 0);
    set_boolean(L, "vertex_stores", written->storing_stages & IN_VERTEX);
    set_boolean(L, "fragment_stores", written->storing_stages & IN_FRAGMENT);
    lua_createtable(L, 4, 0);
    for (const SpirvTerm *term = NULL; (term = spirv_features_next(&written->used, SPIRV_CAPABILITY, term));) {
        append_string(L, spirv_name(term));
    }
    lua_setfield(L, -2, "capabilities");
}

static int write_spirv(lua_State *L) {
    Object *self = object_self(L, OBJECT_PROGRAM);
    IrModule *module = self->program.module;
    luaL_argcheck(L, !(PASSES_SPIRV_NEEDS & ~self->program.done), 1, "not lowered");
    bool debug = lua_toboolean(L, 3), strip = lua_toboolean(L, 4), optimize = lua_toboolean(L, 5);
    SpirvOptions options = read_decisions(L, &self->arena, module);
    options.debug = debug;
    options.strip = strip;
    options.is_for_optimizer = optimize;
    Diagnostics diagnostics = {.arena = &self->arena};
    Object *scratch = object_new(L, OBJECT_SCRATCH, 0);
    self->written = spirv_write(&self->arena, &scratch->arena, &self->program, &options, &diagnostics);
    object_free(scratch);
    if (!self->written.words) return push_failure(L, module->sources, &diagnostics);
    lua_pushlstring(L, (const char *)self->written.words, self->written.word_count * sizeof(uint32_t));
    push_usage(L, &self->written);
    return 2;
}

// The word at which each instruction starts is only known in the module as written.
static int blame_call(lua_State *L) {
    Object *self = object_self(L, OBJECT_PROGRAM);
    uint32_t instruction = (uint32_t)luaL_optinteger(L, 2, 0);
    const char *message = luaL_checkstring(L, 3);
    Diagnostics diagnostics = {.arena = &self->arena};
    if (!self->written.words || !spirv_blame_call(&self->written, instruction, message, &diagnostics)) return 0;
    push_diagnostics(L, self->program.module->sources, &diagnostics);
    return 1;
}

const luaL_Reg spirv_functions[] = {
    {"knows_name", knows_name},   {"nearest_name", nearest_name}, {"allow", allow}, {"allows", allows},
    {"write_spirv", write_spirv}, {"blame_call", blame_call},     {NULL, NULL},
};
