// The verifier's entry, and the shape of functions: what is visible where, and where each exit goes.
#include "ir/verifier.h"

bool verify_fault(const Verifier *v, const IrValue *instruction, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(v->scratch, format, arguments);
    va_end(arguments);
    Span span = instruction->span.start ? instruction->span : v->function->span;
    Diagnostic *diagnostic = report_error(v->diagnostics, span, "`%s` %s", op_table[instruction->op].name, message);
    diagnostic_note(diagnostic, v->function->span, "in the function `%s`", v->function->name->text);
    return false;
}

bool verify_operand_count(const Verifier *v, const IrValue *instruction, uint32_t count) {
    return instruction->operand_count == count ||
           verify_fault(v, instruction, "takes %u operand%s here, but has %u", count, count == 1 ? "" : "s",
                        instruction->operand_count);
}

bool verify_operand_type(const Verifier *v, const IrValue *instruction, uint32_t operand, const Type *type) {
    const Type *found = instruction->operands[operand]->type;
    return found == type || verify_fault(v, instruction, "needs `%s` as operand %u, but has `%s`",
                                         type_name(v->scratch, type), operand + 1, type_name(v->scratch, found));
}

bool verify_operands_match(const Verifier *v, const IrValue *instruction, const IrValueList *values) {
    if (!verify_operand_count(v, instruction, values->count)) return false;
    for (uint32_t i = 0; i < values->count; i++) {
        if (!verify_operand_type(v, instruction, i, values->items[i]->type)) return false;
    }
    return true;
}

typedef struct Slot {
    const IrValue *value;
    bool is_visible;
} Slot;

typedef struct Walk {
    const Verifier *v;
    Slot *slots; // by IrValue.id
} Walk;

// Where the exits of a block go; NULL where one has nowhere to go.
typedef struct Exits {
    const IrValueList *yield, *leave, *proceed, *repeat;
    bool is_in_step;
    uint32_t depth;
} Exits;

static void define(const Walk *walk, const IrValue *value) {
    if (value->id >= walk->v->function->value_count || walk->slots[value->id].value) {
        verify_fault(walk->v, value, "has the id %u, which is taken or out of range", value->id);
        return;
    }
    walk->slots[value->id] = (Slot){value, true};
}

static void hide(const Walk *walk, const IrValue *value) {
    if (value->id < walk->v->function->value_count) walk->slots[value->id].is_visible = false;
}

static void hide_list(const Walk *walk, const IrValueList *list) {
    VEC_EACH (IrValue *, value, list) hide(walk, *value);
}

static bool may_be_parameter(const Type *type) {
    if (type->kind != TYPE_POINTER) return type_is_data(type) || type_is_handle(type);
    return type->element->kind >= TYPE_SCALAR && type->element->kind <= TYPE_ENUM;
}

static void define_list(const Walk *walk, const IrValueList *list, IrOp op) {
    bool is_signature = list == &walk->v->function->parameters;
    for (uint32_t i = 0; i < list->count; i++) {
        const IrValue *value = list->items[i];
        uint32_t flags = is_signature && value->type->kind == TYPE_POINTER ? IR_FLAG_READ_ONLY : 0;
        if (value->op != op || value->index != i) verify_fault(walk->v, value, "is out of place in its list");
        if (value->flags & ~(flags | IR_FLAGS_OF_ADVICE))
            verify_fault(walk->v, value, "has a flag that does not apply to it");
        if (!(is_signature ? may_be_parameter(value->type) : type_is_data(value->type))) {
            verify_fault(walk->v, value, "cannot be of type `%s`", type_name(walk->v->scratch, value->type));
        }
        define(walk, value);
    }
}

static const char *operand_fault(const Walk *walk, const IrValue *operand) {
    if (!operand) return "is missing";
    if (operand->op == IR_CONSTANT) return type_is_data(operand->type) ? NULL : "is a constant of a type that has none";
    if (operand->op == IR_GLOBAL) {
        return module_has_global(walk->v->module, operand->global) ? NULL : "is a global of another module";
    }
    const Slot *slot = operand->id < walk->v->function->value_count ? &walk->slots[operand->id] : NULL;
    if (!slot || slot->value != operand || !slot->is_visible) return "is not visible here";
    return operand->type->kind == TYPE_VOID ? "has no value" : NULL;
}

static bool verify_operands(const Walk *walk, const IrValue *instruction) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const char *fault = operand_fault(walk, instruction->operands[i]);
        if (fault) return verify_fault(walk->v, instruction, "cannot use operand %u, which %s", i + 1, fault);
    }
    return true;
}

static bool verify_exit(const Verifier *v, const IrValue *exit, const Exits *exits) {
    const IrValueList *target = NULL;
    const char *place = NULL;
    switch (exit->op) {
    case IR_YIELD: target = exits->yield, place = "end an arm of an `if`"; break;
    case IR_REPEAT: target = exits->repeat, place = "end a loop's step"; break;
    case IR_BREAK: target = exits->leave, place = "leave a loop's body or a `switch`"; break;
    case IR_CONTINUE: target = exits->proceed, place = "leave a loop's body"; break;
    default:
        if (exits->is_in_step) return verify_fault(v, exit, "cannot leave a loop's step, which ends with `repeat`");
        if (exit->op == IR_UNREACHABLE || v->function->result->kind == TYPE_VOID)
            return verify_operand_count(v, exit, 0);
        return verify_operand_count(v, exit, 1) && verify_operand_type(v, exit, 0, v->function->result);
    }
    return target ? verify_operands_match(v, exit, target) : verify_fault(v, exit, "can only %s", place);
}

static bool verify_arms(const Verifier *v, const IrValue *instruction) {
    const IrControl *control = instruction->control;
    const Type *selector = instruction->operands[0]->type;
    if ((selector->kind != TYPE_SCALAR && selector->kind != TYPE_ENUM) || !scalar_in(selector->scalar, HAS_INTEGER)) {
        return verify_fault(v, instruction, "needs an integer or an enum, but has `%s`",
                            type_name(v->scratch, selector));
    }
    Map seen = {0};
    uint32_t defaults = 0;
    for (uint32_t i = 0; i < control->block_count; i++) {
        const IrBlock *arm = &control->blocks[i];
        defaults += arm->is_default;
        if (!arm->is_default && !arm->labels.count) return verify_fault(v, instruction, "has an arm with no label");
        VEC_EACH (Scalar, label, &arm->labels) {
            if (map_get(&seen, label->u)) return verify_fault(v, instruction, "has one label twice");
            map_put(v->scratch, &seen, label->u, arm);
        }
    }
    if (defaults > 1) return verify_fault(v, instruction, "has more than one default");
    return defaults || !control->results.count || verify_fault(v, instruction, "has results, so it needs a default");
}

static bool verify_control_operands(const Verifier *v, const IrValue *instruction) {
    if (instruction->op == IR_LOOP) {
        return verify_operands_match(v, instruction, &instruction->control->blocks[IR_LOOP_BODY].parameters);
    }
    if (!verify_operand_count(v, instruction, 1)) return false;
    if (instruction->op == IR_SWITCH) return verify_arms(v, instruction);
    return verify_operand_type(v, instruction, 0, type_scalar(v->module->types, SCALAR_BOOL));
}

static void verify_block(const Walk *walk, const IrBlock *block, const Exits *exits, const IrValue *owner);

static void verify_loop(const Walk *walk, const IrValue *loop, Exits exits) {
    const IrBlock *body = &loop->control->blocks[IR_LOOP_BODY];
    const IrBlock *step = &loop->control->blocks[IR_LOOP_STEP];
    exits.leave = &loop->control->results;
    exits.proceed = &step->parameters;
    define_list(walk, &body->parameters, IR_PARAMETER);
    verify_block(walk, body, &exits, loop);
    define_list(walk, &step->parameters, IR_PARAMETER);
    verify_block(walk, step, &(Exits){.repeat = &body->parameters, .is_in_step = true, .depth = exits.depth}, loop);
    hide_list(walk, &body->parameters);
    hide_list(walk, &step->parameters);
}

static void verify_control(const Walk *walk, const IrValue *instruction, Exits exits, bool has_good_operands) {
    const IrControl *control = instruction->control;
    exits.yield = instruction->op == IR_IF ? &control->results : NULL;
    exits.repeat = NULL;
    if (instruction->op == IR_SWITCH) exits.leave = &control->results;
    if (++exits.depth > IR_MAX_NESTING) {
        verify_fault(walk->v, instruction, "is nested more than %d levels deep", IR_MAX_NESTING);
    } else if (instruction->op != IR_SWITCH && control->block_count != 2) {
        verify_fault(walk->v, instruction, "needs two blocks, but has %u", control->block_count);
    } else {
        if (has_good_operands) verify_control_operands(walk->v, instruction);
        if (instruction->op == IR_LOOP) verify_loop(walk, instruction, exits);
        for (uint32_t i = 0; instruction->op != IR_LOOP && i < control->block_count; i++) {
            if (control->blocks[i].parameters.count) verify_fault(walk->v, instruction, "has an arm with parameters");
            verify_block(walk, &control->blocks[i], &exits, instruction);
        }
    }
    define_list(walk, &control->results, IR_RESULT);
}

static uint32_t flags_allowed(IrOp op) {
    if (op == IR_LOOP) return IR_FLAG_COUNTED;
    return op == IR_DESCRIPTOR || op == IR_BARRIER ? IR_FLAG_VARYING : 0;
}

static void verify_instruction(const Walk *walk, const IrValue *instruction, const Exits *exits) {
    const Verifier *v = walk->v;
    bool has_good_operands = verify_operands(walk, instruction);
    if (instruction->flags & ~(flags_allowed(instruction->op) | IR_FLAGS_OF_ADVICE)) {
        verify_fault(v, instruction, "has a flag that does not apply to it");
    }
    if (has_good_operands && ir_traits(instruction) & OP_SOUGHT & ~v->function->may_hold) {
        verify_fault(v, instruction, "is of a kind that its function is noted not to hold");
    }
    if (op_is(instruction->op, OP_CONTROL | OP_EXIT) && instruction->type->kind != TYPE_VOID) {
        verify_fault(v, instruction, "gives no value of its own");
    }
    if (op_is(instruction->op, OP_CONTROL)) {
        verify_control(walk, instruction, *exits, has_good_operands);
    } else if (op_is(instruction->op, OP_EXIT)) {
        if (instruction->next) verify_fault(v, instruction, "must be the last instruction of its block");
        if (has_good_operands) verify_exit(v, instruction, exits);
    } else if (instruction->op == IR_DISCARD && exits->is_in_step) {
        verify_fault(v, instruction, "cannot stand in a loop's step");
    } else if (has_good_operands) {
        verify_operation(v, instruction);
    }
    define(walk, instruction);
}

// `owner` is NULL for a function's body.
static void verify_block(const Walk *walk, const IrBlock *block, const Exits *exits, const IrValue *owner) {
    const Verifier *v = walk->v;
    const IrValue *last = NULL;
    IR_EACH (instruction, block) {
        verify_instruction(walk, instruction, exits);
        last = instruction;
    }
    if (last != block->last || !ir_block_has_exit(block)) {
        if (owner) {
            verify_fault(v, owner, "has a block that does not end with an exit");
        } else {
            report_error(v->diagnostics, v->function->span, "the function `%s` does not end with an exit",
                         v->function->name->text);
        }
    }
    IR_EACH (instruction, block) {
        hide(walk, instruction);
        if (op_is(instruction->op, OP_CONTROL)) hide_list(walk, &instruction->control->results);
    }
}

static const char *signature_fault(const IrModule *module, const IrFunction *function) {
    const Type *result = function->result;
    if (!module_has_function(module, function)) return "has the wrong index";
    if (function->parameters.count > IR_MAX_PARAMETERS) return "has more than 255 parameters";
    if (type_is_handle(result) && (!function->instruction || function->body.first)) {
        return "gives a handle, which only an instruction with no body can";
    }
    if (result->kind != TYPE_VOID && !type_is_data(result) && !type_is_handle(result)) {
        return "has a result of a type that cannot be returned";
    }
    if (function->is_test && (function->parameters.count || result->kind != TYPE_VOID)) {
        return "is a test, so it has no parameters and no result";
    }
    if (!function->is_export) return NULL;
    if (module->entries.count) return "is exported, but a module with entry points has no exports";
    if (!function->body.first) return "is exported, so it needs a body";
    VEC_EACH (IrValue *, parameter, &function->parameters) {
        const Type *type = (*parameter)->type;
        if (type->kind == TYPE_POINTER && !type_is_data(type->element)) return "is exported, but takes a runtime array";
    }
    return NULL;
}

static void verify_function(const Verifier *v) {
    const IrFunction *function = v->function;
    const char *fault = signature_fault(v->module, function);
    if (fault) report_error(v->diagnostics, function->span, "the function `%s` %s", function->name->text, fault);
    Walk walk = {v, ARENA_ARRAY(v->scratch, Slot, function->value_count)};
    define_list(&walk, &function->parameters, IR_PARAMETER);
    if (function->body.first || !function->instruction) verify_block(&walk, &function->body, &(Exits){0}, NULL);
}

static void verify_export_name(const Verifier *v, Map *exports) {
    const IrFunction *function = v->function;
    uint64_t key = (uint64_t)function->module->id << 32 | function->name->id;
    const IrFunction *other = map_get(exports, key);
    if (other) {
        diagnostic_note(report_error(v->diagnostics, function->span, "`%s.%s` is exported twice",
                                     function->module->text, function->name->text),
                        other->span, "the first is here");
    }
    map_put(v->scratch, exports, key, function);
}

bool ir_verify(Arena *scratch, const IrModule *module, Diagnostics *diagnostics) {
    uint32_t errors = diagnostics->error_count;
    Verifier v = {.scratch = scratch, .module = module, .diagnostics = diagnostics};
    VEC_EACH (IrGlobal *, global, &module->globals) verify_global(&v, *global);
    Map exports = {0};
    VEC_EACH (IrFunction *, function, &module->functions) {
        v.function = *function;
        verify_function(&v);
        if (v.function->is_export) verify_export_name(&v, &exports);
    }
    if (diagnostics->error_count != errors) return false;

    const IrEffects *effects = ir_effects(scratch, module);
    VEC_EACH (IrFunction *, function, &module->functions) {
        v.function = *function;
        verify_accesses(&v, effects);
    }
    verify_entries(&v, effects);
    return diagnostics->error_count == errors;
}
