// The `shadelua` command: makes a Lua state and hands the arguments to lua/shadelua/cli.
#include "bind/state.h"
#include "host/host.h"

#include <lauxlib.h>
#include <stdio.h>
#include <stdlib.h>

enum { STATUS_BUG = 3, UNCOLLECTED_KILOBYTES = 2048 };

#ifdef __SANITIZE_ADDRESS__
enum { CHECKS_LEAKS = true };

// Keeps the drivers loaded, so that LeakSanitizer can tell what they keep from what we lose.
__attribute__((visibility("default"))) int dlclose(void *library) {
    (void)library;
    return 0;
}
#else
enum { CHECKS_LEAKS = false };
#endif

typedef struct Invocation {
    int count;
    char **arguments;
    char *executable;
    bool has_status;
    int status;
} Invocation;

// A script's `os.exit(status, true)` closes the state too, and has a status of its own.
static int leave(lua_State *L) {
    const Invocation *invocation = lua_touserdata(L, lua_upvalueindex(1));
    if (invocation->has_status && !CHECKS_LEAKS) exit(invocation->status);
    return 0;
}

// Closing a state runs the finalisers, the oldest last, and then frees every object. This one spares us the freeing.
static void leave_after_finalisers(lua_State *L, Invocation *invocation) {
    lua_newtable(L);
    lua_newtable(L);
    lua_pushlightuserdata(L, invocation);
    lua_pushcclosure(L, leave, 1);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    lua_rawsetp(L, LUA_REGISTRYINDEX, invocation);
}

static int run_command(lua_State *L) {
    Invocation *invocation = lua_touserdata(L, 1);
    // A step backwards puts off the first collection, so a short command has none.
    lua_gc(L, LUA_GCSTEP, -UNCOLLECTED_KILOBYTES);
    leave_after_finalisers(L, invocation);
    host_open(L, invocation->executable ? invocation->executable : "./shadelua");
    lua_getglobal(L, "require");
    lua_pushliteral(L, "shadelua.cli");
    lua_call(L, 1, 1);
    lua_getfield(L, -1, "main");
    lua_newtable(L);
    for (int i = 1; i < invocation->count; i++) {
        lua_pushstring(L, invocation->arguments[i]);
        lua_seti(L, -2, i);
    }
    lua_call(L, 1, 1);
    return 1;
}

// With symbolic links followed, so that ext/ is found beside it. The caller frees it.
static char *find_executable(const char *called_as) {
    char *path = realpath("/proc/self/exe", NULL);
    return path || !called_as ? path : realpath(called_as, NULL);
}

int main(int count, char **arguments) {
    host_prepare_heap();
    lua_State *L = state_new();
    if (!L) {
        (void)fputs("shadelua: error: out of memory\n", stderr);
        return STATUS_BUG;
    }
    Invocation invocation = {count, arguments, find_executable(arguments[0]), false, STATUS_BUG};
    lua_pushcfunction(L, run_command);
    lua_pushlightuserdata(L, &invocation);
    if (lua_pcall(L, 1, 1, 0) == LUA_OK) {
        invocation.status = (int)lua_tointeger(L, -1);
    } else {
        const char *message = lua_tostring(L, -1);
        (void)fprintf(stderr, "shadelua: error: internal error: %s\n", message ? message : "unknown");
    }
    invocation.has_status = true;
    state_close(L);
    free(invocation.executable);
    return invocation.status;
}
