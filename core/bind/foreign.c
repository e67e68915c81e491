// Reading and patching foreign SPIR-V. Each function takes the module's bytes first. foreign.d.lua has the contract.
#include "bind/foreign.h"

#include "bind/functions.h"
#include "spirv/cost.h"
#include "spirv/patch.h"

typedef struct Input {
    Object *scratch;
    Arena *arena;
    SpirvBinary binary;
    const char *fault;
} Input;

static Input open_input(lua_State *L) {
    size_t size = 0;
    const char *bytes = check_source(L, 1, &size);
    Input input = {.scratch = object_new(L, OBJECT_SCRATCH, 0)};
    input.arena = &input.scratch->arena;
    input.fault = spirv_parse(input.arena, bytes, size, &input.binary);
    return input;
}

// Returns the results on the stack, or nil and the fault.
static int close_input(lua_State *L, const Input *input, int result_count) {
    if (input->fault) {
        lua_pushnil(L);
        lua_pushstring(L, input->fault);
    }
    object_free(input->scratch);
    return input->fault ? 2 : result_count;
}

static void push_words(lua_State *L, const uint32_t *words, uint32_t count) {
    lua_pushlstring(L, (const char *)words, count * sizeof *words);
}

static void set_capabilities(lua_State *L, const Input *input) {
    lua_newtable(L);
    VEC_EACH (const SpirvInstruction, instruction, &input->binary.instructions) {
        if (instruction->opcode != SpvOpCapability) continue;
        const SpirvTerm *term = spirv_term(SPIRV_CAPABILITY, instruction->operands[0]);
        append_string(L, term ? spirv_name(term) : arena_format(input->arena, "%u", instruction->operands[0]));
    }
    lua_setfield(L, -2, "capabilities");
}

static void set_extensions(lua_State *L, const SpirvBinary *binary) {
    lua_newtable(L);
    VEC_EACH (const SpirvInstruction, instruction, &binary->instructions) {
        if (instruction->opcode == SpvOpExtension) append_string(L, spirv_string(instruction, 0, NULL));
    }
    lua_setfield(L, -2, "extensions");
}

static void set_modes(lua_State *L, const SpirvBinary *binary) {
    lua_newtable(L);
    VEC_EACH (const SpirvInstruction, instruction, &binary->instructions) {
        if (instruction->opcode != SpvOpExecutionMode) continue;
        const SpirvTerm *term = spirv_term(SPIRV_EXECUTION_MODE, instruction->operands[1]);
        if (!term) continue;
        lua_createtable(L, 0, 3);
        set_string(L, "name", spirv_name(term));
        set_integer(L, "entry", instruction->operands[0]);
        set_integer(L, "value", spirv_operand(instruction, 2));
        append(L);
    }
    lua_setfield(L, -2, "modes");
}

static void set_sources(lua_State *L, const Input *input) {
    const SpirvBinary *binary = &input->binary;
    lua_newtable(L);
    for (uint32_t i = 0; i < binary->first_function; i++) {
        const SpirvInstruction *source = &binary->instructions.items[i];
        if (source->opcode != SpvOpSource || source->operand_count < 4) continue;
        Text text = {.arena = input->arena};
        text_add(&text, spirv_string(source, 3, NULL));
        while (i + 1 < binary->first_function && binary->instructions.items[i + 1].opcode == SpvOpSourceContinued) {
            text_add(&text, spirv_string(&binary->instructions.items[++i], 0, NULL));
        }
        set_string(L, spirv_string(spirv_follow(binary, source, 2), 0, NULL), text_string(&text));
    }
    lua_setfield(L, -2, "sources");
}

// Each new compiler names a new language, which an older validator would refuse.
static void forget_new_languages(const SpirvBinary *binary) {
    VEC_EACH (const SpirvInstruction, source, &binary->instructions) {
        if (source->opcode != SpvOpSource || source->operands[0] <= SpvSourceLanguageSYCL) continue;
        *(uint32_t *)source->operands = SpvSourceLanguageUnknown;
    }
}

static int read_spirv(lua_State *L) {
    Input input = open_input(L);
    const SpirvBinary *binary = &input.binary;
    if (input.fault) return close_input(L, &input, 0);
    forget_new_languages(binary);
    lua_createtable(L, 0, 8);
    push_words(L, binary->words, binary->word_count);
    lua_setfield(L, -2, "code");
    set_string(L, "version", arena_format(input.arena, "%u.%u", binary->version / 10, binary->version % 10));
    set_capabilities(L, &input);
    set_extensions(L, binary);
    set_modes(L, binary);
    set_sources(L, &input);
    lua_newtable(L);
    SpirvEntryList entries = spirv_entries(input.arena, binary);
    VEC_EACH (const SpirvEntry, entry, &entries) append_string(L, foreign_entry_name(input.arena, &entries, entry));
    lua_setfield(L, -2, "entry_names");
    return close_input(L, &input, 1);
}

static int spirv_interface(lua_State *L) {
    const char *module = luaL_checkstring(L, 2);
    uint32_t chosen = (uint32_t)luaL_optinteger(L, 3, 0);
    Input input = open_input(L);
    if (!input.fault) input.fault = push_foreign_interface(L, input.arena, &input.binary, module, chosen);
    return close_input(L, &input, 2);
}

// glslang initialises a global with a store at the start of `main`, or in its declaration.
static int spirv_initial_values(lua_State *L) {
    Input input = open_input(L);
    const SpirvBinary *binary = &input.binary;
    if (input.fault) return close_input(L, &input, 0);
    lua_newtable(L);
    VEC_EACH (const SpirvInstruction, instruction, &binary->instructions) {
        if (instruction->opcode != SpvOpStore && instruction->opcode != SpvOpVariable) continue;
        const SpirvInstruction *variable =
            instruction->opcode == SpvOpStore ? spirv_follow(binary, instruction, 0) : instruction;
        if (!variable->notes.name || spirv_operand(variable, 0) != SpvStorageClassPrivate) continue;
        push_foreign_constant(L, input.arena, binary, spirv_follow(binary, instruction, 1));
        lua_setfield(L, -2, variable->notes.name);
    }
    return close_input(L, &input, 1);
}

enum { PATCH = 2 };

static uint32_t field_word(lua_State *L, int table, const char *key) {
    lua_getfield(L, table, key);
    uint32_t word = (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return word;
}

static uint32_t term_value(lua_State *L, SpirvTable table, const char *name) {
    const SpirvTerm *term = name ? spirv_term_by_name(table, name) : NULL;
    return term ? term->value : (uint32_t)luaL_argerror(L, PATCH, "SPIR-V has no such name");
}

static void read_setting(lua_State *L, Arena *arena, SpirvPatch *patch) {
    SpirvSetting setting = {.id = field_word(L, -1, "id")};
    setting.kind = term_value(L, SPIRV_DECORATION, field_string(L, -1, "kind", arena));
    int type = lua_getfield(L, -1, "value");
    setting.has_value = type != LUA_TNIL;
    setting.value =
        type == LUA_TSTRING ? term_value(L, SPIRV_BUILT_IN, lua_tostring(L, -1)) : (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    VEC_PUSH(arena, &patch->settings, setting);
}

static void read_mode(lua_State *L, Arena *arena, SpirvPatch *patch) {
    SpirvAddedMode mode = {.model = field_word(L, -1, "model")};
    lua_rawgeti(L, -1, 1);
    uint32_t kind = term_value(L, SPIRV_EXECUTION_MODE, pop_string(L, arena));
    VEC_PUSH(arena, &mode.words, kind);
    for (lua_Integer i = 2; lua_rawgeti(L, -1, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
        VEC_PUSH(arena, &mode.words, (uint32_t)lua_tointeger(L, -1));
    }
    lua_pop(L, 1);
    VEC_PUSH(arena, &patch->modes, mode);
}

static void read_source_text(lua_State *L, Arena *arena, SpirvPatch *patch) {
    SpirvSourceText source = {field_string(L, -1, "name", arena), field_string(L, -1, "path", arena),
                              field_string(L, -1, "text", arena)};
    luaL_argcheck(L, source.name && source.path && source.text, PATCH, "a source is not whole");
    VEC_PUSH(arena, &patch->sources, source);
}

static void read_list(lua_State *L, const char *key, void (*read)(lua_State *, Arena *, SpirvPatch *), Arena *arena,
                      SpirvPatch *patch) {
    int top = lua_gettop(L);
    if (lua_getfield(L, PATCH, key) == LUA_TTABLE) {
        for (lua_Integer i = 1; lua_rawgeti(L, -1, i) == LUA_TTABLE; i++, lua_pop(L, 1)) read(L, arena, patch);
    }
    lua_settop(L, top);
}

static int patch_spirv(lua_State *L) {
    luaL_checktype(L, PATCH, LUA_TTABLE);
    Input input = open_input(L);
    if (input.fault) return close_input(L, &input, 0);
    Arena *arena = input.arena;
    SpirvPatch patch = {.version = field_word(L, PATCH, "version"), .entry = field_word(L, PATCH, "entry")};
    luaL_argcheck(L, patch.entry <= spirv_entries(arena, &input.binary).count, PATCH, "no such entry point");
    patch.entry_name = field_string(L, PATCH, "entry_name", arena);
    patch.name_prefix = field_string(L, PATCH, "name_prefix", arena);
    const char *strip = field_string(L, PATCH, "strip", arena);
    if (strip) patch.strip = strcmp(strip, "lines") == 0 ? SPIRV_STRIP_LINES : SPIRV_STRIP_ALL;
    read_list(L, "decorations", read_setting, arena, &patch);
    read_list(L, "modes", read_mode, arena, &patch);
    read_list(L, "sources", read_source_text, arena, &patch);
    SpirvWords words = spirv_patch(arena, &input.binary, &patch);
    push_words(L, words.items, words.count);
    return close_input(L, &input, 1);
}

static int change_clip_space(lua_State *L) {
    SpirvClipChange change = {(float)luaL_checknumber(L, 2), (float)luaL_checknumber(L, 3),
                              (float)luaL_checknumber(L, 4), lua_toboolean(L, 5)};
    Input input = open_input(L);
    if (input.fault) return close_input(L, &input, 0);
    SpirvWords words = spirv_change_clip_space(input.arena, &input.binary, change);
    if (words.count) push_words(L, words.items, words.count);
    return close_input(L, &input, words.count ? 1 : 0);
}

static int find_excess(lua_State *L) {
    Object *scratch = object_new(L, OBJECT_SCRATCH, 0);
    size_t size = 0;
    const char *bytes = luaL_checklstring(L, 1, &size);
    SpirvExcess excess = spirv_excess(&scratch->arena, bytes, size);
    lua_pushstring(L, excess.to_validate);
    lua_pushstring(L, excess.to_optimize);
    object_free(scratch);
    return 2;
}

const luaL_Reg foreign_functions[] = {
    {"spirv_excess", find_excess},
    {"read_spirv", read_spirv},
    {"spirv_interface", spirv_interface},
    {"spirv_initial_values", spirv_initial_values},
    {"patch_spirv", patch_spirv},
    {"change_clip_space", change_clip_space},
    {NULL, NULL},
};
