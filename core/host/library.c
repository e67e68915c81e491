// shadelua.so: the API in a Lua 5.4 that is not our own.
#include "ext/export.h"
#include "host/host.h"

#include <lauxlib.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char OPENED_KEY[] = "shadelua.opened";

// `require` passes the module's name and the library's path. The command and ext/ stand beside the library.
static int open_module(lua_State *L, const char *name) {
    if (lua_getfield(L, LUA_REGISTRYINDEX, OPENED_KEY) == LUA_TNIL) {
        char path[PATH_MAX];
        bool is_found = lua_type(L, 2) == LUA_TSTRING && realpath(lua_tostring(L, 2), path);
        char *extension = is_found ? strrchr(path, '.') : NULL;
        if (extension && !strchr(extension, '/')) *extension = '\0';
        host_add_modules(L, is_found ? path : "./shadelua");
        lua_pushboolean(L, true);
        lua_setfield(L, LUA_REGISTRYINDEX, OPENED_KEY);
    }
    if (!host_push_module(L, name)) return luaL_error(L, "this build has no module %s", name);
    lua_call(L, 0, 1);
    return 1;
}

// Any public module may be the first that a script requires.
#define OPENER(function, name)                                                                                         \
    SHADELUA_EXPORT int function(lua_State *L) {                                                                       \
        return open_module(L, name);                                                                                   \
    }

OPENER(luaopen_shadelua, "shadelua")
OPENER(luaopen_shadelua_build, "shadelua.build")
OPENER(luaopen_shadelua_checks, "shadelua.checks")
OPENER(luaopen_shadelua_comptime, "shadelua.comptime")
OPENER(luaopen_shadelua_generators, "shadelua.generators")
OPENER(luaopen_shadelua_generators_model, "shadelua.generators.model")
OPENER(luaopen_shadelua_gpu, "shadelua.gpu")
OPENER(luaopen_shadelua_gpu_png, "shadelua.gpu.png")
OPENER(luaopen_shadelua_layout, "shadelua.layout")
OPENER(luaopen_shadelua_printer, "shadelua.printer")
OPENER(luaopen_shadelua_spirv, "shadelua.spirv")
OPENER(luaopen_shadelua_targets, "shadelua.targets")
