// `shadelua.ext.glslang`: preprocesses GLSL, and compiles it to SPIR-V. Its contract is glslang.d.lua.
#include "ext/export.h"
#include "ext/glslang/front_end.h"

#include <lauxlib.h>
#include <limits.h>

static const char RESULT_TYPE[] = "shadelua.glslang.result";

// What stands on the stack while glslang runs.
enum { REQUEST = 1, INCLUDE, INCLUDED_NAME, INCLUDED_TEXT };

typedef struct Inclusion {
    lua_State *L;
    const char *wanted, *includer;
    bool is_local;
    bool has_raised; // the error is at INCLUDED_NAME
} Inclusion;

static int call_include(lua_State *L) {
    const Inclusion *inclusion = lua_touserdata(L, 1);
    lua_pushstring(L, inclusion->wanted);
    lua_pushstring(L, inclusion->includer);
    lua_pushboolean(L, inclusion->is_local);
    lua_call(L, 3, 2);
    return 2;
}

// No Lua error may jump across glslang's frames.
static bool include(void *context, const char *wanted, const char *includer, bool is_local, GlslText *name,
                    GlslText *text) {
    Inclusion *inclusion = context;
    lua_State *L = inclusion->L;
    if (inclusion->has_raised) return false;
    *inclusion = (Inclusion){L, wanted, includer, is_local, false};
    lua_pushcfunction(L, call_include);
    lua_pushlightuserdata(L, inclusion);
    lua_pushvalue(L, INCLUDE);
    inclusion->has_raised = lua_pcall(L, 2, 2, 0) != LUA_OK;
    if (!inclusion->has_raised) lua_replace(L, INCLUDED_TEXT);
    lua_replace(L, INCLUDED_NAME);
    if (inclusion->has_raised || lua_type(L, INCLUDED_NAME) != LUA_TSTRING ||
        lua_type(L, INCLUDED_TEXT) != LUA_TSTRING) {
        return false;
    }
    name->bytes = lua_tolstring(L, INCLUDED_NAME, &name->length);
    text->bytes = lua_tolstring(L, INCLUDED_TEXT, &text->length);
    return true;
}

// The string stays on the stack, so that it lives as long as the call.
static const char *keep_string(lua_State *L, int table, const char *key, size_t *length) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    luaL_argcheck(L, lua_getfield(L, table, key) == LUA_TSTRING, REQUEST, key);
    return lua_tolstring(L, -1, length);
}

static int integer_field(lua_State *L, const char *key) {
    lua_getfield(L, REQUEST, key);
    int value = (int)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return value;
}

static GlslUnit read_unit(lua_State *L, int table) {
    GlslUnit unit = {0};
    unit.name = keep_string(L, table, "name", NULL);
    unit.preamble = keep_string(L, table, "preamble", NULL);
    unit.text.bytes = keep_string(L, table, "text", &unit.text.length);
    luaL_argcheck(L, unit.text.length <= INT_MAX, REQUEST, "the text is too long");
    keep_string(L, table, "stage", NULL);
    unit.stage = luaL_checkoption(L, -1, NULL, glsl_stage_names);
    return unit;
}

static int close_result(lua_State *L) {
    glsl_free(*(GlslResult **)lua_touserdata(L, 1));
    return 0;
}

static void push_text(lua_State *L, GlslText text) {
    lua_pushlstring(L, text.bytes, text.length);
}

static int push_overrun(lua_State *L, GlslOverrun overrun) {
    luaL_pushfail(L);
    lua_pushliteral(L, "");
    if (overrun == GLSL_OUT_OF_TIME) {
        lua_pushfstring(L, "glslang takes more than %d seconds over it", GLSL_MOST_SECONDS);
    } else {
        lua_pushfstring(L, "glslang asks for more than %d MB in all", GLSL_MOST_MEGABYTES);
    }
    return 3;
}

static int run(lua_State *L, bool only_preprocesses) {
    luaL_checktype(L, REQUEST, LUA_TTABLE);
    lua_settop(L, REQUEST);
    Inclusion inclusion = {.L = L};
    GlslRequest request = {.only_preprocesses = only_preprocesses, .context = &inclusion};
    if (lua_getfield(L, REQUEST, "include") == LUA_TFUNCTION) request.include = include;
    lua_settop(L, INCLUDED_TEXT);
    request.spirv_minor = integer_field(L, "spirv_minor");
    luaL_argcheck(L, request.spirv_minor >= 0 && request.spirv_minor <= 6, REQUEST, "no such version");
    request.loose_binding = (uint32_t)integer_field(L, "loose_binding");
    if (lua_getfield(L, REQUEST, "loose_block") == LUA_TSTRING) request.loose_block = lua_tostring(L, -1);
    while (request.unit_count < GLSL_STAGE_COUNT && lua_rawgeti(L, REQUEST, request.unit_count + 1) == LUA_TTABLE) {
        request.units[request.unit_count++] = read_unit(L, lua_gettop(L));
    }

    GlslResult **result = (GlslResult **)lua_newuserdatauv(L, sizeof *result, 0);
    *result = NULL;
    luaL_setmetatable(L, RESULT_TYPE);
    lua_toclose(L, -1);
    GlslOverrun overrun = GLSL_WITHIN_LIMITS;
    *result = glsl_run(&request, &overrun);
    if (inclusion.has_raised) {
        lua_pushvalue(L, INCLUDED_NAME);
        return lua_error(L);
    }
    if (!*result) return push_overrun(L, overrun);
    if (glsl_has_succeeded(*result)) {
        lua_createtable(L, request.unit_count, 0);
        for (int i = 0; i < request.unit_count; i++) {
            push_text(L, glsl_output(*result, i));
            lua_rawseti(L, -2, i + 1);
        }
    } else {
        luaL_pushfail(L);
    }
    push_text(L, glsl_log(*result));
    return 2;
}

static int compile(lua_State *L) {
    return run(L, false);
}

static int preprocess(lua_State *L) {
    return run(L, true);
}

SHADELUA_EXPORT int luaopen_shadelua_ext_glslang(lua_State *L) {
    luaL_newmetatable(L, RESULT_TYPE);
    lua_pushcfunction(L, close_result);
    lua_setfield(L, -2, "__close");

    static const luaL_Reg functions[] = {{"compile", compile}, {"preprocess", preprocess}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
