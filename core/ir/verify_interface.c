// The rules for globals, and for what each entry point may reach.
#include "ir/layout.h"
#include "ir/verifier.h"

enum { MAX_WORKGROUP_SIZE = 1024, MAX_LOCATIONS = 4096 };

static bool is_varying(const IrGlobal *global) {
    return global->role == ROLE_INPUT || global->role == ROLE_OUTPUT;
}

static bool role_takes(const IrGlobal *global) {
    const Type *type = global->type;
    bool is_storage_image = type->kind == TYPE_IMAGE && type->image.is_storage;
    switch (global->role) {
    case ROLE_INPUT:
    case ROLE_OUTPUT: return global->built_in || (type_is_data(type) && !(type->contains & HAS_BOOL));
    case ROLE_UNIFORM:
    case ROLE_PUSH: return type->kind == TYPE_RECORD && type_is_data(type);
    case ROLE_STORAGE: return type->kind == TYPE_RECORD || type_is_runtime_array(type) || is_storage_image;
    case ROLE_SAMPLER: return type_is_handle(type) && !is_storage_image;
    case ROLE_SPEC: return type->kind == TYPE_SCALAR || type->kind == TYPE_ENUM;
    default: return type_is_data(type);
    }
}

static const char *built_in_fault(Arena *arena, const IrGlobal *global) {
    const BuiltInInfo *info = &built_in_table[global->built_in];
    if (global->role != info->role) {
        return arena_format(arena, "is the built-in `%s`, which is an %s", info->name, role_names[info->role]);
    }
    if (built_in_has_type(global->built_in, global->type)) return NULL;
    return arena_format(arena, "is the built-in `%s`, which is not of type `%s`", info->name,
                        type_name(arena, global->type));
}

static const char *block_fault(Arena *arena, const IrGlobal *global) {
    BlockFault fault =
        layout_block_fault(arena, global->type, global->role == ROLE_UNIFORM && !global->is_free_of_std140);
    if (!fault.problem || !fault.field) return fault.problem;
    return arena_format(arena, "is a block whose field `%s` %s", fault.field->name->text, fault.problem);
}

static const char *global_fault(const Verifier *v, const IrGlobal *global) {
    Role role = global->role;
    const IrValue *initial = global->initial;
    if (!module_has_global(v->module, global) || global->value.global != global) return "has the wrong index";
    if (!role_takes(global)) {
        return arena_format(v->scratch, "has the role `%s`, which does not take `%s`", role_names[role],
                            type_name(v->scratch, global->type));
    }
    if (role != ROLE_PRIVATE && role != ROLE_SPEC) {
        if (initial) return "cannot have an initial value";
    } else if (!initial || !ir_is_constant(initial) || initial->type != global->type) {
        return "needs an initial value of its own type";
    }
    if (global->is_array && !role_is_descriptor(role)) return "is no descriptor, so it cannot have a count";
    if (global->qualifiers && role != ROLE_STORAGE) return "is not storage, so it cannot have qualifiers";
    if ((global->interpolation || global->sampling) && !is_varying(global)) return "cannot be interpolated";
    if (global->built_in) return built_in_fault(v->scratch, global);
    if (is_varying(global) && global->location + location_count(global->type) > MAX_LOCATIONS) {
        return arena_format(v->scratch, "goes past location %d", MAX_LOCATIONS - 1);
    }
    bool is_block = (role_is_descriptor(role) || role == ROLE_PUSH) && !type_is_handle(global->type);
    return is_block ? block_fault(v->scratch, global) : NULL;
}

void verify_global(const Verifier *v, const IrGlobal *global) {
    const char *fault = global_fault(v, global);
    if (fault) report_error(v->diagnostics, global->span, "the global `%s` %s", global->name->text, fault);
}

// What one entry point has been seen to use.
typedef struct Interface {
    const Verifier *v;
    const IrEntry *entry;
    const IrGlobal *push;
    const IrGlobal *built_ins[BUILT_IN_COUNT];
    Map locations; // by role and location
} Interface;

static Diagnostic *entry_error(const Verifier *v, const IrEntry *entry, const char *fault) {
    return report_error(v->diagnostics, entry->function->span, "the %s entry point `%s` %s", stage_names[entry->stage],
                        entry->function->name->text, fault);
}

static void report_clash(const Interface *interface, const IrGlobal *first, const IrGlobal *second, const char *what) {
    const Verifier *v = interface->v;
    Diagnostic *diagnostic =
        entry_error(v, interface->entry,
                    arena_format(v->scratch, "uses `%s` and `%s`, %s", first->name->text, second->name->text, what));
    diagnostic_note(diagnostic, first->span, "the first is here");
    diagnostic_note(diagnostic, second->span, "the second is here");
}

static uint32_t stages_of(const IrGlobal *global) {
    if (global->built_in) return built_in_table[global->built_in].stages;
    if (is_varying(global)) return IN_VERTEX | IN_FRAGMENT;
    return global->role == ROLE_SHARED ? IN_COMPUTE : IN_ANY_STAGE;
}

static void claim_locations(Interface *interface, const IrGlobal *global) {
    uint64_t first = (uint64_t)global->role << 32 | global->location;
    for (uint64_t key = first, end = first + location_count(global->type); key < end; key++) {
        const IrGlobal *other = map_get(&interface->locations, key);
        if (other) {
            report_clash(interface, other, global, "which share a location");
            return;
        }
        map_put(interface->v->scratch, &interface->locations, key, global);
    }
}

static void use_global(Interface *interface, const IrGlobal *global) {
    const Verifier *v = interface->v;
    if (!(stages_of(global) >> interface->entry->stage & 1)) {
        const char *fault = arena_format(v->scratch, "uses `%s`, which belongs to another stage", global->name->text);
        diagnostic_note(entry_error(v, interface->entry, fault), global->span, "it is declared here");
    } else if (global->built_in) {
        const IrGlobal **slot = &interface->built_ins[global->built_in];
        if (*slot) report_clash(interface, *slot, global, "which are the same built-in");
        *slot = global;
    } else if (is_varying(global)) {
        claim_locations(interface, global);
    } else if (global->role == ROLE_PUSH) {
        if (interface->push) report_clash(interface, interface->push, global, "but can have only one push block");
        interface->push = global;
    }
}

static bool is_stream_type(const Type *type) {
    return type_is_data(type) && !(type->contains & HAS_BOOL);
}

static const char *stream_fault(const Verifier *v, const IrStream *stream) {
    if (!is_stream_type(stream->type)) return "has a stream of a type that a buffer cannot hold";
    uint64_t stride = layout_of(stream->type, LAYOUT_NATURAL).size;
    VEC_EACH (IrAttribute, attribute, &stream->attributes) {
        const IrGlobal *input = attribute->input;
        if (!module_has_global(v->module, input) || input->role != ROLE_INPUT || input->built_in) {
            return "has an attribute that is not an input at a location";
        }
        const Type *column = input->type->kind == TYPE_MATRIX ? input->type->element : input->type;
        if (!vertex_format_gives(attribute->format, column))
            return "has an attribute whose format does not fit its input";
        uint64_t last_column = attribute->offset;
        if (column != input->type) {
            last_column += (input->type->count - 1) * layout_at(stream->type, attribute->offset, input->type).stride;
        }
        if (last_column >= stride) return "has an attribute that lies outside its stream";
    }
    return NULL;
}

static const char *settings_fault(const Verifier *v, const IrEntry *entry) {
    if (entry->early_tests && entry->stage != STAGE_FRAGMENT) return "has `early-tests`, which is for a fragment stage";
    if ((entry->is_invariant || entry->native_clip || entry->streams.count) && entry->stage != STAGE_VERTEX) {
        return "has `invariant`, `native-clip` or a stream, which are for a vertex stage";
    }
    if (entry->varyings && (entry->stage == STAGE_COMPUTE || entry->varyings->kind != TYPE_RECORD)) {
        return "has `varyings`, which is a record of a vertex or a fragment stage";
    }
    for (uint32_t i = 0; entry->stage == STAGE_COMPUTE && i < COUNT_OF(entry->workgroup); i++) {
        if (entry->workgroup[i] < 1 || entry->workgroup[i] > MAX_WORKGROUP_SIZE)
            return "needs workgroup sizes from 1 to 1024";
    }
    VEC_EACH (IrGlobal *, global, &entry->listed) {
        if (!module_has_global(v->module, *global)) return "lists a global of another module";
    }
    VEC_EACH (IrStream, stream, &entry->streams) {
        const char *fault = stream_fault(v, stream);
        if (fault) return fault;
    }
    return NULL;
}

static const char *function_fault(const IrEntry *entry, uint32_t effects) {
    const IrFunction *function = entry->function;
    if (function->parameters.count || function->result->kind != TYPE_VOID) return "cannot have parameters or a result";
    if (function->instruction || function->is_test) return "cannot be an instruction or a test";
    if (effects & EFFECT_ASSERT) return "reaches `assert`, which runs only on the CPU";
    if ((effects & EFFECT_BARRIER) && entry->stage != STAGE_COMPUTE)
        return "reaches `barrier`, which is for a compute stage";
    if ((effects & EFFECT_FRAGMENT) && entry->stage != STAGE_FRAGMENT) {
        return "reaches an operation that is for a fragment stage: `discard`, a derivative or a sample at no given "
               "level";
    }
    return NULL;
}

static void verify_entry(const Verifier *v, const IrEntry *entry, const IrEffects *effects) {
    const char *fault = function_fault(entry, effects->flags);
    if (!fault) fault = settings_fault(v, entry);
    if (fault) {
        entry_error(v, entry, fault);
        return;
    }
    IrReachList globals = ir_entry_globals(v->scratch, effects, entry);
    Interface interface = {.v = v, .entry = entry};
    VEC_EACH (const IrReach, reach, &globals) use_global(&interface, reach->global);
}

static bool calls_entry(IrValue *instruction, void *entries_by_name) {
    if (instruction->op != IR_CALL) return false;
    const IrEntry *entry = map_get(entries_by_name, instruction->callee->name->id);
    return entry && entry->function == instruction->callee;
}

void verify_entries(const Verifier *v, const IrEffects *effects) {
    Map by_name = {0};
    VEC_EACH (IrEntry *, entry, &v->module->entries) {
        const IrFunction *function = (*entry)->function;
        if (!module_has_function(v->module, function)) {
            entry_error(v, *entry, "is not a function of this module");
        } else if (map_get(&by_name, function->name->id)) {
            entry_error(v, *entry, "has the name of another");
        } else {
            map_put(v->scratch, &by_name, function->name->id, *entry);
            verify_entry(v, *entry, &effects[function->index]);
        }
    }
    VEC_EACH (IrFunction *, function, &v->module->functions) {
        const IrValue *call = ir_find(&(*function)->body, calls_entry, &by_name);
        if (call)
            report_error(v->diagnostics, call->span, "`call` cannot call the entry point `%s`",
                         call->callee->name->text);
    }
}
