// A module on its way to one target.
#include "bind/functions.h"
#include "bind/snapshot.h"
#include "check/workspace.h"
#include "ir/text_form.h"
#include "ir/weight.h"

enum { MAX_TABLES_WEIGHT = 1500000 };

static int describe_interface(lua_State *L) {
    static const char *const details[] = {"brief", "whole", "pipeline", NULL};
    Object *self = object_self(L, OBJECT_PROGRAM);
    push_interface(L, &self->arena, self->program.module, (InterfaceDetail)luaL_checkoption(L, 2, NULL, details));
    return 1;
}

// Sets `number` to the integer at `key` of the table on top, if it has one.
static void take_number(lua_State *L, const char *key, uint32_t *number) {
    if (lua_getfield(L, -1, key) == LUA_TNUMBER) *number = (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
}

// An input that the code reaches stays whether it is listed or not.
static int unlist_inputs(lua_State *L) {
    const IrModule *module = object_self(L, OBJECT_PROGRAM)->program.module;
    luaL_checktype(L, 2, LUA_TTABLE);
    VEC_EACH (IrEntry *const, entry, &module->entries) {
        IrGlobalList *listed = &(*entry)->listed;
        uint32_t kept = 0;
        VEC_EACH (IrGlobal *const, global, listed) {
            bool is_named = lua_geti(L, 2, (*global)->location) != LUA_TNIL;
            lua_pop(L, 1);
            if (!is_named || (*global)->role != ROLE_INPUT || (*global)->built_in) listed->items[kept++] = *global;
        }
        listed->count = kept;
    }
    return 0;
}

static int renumber(lua_State *L) {
    enum { BINDINGS = 2, OUTPUTS, INPUTS };
    const IrModule *module = object_self(L, OBJECT_PROGRAM)->program.module;
    for (int argument = BINDINGS; argument <= INPUTS; argument++) luaL_checktype(L, argument, LUA_TTABLE);
    VEC_EACH (IrGlobal *const, item, &module->globals) {
        IrGlobal *global = *item;
        if (!global->is_numbered) continue;
        int found = role_is_descriptor(global->role)
                        ? lua_getfield(L, BINDINGS, global->name->text)
                        : lua_geti(L, global->role == ROLE_OUTPUT ? OUTPUTS : INPUTS, global->location);
        if (found == LUA_TTABLE) {
            take_number(L, "set", &global->set);
            take_number(L, "binding", &global->binding);
            take_number(L, "location", &global->location);
        }
        lua_pop(L, 1);
    }
    return 0;
}

static int built_ins(lua_State *L) {
    const IrModule *module = object_self(L, OBJECT_PROGRAM)->program.module;
    bool is_listed[BUILT_IN_COUNT] = {[BUILT_IN_NONE] = true};
    lua_createtable(L, 2, 0);
    VEC_EACH (IrGlobal *const, global, &module->globals) {
        BuiltIn built_in = (*global)->built_in;
        if (!is_listed[built_in]) append_string(L, built_in_table[built_in].name);
        is_listed[built_in] = true;
    }
    return 1;
}

static int free_program(lua_State *L) {
    object_free(object_self(L, OBJECT_PROGRAM));
    return 0;
}

static const IrModule *check_text(Arena *arena, const char *text, Diagnostics *diagnostics) {
    Workspace *workspace = workspace_new(arena, (FileSystem){0}); // with no folder to look in, it reads no file
    workspace->sees_stand_ins = true;
    workspace_parse_root(workspace, "<stand-ins>", false, "stand_ins_used", text, strlen(text));
    return check_workspace(arena, workspace, &(CheckRequest){.target = {.name = "cpu", .family = "cpu"}}, diagnostics)
        .module;
}

static bool flag_field(lua_State *L, int table, const char *key) {
    lua_getfield(L, table, key);
    bool flag = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return flag;
}

static Packing packing_field(lua_State *L, int table, const char *key) {
    const char *name = lua_getfield(L, table, key) == LUA_TSTRING ? lua_tostring(L, -1) : "";
    Packing packing = PACKING_COUNT - 1;
    while (packing != PACKING_EXACT && strcmp(name, packing_names[packing]) != 0) packing--;
    lua_pop(L, 1);
    return packing;
}

static PassOptions read_pass_options(lua_State *L, int table) {
    luaL_checktype(L, table, LUA_TTABLE);
    PassOptions options = {.check_text = check_text,
                           .uniform_packing = packing_field(L, table, "uniform_layout"),
                           .storage_packing = packing_field(L, table, "storage_layout"),
                           .push_packing = packing_field(L, table, "push_layout"),
                           .flip_y = flag_field(L, table, "flip_y"),
                           .depth_from_minus_one = flag_field(L, table, "depth_from_minus_one"),
                           .verify = flag_field(L, table, "verify")};
    int top = lua_gettop(L);
    bool has_list = lua_getfield(L, table, "stand_ins") == LUA_TTABLE;
    for (lua_Integer i = 1; has_list && lua_geti(L, top + 1, i) == LUA_TSTRING; i++) {
        options.stand_ins |= stand_ins_by_name(lua_tostring(L, -1));
        lua_pop(L, 1);
    }
    lua_settop(L, top);
    return options;
}

static int lower(lua_State *L) {
    Object *self = object_self(L, OBJECT_PROGRAM);
    PassSet passes = (PassSet)luaL_checkinteger(L, 2) & (PASS_BIT(COUNT) - 1);
    PassOptions options = read_pass_options(L, 3);
    if (!(passes & ~self->program.done)) return 0;
    Object *scratch = object_new(L, OBJECT_SCRATCH, 0);
    Diagnostics diagnostics = {.arena = &self->arena};
    Pass failed = program_lower(&scratch->arena, &self->program, passes, &options, &diagnostics);
    object_free(scratch);
    if (failed == PASS_COUNT && !diagnostics.error_count) return 0;
    push_diagnostics(L, self->program.module->sources, &diagnostics);
    lua_pushstring(L, failed == PASS_COUNT ? NULL : pass_names[failed]);
    return 2;
}

// The first argument, for whoever reads its code.
static const IrModule *settled_module(lua_State *L) {
    Program *program = &object_self(L, OBJECT_PROGRAM)->program;
    if (program->owed) {
        Object *scratch = object_new(L, OBJECT_SCRATCH, 0);
        program_settle(&scratch->arena, program);
        object_free(scratch);
        lua_pop(L, 1);
    }
    return program->module;
}

static int print_ir(lua_State *L) {
    const IrModule *module = settled_module(L);
    Object *scratch = object_new(L, OBJECT_SCRATCH, 0);
    Text text = {.arena = &scratch->arena};
    ir_print_module(&text, module);
    lua_pushlstring(L, text.bytes.items, text.bytes.count);
    object_free(scratch);
    return 1;
}

static int weigh(lua_State *L) {
    Object *self = object_self(L, OBJECT_PROGRAM);
    const IrModule *module = settled_module(L);
    Site excess;
    if (ir_weighs_at_most(&self->arena, module, MAX_TABLES_WEIGHT, &excess)) return 0;
    Diagnostics diagnostics = {.arena = &self->arena};
    Diagnostic *error = report_error(
        &diagnostics, site_user_span(module, excess),
        "the code is too large to print: here it passes %d instructions and parts of constants", MAX_TABLES_WEIGHT);
    diagnostic_hint(error, "put large tables in a buffer, and write `for` in place of a long `$for`");
    push_diagnostics(L, module->sources, &diagnostics);
    return 1;
}

static int tables(lua_State *L) {
    const IrModule *module = settled_module(L);
    Object *scratch = object_new(L, OBJECT_SCRATCH, 0);
    push_snapshot(L, &scratch->arena, module);
    object_free(scratch);
    return 1;
}

static int outline(lua_State *L) {
    const IrModule *module = settled_module(L);
    Object *scratch = object_new(L, OBJECT_SCRATCH, 0);
    push_outline(L, &scratch->arena, module);
    object_free(scratch);
    return 2;
}

static int body(lua_State *L) {
    const IrModule *module = settled_module(L);
    luaL_checktype(L, 2, LUA_TTABLE);
    uint64_t index = ((uint64_t)luaL_checkinteger(L, 3) >> ID_VALUE_BITS) - 1;
    luaL_argcheck(L, index < module->functions.count, 3, "no function has this id");
    Object *scratch = object_new(L, OBJECT_SCRATCH, 0);
    push_body(L, &scratch->arena, module, 2, module->functions.items[index]);
    object_free(scratch);
    return 1;
}

static int describe(lua_State *L) {
    Object *self = object_self(L, OBJECT_PROGRAM);
    push_description(L, &self->arena, settled_module(L), luaL_checkinteger(L, 2));
    return 1;
}

static int sources(lua_State *L) {
    const IrModule *module = object_self(L, OBJECT_PROGRAM)->program.module;
    lua_newtable(L);
    VEC_EACH (Source *const, each, &module->sources->sources) {
        const Source *source = *each;
        if (source->is_std || source->is_placeless || source->origin.start) continue;
        lua_createtable(L, 0, 2);
        set_string(L, "file", source->path);
        lua_pushlstring(L, source->text, source->length);
        lua_setfield(L, -2, "text");
        append(L);
    }
    return 1;
}

const luaL_Reg program_functions[] = {
    {"sources", sources},
    {"weigh", weigh},
    {"tables", tables},
    {"outline", outline},
    {"body", body},
    {"describe", describe},
    {"interface", describe_interface},
    {"renumber", renumber},
    {"unlist_inputs", unlist_inputs},
    {"built_ins", built_ins},
    {"free_program", free_program},
    {"lower", lower},
    {"print_ir", print_ir},
    {NULL, NULL},
};
