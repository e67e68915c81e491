// The passes split-varyings and localize-interface. Both put a private variable in the place of an input or an output,
// which the entry points fill as they start or copy out as they return.
// Need: nothing.
// split-varyings leaves: a scalar or a vector at each location, named after the record, array or matrix that held it.
// localize-interface leaves: inputs and outputs that only entry points' own functions mention, so that they can be
// parameters and results. `helper_invocation` changes as the stage runs, so it stays; and so do a library's.
#include "ir/layout.h"
#include "passes/rewrite.h"

typedef struct Proxy {
    IrGlobal *variable;
    Role role;
    IrGlobalList parts; // the inputs or outputs, in order
} Proxy;

typedef struct Proxies {
    const Lowering *lowering;
    const IrEffects *effects;
    Proxy *by_index;          // of the original global; with no `variable` if that stays
    const IrEffects *current; // the entry point's
} Proxies;

static bool is_whole(const Proxy *proxy, const Type *type) {
    return is_selectable(type) || proxy->variable->built_in;
}

// Returns the next free location.
static uint32_t add_parts(const Lowering *lowering, Proxy *proxy, const Type *type, const Name *name,
                          uint32_t location) {
    if (is_whole(proxy, type)) {
        IrGlobal *part = clone_global(lowering->module->arena, proxy->variable);
        part->name = part->value.name = name;
        part->location = location;
        // One integer makes the whole of a record flat.
        uint32_t only_in_others = proxy->variable->type->contains & ~type->contains;
        if (only_in_others & (HAS_INTEGER | HAS_64_BITS)) part->interpolation = INTERPOLATE_FLAT;
        retype_global(lowering->module, part, type);
        append_global(lowering->module, part);
        VEC_PUSH(lowering->scratch, &proxy->parts, part);
        return location + (uint32_t)location_count(type);
    }
    for (uint32_t i = 0; i < type->count; i++) {
        const char *suffix =
            type->kind == TYPE_RECORD ? type->fields[i].name->text : arena_format(lowering->scratch, "%u", i);
        location = add_parts(lowering, proxy, type_part(type, i), suffixed_name(lowering, name, suffix), location);
    }
    return location;
}

// The global itself becomes the private one, so that its uses need not be found.
static void make_proxy(const Proxies *p, IrGlobal *global) {
    Proxy *proxy = &p->by_index[global->index];
    *proxy = (Proxy){global, global->role, {0}};
    add_parts(p->lowering, proxy, global->type, global->name, global->location);
    *global = (IrGlobal){.value = global->value,
                         .index = global->index,
                         .role = ROLE_PRIVATE,
                         .type = global->type,
                         .name = global->name,
                         .module = global->module,
                         .span = global->span,
                         .initial = ir_constant(p->lowering->module, global->type, NULL)};
}

// Copies between `place` and the parts from `part` on, and returns the first that it did not use.
static IrGlobal *const *copy(IrBuilder *b, Role role, IrValue *place, IrGlobal *const *part) {
    const Type *type = place->type->element;
    if (type == (*part)->type) {
        IrValue *outside = &(*part)->value;
        ir_store(b, role == ROLE_INPUT ? place : outside, ir_load(b, role == ROLE_INPUT ? outside : place));
        return part + 1;
    }
    for (uint32_t i = 0; i < type->count; i++) part = copy(b, role, pointer_to_part(b, place, i), part);
    return part;
}

static void copy_all(const Proxies *p, IrBuilder *b, Role role) {
    VEC_EACH (const IrReach, reach, &p->current->reached) {
        const Proxy *proxy = &p->by_index[reach->global->index];
        if (!proxy->variable || proxy->role != role) continue;
        copy(b, role, &proxy->variable->value, proxy->parts.items);
    }
}

static IrValue *copy_out(IrBuilder *b, IrValue *instruction, void *context) {
    if (instruction->op == IR_RETURN) copy_all(context, b, ROLE_OUTPUT);
    return instruction;
}

static void list_parts(const Proxies *p, IrEntry *entry) {
    IrGlobalList old = entry->listed;
    entry->listed = (IrGlobalList){0};
    Arena *arena = p->lowering->module->arena;
    VEC_EACH (IrGlobal *, global, &old) {
        const Proxy *proxy = &p->by_index[(*global)->index];
        if (!proxy->variable) VEC_PUSH(arena, &entry->listed, *global);
        VEC_EACH (IrGlobal *const, part, &proxy->parts) VEC_PUSH(arena, &entry->listed, *part);
    }
}

// A matrix's attribute becomes one for each column.
static void feed_parts(const Proxies *p, IrStream *stream) {
    IrStream old = *stream;
    memset(&stream->attributes, 0, sizeof stream->attributes);
    Arena *arena = p->lowering->module->arena;
    VEC_EACH (IrAttribute, attribute, &old.attributes) {
        const Proxy *proxy = &p->by_index[attribute->input->index];
        if (!proxy->variable) VEC_PUSH(arena, &stream->attributes, *attribute);
        uint32_t stride = layout_at(old.type, attribute->offset, attribute->input->type).stride;
        for (uint32_t i = 0; i < proxy->parts.count; i++) {
            IrAttribute column = {proxy->parts.items[i], attribute->name, attribute->offset + i * stride,
                                  attribute->format};
            VEC_PUSH(arena, &stream->attributes, column);
        }
    }
}

static void connect_entry(Proxies *p, IrEntry *entry) {
    IrFunction *function = entry->function;
    p->current = &p->effects[function->index];
    list_parts(p, entry);
    VEC_EACH (IrStream, stream, &entry->streams) feed_parts(p, stream);
    rewrite_function(p->lowering, function, copy_out, p);
    IrBlock start = {0};
    copy_all(p, &(IrBuilder){p->lowering->module, function, &start, function->span}, ROLE_INPUT);
    prepend(&function->body, &start);
}

static bool is_varying(const IrGlobal *global) {
    return global->role == ROLE_INPUT || global->role == ROLE_OUTPUT;
}

// `is_wanted` is by index. `effects` may be NULL.
static void make_proxies(const Lowering *lowering, const bool *is_wanted, const IrEffects *effects) {
    IrModule *module = lowering->module;
    uint32_t count = module->globals.count;
    if (!module->entries.count || !memchr(is_wanted, true, count)) return;
    Proxies p = {lowering, effects ? effects : ir_effects(lowering->scratch, module),
                 ARENA_ARRAY(lowering->scratch, Proxy, count), NULL};
    for (uint32_t i = 0; i < count; i++) {
        if (is_wanted[i]) make_proxy(&p, module->globals.items[i]);
    }
    VEC_EACH (IrEntry *, entry, &module->entries) connect_entry(&p, *entry);
}

void split_varyings(const Lowering *lowering) {
    const IrGlobalList *globals = &lowering->module->globals;
    bool *is_wanted = ARENA_ARRAY(lowering->scratch, bool, globals->count);
    for (uint32_t i = 0; i < globals->count; i++) {
        const IrGlobal *global = globals->items[i];
        is_wanted[i] = is_varying(global) && !global->built_in && !is_selectable(global->type);
    }
    make_proxies(lowering, is_wanted, NULL);
}

void localize_interface(const Lowering *lowering) {
    const IrModule *module = lowering->module;
    const IrEffects *effects = ir_effects(lowering->scratch, module);
    bool *is_entry = ARENA_ARRAY(lowering->scratch, bool, module->functions.count);
    VEC_EACH (IrEntry *const, entry, &module->entries) is_entry[(*entry)->function->index] = true;
    bool *is_wanted = ARENA_ARRAY(lowering->scratch, bool, module->globals.count);
    for (uint32_t function = 0; function < module->functions.count; function++) {
        if (is_entry[function]) continue;
        VEC_EACH (const IrReach, reach, &effects[function].reached) {
            const IrGlobal *global = reach->global;
            is_wanted[global->index] = is_varying(global) && global->built_in != BUILT_IN_HELPER_INVOCATION;
        }
    }
    make_proxies(lowering, is_wanted, effects);
}
