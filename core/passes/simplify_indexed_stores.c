// Needs: specialize-parameters.
// Leaves: an invocation's own variables written at a run-time index only where that picks an element of an array, and
// the variable is itself an array. Direct3D's FXC can address nothing else. A lane or a column is written by selecting
// among them all, and a record is boxed in an array of one, which costs nothing. An export keeps its signature.
#include "passes/rewrite.h"

typedef struct Boxer {
    const Lowering *lowering;
    const IrEffects *effects;
    Map boxed; // from a variable, a parameter or a global, to what becomes an array of one: itself, or its copy
} Boxer;

static bool is_boxed(const Boxer *boxer, const IrValue *root) {
    const IrValue *boxed = map_get(&boxer->boxed, pointer_key(root));
    return boxed && boxed == root;
}

static void mark_boxed(Boxer *boxer, IrValue *root) {
    map_put(boxer->lowering->scratch, &boxer->boxed, pointer_key(root), root);
}

static const Type *box_of(const IrModule *module, const Type *record) {
    return type_array(module->types, record, 1);
}

// Whether a path into an invocation's own memory has a run-time index into an array; or else into a vector or a matrix.
static bool has_run_time_index(IrValue *pointer, bool into_array) {
    const IrValue *root = ir_root(pointer);
    if (root->op == IR_GLOBAL && root->global->role != ROLE_PRIVATE && root->global->role != ROLE_OUTPUT) return false;
    for (; pointer != root; pointer = pointer->operands[0]) {
        if (pointer->op != IR_ELEMENT || ir_is_constant(pointer->operands[1])) continue;
        if ((pointer->operands[0]->type->element->kind == TYPE_ARRAY) == into_array) return true;
    }
    return false;
}

static bool writes_through(const Boxer *boxer, const IrValue *instruction, uint32_t operand) {
    return instruction->operands[operand]->type->kind == TYPE_POINTER &&
           ir_operand_access(boxer->effects, instruction, operand) & ACCESS_WRITE;
}

static bool wants_box(const Boxer *boxer, const IrValue *instruction, uint32_t operand) {
    return is_plain_call(instruction) && is_boxed(boxer, instruction->callee->parameters.items[operand]);
}

static bool find_records(IrValue *instruction, void *context) {
    Boxer *boxer = context;
    if (instruction->op != IR_STORE && instruction->op != IR_CALL) return false;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (!writes_through(boxer, instruction, i)) continue;
        IrValue *pointer = instruction->operands[i], *root = ir_root(pointer);
        bool needs_box = pointer == root ? wants_box(boxer, instruction, i) : has_run_time_index(pointer, true);
        if (needs_box && root->type->element->kind == TYPE_RECORD) mark_boxed(boxer, root);
    }
    return false;
}

// A pointer parameter, and the variable that its function works on instead.
typedef struct Copy {
    IrValue *parameter, *variable;
} Copy;

static IrValue *use_copy(IrBuilder *b, IrValue *instruction, void *context) {
    const Copy *copy = context;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (instruction->operands[i] == copy->parameter) instruction->operands[i] = copy->variable;
    }
    if (instruction->op == IR_RETURN) ir_store(b, copy->parameter, ir_load(b, copy->variable));
    return instruction;
}

static void box_a_copy(Boxer *boxer, IrFunction *function, IrValue *parameter) {
    IrBlock start = {0};
    IrBuilder b = {boxer->lowering->module, function, &start, function->span};
    Copy copy = {parameter, ir_var(&b, parameter->name, ir_load(&b, parameter))};
    rewrite_function(boxer->lowering, function, use_copy, &copy);
    prepend(&function->body, &start);
    map_put(boxer->lowering->scratch, &boxer->boxed, pointer_key(parameter), copy.variable);
    mark_boxed(boxer, copy.variable);
}

static IrValue *in_box(IrBuilder *b, IrValue *record) {
    const Type *box = box_of(b->module, record->type);
    return ir_is_constant(record) ? ir_constant(b->module, box, record->cells) : ir_emit1(b, IR_CONSTRUCT, box, record);
}

static IrValue *select_if_equal(IrBuilder *b, IrValue *index, IrValue *number, IrValue *chosen, IrValue *other) {
    const Type *bools = type_vector(b->module->types, SCALAR_BOOL, type_lanes(index->type));
    IrValue *operands[] = {ir_emit2(b, IR_EQUAL, bools, index, number), chosen, other};
    return ir_emit(b, IR_SELECT, other->type, operands, COUNT_OF(operands));
}

static IrValue *with_lane(IrBuilder *b, IrValue *vector, IrValue *index, IrValue *lane) {
    static const Scalar numbers[] = {{.u = 0}, {.u = 1}, {.u = 2}, {.u = 3}};
    const Type *indices = type_vector(b->module->types, index->type->scalar, vector->type->count);
    IrValue *wanted = ir_emit1(b, IR_SPLAT, indices, index);
    IrValue *lanes = ir_emit1(b, IR_SPLAT, vector->type, lane);
    return select_if_equal(b, wanted, ir_constant(b->module, indices, numbers), lanes, vector);
}

static IrValue *with_column(IrBuilder *b, IrValue *matrix, IrValue *index, IrValue *column) {
    const Type *type = matrix->type->element;
    IrValue *changed = ir_value_new(b, IR_CONSTRUCT, type, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        IrValue *number = ir_constant_splat(b->module, index->type, (Scalar){.u = i});
        changed->operands[i] = select_if_equal(b, index, number, column, ir_load(b, pointer_to_part(b, matrix, i)));
    }
    return ir_append(b->block, changed);
}

static void store_simply(IrBuilder *b, IrValue *pointer, IrValue *value) {
    for (; has_run_time_index(pointer, false); pointer = pointer->operands[0]) {
        IrValue *whole = pointer->operands[0], *index = pointer->operands[1];
        bool is_lane = whole->type->element->kind == TYPE_VECTOR;
        value = is_lane ? with_lane(b, ir_load(b, whole), index, value) : with_column(b, whole, index, value);
    }
    ir_store(b, pointer, value);
}

static bool needs_copy(const Boxer *boxer, const IrValue *call, uint32_t operand) {
    IrValue *given = call->operands[operand];
    if (wants_box(boxer, call, operand)) return !is_boxed(boxer, given);
    return writes_through(boxer, call, operand) && has_run_time_index(given, false);
}

// Arguments that the callee cannot take where they are go in and out through variables.
static IrValue *call_simply(const Boxer *boxer, IrBuilder *b, IrValue *call) {
    IrValue **arguments = NULL;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (!needs_copy(boxer, call, i)) continue;
        size_t size = call->operand_count * sizeof(IrValue *);
        if (!arguments) arguments = arena_copy(boxer->lowering->scratch, call->operands, size);
        IrValue *value = ir_load(b, call->operands[i]);
        const Name *name = call->callee->parameters.items[i]->name;
        arguments[i] = ir_var(b, name, wants_box(boxer, call, i) ? in_box(b, value) : value);
    }
    if (!arguments) return call;
    IrValue *result = ir_call(b, call->callee, arguments, call->operand_count);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (arguments[i] == call->operands[i]) continue;
        IrValue *copy = wants_box(boxer, call, i) ? pointer_to_part(b, arguments[i], 0) : arguments[i];
        store_simply(b, call->operands[i], ir_load(b, copy));
    }
    return result;
}

static IrValue *simplify(IrBuilder *b, IrValue *instruction, void *context) {
    const Boxer *boxer = context;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        IrValue *operand = instruction->operands[i];
        if (is_reference(operand) && is_boxed(boxer, operand) && !wants_box(boxer, instruction, i)) {
            instruction->operands[i] = pointer_to_part(b, operand, 0);
        }
    }
    if (instruction->op == IR_VAR && is_boxed(boxer, instruction)) {
        instruction->operands[0] = in_box(b, instruction->operands[0]);
        instruction->type = type_pointer(b->module->types, instruction->operands[0]->type);
    } else if (instruction->op == IR_STORE && has_run_time_index(instruction->operands[0], false)) {
        store_simply(b, instruction->operands[0], instruction->operands[1]);
        return NULL;
    }
    return is_plain_call(instruction) ? call_simply(boxer, b, instruction) : instruction;
}

void simplify_indexed_stores(const Lowering *lowering) {
    IrModule *module = lowering->module;
    Boxer boxer = {lowering, ir_effects(lowering->scratch, module), {0}};
    VEC_EACH (IrFunction *, function, &module->functions) {
        ir_find(&(*function)->body, find_records, &boxer);
        VEC_EACH (IrValue *, parameter, &(*function)->parameters) {
            if (!is_boxed(&boxer, *parameter)) continue;
            if ((*function)->is_export) {
                box_a_copy(&boxer, *function, *parameter);
            } else {
                (*parameter)->type = type_pointer(module->types, box_of(module, (*parameter)->type->element));
            }
        }
    }
    VEC_EACH (IrGlobal *, global, &module->globals) {
        if (!is_boxed(&boxer, &(*global)->value)) continue;
        retype_global(module, *global, box_of(module, (*global)->type));
        const IrValue *initial = (*global)->initial;
        if (initial) (*global)->initial = ir_constant(module, (*global)->type, initial->cells);
    }
    rewrite_module(lowering, simplify, &boxer);
}
