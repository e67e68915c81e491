#include "check/stage.h"

bool stage_uses(const StageInfo *stage, const IrEffects *effects, const IrGlobal *global) {
    if (ir_global_access(&effects[stage->entry.function->index], global)) return true;
    VEC_EACH (IrGlobal *, listed, &stage->entry.listed) {
        if (*listed == global) return true;
    }
    return false;
}

// The bindings of one compute stage, or of all the vertex and fragment stages.
typedef struct Numbering {
    Checker *c;
    const Map *declared; // the bindings of set 0 that the root module's variables have
    Map taken;           // the other bindings of set 0
    Map by_name;         // the parameter that first had each name's number
    uint32_t next;
} Numbering;

static void take(Checker *c, Map *bindings, const IrGlobal *global) {
    if (role_is_descriptor(global->role) && global->set == 0) map_put(c->arena, bindings, global->binding, global);
}

static void take_given_bindings(Numbering *numbering, const StageInfo *stage, const IrEffects *effects) {
    Checker *c = numbering->c;
    VEC_EACH (const IrReach, reach, &effects[stage->entry.function->index].reached) {
        if (!reach->global->is_numbered) take(c, &numbering->taken, reach->global);
    }
    VEC_EACH (IrGlobal *, resource, &stage->resources) {
        const IrGlobal *global = *resource;
        if (global->is_numbered || global->role == ROLE_PUSH) continue;
        take(c, &numbering->taken, global);
        if (!map_get(&numbering->by_name, global->name->id))
            map_put(c->arena, &numbering->by_name, global->name->id, global);
    }
}

static void give_binding(Numbering *numbering, IrGlobal *global) {
    const IrGlobal *namesake = map_get(&numbering->by_name, global->name->id);
    if (namesake) {
        global->set = namesake->set;
        global->binding = namesake->binding;
        return;
    }
    while (map_get(numbering->declared, numbering->next) || map_get(&numbering->taken, numbering->next)) {
        numbering->next++;
    }
    global->binding = numbering->next++;
    map_put(numbering->c->arena, &numbering->by_name, global->name->id, global);
}

static void give_bindings(Numbering *numbering, const StageInfo *stage) {
    VEC_EACH (IrGlobal *, resource, &stage->resources) {
        if ((*resource)->is_numbered) give_binding(numbering, *resource);
    }
}

static void number_bindings(Checker *c, const IrEffects *effects) {
    Map declared = {0};
    VEC_EACH (IrGlobal *, variable, &c->variables) {
        if ((*variable)->is_declared) take(c, &declared, *variable);
    }
    Numbering drawing = {.c = c, .declared = &declared};
    VEC_EACH (StageInfo *, stage, &c->stages) {
        Numbering alone = {.c = c, .declared = &declared};
        bool is_compute = (*stage)->entry.stage == STAGE_COMPUTE;
        take_given_bindings(is_compute ? &alone : &drawing, *stage, effects);
        if (is_compute) give_bindings(&alone, *stage);
    }
    VEC_EACH (StageInfo *, stage, &c->stages) {
        if ((*stage)->entry.stage != STAGE_COMPUTE) give_bindings(&drawing, *stage);
    }
}

typedef struct Locations {
    bool is_taken[MAX_LOCATIONS];
} Locations;

static void take_locations(Locations *locations, const IrGlobal *global) {
    uint64_t end = global->location + location_count(global->type);
    for (uint64_t i = global->location; i < end && i < MAX_LOCATIONS; i++) locations->is_taken[i] = true;
}

static void take_variable_locations(Checker *c, Locations *locations, const StageInfo *stage, Role role,
                                    const IrEffects *effects) {
    VEC_EACH (IrGlobal *, variable, &c->variables) {
        const IrGlobal *global = *variable;
        if (global->role == role && !global->built_in && stage_uses(stage, effects, global))
            take_locations(locations, global);
    }
}

// False if there is no room.
static bool give_location(Locations *locations, IrGlobal *global) {
    uint64_t needed = location_count(global->type);
    uint32_t start = 0;
    for (uint32_t i = 0; i < MAX_LOCATIONS && i - start < needed; i++) {
        if (locations->is_taken[i]) start = i + 1;
    }
    global->location = start;
    take_locations(locations, global);
    return start + needed <= MAX_LOCATIONS;
}

static bool is_unplaced(const StageInfo *stage, const IrGlobal *global) {
    VEC_EACH (IrGlobal *, unplaced, &stage->unplaced) {
        if (*unplaced == global) return true;
    }
    return false;
}

// `locations` starts with those of module variables.
static void number_locations(Checker *c, const StageInfo *stage, Role role, Locations locations) {
    VEC_EACH (IrGlobal *, listed, &stage->entry.listed) {
        const IrGlobal *global = *listed;
        if (global->role == role && !global->built_in && !is_unplaced(stage, global))
            take_locations(&locations, global);
    }
    VEC_EACH (IrGlobal *, unplaced, &stage->unplaced) {
        IrGlobal *global = *unplaced;
        if (global->role != role || give_location(&locations, global)) continue;
        error_at(c, global->span, "there is no room for `%s` in the first %d locations", global->name->text,
                 MAX_LOCATIONS);
        return;
    }
}

static Role varying_role(const StageInfo *stage) {
    return stage->entry.stage == STAGE_VERTEX ? ROLE_OUTPUT : ROLE_INPUT;
}

void number_stages(Checker *c, const IrEffects *effects) {
    number_bindings(c, effects);
    // Both ends of a varying must step around the same variables.
    Locations varyings = {0};
    VEC_EACH (StageInfo *, stage, &c->stages) {
        if ((*stage)->entry.stage == STAGE_COMPUTE) continue;
        take_variable_locations(c, &varyings, *stage, varying_role(*stage), effects);
    }
    VEC_EACH (StageInfo *, stage, &c->stages) {
        if (!(*stage)->unplaced.count) continue;
        Role outer_role = varying_role(*stage) == ROLE_INPUT ? ROLE_OUTPUT : ROLE_INPUT;
        Locations outer = {0};
        take_variable_locations(c, &outer, *stage, outer_role, effects);
        number_locations(c, *stage, outer_role, outer);
        number_locations(c, *stage, varying_role(*stage), varyings);
    }
}
