// A module that has been checked, read from IR text or lifted from SPIR-V.
#include "bind/asker.h"
#include "check/callable.h"
#include "ir/builder.h"
#include "ir/text_form.h"
#include "spirv/reader.h"

static int read_ir(lua_State *L) {
    size_t length = 0;
    const char *text = check_source(L, 1, &length);
    const char *path = luaL_checkstring(L, 2);
    Object *self = object_new(L, OBJECT_CHECKED, 0);
    Arena *arena = &self->arena;
    NameTable *names = ARENA_NEW(arena, NameTable);
    SourceSet *sources = ARENA_NEW(arena, SourceSet);
    names->arena = sources->arena = arena;
    const Source *source = source_add(sources, arena_format(arena, "%s", path), text, length);
    Diagnostics diagnostics = {.arena = arena};
    self->checked.module = ir_read_module(arena, names, sources, source, &diagnostics);
    if (!self->checked.module) lua_pushnil(L);
    push_diagnostics(L, sources, &diagnostics);
    if (!self->checked.module) object_free(self);
    return 2;
}

static int lift_spirv(lua_State *L) {
    static const char *const clips[] = {
        [SOURCE_CLIP_VULKAN] = "vulkan", [SOURCE_CLIP_OPENGL] = "opengl", [SOURCE_CLIP_Y_UP] = "y-up", NULL};
    size_t size = 0;
    const char *code = check_source(L, 1, &size);
    const char *name = luaL_checkstring(L, 2);
    SourceClip clip = (SourceClip)luaL_checkoption(L, 4, "vulkan", clips);
    Object *scratch = object_new(L, OBJECT_SCRATCH, 0);
    Object *self = object_new(L, OBJECT_CHECKED, 0);
    Arena *arena = &self->arena;
    NameTable *names = ARENA_NEW(arena, NameTable);
    SourceSet *sources = ARENA_NEW(arena, SourceSet);
    names->arena = sources->arena = arena;
    IrModule *module = ir_module_new(arena, names, sources, NULL, name_of(names, name));
    Diagnostics diagnostics = {.arena = arena};
    SpirvBinary binary;
    const char *fault = spirv_parse(&scratch->arena, code, size, &binary);
    if (fault) report_error(&diagnostics, (Span){0}, "this is not valid SPIR-V: %s", fault);
    if (!fault && spirv_lift(&scratch->arena, &binary, clip, module, &diagnostics)) self->checked.module = module;
    object_free(scratch);
    if (!self->checked.module) lua_pushnil(L);
    push_diagnostics(L, sources, &diagnostics);
    if (!self->checked.module) object_free(self);
    return 2;
}

static int entry_names(lua_State *L) {
    const IrModule *module = object_self(L, OBJECT_CHECKED)->checked.module;
    lua_createtable(L, (int)module->entries.count, 0);
    VEC_EACH (IrEntry *const, entry, &module->entries) append_string(L, (*entry)->function->name->text);
    return 1;
}

static int entry_stages(lua_State *L) {
    const IrModule *module = object_self(L, OBJECT_CHECKED)->checked.module;
    lua_createtable(L, (int)module->entries.count, 0);
    VEC_EACH (IrEntry *const, entry, &module->entries) append_string(L, stage_names[(*entry)->stage]);
    return 1;
}

static int declares_option(lua_State *L) {
    const Checker *checker = object_self(L, OBJECT_CHECKED)->checked.checker;
    lua_pushboolean(L, checker && check_declares_option(checker, luaL_checkstring(L, 2)));
    return 1;
}

// IR text has no scopes, so a type is a number's or a declared one's name, bare or qualified.
static const Type *type_in_ir(const IrModule *module, const char *text, Diagnostics *diagnostics) {
    const Type *found = type_numeric_by_name(module->types, text);
    Nearest nearest = {.wanted = text};
    for (uint32_t id = 0; !found && id < module->types->all.count; id++) {
        const Type *type = module->types->all.items[id];
        if (type->kind != TYPE_RECORD && type->kind != TYPE_ENUM) continue;
        const char *qualified = type_qualified_name(diagnostics->arena, type);
        if (strcmp(qualified, text) == 0 || (type->module == module->name && name_is(type->name, text))) found = type;
        nearest_offer(&nearest, type->module == module->name ? type->name->text : qualified);
    }
    if (!found) diagnostic_suggest(report_error(diagnostics, (Span){0}, "there is no type `%s`", text), &nearest);
    return found;
}

static const Type *find_type(const CheckResult *checked, const Inquiry *inquiry, const char *text) {
    Diagnostics *diagnostics = inquiry->diagnostics;
    const Type *type =
        checked->checker ? check_type_text(inquiry, text) : type_in_ir(checked->module, text, diagnostics);
    if (!type || (type->kind >= TYPE_SCALAR && type->kind <= TYPE_ENUM)) return type;
    report_error(diagnostics, (Span){0}, "`%s` is not data, so it has no layout", text);
    return NULL;
}

static int describe_type(lua_State *L) {
    Object *self = object_self(L, OBJECT_CHECKED);
    size_t length = 0;
    const char *text = check_source(L, ASKER_REQUEST + 1, &length);
    Object *scratch = object_new(L, OBJECT_SCRATCH, 0);
    Diagnostics diagnostics = {.arena = &self->arena};
    Asker asker;
    CheckRequest request = asker_open(&asker, L, &self->arena);
    const Type *type = find_type(&self->checked, &(Inquiry){self->checked.checker, &request, &diagnostics}, text);
    if (asker.has_raised) return asker_raise(&asker);
    if (type) {
        lua_newtable(L);
        TypeCatalog catalog = {.L = L, .arena = &scratch->arena, .table = lua_gettop(L)};
        lua_pushstring(L, catalog_add(&catalog, type));
    } else {
        push_failure(L, self->checked.module->sources, &diagnostics);
    }
    object_free(scratch);
    return 2;
}

static int declared_types(lua_State *L) {
    const IrModule *module = object_self(L, OBJECT_CHECKED)->checked.module;
    Object *scratch = object_new(L, OBJECT_SCRATCH, 0);
    lua_newtable(L);
    TypeCatalog catalog = {.L = L, .arena = &scratch->arena, .table = lua_gettop(L)};
    lua_newtable(L);
    for (uint32_t id = 0; id < module->types->all.count; id++) {
        const Type *type = module->types->all.items[id];
        bool is_named = type->kind == TYPE_RECORD || type->kind == TYPE_ENUM;
        if (is_named && type->module == module->name) append_string(L, catalog_add(&catalog, type));
    }
    object_free(scratch);
    return 2;
}

static int select_program(lua_State *L) {
    const IrModule *module = object_self(L, OBJECT_CHECKED)->checked.module;
    Selection selection = {.target = luaL_checkstring(L, 2), .family = luaL_checkstring(L, 3)};
    enum { FIRST_ENTRY = 4 };
    IrEntry *chosen[STAGE_COUNT];
    selection.entries = chosen;
    for (int argument = FIRST_ENTRY; !lua_isnoneornil(L, argument); argument++) {
        lua_Integer entry = luaL_checkinteger(L, argument);
        luaL_argcheck(L, entry >= 1 && entry <= module->entries.count, argument, "no such entry point");
        luaL_argcheck(L, selection.entry_count < STAGE_COUNT, argument, "too many entry points");
        chosen[selection.entry_count++] = module->entries.items[entry - 1];
    }
    Object *result = object_new(L, OBJECT_PROGRAM, 1);
    Diagnostics diagnostics = {.arena = &result->arena};
    result->program = program_select(&result->arena, module, &selection, &diagnostics);
    if (result->program.module) return 1;
    push_failure(L, module->sources, &diagnostics);
    object_free(result);
    return 2;
}

const luaL_Reg checked_functions[] = {
    {"read_ir", read_ir},
    {"lift_spirv", lift_spirv},
    {"entry_names", entry_names},
    {"entry_stages", entry_stages},
    {"declares_option", declares_option},
    {"declared_types", declared_types},
    {"describe_type", describe_type},
    {"select", select_program},
    {NULL, NULL},
};
