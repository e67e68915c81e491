// The libFuzzer target. It hands each input to tests/fuzz/campaign.lua, in a Lua state like the command's.
//
//   fuzzer --format=shade|ir|spirv --folder=FOLDER --seconds=N [LIBFUZZER OPTION]... [CORPUS or INPUT]...
#include "host/host.h"

#include <lauxlib.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

// What the campaign gives, which stays at the bottom of the stack.
enum { TRY = 1, MUTATE, SECONDS };

static lua_State *state;

// libFuzzer counts these as coverage, so it also keeps an input that reaches a new line of Lua.
__attribute__((section("__libfuzzer_extra_counters"))) static uint8_t lines_reached[1 << 16];

static void note_line(lua_State *L, lua_Debug *frame) {
    lua_getinfo(L, "S", frame);
    uint64_t file = (uintptr_t)frame->source * 0x9E3779B97F4A7C15U >> 32;
    lines_reached[(file + (uint64_t)frame->currentline) % sizeof lines_reached] = 1;
}

static void call(int argument_count, int result_count) {
    if (lua_pcall(state, argument_count, result_count, 0) == LUA_OK) return;
    (void)fprintf(stderr, "fuzzer: %s\n", luaL_tolstring(state, -1, NULL));
    abort();
}

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    state = luaL_newstate();
    host_open(state, (*arguments)[0]);
    luaL_loadfile(state, SOURCE_FOLDER "/tests/fuzz/campaign.lua");
    lua_pushliteral(state, SOURCE_FOLDER);
    lua_newtable(state);
    for (int i = 1; i < *count; i++) {
        lua_pushstring(state, (*arguments)[i]);
        lua_seti(state, -2, i);
    }
    call(2, SECONDS);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    lua_pushvalue(state, TRY);
    lua_pushlstring(state, (const char *)data, size);
    lua_sethook(state, note_line, LUA_MASKLINE, 0);
    call(1, 0);
    lua_sethook(state, NULL, 0, 0);
    return 0;
}

// libFuzzer's own limit is on the clock, which says little on a busy machine. The signal asks it to finish.
static void stop_when_time_is_spent(void) {
    if ((double)clock() / CLOCKS_PER_SEC > lua_tonumber(state, SECONDS)) (void)raise(SIGUSR1);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    stop_when_time_is_spent();
    lua_pushvalue(state, MUTATE);
    lua_pushlstring(state, (const char *)data, size);
    lua_pushinteger(state, seed);
    call(2, 1);
    size_t length = 0;
    const char *mutant = lua_tolstring(state, -1, &length);
    if (mutant && length <= max_size) {
        memcpy(data, mutant, length);
    } else {
        length = LLVMFuzzerMutate(data, size, max_size);
    }
    lua_pop(state, 1);
    return length;
}
