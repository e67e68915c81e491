#include "check/stage.h"

static bool is_at_location(const IrGlobal *global) {
    return (global->role == ROLE_INPUT || global->role == ROLE_OUTPUT) && !global->built_in;
}

static bool stage_may_use(Stage stage, const IrGlobal *global) {
    if (global->built_in) return built_in_table[global->built_in].stages >> stage & 1;
    if (is_at_location(global)) return stage != STAGE_COMPUTE;
    return global->role != ROLE_SHARED || stage == STAGE_COMPUTE;
}

// What the type would have to be instead, or NULL if it suits the stage.
static const char *type_fault(Stage stage, const IrGlobal *global) {
    if (!is_at_location(global)) return NULL;
    const Type *type = global->type->kind == TYPE_ARRAY ? global->type->element : global->type;
    if (stage == STAGE_VERTEX && global->role == ROLE_INPUT && !has_lanes(type) && type->kind != TYPE_MATRIX) {
        return "a vertex input is a number, a vector, a matrix or an array of them";
    }
    if (stage == STAGE_FRAGMENT && global->role == ROLE_OUTPUT && (!has_lanes(type) || type->contains & HAS_64_BITS)) {
        return "an attachment is a number or a vector of at most 32 bits a lane, or an array of them";
    }
    return NULL;
}

static bool uses_rival(const Checker *c, const StageInfo *stage, const IrEffects *effects, const IrGlobal *global) {
    if (global->role != ROLE_PUSH && !global->built_in) return false;
    VEC_EACH (IrGlobal *, other, &c->ir->globals) {
        bool is_rival = (*other)->role == global->role && (*other)->built_in == global->built_in;
        if (is_rival && stage_uses(stage, effects, *other)) return true;
    }
    return false;
}

void list_unused_variables(Checker *c, StageInfo *stage, const IrEffects *effects) {
    Stage kind = stage->entry.stage;
    VEC_EACH (IrGlobal *, variable, &c->variables) {
        IrGlobal *global = *variable;
        if (!global->is_declared || ir_global_access(&effects[stage->entry.function->index], global)) continue;
        // Listing `frag_depth` would promise to write it.
        if (!stage_may_use(kind, global) || type_fault(kind, global) || global->built_in == BUILT_IN_FRAG_DEPTH)
            continue;
        if (!uses_rival(c, stage, effects, global)) VEC_PUSH(c->arena, &stage->entry.listed, global);
    }
}

// A search of the functions that an entry point reaches, for what its stage does not allow.
typedef struct Search {
    Checker *c;
    const IrEntry *entry;
    const IrFunction *current;
    IrCallSite *reached_by; // by IrFunction.index
    Vec(const IrFunction *) queue;
    bool *is_reported; // by IrGlobal.index
} Search;

static Diagnostic *report_reached(const Search *search, Span span, const char *what, const char *rule) {
    Checker *c = search->c;
    const IrFunction *entry = search->entry->function;
    IrCallChain calls = {0};
    for (const IrFunction *link = search->current; link != entry; link = search->reached_by[link->index].caller) {
        VEC_PUSH(c->arena, &calls, search->reached_by[link->index]);
    }
    for (uint32_t i = 0; i < calls.count / 2; i++) {
        IrCallSite inner = calls.items[i];
        calls.items[i] = calls.items[calls.count - 1 - i];
        calls.items[calls.count - 1 - i] = inner;
    }
    const char *message = arena_format(c->arena, "%s %s, but the %s stage `%s` reaches it", what, rule,
                                       stage_names[search->entry->stage], entry->name->text);
    return error_through_calls(c, &calls, span, message);
}

static const char *describe_stages(uint32_t stages) {
    switch (stages) {
    case IN_VERTEX: return "is only for a vertex stage";
    case IN_FRAGMENT: return "is only for a fragment stage";
    case IN_COMPUTE: return "is only for a compute stage";
    default: return "is only for vertex and fragment stages";
    }
}

static void check_global_use(const Search *search, const IrValue *instruction, const IrGlobal *global) {
    Checker *c = search->c;
    if (search->is_reported[global->index] || stage_may_use(search->entry->stage, global)) return;
    search->is_reported[global->index] = true;
    if (global->built_in) {
        const BuiltInInfo *info = &built_in_table[global->built_in];
        report_reached(search, instruction->span, arena_format(c->arena, "the built-in `%s`", info->name),
                       describe_stages(info->stages));
        return;
    }
    const char *what =
        arena_format(c->arena, "the `#[%s]` variable `%s`", role_names[global->role], global->name->text);
    const char *rule = describe_stages(global->role == ROLE_SHARED ? IN_COMPUTE : IN_VERTEX | IN_FRAGMENT);
    diagnostic_note(report_reached(search, instruction->span, what, rule), global->span, "`%s` is declared here",
                    global->name->text);
}

static void check_operation(const Search *search, const IrValue *instruction) {
    IrOp op = instruction->op;
    uint32_t stages = op_is(op, OP_FRAGMENT)  ? IN_FRAGMENT
                      : op_is(op, OP_COMPUTE) ? IN_COMPUTE
                      : op_is(op, OP_CPU)     ? 0
                                              : IN_ANY_STAGE;
    if (stages >> search->entry->stage & 1) return;
    const char *what = arena_format(search->c->arena, "`%s`", op_function_name(op));
    Diagnostic *error = report_reached(search, instruction->span, what,
                                       stages ? describe_stages(stages) : "is only for tests and constants");
    if (op_is(op, OP_TEXTURE)) {
        diagnostic_hint(error, "it works out its own level from neighbouring fragments; use `%s`",
                        op == IR_SAMPLE_COMPARE ? "sample_compare_level" : "sample_level");
    }
}

static bool visit(IrValue *instruction, void *context) {
    Search *search = context;
    check_operation(search, instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (instruction->operands[i]->op == IR_GLOBAL)
            check_global_use(search, instruction, instruction->operands[i]->global);
    }
    if (instruction->op != IR_CALL || instruction->callee->instruction) return false;
    IrCallSite *site = &search->reached_by[instruction->callee->index];
    if (!site->call) {
        *site = (IrCallSite){search->current, instruction};
        VEC_PUSH(search->c->arena, &search->queue, instruction->callee);
    }
    return false;
}

static bool reaches_a_fault(Stage stage, const IrEffects *own) {
    uint32_t forbidden =
        EFFECT_ASSERT | (stage == STAGE_FRAGMENT ? 0 : EFFECT_FRAGMENT) | (stage == STAGE_COMPUTE ? 0 : EFFECT_BARRIER);
    VEC_EACH (const IrReach, reach, &own->reached) {
        if (!stage_may_use(stage, reach->global)) return true;
    }
    return own->flags & forbidden;
}

static void report_reached_faults(Checker *c, const IrEntry *entry) {
    Search search = {.c = c,
                     .entry = entry,
                     .reached_by = ARENA_ARRAY(c->arena, IrCallSite, c->ir->functions.count),
                     .is_reported = ARENA_ARRAY(c->arena, bool, c->ir->globals.count)};
    VEC_PUSH(c->arena, &search.queue, entry->function);
    for (uint32_t i = 0; i < search.queue.count; i++) {
        search.current = search.queue.items[i];
        ir_find(&search.current->body, visit, &search);
    }
}

static const char *name_global(Checker *c, const IrGlobal *global) {
    const char *name = global->name->text;
    if (global->module == c->ir->name) return arena_format(c->arena, "`%s`", name);
    return arena_format(c->arena, "`%s` of module `%s`", name, global->module->text);
}

// Things of which an entry point can have only one.
typedef enum Claim { CLAIM_INPUT, CLAIM_OUTPUT, CLAIM_PUSH, CLAIM_SPEC, CLAIM_BUILT_IN } Claim;

static const char *describe_clash(Checker *c, Claim kind, uint32_t number) {
    switch (kind) {
    case CLAIM_INPUT: return arena_format(c->arena, "two inputs at location %u", number);
    case CLAIM_OUTPUT: return arena_format(c->arena, "two outputs at location %u", number);
    case CLAIM_PUSH: return "two blocks of push constants";
    case CLAIM_SPEC: return arena_format(c->arena, "two specialisation constants with the id %u", number);
    default: return arena_format(c->arena, "two types for the built-in `%s`", built_in_table[number].name);
    }
}

static bool claim(Checker *c, const IrEntry *entry, Map *claims, Claim kind, uint32_t number, const IrGlobal *global) {
    uint64_t key = (uint64_t)kind << 32 | number;
    const IrGlobal *other = map_get(claims, key);
    if (!other) {
        map_put(c->arena, claims, key, global);
        return true;
    }
    Diagnostic *error = error_at(c, global->span, "`%s` has %s: %s and %s", entry->function->name->text,
                                 describe_clash(c, kind, number), name_global(c, other), name_global(c, global));
    diagnostic_note(error, other->span, "`%s` is declared here", other->name->text);
    diagnostic_note(error, entry->function->span, "the entry point is here");
    if (kind == CLAIM_PUSH) diagnostic_hint(error, "an entry point has one; put both in one record");
    return false;
}

static void check_claims(Checker *c, const IrEntry *entry, Map *claims, const IrGlobal *global) {
    if (global->role == ROLE_PUSH) claim(c, entry, claims, CLAIM_PUSH, 0, global);
    if (global->role == ROLE_SPEC) claim(c, entry, claims, CLAIM_SPEC, global->spec_id, global);
    if (global->built_in) claim(c, entry, claims, CLAIM_BUILT_IN, global->built_in, global);
    if (!is_at_location(global)) return;
    const char *fault = type_fault(entry->stage, global);
    if (fault) error_at(c, global->span, "`%s` cannot be `%s`: %s", global->name->text, spell(c, global->type), fault);
    Claim kind = global->role == ROLE_INPUT ? CLAIM_INPUT : CLAIM_OUTPUT;
    uint64_t end = global->location + location_count(global->type);
    uint32_t location = global->location;
    while (location < end && claim(c, entry, claims, kind, location, global)) location++;
}

void check_stage_rules(Checker *c, const StageInfo *stage, const IrEffects *effects) {
    const IrEntry *entry = &stage->entry;
    const IrEffects *own = &effects[entry->function->index];
    if (reaches_a_fault(entry->stage, own)) report_reached_faults(c, entry);
    IrReachList globals = ir_entry_globals(c->arena, own, entry);
    Map claims = {0};
    VEC_EACH (const IrReach, reach, &globals) {
        if (stage_may_use(entry->stage, reach->global)) check_claims(c, entry, &claims, reach->global);
    }
}
