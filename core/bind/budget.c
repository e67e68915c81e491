// Calls a Lua function, and stops it if it runs away.
#include "bind/functions.h"

#include <stdio.h>
#include <time.h>

enum { STEPS_PER_LOOK = 1000 };

// It is the allocator's user data, which is how every coroutine finds it.
typedef struct Budget {
    lua_Alloc allocate;
    void *allocator_data;
    int64_t bytes_left;
    lua_Integer steps_left;
    double deadline;
    const char *exhausted; // what ran out
    char place[LUA_IDSIZE + 16];
} Budget;

static double processor_seconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void *allocate_within_budget(void *data, void *block, size_t old_size, size_t new_size) {
    Budget *budget = data;
    int64_t growth = (int64_t)new_size - (block ? (int64_t)old_size : 0);
    if (growth > budget->bytes_left) return NULL;
    void *moved = budget->allocate(budget->allocator_data, block, old_size, new_size);
    if (moved || !new_size) budget->bytes_left -= growth;
    return moved;
}

static void spend_steps(lua_State *L, lua_Debug *frame) {
    void *data = NULL;
    if (lua_getallocf(L, &data) != allocate_within_budget) {
        lua_sethook(L, NULL, 0, 0); // a coroutine that outlived the call
        return;
    }
    Budget *budget = data;
    if (!budget->exhausted) {
        budget->steps_left -= STEPS_PER_LOOK;
        if (budget->steps_left >= 0 && processor_seconds() < budget->deadline) return;
        budget->exhausted = budget->steps_left < 0 ? "steps" : "time";
        lua_getinfo(L, "Sl", frame);
        (void)snprintf(budget->place, sizeof budget->place, "%s:%d", frame->short_src, frame->currentline);
    }
    // From now on every instruction raises, so a `pcall` cannot keep the function going.
    lua_sethook(L, spend_steps, LUA_MASKCOUNT, 1);
    // With these words Lua raises a memory error, which alone calls no `xpcall` handler. One would run unwatched here.
    lua_pushliteral(L, "not enough memory");
    lua_error(L);
}

static int call_within(lua_State *L) {
    Budget budget = {.bytes_left = ARENA_LIMIT, .steps_left = luaL_checkinteger(L, 1)};
    luaL_checktype(L, 3, LUA_TFUNCTION);
    double start = processor_seconds();
    budget.deadline = start + luaL_checknumber(L, 2);
    budget.allocate = lua_getallocf(L, &budget.allocator_data);
    lua_Hook outer_hook = lua_gethook(L);
    int outer_mask = lua_gethookmask(L), outer_count = lua_gethookcount(L);

    lua_setallocf(L, allocate_within_budget, &budget);
    lua_sethook(L, spend_steps, LUA_MASKCOUNT, STEPS_PER_LOOK);
    int status = lua_pcall(L, lua_gettop(L) - 3, 2, 0);
    lua_sethook(L, outer_hook, outer_mask, outer_count);
    lua_setallocf(L, budget.allocate, budget.allocator_data);

    if (status == LUA_ERRMEM && !budget.exhausted) budget.exhausted = "memory";
    lua_pushstring(L, budget.exhausted ? budget.exhausted : status == LUA_OK ? "done" : "error");
    lua_replace(L, 1);
    lua_pushnumber(L, processor_seconds() - start);
    lua_replace(L, 2);
    if (budget.exhausted) {
        lua_settop(L, 2);
        lua_pushstring(L, budget.place[0] ? budget.place : NULL);
    }
    return lua_gettop(L);
}

const luaL_Reg budget_functions[] = {{"call_within", call_within}, {NULL, NULL}};
