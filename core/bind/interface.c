// A module's entry points, bindings, streams and specialisation constants as tables.
#include "bind/tables.h"

#include "base/number.h"
#include "ir/effects.h"
#include "ir/layout.h"

#include <math.h>

// What an entry point does with a global.
typedef struct Use {
    const IrEntry *entry;
    const IrGlobal *global;
    uint32_t access;
} Use;
typedef Vec(Use) UseList;

// One row of `bindings`. Stages that each declare the same parameter share a row.
typedef struct Binding {
    const IrGlobal *global;
    UseList uses;
} Binding;

typedef struct Describer {
    lua_State *L;
    Arena *arena;
    const IrModule *module;
    bool is_brief, is_for_pipeline;
    TypeCatalog catalog;
    UseList *by_entry, *by_global; // each in order of the other's index
} Describer;

// A stage's parameters belong to it even if it never reads them; the module's unused variables do not.
static void find_uses(Describer *d) {
    const IrModule *module = d->module;
    d->by_entry = ARENA_ARRAY(d->arena, UseList, module->entries.count);
    d->by_global = ARENA_ARRAY(d->arena, UseList, module->globals.count);
    if (!module->entries.count) return;
    const IrEffects *effects = ir_effects(d->arena, module);
    for (uint32_t e = 0; e < module->entries.count; e++) {
        const IrEntry *entry = module->entries.items[e];
        IrReachList globals = ir_entry_globals(d->arena, &effects[entry->function->index], entry);
        VEC_EACH (const IrReach, reach, &globals) {
            const IrGlobal *global = reach->global;
            bool is_varying = global->role == ROLE_INPUT || global->role == ROLE_OUTPUT;
            if (reach->access == ACCESS_LISTED && global->is_declared && !is_varying) continue;
            Use use = {entry, global, reach->access};
            VEC_PUSH(d->arena, &d->by_entry[e], use);
            VEC_PUSH(d->arena, &d->by_global[global->index], use);
        }
    }
}

// Pushes a table with a name and, unless the interface is brief, a place and a type.
static void push_item(Describer *d, int size, const Name *name, Span span, const Type *type) {
    lua_State *L = d->L;
    lua_createtable(L, 0, size);
    set_string(L, "name", name ? name->text : "");
    if (d->is_brief) return;
    if (type) set_string(L, "type", catalog_add(&d->catalog, type));
    set_place_table(L, d->module->sources, span);
}

static void push_varying(Describer *d, const IrGlobal *global, Stage stage) {
    lua_State *L = d->L;
    push_item(d, 6, global->name, global->span, global->type);
    set_integer(L, "location", global->location);
    if (d->is_for_pipeline && global->is_numbered) set_boolean(L, "numbered", true);
    if (d->is_for_pipeline && global->module && global->module != d->module->name) {
        set_string(L, "module", global->module->text);
    }
    if (stage != (global->role == ROLE_INPUT ? STAGE_FRAGMENT : STAGE_VERTEX)) return;
    bool is_always_flat = (global->type->contains & (HAS_INTEGER | HAS_64_BITS)) != 0;
    set_string(L, "interpolation", interpolation_names[is_always_flat ? INTERPOLATE_FLAT : global->interpolation]);
    set_string(L, "sampling", sampling_names[global->sampling]);
}

static void set_varyings(Describer *d, const char *key, const UseList *uses, Role role) {
    lua_newtable(d->L);
    VEC_EACH (const Use, use, uses) {
        if (use->global->role != role || use->global->built_in) continue;
        push_varying(d, use->global, use->entry->stage);
        append(d->L);
    }
    lua_setfield(d->L, -2, key);
}

static void set_built_ins(Describer *d, const UseList *uses) {
    lua_newtable(d->L);
    VEC_EACH (const Use, use, uses) {
        if (use->global->built_in) append_string(d->L, built_in_table[use->global->built_in].name);
    }
    lua_setfield(d->L, -2, "built_ins");
}

void set_workgroup(lua_State *L, const IrEntry *entry) {
    if (entry->stage != STAGE_COMPUTE) return;
    lua_createtable(L, 3, 0);
    for (int axis = 0; axis < 3; axis++) {
        lua_pushinteger(L, entry->workgroup[axis]);
        lua_rawseti(L, -2, axis + 1);
    }
    lua_setfield(L, -2, "workgroup");
}

static void set_shared_bytes(Describer *d, const UseList *uses) {
    uint64_t bytes = 0;
    VEC_EACH (const Use, use, uses) {
        if (use->global->role != ROLE_SHARED) continue;
        Layout layout = layout_of(use->global->type, LAYOUT_NATURAL);
        bytes = (bytes + layout.align - 1) / layout.align * layout.align + layout.size;
    }
    set_integer(d->L, "shared_bytes", (lua_Integer)bytes);
}

static void set_pipeline_details(Describer *d, const IrEntry *entry, const UseList *uses) {
    lua_State *L = d->L;
    if (entry->varyings) set_string(L, "record", catalog_add(&d->catalog, entry->varyings));
    if (entry->stage == STAGE_COMPUTE) set_shared_bytes(d, uses);
    lua_newtable(L);
    VEC_EACH (IrGlobal *const, listed, &entry->listed) {
        if (role_is_descriptor((*listed)->role) && !(*listed)->is_declared) append_string(L, (*listed)->name->text);
    }
    lua_setfield(L, -2, "parameters");
}

static void push_entry(Describer *d, const IrEntry *entry, const UseList *uses) {
    lua_State *L = d->L;
    push_item(d, d->is_brief ? 4 : 8, entry->function->name, entry->function->span, NULL);
    set_string(L, "stage", stage_names[entry->stage]);
    set_workgroup(L, entry);
    if (d->is_brief) return;
    set_varyings(d, "inputs", uses, ROLE_INPUT);
    set_varyings(d, "outputs", uses, ROLE_OUTPUT);
    set_built_ins(d, uses);
    if (d->is_for_pipeline) set_pipeline_details(d, entry, uses);
}

static void set_entries(Describer *d) {
    lua_createtable(d->L, (int)d->module->entries.count, 0);
    for (uint32_t e = 0; e < d->module->entries.count; e++) {
        push_entry(d, d->module->entries.items[e], &d->by_entry[e]);
        append(d->L);
    }
    lua_setfield(d->L, -2, "entries");
}

static bool can_share(const Binding *row, const IrGlobal *global, const UseList *uses) {
    const IrGlobal *first = row->global;
    if (first->name != global->name || first->module != global->module || first->role != global->role ||
        first->type != global->type || first->set != global->set || first->binding != global->binding ||
        first->is_array != global->is_array || first->count != global->count) {
        return false;
    }
    // Two that one entry point reaches are a conflict, which the checks must see.
    VEC_EACH (const Use, use, uses) {
        VEC_EACH (const Use, earlier, &row->uses) {
            if (earlier->entry == use->entry) return false;
        }
    }
    return true;
}

static const char *binding_access(const Binding *row) {
    bool is_written = false, is_write_only = true;
    VEC_EACH (const Use, use, &row->uses) {
        is_written |= (use->access & ACCESS_WRITE) != 0;
        is_write_only &= (use->global->qualifiers & QUALIFIER_WRITEONLY) != 0;
    }
    if (row->global->role != ROLE_STORAGE || !is_written) return "read";
    return is_write_only ? "write" : "read_write";
}

static bool is_declared_read_only(const Binding *row) {
    uint32_t qualifiers = row->global->qualifiers;
    VEC_EACH (const Use, use, &row->uses) qualifiers &= use->global->qualifiers;
    return row->global->role == ROLE_STORAGE && qualifiers & QUALIFIER_READONLY;
}

static void push_binding(Describer *d, const Binding *row) {
    lua_State *L = d->L;
    const IrGlobal *global = row->global;
    push_item(d, 16, global->name, global->span, global->type);
    set_string(L, "kind", type_is_handle(global->type) ? handle_kind(global->type) : role_names[global->role]);
    if (role_is_descriptor(global->role)) {
        set_integer(L, "set", global->set);
        set_integer(L, "binding", global->binding);
        if (d->is_for_pipeline && global->is_numbered) set_boolean(L, "numbered", true);
    }
    set_string(L, "access", binding_access(row));
    if (is_declared_read_only(row)) set_boolean(L, "readonly", true);
    set_integer(L, "count", global->is_array ? global->count : 1);
    set_string(L, "module", (global->module ? global->module : d->module->name)->text);
    lua_createtable(L, (int)row->uses.count, 0);
    VEC_EACH (const Use, use, &row->uses) append_string(L, use->entry->function->name->text);
    lua_setfield(L, -2, "entries");
}

static void set_bindings(Describer *d) {
    Vec(Binding *) rows = {0};
    Map latest = {0};
    VEC_EACH (IrGlobal *const, item, &d->module->globals) {
        const IrGlobal *global = *item;
        if (!role_is_descriptor(global->role) && global->role != ROLE_PUSH) continue;
        const UseList *uses = &d->by_global[global->index];
        uint64_t key = pointer_key(global->name) ^ ((uint64_t)global->set << 56) ^ ((uint64_t)global->binding << 44);
        Binding *row = map_get(&latest, key);
        if (!row || !can_share(row, global, uses)) {
            row = ARENA_NEW(d->arena, Binding);
            row->global = global;
            VEC_PUSH(d->arena, &rows, row);
            map_put(d->arena, &latest, key, row);
        }
        VEC_EACH (const Use, use, uses) VEC_PUSH(d->arena, &row->uses, *use);
    }
    lua_createtable(d->L, (int)rows.count, 0);
    VEC_EACH (Binding *const, row, &rows) {
        push_binding(d, *row);
        append(d->L);
    }
    lua_setfield(d->L, -2, "bindings");
}

static void push_stream(Describer *d, const IrEntry *entry, const IrStream *stream) {
    lua_State *L = d->L;
    push_item(d, 8, stream->name, stream->span, stream->type);
    set_string(L, "entry", entry->function->name->text);
    set_string(L, "step", stream->per_instance ? "instance" : "vertex");
    set_integer(L, "stride", (lua_Integer)layout_of(stream->type, LAYOUT_NATURAL).size);
    lua_newtable(L);
    VEC_EACH (const IrAttribute, attribute, &stream->attributes) {
        push_item(d, 6, attribute->name, attribute->input->span, attribute->input->type);
        set_integer(L, "location", attribute->input->location);
        set_integer(L, "offset", attribute->offset);
        set_string(L, "format", attribute->format->name);
        append(L);
    }
    lua_setfield(L, -2, "attributes");
}

static void set_streams(Describer *d) {
    lua_newtable(d->L);
    VEC_EACH (IrEntry *const, entry, &d->module->entries) {
        VEC_EACH (const IrStream, stream, &(*entry)->streams) {
            push_stream(d, *entry, stream);
            append(d->L);
        }
    }
    lua_setfield(d->L, -2, "streams");
}

void push_number(lua_State *L, Arena *arena, ScalarKind kind, Scalar value) {
    if (kind == SCALAR_BOOL) {
        lua_pushboolean(L, value.u != 0);
    } else if (!scalar_in(kind, HAS_FLOAT)) {
        lua_pushinteger(L, value.i);
    } else if (isfinite(value.f)) {
        const char *digits = number_format_real(arena, fabs(value.f), scalar_bits(kind));
        lua_pushnumber(L, copysign(number_parse_decimal(digits, strlen(digits)), value.f));
    } else {
        lua_pushnumber(L, value.f);
    }
}

static void set_spec(Describer *d) {
    lua_State *L = d->L;
    lua_newtable(L);
    VEC_EACH (IrGlobal *const, item, &d->module->globals) {
        const IrGlobal *global = *item;
        if (global->role != ROLE_SPEC) continue;
        push_item(d, 5, global->name, global->span, global->type);
        set_integer(L, "id", global->spec_id);
        push_number(L, d->arena, global->type->scalar, ir_cell(global->initial, 0));
        lua_setfield(L, -2, "default");
        append(L);
    }
    lua_setfield(L, -2, "spec");
}

void push_interface(lua_State *L, Arena *scratch, const IrModule *module, InterfaceDetail detail) {
    bool is_brief = detail == DETAIL_BRIEF;
    Describer d = {.L = L, .arena = scratch, .module = module, .is_brief = is_brief};
    d.is_for_pipeline = detail == DETAIL_PIPELINE;
    find_uses(&d);
    if (!is_brief) {
        lua_newtable(L);
        d.catalog = (TypeCatalog){.L = L, .arena = scratch, .table = lua_gettop(L)};
        d.catalog.sources = d.is_for_pipeline ? module->sources : NULL;
    }
    lua_createtable(L, 0, is_brief ? 4 : 8);
    set_string(L, "module", module->name->text);
    set_entries(&d);
    set_bindings(&d);
    if (is_brief) return;
    set_streams(&d);
    set_spec(&d);
    lua_insert(L, -2);
    lua_setfield(L, -2, "types");
}
