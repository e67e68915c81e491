// The Lua state that the command runs in. host.d.lua describes the `shadelua.host` module.
#ifndef SHADELUA_HOST_HOST_H
#define SHADELUA_HOST_HOST_H

#include <lua.h>
#include <stdbool.h>

// Asks for the start of malloc's heap to be one huge page, where the system has them. Call it first, or not at all.
void host_prepare_heap(void);

// Opens Lua's libraries, and makes `require` find ours before any file. `executable` is the command's real path.
// May raise a Lua error.
void host_open(lua_State *L, const char *executable);
// The second half of that, for a state that has its libraries already.
void host_add_modules(lua_State *L, const char *executable);
// Pushes the function of one of our Lua modules, if there is one of that name.
bool host_push_module(lua_State *L, const char *name);

// Adds the functions on files and terminals to the table on top of the stack.
void host_add_system_functions(lua_State *L);
// The same for the functions that only builds use.
void host_add_tree_functions(lua_State *L);
// The same for those on the terminal's size and Ctrl-C.
void host_add_terminal_functions(lua_State *L);

#endif
