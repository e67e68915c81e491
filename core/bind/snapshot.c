// The snapshot's globals, functions and entry points, and the way back from an id to the source.
#include "bind/snapshot.h"

#include "ir/site.h"

static void push_global(Snapshot *s, const IrGlobal *global) {
    lua_rawgeti(s->L, s->globals, global->index + 1);
}

static void set_global(Snapshot *s, const char *key, const IrGlobal *global) {
    if (!global) return;
    push_global(s, global);
    lua_setfield(s->L, -2, key);
}

static void describe_varying(lua_State *L, const IrGlobal *global) {
    if (global->built_in) {
        set_string(L, "built_in", built_in_table[global->built_in].name);
        return;
    }
    bool is_always_flat = (global->type->contains & (HAS_INTEGER | HAS_64_BITS)) != 0;
    set_integer(L, "location", global->location);
    set_string(L, "interpolation", interpolation_names[is_always_flat ? INTERPOLATE_FLAT : global->interpolation]);
    set_string(L, "sampling", sampling_names[global->sampling]);
}

static void describe_descriptor(Snapshot *s, const IrGlobal *global) {
    lua_State *L = s->L;
    set_integer(L, "set", global->set);
    set_integer(L, "binding", global->binding);
    set_flag(L, "numbered", global->is_numbered);
    if (global->is_array) set_integer(L, "count", global->count);
    set_flag(L, "readonly", global->qualifiers & QUALIFIER_READONLY);
    set_flag(L, "writeonly", global->qualifiers & QUALIFIER_WRITEONLY);
    set_flag(L, "coherent", global->qualifiers & QUALIFIER_COHERENT);
    set_global(s, "texture", global->texture);
    set_global(s, "sampler", global->sampler);
}

static void describe_global(Snapshot *s, const IrGlobal *global, uint32_t access) {
    lua_State *L = s->L;
    set_string(L, "op", "global");
    set_integer(L, "id", global->index);
    set_string(L, "name", global->name ? global->name->text : role_names[global->role]);
    set_name(L, "module", global->module ? global->module : s->module->name);
    set_string(L, "role", role_names[global->role]);
    set_type(s, "type", global->type);
    set_line(s, global->span);
    set_flag(L, "declared", global->is_declared);
    push_access(L, access);
    lua_setfield(L, -2, "access");
    if (global->initial) {
        snapshot_constant(s, global->initial);
        lua_setfield(L, -2, "initial");
    }
    if (global->role == ROLE_INPUT || global->role == ROLE_OUTPUT) describe_varying(L, global);
    if (role_is_descriptor(global->role)) describe_descriptor(s, global);
    if (global->role == ROLE_SPEC) set_integer(L, "spec_id", global->spec_id);
}

enum { ANY_ROLE = ROLE_COUNT };

static void set_globals(Snapshot *s, const char *key, const IrReachList *globals, uint32_t role) {
    lua_newtable(s->L);
    VEC_EACH (const IrReach, reach, globals) {
        if (role != ANY_ROLE && reach->global->role != role) continue;
        push_global(s, reach->global);
        append(s->L);
    }
    lua_setfield(s->L, -2, key);
}

static void set_effects(Snapshot *s, const IrEffects *effects) {
    lua_State *L = s->L;
    set_flag(L, "barrier", effects->flags & EFFECT_BARRIER);
    set_flag(L, "discard", effects->flags & EFFECT_DISCARD);
    set_globals(s, "globals", &effects->by_index, ANY_ROLE);
    lua_createtable(L, 0, (int)effects->reached.count);
    VEC_EACH (const IrReach, reach, &effects->reached) {
        push_global(s, reach->global);
        push_access(L, reach->access);
        lua_rawset(L, -3);
    }
    lua_setfield(L, -2, "access");
}

static void enter_function(Snapshot *s, const IrFunction *function) {
    s->function = function;
    s->is_in_std = function->module && strncmp(function->module->text, "std.", strlen("std.")) == 0;
}

static void push_function(Snapshot *s, const IrFunction *function, bool with_body) {
    lua_State *L = s->L;
    enter_function(s, function);
    lua_createtable(L, 0, 12);
    set_integer(L, "id", id_in(function, ID_OF_FUNCTION_ITSELF));
    set_name(L, "name", function->name);
    set_name(L, "module", function->module ? function->module : s->module->name);
    set_line(s, function->span);
    set_type(s, "result", function->result);
    set_flag(L, "exported", function->is_export);
    if (function->instruction) {
        lua_createtable(L, 0, 3);
        set_name(L, "family", function->instruction->family);
        set_name(L, "set", function->instruction->set);
        set_name(L, "name", function->instruction->name);
        lua_setfield(L, -2, "instruction");
    }
    set_effects(s, &s->effects[function->index]);
    snapshot_parameters(s);
    if (!function->body.first) return;
    snapshot_types_in_body(s);
    if (with_body) {
        snapshot_body(s);
    } else {
        lua_pushboolean(L, true);
    }
    lua_setfield(L, -2, "body");
}

static void push_stream(Snapshot *s, const IrStream *stream) {
    lua_State *L = s->L;
    lua_createtable(L, 0, 4);
    set_name(L, "name", stream->name);
    set_type(s, "type", stream->type);
    set_flag(L, "instance", stream->per_instance);
    lua_createtable(L, (int)stream->attributes.count, 0);
    VEC_EACH (const IrAttribute, attribute, &stream->attributes) {
        push_global(s, attribute->input);
        append(L);
    }
    lua_setfield(L, -2, "inputs");
}

static void set_signature(Snapshot *s, const IrEntry *entry) {
    lua_State *L = s->L;
    if (entry->varyings) set_type(s, "varyings", entry->varyings);
    lua_createtable(L, (int)entry->listed.count, 0);
    VEC_EACH (IrGlobal *const, global, &entry->listed) {
        push_global(s, *global);
        append(L);
    }
    lua_setfield(L, -2, "listed");
    lua_createtable(L, (int)entry->streams.count, 0);
    VEC_EACH (const IrStream, stream, &entry->streams) {
        push_stream(s, stream);
        append(L);
    }
    lua_setfield(L, -2, "streams");
}

static void push_entry(Snapshot *s, const IrEntry *entry) {
    lua_State *L = s->L;
    lua_createtable(L, 0, 12);
    set_name(L, "name", entry->function->name);
    set_string(L, "stage", stage_names[entry->stage]);
    lua_rawgeti(L, s->functions, entry->function->index + 1);
    lua_setfield(L, -2, "main");
    set_workgroup(L, entry);
    set_flag(L, "early_tests", entry->early_tests);
    set_flag(L, "invariant", entry->is_invariant);
    set_flag(L, "native_clip", entry->native_clip);
    set_signature(s, entry);
    IrReachList globals = ir_entry_globals(s->arena, &s->effects[entry->function->index], entry);
    set_globals(s, "globals", &globals, ANY_ROLE);
    set_globals(s, "inputs", &globals, ROLE_INPUT);
    set_globals(s, "outputs", &globals, ROLE_OUTPUT);
}

static void set_lanes(Snapshot *s) {
    lua_State *L = s->L;
    lua_createtable(L, 0, SCALAR_KIND_COUNT);
    for (ScalarKind kind = 0; kind < SCALAR_KIND_COUNT; kind++) {
        lua_createtable(L, 4, 0);
        for (uint32_t lanes = 1; lanes <= 4; lanes++) {
            snapshot_type(s, type_vector(s->module->types, kind, lanes));
            append(L);
        }
        lua_setfield(L, -2, scalar_name(kind));
    }
    lua_setfield(L, -2, "lanes");
}

// Fills the stack with what `s` refers to. The tables that bodies share are those in the list at `shared`.
static void open_snapshot(Snapshot *s, int shared) {
    lua_State *L = s->L;
    luaL_checkstack(L, 3 * LUA_MINSTACK, NULL);
    int *tables[] = {&s->types, &s->records, &s->globals, &s->functions, &s->constants, &s->op_names};
    for (int i = 0; i < (int)COUNT_OF(tables); i++) {
        if (lua_rawgeti(L, shared, i + 1) != LUA_TTABLE) {
            lua_newtable(L);
            lua_copy(L, -1, -2);
            lua_rawseti(L, shared, i + 1);
        }
        *tables[i] = lua_gettop(L);
    }
    s->values = lua_gettop(L) + 1;
    s->path = s->values + 1;
    s->keys = s->path + 1;
    lua_settop(L, s->path);
#define X(id, key) lua_pushliteral(L, #key);
    NODE_KEYS(X)
#undef X
}

// Leaves only the result, which is on top.
static void close_snapshot(const Snapshot *s) {
    lua_replace(s->L, s->types);
    lua_settop(s->L, s->types);
}

static void set_copy(lua_State *L, const char *key, int index) {
    lua_pushvalue(L, index);
    lua_setfield(L, -2, key);
}

static void fill_globals(Snapshot *s) {
    lua_State *L = s->L;
    uint8_t *accesses = ARENA_ARRAY(s->arena, uint8_t, s->module->globals.count);
    for (uint32_t i = 0; i < s->module->functions.count; i++) {
        VEC_EACH (const IrReach, reach, &s->effects[i].reached)
            accesses[reach->global->index] |= (uint8_t)reach->access;
    }
    // They may refer to each other.
    VEC_EACH (IrGlobal *const, global, &s->module->globals) {
        lua_createtable(L, 0, 16);
        lua_rawseti(L, s->globals, (*global)->index + 1);
    }
    VEC_EACH (IrGlobal *const, global, &s->module->globals) {
        push_global(s, *global);
        describe_global(s, *global, accesses[(*global)->index]);
        lua_pop(L, 1);
    }
}

// Pushes the module, and then what its bodies share.
static void push_module(lua_State *L, Arena *scratch, const IrModule *module, bool with_bodies) {
    Snapshot s = {.L = L, .arena = scratch, .module = module, .effects = ir_effects(scratch, module)};
    lua_newtable(L);
    open_snapshot(&s, lua_gettop(L));
    fill_globals(&s);
    VEC_EACH (IrFunction *const, function, &module->functions) {
        push_function(&s, *function, with_bodies);
        lua_rawseti(L, s.functions, (*function)->index + 1);
    }

    lua_createtable(L, 0, 8);
    set_integer(L, "version", SNAPSHOT_VERSION);
    set_name(L, "name", module->name);
    set_copy(L, "records", s.records);
    set_copy(L, "globals", s.globals);
    set_copy(L, "functions", s.functions);
    set_lanes(&s);
    lua_createtable(L, (int)module->entries.count, 0);
    VEC_EACH (IrEntry *const, entry, &module->entries) {
        push_entry(&s, *entry);
        append(L);
    }
    lua_setfield(L, -2, "entries");
    close_snapshot(&s);
    lua_insert(L, -2);
}

void push_snapshot(lua_State *L, Arena *scratch, const IrModule *module) {
    push_module(L, scratch, module, true);
    lua_pop(L, 1);
}

void push_outline(lua_State *L, Arena *scratch, const IrModule *module) {
    push_module(L, scratch, module, false);
}

void push_body(lua_State *L, Arena *scratch, const IrModule *module, int shared, const IrFunction *function) {
    Snapshot s = {.L = L, .arena = scratch, .module = module};
    open_snapshot(&s, shared);
    enter_function(&s, function);
    lua_rawgeti(L, s.functions, function->index + 1);
    snapshot_body(&s);
    close_snapshot(&s);
}

// A result is known by the instruction that gives it.
static bool has_value(IrValue *instruction, void *context) {
    uint32_t id = *(const uint32_t *)context;
    if (op_is(instruction->op, OP_CONTROL)) {
        VEC_EACH (IrValue *const, result, &instruction->control->results) {
            if ((*result)->id == id) return true;
        }
    }
    return instruction->id == id;
}

void push_description(lua_State *L, Arena *scratch, const IrModule *module, lua_Integer id) {
    uint64_t number = (uint64_t)id >> ID_VALUE_BITS;
    uint32_t value = (uint32_t)id;
    Site site = {0};
    if (number == 0 && value < module->globals.count) {
        site.global = module->globals.items[value];
    } else if (number > 0 && number <= module->functions.count) {
        site.function = module->functions.items[number - 1];
        site.instruction = ir_find(&site.function->body, has_value, &value);
    } else {
        lua_pushnil(L);
        return;
    }
    lua_createtable(L, 0, 2);
    set_string(L, "form", site_form(scratch, site));
    lua_createtable(L, 0, 5);
    set_place(L, module->sources, site_user_span(module, site));
    lua_setfield(L, -2, "place");
}
