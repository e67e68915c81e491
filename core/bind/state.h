// The Lua states that we make: the command's, and each worker's.
#ifndef SHADELUA_BIND_STATE_H
#define SHADELUA_BIND_STATE_H

#include <lua.h>

// As luaL_newstate, with an allocator that suits the many small tables of a printer. NULL if there is no memory.
lua_State *state_new(void);
void state_close(lua_State *L);

#endif
