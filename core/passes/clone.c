// Copying globals and functions.
#include "passes/rewrite.h"

IrGlobal *clone_global(Arena *arena, const IrGlobal *global) {
    IrGlobal *copy = arena_copy(arena, global, sizeof(IrGlobal));
    copy->value.global = copy;
    return copy;
}

void append_global(IrModule *module, IrGlobal *global) {
    global->index = module->globals.count;
    VEC_PUSH(module->arena, &module->globals, global);
}

void retype_global(IrModule *module, IrGlobal *global, const Type *type) {
    global->type = type;
    global->value.type = type_is_handle(type) ? type : type_pointer(module->types, type);
}

const Name *suffixed_name(const Lowering *lowering, const Name *name, const char *suffix) {
    return name_of(lowering->module->names, arena_format(lowering->scratch, "%s_%s", name->text, suffix));
}

void empty_function(IrFunction *function) {
    function->parameters = (IrValueList){0};
    function->body = (IrBlock){0};
    function->value_count = 0;
    function->is_borrowed = false;
}

IrFunction *clone_heading(IrModule *module, const IrFunction *original) {
    IrFunction *copy = arena_copy(module->arena, original, sizeof(IrFunction));
    empty_function(copy);
    return copy;
}

Cloner cloner_new(Arena *scratch, IrModule *module, const IrFunction *original, IrFunction *copy) {
    copy->may_hold = UINT32_MAX; // a global may come to stand for a parameter
    IrValue **values = arena_take(scratch, original->value_count * sizeof(IrValue *));
    return (Cloner){.builder = {module, copy, &copy->body, original->span}, .values = values};
}

static IN_LINE IrValue *clone_value(Cloner *cloner, const IrValue *value) {
    uint32_t count = value->operand_count;
    IrValue **values = cloner->values, *const *from = value->operands;
    IrValue *copy = arena_take(cloner->builder.module->arena, sizeof(IrValue) + count * sizeof(IrValue *));
    IrValue **to = (IrValue **)(copy + 1);
    *copy = *value;
    copy->id = cloner->builder.function->value_count++;
    copy->operands = to;
    for (uint32_t i = 0; i < count; i++) to[i] = has_id(from[i]) ? values[from[i]->id] : from[i];
    return values[value->id] = copy;
}

static void clone_into_list(Cloner *cloner, IrValueList *list, const IrValue *value) {
    IrValue *copy = clone_value(cloner, value);
    copy->index = list->count;
    VEC_PUSH(cloner->builder.module->arena, list, copy);
}

void clone_parameter(Cloner *cloner, const IrValue *parameter) {
    clone_into_list(cloner, &cloner->builder.function->parameters, parameter);
}

static void clone_block(Cloner *cloner, IrBlock *to, const IrBlock *from);

static OUT_OF_LINE IrControl *clone_control(Cloner *cloner, const IrControl *control) {
    Arena *arena = cloner->builder.module->arena;
    IrControl *copy = arena_take(arena, sizeof(IrControl));
    *copy = (IrControl){arena_take(arena, control->block_count * sizeof(IrBlock)), control->block_count, {0}};
    for (uint32_t i = 0; i < control->block_count; i++) {
        const IrBlock *from = &control->blocks[i];
        IrBlock *to = &copy->blocks[i];
        *to = (IrBlock){.labels = from->labels, .is_default = from->is_default};
        to->labels.capacity = to->labels.count; // so that adding one leaves the original's alone
        VEC_EACH (IrValue *const, parameter, &from->parameters) clone_into_list(cloner, &to->parameters, *parameter);
        clone_block(cloner, to, from);
    }
    VEC_EACH (IrValue *const, result, &control->results) clone_into_list(cloner, &copy->results, *result);
    return copy;
}

static void clone_block(Cloner *cloner, IrBlock *to, const IrBlock *from) {
    IR_EACH (instruction, from) {
        IrValue *copy = ir_append(to, clone_value(cloner, instruction));
        uint32_t flags = op_table[instruction->op].flags;
        if (flags & (OP_PURE | OP_EXIT)) continue;
        if (flags & OP_CONTROL) {
            copy->control = clone_control(cloner, instruction->control);
        } else if (cloner->adapt) {
            cloner->adapt(copy, cloner->context);
        }
    }
}

void clone_body(Cloner *cloner, const IrFunction *original) {
    clone_block(cloner, &cloner->builder.function->body, &original->body);
}
