// Needs: nothing.
// Leaves: as values, the small variables that are only loaded and stored, whole or at constant places. Where paths that
// disagree about one meet, it becomes a result or a block's parameter; remove-dead-code drops those that nothing reads.
// A variable stays in memory if carrying it would take far more operands than it has uses, so the work is linear.
// It also stays if its SPIR-V would be much larger as values, as that of deep stores such as `a.b[1].x = y` is, or if
// it holds a vector and a loop changes it.
#include "passes/rewrite.h"

enum { MAX_PROMOTED_CELLS = 32, FREE_OPERANDS = 128, OPERANDS_PER_STORE = 8 };

// The sizes of SPIR-V's instructions, without the indices of an access chain or the edges of an OpPhi.
enum { CHAIN_WORDS = 4, LOAD_WORDS = 4, STORE_WORDS = 3, EXTRACT_WORDS = 5, INSERT_WORDS = 6, PHI_WORDS = 3 };
enum { EDGE_WORDS = 2, TOLERATED_WORDS = 64 };

// The `op` of a value that is gone. Its `next` is what stands for it.
enum { REPLACED = IR_OP_COUNT };

typedef struct Join Join;

typedef struct Variable {
    const Name *name;
    const Type *type;
    bool stays;
    uint32_t depth;        // how many controls are around its declaration
    int64_t budget;        // of operands that exits may spend on it
    int64_t saved_words;   // by not being in memory
    const Join *listed_in; // the latest to list it
    IrValue *value;        // at the instruction being rewritten
} Variable;

typedef Vec(Variable *) VariableList;

// An exit, and the values that it leaves in its target's variables.
typedef struct Arrival Arrival;
struct Arrival {
    Arrival *next;
    IrValue *exit;
    IrValue *values[];
};

// An if, a loop or a switch.
struct Join {
    VariableList changed; // declared outside it, and stored inside
    uint32_t exit_count;
    Arrival *at_end, *at_step, *at_body;
};

typedef struct Targets {
    Join *arm, *breakable, *loop;
} Targets;

typedef union Note {
    Variable *variable; // that a pointer leads into
    Join *join;
} Note;

typedef struct Promoter {
    Arena *scratch;
    IrBuilder builder;
    Note *notes;         // by id, for the values that the function started with
    VariableList stored; // a stack: what the open controls have stored so far
    bool has_variables, has_stale_operands;
} Promoter;

static Variable *variable_of(const Promoter *p, const IrValue *value) {
    bool is_place = value->op == IR_VAR || value->op == IR_FIELD || value->op == IR_ELEMENT;
    return is_place ? p->notes[value->id].variable : NULL;
}

static Targets targets_inside(const Targets *outer, IrOp op, Join *join) {
    return (Targets){.arm = op == IR_IF ? join : outer->arm,
                     .breakable = op == IR_IF ? outer->breakable : join,
                     .loop = op == IR_LOOP ? join : outer->loop};
}

// NULL if it leaves the function.
static Join *target_of(const IrValue *exit, const Targets *targets) {
    if (exit->op == IR_YIELD) return targets->arm;
    if (exit->op == IR_BREAK) return targets->breakable;
    return exit->op == IR_CONTINUE || exit->op == IR_REPEAT ? targets->loop : NULL;
}

// The survey: which variables can go, and which of them each control changes.

static void survey_block(Promoter *p, const IrBlock *block, const Targets *targets, uint32_t depth);

static bool is_constant_part(const IrValue *element) {
    const IrValue *index = element->operands[1];
    return ir_is_constant(index) && ir_cell(index, 0).u < element->operands[0]->type->element->count;
}

// In memory an access takes one chain, however deep. As values it takes an instruction or two for each step.
static int words_saved(const IrValue *access) {
    int steps = 0;
    for (const IrValue *place = access->operands[0]; place->op != IR_VAR; place = place->operands[0]) steps++;
    int chain = steps ? CHAIN_WORDS + steps : 0;
    if (access->op == IR_LOAD) return chain + LOAD_WORDS - steps * EXTRACT_WORDS;
    return chain + STORE_WORDS - steps * INSERT_WORDS - (steps ? steps - 1 : 0) * EXTRACT_WORDS;
}

static void survey_access(Promoter *p, const IrValue *instruction) {
    Variable *variable = instruction->operand_count ? variable_of(p, instruction->operands[0]) : NULL;
    if (instruction->op == IR_FIELD || instruction->op == IR_ELEMENT) {
        p->notes[instruction->id].variable = variable;
        if (variable && instruction->op == IR_ELEMENT && !is_constant_part(instruction)) variable->stays = true;
    } else if (instruction->op == IR_STORE && variable) {
        variable->budget += OPERANDS_PER_STORE;
        variable->saved_words += words_saved(instruction);
        VEC_PUSH(p->scratch, &p->stored, variable);
    } else if (instruction->op == IR_LOAD) {
        if (variable) variable->saved_words += words_saved(instruction);
    } else {
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            variable = variable_of(p, instruction->operands[i]);
            if (variable) variable->stays = true;
        }
    }
}

// Mesa 22 cannot simplify a vector's OpPhi in a loop's header, and a tight loop then runs up to 1.4 times as long.
static bool holds_vector(const Type *type) {
    if (type->kind == TYPE_ARRAY) return holds_vector(type->element);
    for (uint32_t i = 0; type->kind == TYPE_RECORD && i < type->count; i++) {
        if (holds_vector(type_part(type, i))) return true;
    }
    return type->kind == TYPE_VECTOR || type->kind == TYPE_MATRIX;
}

static OUT_OF_LINE void survey_control(Promoter *p, const IrValue *instruction, const Targets *outer, uint32_t depth) {
    const IrControl *control = instruction->control;
    Join *join = p->notes[instruction->id].join = ARENA_NEW(p->scratch, Join);
    uint32_t first = p->stored.count, kept = first;
    Targets targets = targets_inside(outer, instruction->op, join);
    for (uint32_t i = 0; i < control->block_count; i++) survey_block(p, &control->blocks[i], &targets, depth + 1);
    for (uint32_t i = first; i < p->stored.count; i++) {
        Variable *variable = p->stored.items[i];
        if (variable->depth > depth || variable->listed_in == join) continue;
        variable->listed_in = join;
        variable->budget -= join->exit_count + control->block_count;
        variable->saved_words -= PHI_WORDS + EDGE_WORDS * (int64_t)join->exit_count;
        variable->stays |= variable->budget < 0 || (instruction->op == IR_LOOP && holds_vector(variable->type));
        if (!variable->stays) p->stored.items[kept++] = variable;
    }
    p->stored.count = kept;
    join->changed.count = kept - first;
    if (kept > first) {
        join->changed.items = arena_copy(p->scratch, p->stored.items + first, (kept - first) * sizeof(Variable *));
    }
}

static void survey_variable(Promoter *p, const IrValue *instruction, uint32_t depth) {
    Variable *variable = NULL;
    const Type *type = instruction->type->element;
    if (type->cells <= MAX_PROMOTED_CELLS) {
        variable = arena_take(p->scratch, sizeof(Variable));
        *variable = (Variable){.name = instruction->name, .type = type, .depth = depth, .budget = FREE_OPERANDS};
        p->has_variables = true;
    }
    p->notes[instruction->id].variable = variable;
}

static void survey_block(Promoter *p, const IrBlock *block, const Targets *targets, uint32_t depth) {
    IR_EACH (instruction, block) {
        if (op_is(instruction->op, OP_PURE)) continue;
        if (instruction->op == IR_VAR) {
            survey_variable(p, instruction, depth);
        } else if (op_is(instruction->op, OP_CONTROL)) {
            survey_control(p, instruction, targets, depth);
        } else if (op_is(instruction->op, OP_EXIT)) {
            Join *join = target_of(instruction, targets);
            if (join) join->exit_count++;
        } else {
            survey_access(p, instruction);
        }
    }
}

// Loads and stores.

static IrValue *resolved(IrValue *value) {
    while (value->op == REPLACED) value = value->next;
    return value;
}

static void replace(IrValue *value, IrValue *replacement) {
    value->op = REPLACED;
    value->next = replacement;
}

// An index that has become a constant may be out of range, on a path that never runs. That must still be valid.
static OUT_OF_LINE void keep_index_in_range(Promoter *p, IrValue *instruction) {
    const IrValue *whole = instruction->operands[0], *index = instruction->operands[1];
    if (!ir_is_constant(index)) return;
    uint32_t count = instruction->op == IR_DESCRIPTOR ? whole->global->count
                     : instruction->op == IR_INDEX    ? whole->type->count
                                                      : whole->type->element->count;
    if (count ? ir_cell(index, 0).u >= count : ir_cell(index, 0).i < 0) {
        instruction->operands[1] = ir_constant(p->builder.module, index->type, NULL);
    }
}

static inline bool resolve_operands(IrValue *instruction, void *context) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (instruction->operands[i]->op != REPLACED) continue;
        instruction->operands[i] = resolved(instruction->operands[i]);
        IrOp op = instruction->op;
        if (op == IR_ELEMENT || op == IR_INDEX || op == IR_DESCRIPTOR) keep_index_in_range(context, instruction);
    }
    return false;
}

static uint32_t part_index(const IrValue *place) {
    return place->op == IR_FIELD ? place->index : (uint32_t)ir_cell(place->operands[1], 0).u;
}

static IrValue *read_place(Promoter *p, const Variable *variable, const IrValue *place) {
    if (place->op == IR_VAR) return resolved(variable->value);
    IrValue *whole = read_place(p, variable, place->operands[0]);
    if (!ir_is_constant(whole)) return ir_extract(&p->builder, whole, part_index(place));
    const Scalar *cells = whole->cells ? whole->cells + type_part_cell(whole->type, part_index(place)) : NULL;
    return ir_constant(p->builder.module, place->type->element, cells);
}

static void write_place(Promoter *p, Variable *variable, const IrValue *place, IrValue *value) {
    for (; place->op != IR_VAR; place = place->operands[0]) {
        IrValue *whole = read_place(p, variable, place->operands[0]);
        value = ir_emit2(&p->builder, IR_INSERT, whole->type, whole, value);
        value->index = part_index(place);
    }
    if (has_id(value) && !value->name) value->name = variable->name;
    variable->value = value;
}

// True if the instruction is no longer needed.
static bool promote_access(Promoter *p, IrValue *instruction) {
    bool is_access = instruction->op == IR_LOAD || instruction->op == IR_STORE;
    Variable *variable = variable_of(p, is_access ? instruction->operands[0] : instruction);
    if (variable && instruction->op == IR_VAR) variable->stays |= variable->saved_words < -TOLERATED_WORDS;
    if (!variable || variable->stays) return false;
    p->builder.span = instruction->span;
    if (instruction->op == IR_VAR) write_place(p, variable, instruction, instruction->operands[0]);
    if (instruction->op == IR_STORE) write_place(p, variable, instruction->operands[0], instruction->operands[1]);
    if (instruction->op == IR_LOAD) replace(instruction, read_place(p, variable, instruction->operands[0]));
    return true;
}

// Where paths meet.

static void promote_block(Promoter *p, IrBlock *block, const Targets *targets);

// Notes the variables' values, and makes room for them among the exit's operands.
static void arrive(Promoter *p, const Join *join, Arrival **list, IrValue *exit) {
    uint32_t count = join->changed.count;
    if (!count) return;
    Arrival *arrival = arena_take(p->scratch, sizeof(Arrival) + count * sizeof(IrValue *));
    arrival->next = *list;
    arrival->exit = exit;
    *list = arrival;
    for (uint32_t i = 0; i < count; i++) arrival->values[i] = join->changed.items[i]->value;
    IrValue **operands = arena_take(p->builder.module->arena, (exit->operand_count + count) * sizeof(IrValue *));
    for (uint32_t i = 0; i < exit->operand_count; i++) operands[i] = exit->operands[i];
    exit->operands = operands;
}

static void send(const Arrival *arrivals, uint32_t variable) {
    LIST_EACH (const Arrival, arrival, arrivals) {
        arrival->exit->operands[arrival->exit->operand_count++] = resolved(arrival->values[variable]);
    }
}

// What all the arrivals bring, if that is one value that can be seen where they meet; else NULL.
static IrValue *agreed_value(const Arrival *arrivals, uint32_t variable, IrValue *before) {
    IrValue *agreed = resolved(arrivals ? arrivals->values[variable] : before);
    LIST_EACH (const Arrival, arrival, arrivals) {
        if (resolved(arrival->values[variable]) != agreed) return NULL;
    }
    return agreed == resolved(before) || ir_is_constant(agreed) ? agreed : NULL;
}

static void meet(Promoter *p, const Join *join, const Arrival *arrivals, const Arrival *before, IrValueList *receivers,
                 IrOp op) {
    for (uint32_t i = 0; i < join->changed.count; i++) {
        Variable *variable = join->changed.items[i];
        variable->value = agreed_value(arrivals, i, before->values[i]);
        if (variable->value) continue;
        variable->value = ir_add_to_list(&p->builder, receivers, op, variable->type);
        variable->value->name = variable->name;
        send(arrivals, i);
    }
}

// A parameter that each pass hands on unchanged is never added; its uses are mended at the end.
static void promote_loop(Promoter *p, IrValue *loop, Join *join, const Arrival *entry, const Targets *targets) {
    IrBlock *body = &loop->control->blocks[IR_LOOP_BODY], *step = &loop->control->blocks[IR_LOOP_STEP];
    uint32_t count = entry ? join->changed.count : 0; // there is no arrival when nothing changes
    Arrival *start = arena_take(p->scratch, sizeof(Arrival) + count * sizeof(IrValue *));
    for (uint32_t i = 0; i < count; i++) {
        Variable *variable = join->changed.items[i];
        start->values[i] = variable->value = ir_value_new(&p->builder, IR_PARAMETER, variable->type, 0);
        variable->value->name = variable->name;
    }
    promote_block(p, body, targets);
    p->builder.span = loop->span;
    meet(p, join, join->at_step, start, &step->parameters, IR_PARAMETER);
    promote_block(p, step, targets);
    for (uint32_t i = 0; i < count; i++) {
        IrValue *parameter = start->values[i];
        if (agreed_value(join->at_body, i, parameter) == parameter) {
            replace(parameter, entry->values[i]);
            p->has_stale_operands = true;
            continue;
        }
        parameter->index = body->parameters.count;
        VEC_PUSH(p->builder.module->arena, &body->parameters, parameter);
        send(entry, i);
        send(join->at_body, i);
    }
}

// A switch can have results only if it has a default.
static void add_default(Promoter *p, IrControl *control) {
    for (uint32_t i = 0; i < control->block_count; i++) {
        if (control->blocks[i].is_default) return;
    }
    IrBlock *arms = ARENA_ARRAY(p->builder.module->arena, IrBlock, control->block_count + 1);
    for (uint32_t i = 0; i < control->block_count; i++) arms[i] = control->blocks[i];
    control->blocks = arms;
    IrBlock *arm = &arms[control->block_count++];
    arm->is_default = true;
    ir_append(arm, ir_value_new(&p->builder, IR_BREAK, NULL, 0));
}

static OUT_OF_LINE void promote_control(Promoter *p, IrValue *instruction, const Targets *outer) {
    IrControl *control = instruction->control;
    Join *join = p->notes[instruction->id].join;
    uint32_t count = 0;
    VEC_EACH (Variable *, variable, &join->changed) {
        if (!(*variable)->stays) join->changed.items[count++] = *variable;
    }
    join->changed.count = count;
    Arrival *entry = NULL;
    arrive(p, join, &entry, instruction);
    Targets targets = targets_inside(outer, instruction->op, join);
    p->builder.span = instruction->span;
    if (instruction->op == IR_SWITCH && count) add_default(p, control);
    if (instruction->op == IR_LOOP) {
        promote_loop(p, instruction, join, entry, &targets);
    } else {
        for (uint32_t arm = 0; arm < control->block_count; arm++) {
            for (uint32_t i = 0; i < count; i++) join->changed.items[i]->value = entry->values[i];
            promote_block(p, &control->blocks[arm], &targets);
        }
    }
    p->builder.span = instruction->span;
    meet(p, join, join->at_end, entry, &control->results, IR_RESULT);
}

static void promote_exit(Promoter *p, IrValue *exit, const Targets *targets) {
    Join *join = target_of(exit, targets);
    if (!join) return;
    bool is_ending = exit->op == IR_YIELD || exit->op == IR_BREAK;
    arrive(p, join, is_ending ? &join->at_end : exit->op == IR_CONTINUE ? &join->at_step : &join->at_body, exit);
}

static void promote_block(Promoter *p, IrBlock *block, const Targets *targets) {
    IR_EACH_TAKEN (instruction, block) {
        resolve_operands(instruction, p);
        if (op_is(instruction->op, OP_CONTROL)) {
            promote_control(p, instruction, targets);
        } else if (op_is(instruction->op, OP_EXIT)) {
            promote_exit(p, instruction, targets);
        } else if (!op_is(instruction->op, OP_PURE)) {
            p->builder.block = block;
            if (promote_access(p, instruction)) continue;
        }
        ir_append(block, instruction);
    }
}

void promote_variables(const Lowering *lowering) {
    Promoter p = {.scratch = lowering->scratch, .builder = {.module = lowering->module}};
    p.notes = arena_take(p.scratch, most_values(lowering->module) * sizeof(Note));
    VEC_EACH (IrFunction *, function, &lowering->module->functions) {
        IrBlock *body = &(*function)->body;
        p.builder.function = *function;
        p.has_variables = p.has_stale_operands = false;
        p.stored.count = 0;
        survey_block(&p, body, &(Targets){0}, 0);
        if (p.has_variables) promote_block(&p, body, &(Targets){0});
        if (p.has_stale_operands) ir_find(body, resolve_operands, &p);
    }
}
