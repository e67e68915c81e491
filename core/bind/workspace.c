// Reading, parsing and checking.
#include "bind/asker.h"
#include "bind/files.h"
#include "bind/functions.h"

static int read_source(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    bool may_be_stream = !lua_toboolean(L, 2);
    Object *scratch = object_new(L, OBJECT_SCRATCH, 0);
    size_t length = 0;
    const char *reason = NULL;
    FileSystem disk = disk_files(L);
    const char *bytes = disk.read(disk.context, &scratch->arena, path, may_be_stream, &length, &reason);
    if (bytes) {
        lua_pushlstring(L, bytes, length);
    } else {
        lua_pushnil(L);
    }
    lua_pushstring(L, reason);
    object_free(scratch);
    return 2;
}

static int real_path(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    Object *scratch = object_new(L, OBJECT_SCRATCH, 0);
    FileSystem disk = disk_files(L);
    lua_pushstring(L, disk.identify(disk.context, &scratch->arena, path));
    object_free(scratch);
    return 1;
}

static const char *copy_argument(lua_State *L, int argument, Arena *arena) {
    lua_pushvalue(L, argument);
    return pop_string(L, arena);
}

static int parse(lua_State *L) {
    enum { TEXT = 1, PATH, MODULE, INCLUDES };
    size_t length = 0;
    const char *text = check_source(L, TEXT, &length);
    luaL_checktype(L, PATH, LUA_TSTRING);
    luaL_checktype(L, INCLUDES, LUA_TTABLE);
    Object *self = object_new(L, OBJECT_WORKSPACE, 0);
    Arena *arena = &self->arena;
    self->workspace = workspace_new(arena, disk_files(L));
    for (lua_Integer i = 1; lua_rawgeti(L, INCLUDES, i) == LUA_TSTRING; i++) {
        workspace_add_include(self->workspace, pop_string(L, arena));
    }
    lua_pop(L, 1);
    const char *path = copy_argument(L, PATH, arena), *module = copy_argument(L, MODULE, arena);
    const SourceFile *root = workspace_parse_root(self->workspace, path, !module, module, text, length);
    if (!root->syntax_errors.error_count) return 1;
    push_diagnostics(L, &self->workspace->sources, &root->syntax_errors);
    return 2;
}

static int imports(lua_State *L) {
    const Workspace *workspace = object_self(L, OBJECT_WORKSPACE)->workspace;
    lua_newtable(L);
    for (uint32_t i = 1; i < workspace->loaded.count; i++) {
        const SourceFile *file = workspace->loaded.items[i];
        if (file->identity) append_string(L, file->tree->source->path);
    }
    return 1;
}

static int check(lua_State *L) {
    Workspace *workspace = object_self(L, OBJECT_WORKSPACE)->workspace;
    Object *result = object_new(L, OBJECT_CHECKED, 1);
    Arena *arena = &result->arena;
    Asker asker;
    CheckRequest request = asker_open(&asker, L, arena);
    Diagnostics *diagnostics = ARENA_NEW(arena, Diagnostics);
    diagnostics->arena = arena;
    result->checked = check_workspace(arena, workspace, &request, diagnostics);
    bool succeeded = result->checked.module && !asker.has_raised;
    if (!succeeded) lua_pushnil(L);
    push_diagnostics(L, &workspace->sources, diagnostics);
    if (!succeeded) object_free(result);
    return asker.has_raised ? asker_raise(&asker) : 2;
}

// The reader of IR text knows no targets, so it leaves this part of checking undone.
static int check_instructions(lua_State *L) {
    const IrModule *module = object_self(L, OBJECT_CHECKED)->checked.module;
    Object *scratch = object_new(L, OBJECT_SCRATCH, 0);
    Asker asker;
    CheckTarget target = asker_open(&asker, L, &scratch->arena).target;
    Diagnostics diagnostics = {.arena = &scratch->arena};
    VEC_EACH (IrFunction *const, item, &module->functions) {
        const IrFunction *function = *item;
        InstructionUse use = {function->instruction, function->parameters.count, function->result->kind != TYPE_VOID,
                              function->span};
        if (use.instruction) target.check_instruction(target.context, &use, &diagnostics);
    }
    push_diagnostics(L, module->sources, &diagnostics);
    object_free(scratch);
    return asker.has_raised ? asker_raise(&asker) : 1;
}

const luaL_Reg workspace_functions[] = {
    {"read_source", read_source},
    {"real_path", real_path},
    {"parse", parse},
    {"imports", imports},
    {"check", check},
    {"check_instructions", check_instructions},
    {NULL, NULL},
};
