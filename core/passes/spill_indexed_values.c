// Needs: nothing.
// Leaves: no array or matrix under an IR_INDEX whose index is not constant. The value is put in a variable once, where
// it is defined, and the index becomes a load. A constant goes in one private global, and what was loaded from a
// uniform block, or is part of a spilled value, is read where it already is.
#include "passes/rewrite.h"

typedef struct Spill {
    bool is_wanted;
    IrValue *pointer; // to memory that holds the value
} Spill;

typedef struct Spiller {
    Arena *scratch;
    IrBuilder builder;
    Spill *spills; // by id; NULL if this function needs none
    Map tables;    // a constant's cells and type, to its global
} Spiller;

static bool needs_memory(const IrValue *value) {
    return value->op == IR_INDEX && value->operands[0]->type->kind != TYPE_VECTOR &&
           !ir_is_constant(value->operands[1]);
}

static IrValue *without_copies(IrValue *value) {
    while (value->op == IR_COPY) value = value->operands[0];
    return value;
}

static bool is_uniform_load(const IrValue *value) {
    const IrValue *root = value->op == IR_LOAD ? ir_root(value->operands[0]) : value;
    return root->op == IR_GLOBAL && root->global->role == ROLE_UNIFORM;
}

static bool is_in_memory(IrValue *value) {
    while (value->op == IR_EXTRACT || value->op == IR_COPY) value = value->operands[0];
    return ir_is_constant(value) || needs_memory(value) || is_uniform_load(value);
}

static bool note_index(IrValue *instruction, void *context) {
    if (!needs_memory(instruction)) return false;
    Spiller *s = context;
    if (!s->spills) s->spills = ARENA_ARRAY(s->scratch, Spill, s->builder.function->value_count);
    IrValue *whole = without_copies(instruction->operands[0]);
    if (!is_in_memory(whole)) s->spills[whole->id].is_wanted = true;
    return false;
}

static IrValue *table_of(Spiller *s, IrValue *constant, const Name *name) {
    IrModule *module = s->builder.module;
    uint64_t key = pointer_key(constant->cells) ^ (uint64_t)constant->type->id << 48;
    IrGlobal *table = map_get(&s->tables, key);
    if (!table || table->type != constant->type || table->initial->cells != constant->cells) {
        if (constant->name) name = constant->name;
        table = ir_add_global(module, ROLE_PRIVATE, constant->type, name ? name : name_of(module->names, "table"),
                              s->builder.span);
        table->initial = constant;
        map_put(s->scratch, &s->tables, key, table);
    }
    return &table->value;
}

static IrValue *pointer_to(Spiller *s, IrValue *given) {
    IrValue *value = without_copies(given);
    if (ir_is_constant(value)) return table_of(s, value, given->name);
    if (s->spills[value->id].pointer) return s->spills[value->id].pointer;
    if (value->op == IR_LOAD) return value->operands[0];
    return pointer_to_part(&s->builder, pointer_to(s, value->operands[0]), value->index);
}

static void spill(Spiller *s, IrBlock *block, IrValue *value) {
    if (!s->spills[value->id].is_wanted) return;
    s->builder.block = block;
    s->builder.span = value->span;
    s->spills[value->id].pointer = ir_var(&s->builder, value->name, value);
}

static void spill_all(Spiller *s, IrBlock *block, const IrValueList *values) {
    VEC_EACH (IrValue *const, value, values) spill(s, block, *value);
}

// `inherited` are the parameters that the block sees besides its own.
static void spill_in_block(Spiller *s, IrBlock *block, const IrValueList *inherited) {
    IrBlock old = {.first = ir_take_instructions(block)};
    if (inherited) spill_all(s, block, inherited);
    spill_all(s, block, &block->parameters);
    IR_EACH_TAKEN (instruction, &old) {
        if (needs_memory(instruction)) {
            s->builder.block = block;
            s->builder.span = instruction->span;
            IrValue *whole = pointer_to(s, instruction->operands[0]);
            instruction->operands[0] = ir_element(&s->builder, whole, instruction->operands[1]);
            instruction->operand_count = 1;
            instruction->op = IR_LOAD;
        }
        spill(s, block, ir_append(block, instruction));
        if (!op_is(instruction->op, OP_CONTROL)) continue;
        IrControl *control = instruction->control;
        for (uint32_t i = 0; i < control->block_count; i++) {
            bool is_step = instruction->op == IR_LOOP && i == IR_LOOP_STEP;
            spill_in_block(s, &control->blocks[i], is_step ? &control->blocks[IR_LOOP_BODY].parameters : NULL);
        }
        spill_all(s, block, &control->results);
    }
}

void spill_indexed_values(const Lowering *lowering) {
    Spiller s = {.scratch = lowering->scratch, .builder = {.module = lowering->module}};
    VEC_EACH (IrFunction *, function, &lowering->module->functions) {
        s.builder.function = *function;
        s.spills = NULL;
        if ((*function)->may_hold & OP_INDEXES) ir_find(&(*function)->body, note_index, &s);
        if (s.spills) spill_in_block(&s, &(*function)->body, &(*function)->parameters);
    }
}
