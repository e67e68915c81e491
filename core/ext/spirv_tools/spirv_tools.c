// `shadelua.ext.spirv_tools`: validates, disassembles and optimises SPIR-V. Its contract is spirv_tools.d.lua.
#include "ext/export.h"
#include "ext/spirv_tools/optimizer.h"
#include "ext/spirv_tools/pool.h"

#include <lauxlib.h>
#include <string.h>

static const char CALL_TYPE[] = "shadelua.spirv_tools.call";

// All that one call owns. It is closed when the Lua function returns or raises an error.
typedef struct Call {
    spv_const_binary_t module;
    spv_context context;
    spv_validator_options options;
    spv_diagnostic diagnostic;
    spv_text text;
    spv_binary binary;
} Call;

static int close_call(lua_State *L) {
    Call *call = lua_touserdata(L, 1);
    spvContextDestroy(call->context);
    spvValidatorOptionsDestroy(call->options);
    spvDiagnosticDestroy(call->diagnostic);
    spvTextDestroy(call->text);
    spvBinaryDestroy(call->binary);
    return 0;
}

// The first argument is the module. A Lua string is aligned for any word.
static Call *begin_call(lua_State *L, spv_target_env environment) {
    size_t size;
    const void *bytes = luaL_checklstring(L, 1, &size);
    luaL_argcheck(L, size % sizeof(uint32_t) == 0, 1, "SPIR-V is a whole number of 32-bit words");
    Call *call = lua_newuserdatauv(L, sizeof *call, 0);
    Call fresh = {.module = {bytes, size / sizeof(uint32_t)}};
    memcpy(call, &fresh, sizeof fresh); // `module` has const members
    luaL_setmetatable(L, CALL_TYPE);
    lua_toclose(L, -1);
    call->context = spvContextCreate(environment);
    if (!call->context) luaL_error(L, "SPIRV-Tools does not support this environment");
    return call;
}

static spv_target_env check_environment(lua_State *L, int argument) {
    const char *name = luaL_checkstring(L, argument);
    spv_target_env environment = SPV_ENV_UNIVERSAL_1_0;
    if (spvParseTargetEnv(name, &environment)) return environment;
    // Older releases stop at Vulkan 1.3, which has the same SPIR-V version.
    if (strcmp(name, "vulkan1.4") != 0) luaL_argerror(L, argument, lua_pushfstring(L, "unknown environment %s", name));
    return SPV_ENV_VULKAN_1_3;
}

// nil, the message, and the number of the instruction at fault if there is one.
static int push_failure(lua_State *L, const Call *call) {
    luaL_pushfail(L);
    const char *message = call->diagnostic ? call->diagnostic->error : "SPIRV-Tools failed and gave no reason";
    size_t length = strlen(message);
    while (length && message[length - 1] == '\n') length--;
    lua_pushlstring(L, message, length);
    if (!call->diagnostic || !call->diagnostic->position.index) return 2;
    lua_pushinteger(L, (lua_Integer)call->diagnostic->position.index);
    return 3;
}

static bool is_valid(Call *call, bool explain) {
    spvValidatorOptionsSetFriendlyNames(call->options, explain);
    spv_diagnostic *diagnostic = explain ? &call->diagnostic : NULL;
    pool_open();
    spv_result_t result = spvValidateWithOptions(call->context, call->options, &call->module, diagnostic);
    pool_close();
    return result == SPV_SUCCESS;
}

static int validate(lua_State *L) {
    bool allows_scalar_layout = lua_toboolean(L, 3);
    Call *call = begin_call(L, check_environment(L, 2));
    call->options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetScalarBlockLayout(call->options, allows_scalar_layout);
    // Working out friendly names is slow, so only a failure pays for them.
    if (!is_valid(call, false) && !is_valid(call, true)) return push_failure(L, call);
    lua_pushboolean(L, true);
    return 1;
}

static int disassemble(lua_State *L) {
    Call *call = begin_call(L, SPV_ENV_UNIVERSAL_1_6);
    uint32_t style = SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT;
    if (spvBinaryToText(call->context, call->module.code, call->module.wordCount, style, &call->text,
                        &call->diagnostic) != SPV_SUCCESS) {
        return push_failure(L, call);
    }
    lua_pushlstring(L, call->text->str, call->text->length);
    return 1;
}

static int optimize(lua_State *L) {
    spv_target_env environment = check_environment(L, 2);
    Call *call = begin_call(L, environment);
    pool_open();
    bool is_optimized = optimize_module(environment, &call->module, &call->binary, &call->diagnostic);
    pool_close();
    if (!is_optimized) return push_failure(L, call);
    lua_pushlstring(L, (const char *)call->binary->code, call->binary->wordCount * sizeof(uint32_t));
    return 1;
}

SHADELUA_EXPORT int luaopen_shadelua_ext_spirv_tools(lua_State *L) {
    luaL_newmetatable(L, CALL_TYPE);
    lua_pushcfunction(L, close_call);
    lua_setfield(L, -2, "__close");

    static const luaL_Reg functions[] = {
        {"validate", validate}, {"disassemble", disassemble}, {"optimize", optimize}, {NULL, NULL}};
    luaL_newlib(L, functions);
    lua_pushstring(L, spvSoftwareVersionString());
    lua_setfield(L, -2, "version");
    return 1;
}
