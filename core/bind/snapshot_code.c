// The snapshot's statements and expressions. An instruction marked IR_FLAG_INLINE is a subtree of whatever uses it.
#include "bind/snapshot.h"

#include "passes/passes.h"

static void push_operand(Snapshot *s, const IrValue *value);
static void push_block(Snapshot *s, const IrBlock *block, IrOp closing);

static bool is_inline(const IrValue *value) {
    return (value->flags & IR_FLAG_INLINE) != 0;
}

// Returns the count of instructions so far.
static uint32_t take_notes(Snapshot *s, const IrBlock *block, uint32_t count) {
    IR_EACH (instruction, block) {
        count++;
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            const IrValue *operand = instruction->operands[i];
            if (operand->op != IR_CONSTANT && operand->op != IR_GLOBAL) s->notes[operand->id].last_use = count;
        }
        if (!op_is(instruction->op, OP_CONTROL)) continue;
        const IrControl *control = instruction->control;
        for (uint32_t i = 0; i < control->block_count; i++) count = take_notes(s, &control->blocks[i], count);
        s->notes[instruction->id].end = count;
    }
    return count;
}

static void remember(Snapshot *s, const IrValue *value) {
    lua_pushvalue(s->L, -1);
    lua_rawseti(s->L, s->values, value->id + 1);
}

static void push_heading(Snapshot *s, const IrValue *value, uint32_t operand_count, int keys) {
    lua_State *L = s->L;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_createtable(L, (int)operand_count, keys);
    set_op_and_type(s, value->op, value->type);
    push_key(s, KEY_ID);
    lua_pushinteger(L, id_in(s->function, value->id));
    set_pair(s);
    if (!value->name) return;
    push_key(s, KEY_NAME);
    lua_pushlstring(L, value->name->text, value->name->length);
    set_pair(s);
}

static void set_operands(Snapshot *s, IrValue *const *operands, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        push_operand(s, operands[i]);
        lua_rawseti(s->L, -2, i + 1);
    }
}

// Sets nothing for an empty list.
static void set_values(Snapshot *s, const char *key, const IrValueList *values) {
    if (!values->count) return;
    lua_createtable(s->L, (int)values->count, 0);
    VEC_EACH (IrValue *const, value, values) {
        push_heading(s, *value, 0, 4);
        remember(s, *value);
        append(s->L);
    }
    lua_setfield(s->L, -2, key);
}

static void set_block(Snapshot *s, const char *key, const IrBlock *block, IrOp closing) {
    push_block(s, block, closing);
    lua_setfield(s->L, -2, key);
}

static void push_arm(Snapshot *s, const IrBlock *arm, const Type *selector) {
    lua_State *L = s->L;
    lua_createtable(L, 0, 3);
    set_flag(L, "default", arm->is_default);
    lua_createtable(L, (int)arm->labels.count, 0);
    VEC_EACH (const Scalar, label, &arm->labels) {
        snapshot_scalar(s, selector, *label);
        append(L);
    }
    lua_setfield(L, -2, "labels");
    set_block(s, "body", arm, IR_YIELD);
}

static void set_control(Snapshot *s, const IrValue *instruction) {
    const IrControl *control = instruction->control;
    if (instruction->op == IR_IF) {
        set_block(s, "body", &control->blocks[IR_THEN], IR_YIELD);
        set_block(s, "otherwise", &control->blocks[IR_ELSE], IR_YIELD);
    } else if (instruction->op == IR_LOOP) {
        set_block(s, "body", &control->blocks[IR_LOOP_BODY], IR_CONTINUE);
        set_block(s, "step", &control->blocks[IR_LOOP_STEP], IR_REPEAT);
    } else {
        lua_createtable(s->L, (int)control->block_count, 0);
        for (uint32_t i = 0; i < control->block_count; i++) {
            push_arm(s, &control->blocks[i], instruction->operands[0]->type);
            append(s->L);
        }
        lua_setfield(s->L, -2, "arms");
    }
    set_values(s, "results", &control->results);
}

static void set_part(Snapshot *s, const IrValue *instruction) {
    lua_State *L = s->L;
    const Type *whole = instruction->operands[0]->type;
    set_integer(L, "index", instruction->index);
    if (instruction->op != IR_FIELD && whole->kind != TYPE_RECORD) return;
    snapshot_type(s, whole);
    lua_getfield(L, -1, "fields");
    lua_rawgeti(L, -1, instruction->index + 1);
    lua_setfield(L, -4, "field");
    lua_pop(L, 2);
}

static bool is_only_for_next_loop(const Snapshot *s, const IrValue *variable) {
    const IrValue *loop = variable->next;
    return loop->op == IR_LOOP && s->notes[variable->id].last_use <= s->notes[loop->id].end;
}

static void set_details(Snapshot *s, const IrValue *instruction) {
    lua_State *L = s->L;
    char lanes[5] = {0};
    switch (instruction->op) {
    case IR_IF:
    case IR_LOOP:
    case IR_SWITCH: set_control(s, instruction); break;
    case IR_FIELD:
    case IR_EXTRACT:
    case IR_INSERT: set_part(s, instruction); break;
    case IR_SWIZZLE:
        for (uint32_t i = 0; i < instruction->type->count; i++) lanes[i] = "xyzw"[instruction->lanes[i]];
        set_string(L, "lanes", lanes);
        break;
    case IR_CALL:
        lua_rawgeti(L, s->functions, instruction->callee->index + 1);
        lua_setfield(L, -2, "callee");
        break;
    case IR_VAR: set_flag(L, "in_loop", is_only_for_next_loop(s, instruction)); break;
    case IR_DESCRIPTOR:
    case IR_BARRIER: set_flag(L, "varying", instruction->flags & IR_FLAG_VARYING); break;
    default:
        set_flag(L, "too_wide", op_is(instruction->op, OP_NARROW) && instruction->type->contains & HAS_64_BITS);
        set_flag(L, "mixed", instruction->flags & IR_FLAG_MIXED);
    }
}

static bool is_bool_constant(const IrValue *value, bool wanted) {
    return ir_is_constant(value) && value->type->kind == TYPE_SCALAR && value->type->scalar == SCALAR_BOOL &&
           ir_cell(value, 0).u == wanted;
}

static void push_conditional(Snapshot *s, const IrValue *result, int keys) {
    const IrValue *branch = ir_conditional_of(result);
    const IrBlock *arms = branch->control->blocks;
    IrValue *operands[] = {branch->operands[0], arms[IR_THEN].last->operands[0], arms[IR_ELSE].last->operands[0]};
    const char *op = "conditional";
    uint32_t count = 2;
    if (is_bool_constant(operands[2], false)) {
        op = "logical_and";
    } else if (is_bool_constant(operands[1], true)) {
        op = "logical_or";
        operands[1] = operands[2];
    } else {
        count = 3;
    }
    push_heading(s, result, count, keys);
    set_string(s->L, "op", op);
    set_operands(s, operands, count);
}

// `keys` is how many to make room for.
static void push_node(Snapshot *s, const IrValue *value, int keys) {
    if (value->op == IR_RESULT) {
        push_conditional(s, value, keys);
        return;
    }
    push_heading(s, value, value->operand_count, keys);
    set_operands(s, value->operands, value->operand_count);
    set_details(s, value);
}

static void push_operand(Snapshot *s, const IrValue *value) {
    lua_State *L = s->L;
    if (value->op == IR_CONSTANT) {
        snapshot_constant(s, value);
    } else if (value->op == IR_GLOBAL) {
        lua_rawgeti(L, s->globals, value->global->index + 1);
    } else if (is_inline(value) && value->type->kind != TYPE_POINTER) {
        push_node(s, value, 4);
    } else if (lua_rawgeti(L, s->values, value->id + 1) == LUA_TNIL) {
        // A place is one table, so that `x = x + 1` can be told from `x = y + 1`.
        lua_pop(L, 1);
        push_node(s, value, 4);
        remember(s, value);
    }
}

// The value that an instruction's statement stands for, or NULL if it is no statement.
static const IrValue *statement_of(const IrValue *instruction, IrOp closing) {
    if (instruction->op == closing && !instruction->operand_count) return NULL;
    bool is_conditional = instruction->op == IR_IF && is_inline(instruction);
    const IrValue *value = is_conditional ? instruction->control->results.items[0] : instruction;
    return is_inline(value) ? NULL : value;
}

static void push_block(Snapshot *s, const IrBlock *block, IrOp closing) {
    lua_State *L = s->L;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    int count = 0;
    IR_EACH (instruction, block) count += statement_of(instruction, closing) != NULL;
    lua_createtable(L, count, 0);
    set_values(s, "parameters", &block->parameters);
    count = 0;
    IR_EACH (instruction, block) {
        const IrValue *value = statement_of(instruction, closing);
        if (!value) continue;
        push_node(s, value, 8);
        set_line(s, instruction->span);
        if (value->type->kind != TYPE_VOID) {
            set_flag(L, "unused", value->flags & IR_FLAG_UNUSED);
            remember(s, value);
        }
        lua_rawseti(L, -2, ++count);
    }
}

// An instruction may write whatever is not `const`, though the function's body does not.
static uint32_t parameter_access(const Snapshot *s, uint32_t index) {
    const IrValue *parameter = s->function->parameters.items[index];
    bool is_writable = parameter->type->kind == TYPE_POINTER && !(parameter->flags & IR_FLAG_READ_ONLY);
    uint32_t access = s->effects[s->function->index].parameters[index];
    return s->function->instruction && is_writable ? access | ACCESS_USE | ACCESS_WRITE : access;
}

void snapshot_parameters(Snapshot *s) {
    lua_State *L = s->L;
    const IrValueList *parameters = &s->function->parameters;
    lua_createtable(L, (int)parameters->count, 0);
    for (uint32_t i = 0; i < parameters->count; i++) {
        const IrValue *parameter = parameters->items[i];
        push_heading(s, parameter, 0, 4);
        set_flag(L, "pointer", parameter->type->kind == TYPE_POINTER);
        if (parameter->type->kind >= TYPE_POINTER) {
            push_access(L, parameter_access(s, i));
            lua_setfield(L, -2, "access");
        }
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "parameters");
}

void snapshot_body(Snapshot *s) {
    lua_State *L = s->L;
    const IrFunction *function = s->function;
    s->notes = ARENA_ARRAY(s->arena, ValueNote, function->value_count);
    lua_createtable(L, (int)function->value_count, 0);
    lua_replace(L, s->values);
    lua_getfield(L, -1, "parameters");
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        lua_geti(L, -1, i + 1);
        lua_rawseti(L, s->values, function->parameters.items[i]->id + 1);
    }
    lua_pop(L, 1);
    take_notes(s, &function->body, 0);
    push_block(s, &function->body, IR_YIELD);
}

// Only records and enums are listed ahead of the bodies; any other type can wait until it is met.
static void mention(Snapshot *s, const Type *type) {
    while (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY) type = type->element;
    if (type->kind != TYPE_RECORD && type->kind != TYPE_ENUM) return;
    snapshot_type(s, type);
    lua_pop(s->L, 1);
}

static bool mention_types(IrValue *instruction, void *snapshot) {
    mention(snapshot, instruction->type);
    for (uint32_t i = 0; i < instruction->operand_count; i++) mention(snapshot, instruction->operands[i]->type);
    if (op_is(instruction->op, OP_CONTROL)) {
        VEC_EACH (IrValue *const, result, &instruction->control->results) mention(snapshot, (*result)->type);
    }
    return false;
}

void snapshot_types_in_body(Snapshot *s) {
    ir_find(&s->function->body, mention_types, s);
}
