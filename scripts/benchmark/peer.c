// The Lua module `bench_peer`: glslang in this process, and programs started without a shell.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for wait4
#include "ext/export.h"

#include <fcntl.h>
#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <lauxlib.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

// compile(text) -> the size in bytes of the compute shader's SPIR-V, or 0 if it has errors
static int compile(lua_State *L) {
    const glslang_input_t input = {
        .language = GLSLANG_SOURCE_GLSL,
        .stage = GLSLANG_STAGE_COMPUTE,
        .client = GLSLANG_CLIENT_VULKAN,
        .client_version = GLSLANG_TARGET_VULKAN_1_3,
        .target_language = GLSLANG_TARGET_SPV,
        .target_language_version = GLSLANG_TARGET_SPV_1_6,
        .code = luaL_checkstring(L, 1),
        .default_version = 100,
        .default_profile = GLSLANG_NO_PROFILE,
        .messages = GLSLANG_MSG_DEFAULT_BIT,
        .resource = glslang_default_resource(),
    };
    // The defaults would validate, which the side measured against this does not.
    glslang_spv_options_t options = {.disable_optimizer = true, .validate = false};
    glslang_shader_t *shader = glslang_shader_create(&input);
    glslang_program_t *program = glslang_program_create();
    glslang_program_add_shader(program, shader);
    size_t words = 0;
    if (glslang_shader_preprocess(shader, &input) && glslang_shader_parse(shader, &input) &&
        glslang_program_link(program, GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT)) {
        glslang_program_SPIRV_generate_with_options(program, input.stage, &options);
        words = glslang_program_SPIRV_get_size(program);
    }
    glslang_program_delete(program);
    glslang_shader_delete(shader);
    lua_pushinteger(L, 4 * (lua_Integer)words);
    return 1;
}

// spawn(program, argument...) -> whether it ran and succeeded, and the most kilobytes that it held. It has no input,
// and its standard output is dropped.
static int spawn(lua_State *L) {
    enum { MOST_WORDS = 16 };
    char *words[MOST_WORDS + 1] = {(char *)luaL_checkstring(L, 1)};
    luaL_argcheck(L, lua_gettop(L) <= MOST_WORDS, MOST_WORDS, "too many arguments");
    for (int i = 1; i < lua_gettop(L); i++) words[i] = (char *)luaL_checkstring(L, i + 1);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    int status = 1;
    struct rusage usage = {0};
    if (posix_spawnp(&child, words[0], &actions, NULL, words, environ) == 0) wait4(child, &status, 0, &usage);
    posix_spawn_file_actions_destroy(&actions);
    lua_pushboolean(L, status == 0);
    lua_pushinteger(L, usage.ru_maxrss);
    return 2;
}

static bool wait_for(int terminal, const char *prompt) {
    char screen[1024] = "";
    for (size_t length = 0; !strstr(screen, prompt);) {
        ssize_t count = read(terminal, screen + length, sizeof screen - 1 - length);
        if (count <= 0) return false;
        length += (size_t)count;
    }
    return true;
}

// reach_prompt(program, prompt) -> whether it showed the prompt on a new terminal, and then left at Ctrl-D
static int reach_prompt(lua_State *L) {
    char *words[] = {(char *)luaL_checkstring(L, 1), NULL};
    const char *prompt = luaL_checkstring(L, 2);
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    const char *path = terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0 ? ptsname(terminal) : NULL;
    if (!path) return luaL_fileresult(L, 0, "a pseudo-terminal");

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addclose(&actions, terminal);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, path, O_RDWR | O_NOCTTY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDIN_FILENO, STDOUT_FILENO);
    pid_t child;
    int status = 1;
    bool has_started = posix_spawn(&child, words[0], &actions, NULL, words, environ) == 0;
    if (has_started && wait_for(terminal, prompt) && write(terminal, "\4", 1) == 1) waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    close(terminal);
    lua_pushboolean(L, status == 0);
    return 1;
}

// peak_kilobytes() -> the most memory that any finished program has held
static int peak_kilobytes(lua_State *L) {
    struct rusage usage = {0};
    getrusage(RUSAGE_CHILDREN, &usage);
    lua_pushinteger(L, usage.ru_maxrss);
    return 1;
}

SHADELUA_EXPORT int luaopen_bench_peer(lua_State *L) {
    static const luaL_Reg functions[] = {{"compile", compile},
                                         {"spawn", spawn},
                                         {"reach_prompt", reach_prompt},
                                         {"peak_kilobytes", peak_kilobytes},
                                         {NULL, NULL}};
    glslang_initialize_process();
    luaL_newlib(L, functions);
    return 1;
}
