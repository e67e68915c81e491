// Runs a compute stage for the cpu device, on resources that Lua describes.
#include "eval/dispatch.h"
#include "bind/bytes.h"
#include "bind/functions.h"
#include "eval/block.h"
#include "eval/machine.h"
#include "eval/texture.h"
#include "ir/effects.h"
#include "ir/layout.h"

// The stack of `dispatch`. What it is given is kept, so that no finaliser can free it.
enum { DISPATCH_REQUEST = 2, DISPATCH_RESOURCES, DISPATCH_KEPT };

typedef struct Mapped {
    Block block;
    bool is_written;
} Mapped;

typedef struct Binder {
    lua_State *L;
    Arena *arena;
    Vec(Mapped) buffers;
} Binder;

static void pop_and_keep(lua_State *L) {
    lua_rawseti(L, DISPATCH_KEPT, (lua_Integer)lua_rawlen(L, DISPATCH_KEPT) + 1);
}

// Each of the functions down to `bind_global` reads the table on top of the stack.

static uint8_t *bytes_field(lua_State *L, size_t offset, size_t length) {
    lua_getfield(L, -1, "bytes");
    uint8_t *bytes = check_bytes(L, -1, offset, length);
    pop_and_keep(L);
    return bytes;
}

static const EvalTexture *read_texture(const Binder *binder) {
    lua_State *L = binder->L;
    EvalTexture *texture = ARENA_NEW(binder->arena, EvalTexture);
    texture->format = check_texel_format(L, -1);
    texture->is_srgb = lua_getfield(L, -1, "is_srgb") != LUA_TNIL;
    lua_pop(L, 1);
    texture->layers = field_u32(L, -1, "layers");
    for (; lua_rawgeti(L, -1, texture->level_count + 1) == LUA_TTABLE; lua_pop(L, 1)) {
        if (texture->level_count == MOST_LEVELS) luaL_error(L, "too many levels");
        TextureLevel *level = &texture->levels[texture->level_count++];
        *level = (TextureLevel){
            .extent = {field_u32(L, -1, "width"), field_u32(L, -1, "height"), field_u32(L, -1, "depth")}};
        size_t count = (size_t)level->extent[0] * level->extent[1] * level->extent[2] * texture->layers;
        level->bytes = bytes_field(L, 0, count * texel_size(texture->format));
    }
    lua_pop(L, 1);
    return texture;
}

static const EvalSampler *read_sampler(const Binder *binder) {
    static const char *const wraps[] = {
        [WRAP_CLAMP] = "clamp", [WRAP_REPEAT] = "repeat", [WRAP_MIRROR] = "mirror", NULL};
    static const char *const filters[] = {"nearest", "linear", NULL};
    // By their COMPARES_ bits.
    static const char *const comparisons[] = {"never",     "less",          "equal",  "less_equal", "greater",
                                              "not_equal", "greater_equal", "always", NULL};
    lua_State *L = binder->L;
    EvalSampler sampler = {field_option(L, -1, "filter", filters), (Wrap)field_option(L, -1, "wrap", wraps),
                           (uint32_t)field_option(L, -1, "compare", comparisons)};
    return arena_copy(binder->arena, &sampler, sizeof sampler);
}

static Scalar *bind_handle(const Binder *binder, const Type *type) {
    EvalHandle *handle = ARENA_NEW(binder->arena, EvalHandle);
    if (type->kind != TYPE_SAMPLER) {
        lua_getfield(binder->L, -1, "texture");
        handle->texture = read_texture(binder);
        lua_pop(binder->L, 1);
    }
    if (type->kind != TYPE_IMAGE) {
        lua_getfield(binder->L, -1, "sampler");
        handle->sampler = read_sampler(binder);
        lua_pop(binder->L, 1);
    }
    return (Scalar *)handle;
}

// A buffer that is bound twice alike has one set of cells.
static Scalar *bind_block(Binder *binder, const Type *type, bool is_written) {
    lua_State *L = binder->L;
    Block block = {.type = type, .size = field_u32(L, -1, "size")};
    block.bytes = bytes_field(L, field_u32(L, -1, "offset"), block.size);
    if (block.size < layout_of(type, LAYOUT_NATURAL).size) luaL_error(L, "the buffer is too small");
    VEC_EACH (Mapped, other, &binder->buffers) {
        if (other->block.type != type || other->block.bytes != block.bytes || other->block.size != block.size) continue;
        other->is_written |= is_written;
        return other->block.cells;
    }
    // Lua's memory, as a buffer may be larger than an arena.
    block.cells = lua_newuserdatauv(L, block_cell_count(&block) * sizeof(Scalar), 0);
    pop_and_keep(L);
    block_load(&block);
    VEC_PUSH(binder->arena, &binder->buffers, (Mapped){block, is_written});
    return block.cells;
}

// NULL if nothing was given, which a specialisation constant allows.
static Scalar *bind_one(Binder *binder, const IrGlobal *global, uint32_t index, bool is_written) {
    lua_State *L = binder->L;
    if (role_is_descriptor(global->role)) {
        lua_pushfstring(L, "%I %I %I", (lua_Integer)global->set, (lua_Integer)global->binding, (lua_Integer)index);
    } else {
        lua_pushfstring(L, global->role == ROLE_PUSH ? "push" : "spec %I", (lua_Integer)global->spec_id);
    }
    Scalar *cells = NULL;
    if (lua_rawget(L, DISPATCH_RESOURCES) == LUA_TTABLE) {
        cells = type_is_handle(global->type) ? bind_handle(binder, global->type)
                                             : bind_block(binder, global->type, is_written);
    } else if (global->role != ROLE_SPEC) {
        luaL_error(L, "nothing is bound to '%s'", global->name->text);
    }
    lua_pop(L, 1);
    return cells;
}

static Scalar *bind_global(Binder *binder, const IrGlobal *global, bool is_written) {
    if (!role_is_descriptor(global->role) && global->role != ROLE_PUSH && global->role != ROLE_SPEC) return NULL;
    if (!global->is_array) return bind_one(binder, global, 0, is_written);
    Scalar *addresses = ARENA_ARRAY(binder->arena, Scalar, global->count);
    for (uint32_t i = 0; i < global->count; i++) set_address(addresses + i, bind_one(binder, global, i, is_written));
    return addresses;
}

static const IrEntry *find_entry(const IrModule *module, const char *name) {
    VEC_EACH (IrEntry *const, entry, &module->entries) {
        if (name && (*entry)->stage == STAGE_COMPUTE && name_is((*entry)->function->name, name)) return *entry;
    }
    return NULL;
}

static Dispatch read_dispatch(Binder *binder, const IrModule *module, const IrEntry *entry) {
    lua_State *L = binder->L;
    Dispatch dispatch = {.module = module,
                         .entry = entry,
                         .globals = ARENA_ARRAY(binder->arena, Scalar *, module->globals.count),
                         .groups = {field_u32(L, DISPATCH_REQUEST, "x"), field_u32(L, DISPATCH_REQUEST, "y"),
                                    field_u32(L, DISPATCH_REQUEST, "z")}};
    lua_getfield(L, DISPATCH_REQUEST, "step_limit");
    dispatch.step_limit = (uint64_t)luaL_optinteger(L, -1, EVAL_DEFAULT_STEP_LIMIT);
    const IrEffects *effects = &ir_effects(binder->arena, module)[dispatch.entry->function->index];
    VEC_EACH (const IrReach, reach, &effects->reached) {
        IrGlobal *global = reach->global;
        VEC_PUSH(binder->arena, &dispatch.reached, global);
        dispatch.globals[global->index] = bind_global(binder, global, reach->access & ACCESS_WRITE);
    }
    return dispatch;
}

static int dispatch(lua_State *L) {
    const IrModule *module = object_self(L, OBJECT_CHECKED)->checked.module;
    luaL_checktype(L, DISPATCH_REQUEST, LUA_TTABLE);
    luaL_checktype(L, DISPATCH_RESOURCES, LUA_TTABLE);
    lua_settop(L, DISPATCH_RESOURCES);
    lua_newtable(L);
    Object *scratch = object_new(L, OBJECT_SCRATCH, 0);
    Binder binder = {.L = L, .arena = &scratch->arena};
    const IrEntry *entry = find_entry(module, field_string(L, DISPATCH_REQUEST, "entry", binder.arena));
    if (!entry) return luaL_error(L, "no such compute stage");
    Dispatch work = read_dispatch(&binder, module, entry);
    Diagnostics diagnostics = {.arena = binder.arena};
    eval_dispatch(binder.arena, &work, &diagnostics);
    VEC_EACH (const Mapped, buffer, &binder.buffers) {
        if (buffer->is_written && !diagnostics.error_count) block_store(&buffer->block);
    }
    if (diagnostics.error_count) push_diagnostics(L, module->sources, &diagnostics);
    object_free(scratch);
    return diagnostics.error_count > 0;
}

const luaL_Reg dispatch_functions[] = {{"dispatch", dispatch}, {NULL, NULL}};
