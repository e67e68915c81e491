#include "ir/builder.h"

IrModule *ir_module_new(Arena *arena, NameTable *names, SourceSet *sources, TypeTable *types, const Name *name) {
    IrModule *module = ARENA_NEW(arena, IrModule);
    *module = (IrModule){.arena = arena, .names = names, .sources = sources, .name = name, .constant_arena = arena};
    module->types = types ? types : type_table_new(arena);
    return module;
}

IrGlobal *ir_add_global(IrModule *module, Role role, const Type *type, const Name *name, Span span) {
    IrGlobal *global = ARENA_NEW(module->arena, IrGlobal);
    *global = (IrGlobal){
        .index = module->globals.count, .role = role, .type = type, .name = name, .module = module->name, .span = span};
    const Type *value_type = type_is_handle(type) ? type : type_pointer(module->types, type);
    global->value = (IrValue){.op = IR_GLOBAL, .type = value_type, .name = name, .span = span, .global = global};
    VEC_PUSH(module->arena, &module->globals, global);
    return global;
}

IrFunction *ir_function_new(IrModule *module, const Name *name, Span span) {
    IrFunction *function = ARENA_NEW(module->arena, IrFunction);
    *function = (IrFunction){
        .name = name, .module = module->name, .span = span, .result = module->types->nothing, .may_hold = UINT32_MAX};
    return function;
}

void ir_add_function(IrModule *module, IrFunction *function) {
    function->index = module->functions.count;
    VEC_PUSH(module->arena, &module->functions, function);
}

// Every copy of a module refers to its constants. Among its instructions, each would be a miss in the cache.
static IN_LINE IrValue *take_constant(IrModule *module, size_t size) {
    enum { SHELF_BYTES = 4 << 10 };
    if (size > module->shelf_room) {
        if (size > SHELF_BYTES / 8 || HAS_ADDRESS_SANITIZER) return arena_take(module->constant_arena, size);
        module->shelf = arena_take(module->constant_arena, SHELF_BYTES);
        module->shelf_room = SHELF_BYTES;
    }
    IrValue *constant = (IrValue *)module->shelf;
    module->shelf += size;
    module->shelf_room -= size;
    return constant;
}

IrValue *ir_constant(IrModule *module, const Type *type, const Scalar *cells) {
    IrValue *constant = take_constant(module, sizeof(IrValue));
    *constant = (IrValue){.op = IR_CONSTANT, .type = type, .cells = cells};
    return constant;
}

static IN_LINE IrValue *constant_with_cells(IrModule *module, const Type *type, Scalar **cells) {
    IrValue *constant = take_constant(module, sizeof(IrValue) + sizeof(Scalar) * type->cells);
    *cells = (Scalar *)(constant + 1);
    *constant = (IrValue){.op = IR_CONSTANT, .type = type, .cells = *cells};
    return constant;
}

IrValue *ir_constant_to_fill(IrModule *module, const Type *type, Scalar **cells) {
    return constant_with_cells(module, type, cells);
}

IrValue *ir_constant_splat(IrModule *module, const Type *type, Scalar value) {
    if (value.u == 0) return ir_constant(module, type, NULL);
    Scalar *cells = NULL;
    IrValue *constant = constant_with_cells(module, type, &cells);
    for (uint64_t i = 0, count = type->cells; i < count; i++) cells[i] = value;
    return constant;
}

IrValue *ir_constant_u32(IrModule *module, uint32_t value) {
    return ir_constant_splat(module, type_scalar(module->types, SCALAR_U32), (Scalar){.u = value});
}

IrValue *ir_constant_bool(IrModule *module, bool value) {
    return ir_constant_splat(module, type_scalar(module->types, SCALAR_BOOL), (Scalar){.u = value});
}

static IN_LINE IrValue *new_value(IrBuilder *builder, IrOp op, const Type *type, uint32_t operand_count) {
    IrValue *value = arena_take(builder->module->arena, sizeof(IrValue) + operand_count * sizeof(IrValue *));
    builder->module->values_built++;
    *value = (IrValue){.op = (uint8_t)op,
                       .id = builder->function->value_count++,
                       .operand_count = operand_count,
                       .type = type ? type : builder->module->types->nothing,
                       .operands = (IrValue **)(value + 1),
                       .span = builder->span};
    return value;
}

IrValue *ir_value_new(IrBuilder *builder, IrOp op, const Type *type, uint32_t operand_count) {
    return new_value(builder, op, type, operand_count);
}

IrValue *ir_add_to_list(IrBuilder *builder, IrValueList *list, IrOp op, const Type *type) {
    IrValue *value = ir_value_new(builder, op, type, 0);
    value->index = list->count;
    VEC_PUSH(builder->module->arena, list, value);
    return value;
}

static IN_LINE IrValue *add(IrBuilder *builder, IrOp op, const Type *type, IrValue *const *operands, uint32_t count) {
    IrValue *instruction = new_value(builder, op, type, count);
    for (uint32_t i = 0; i < count; i++) instruction->operands[i] = operands[i];
    builder->function->may_hold |= ir_traits(instruction);
    return ir_append(builder->block, instruction);
}

IrValue *ir_emit(IrBuilder *builder, IrOp op, const Type *type, IrValue *const *operands, uint32_t count) {
    return add(builder, op, type, operands, count);
}

IrValue *ir_emit0(IrBuilder *builder, IrOp op, const Type *type) {
    return add(builder, op, type, NULL, 0);
}

IrValue *ir_emit1(IrBuilder *builder, IrOp op, const Type *type, IrValue *a) {
    return add(builder, op, type, &a, 1);
}

IrValue *ir_emit2(IrBuilder *builder, IrOp op, const Type *type, IrValue *a, IrValue *b) {
    return add(builder, op, type, (IrValue *[]){a, b}, 2);
}

IrValue *ir_var(IrBuilder *builder, const Name *name, IrValue *initial) {
    IrValue *variable = ir_emit1(builder, IR_VAR, type_pointer(builder->module->types, initial->type), initial);
    variable->name = name;
    return variable;
}

IrValue *ir_load(IrBuilder *builder, IrValue *pointer) {
    return ir_emit1(builder, IR_LOAD, pointer->type->element, pointer);
}

IrValue *ir_store(IrBuilder *builder, IrValue *pointer, IrValue *value) {
    return ir_emit2(builder, IR_STORE, NULL, pointer, value);
}

IrValue *ir_field(IrBuilder *builder, IrValue *pointer, uint32_t index) {
    const Type *type = type_pointer(builder->module->types, pointer->type->element->fields[index].type);
    IrValue *field = ir_emit1(builder, IR_FIELD, type, pointer);
    field->index = index;
    return field;
}

IrValue *ir_element(IrBuilder *builder, IrValue *pointer, IrValue *index) {
    const Type *type = type_pointer(builder->module->types, pointer->type->element->element);
    return ir_emit2(builder, IR_ELEMENT, type, pointer, index);
}

IrValue *ir_extract(IrBuilder *builder, IrValue *composite, uint32_t index) {
    IrValue *part = ir_emit1(builder, IR_EXTRACT, type_part(composite->type, index), composite);
    part->index = index;
    return part;
}

IrValue *ir_call(IrBuilder *builder, IrFunction *callee, IrValue *const *arguments, uint32_t count) {
    IrValue *call = ir_emit(builder, IR_CALL, callee->result, arguments, count);
    call->callee = callee;
    return call;
}

IrValue *ir_control(IrBuilder *builder, IrOp op, IrValue *operand, uint32_t block_count) {
    Arena *arena = builder->module->arena;
    IrValue *instruction = ir_emit(builder, op, NULL, &operand, operand != NULL);
    instruction->control = ARENA_NEW(arena, IrControl);
    instruction->control->blocks = ARENA_ARRAY(arena, IrBlock, block_count);
    instruction->control->block_count = block_count;
    return instruction;
}
