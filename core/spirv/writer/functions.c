// Functions and calls.
#include "spirv/writer/state.h"

Id spv_variable(Writer *w, const Type *type, Id initial) {
    if (++w->variable_count > MAX_LOCAL_VARIABLES) spv_past_limit(w, MAX_LOCAL_VARIABLES, "variables in a function");
    Id pointer = spv_pointer_type(w, SpvStorageClassFunction, spv_type(w, type));
    Id id = spv_new_id(w);
    const uint32_t operands[] = {pointer, id, SpvStorageClassFunction, initial};
    spv_instruction(w, SECTION_VARIABLES, SpvOpVariable, operands, initial ? 4 : 3);
    return id;
}

// A handle is passed as a pointer to its descriptor.
static Id parameter_type(Writer *w, const Type *type) {
    Id id = spv_type(w, type);
    return type_is_handle(type) ? spv_pointer_type(w, SpvStorageClassUniformConstant, id) : id;
}

static Id function_type(Writer *w, const IrFunction *function) {
    if (function->parameters.count > MAX_PARAMETERS) spv_past_limit(w, MAX_PARAMETERS, "parameters");
    uint32_t mark = w->stack.count;
    spv_push(w, spv_type(w, function->result));
    VEC_EACH (IrValue *const, parameter, &function->parameters) spv_push(w, parameter_type(w, (*parameter)->type));
    return spv_pop_unique(w, mark, SpvOpTypeFunction, 0);
}

static void export_function(Writer *w, const IrFunction *function, Id id) {
    const char *name = arena_format(w->arena, "%s.%s", function->module->text, function->name->text);
    uint32_t mark = w->stack.count;
    spv_push(w, id);
    spv_push(w, SpvDecorationLinkageAttributes);
    spv_push_string(w, name, strlen(name));
    spv_push(w, SpvLinkageTypeExport);
    spv_pop_instruction(w, mark, SECTION_DECORATIONS, SpvOpDecorate);
}

static void move_into_functions(Writer *w, Section section) {
    Words *from = &w->sections[section];
    Words *to = &w->sections[SECTION_FUNCTIONS];
    if (!from->count) return;
    VEC_RESERVE(w->arena, to, from->count);
    memcpy(to->items + to->count, from->items, from->count * sizeof *from->items);
    to->count += from->count;
    from->count = 0;
}

// Returns where the OpFunction starts.
static uint32_t write_head(Writer *w, const IrFunction *function) {
    Id result = spv_type(w, function->result);
    Id type = function_type(w, function);
    Id id = w->functions[function->index] = spv_new_id(w);
    spv_name(w, id, function->name);
    if (function->is_export) export_function(w, function, id);
    if (spv_has_lines(w)) {
        w->line = (Span){0};
        spv_line(w, function->span);
        move_into_functions(w, SECTION_CODE);
    }
    uint32_t start = w->sections[SECTION_FUNCTIONS].count;
    DECLARE(w, SECTION_FUNCTIONS, SpvOpFunction, result, id, SpvFunctionControlMaskNone, type);
    VEC_EACH (IrValue *const, parameter, &function->parameters) {
        Id held = parameter_type(w, (*parameter)->type);
        Id value = w->values[(*parameter)->id].id = spv_new_id(w);
        DECLARE(w, SECTION_FUNCTIONS, SpvOpFunctionParameter, held, value);
        spv_name(w, value, (*parameter)->name);
    }
    return start;
}

static void write_function(void *writer, const IrFunction *function) {
    Writer *w = writer;
    if (function->value_count > w->value_room) {
        w->value_room += function->value_count;
        w->values = ARENA_ARRAY(w->arena, ValueState, w->value_room);
    }
    w->site = (Site){.function = function};
    w->variable_count = 0;
    uint32_t first_call = w->result.calls.count;
    uint32_t start = write_head(w, function);
    w->block = spv_new_id(w);
    w->line = (Span){0};
    w->line_end = 0;
    DECLARE(w, SECTION_FUNCTIONS, SpvOpLabel, w->block);
    spv_write_body(w, &function->body);
    spv_begin(w, SECTION_CODE, SpvOpFunctionEnd, 0);

    move_into_functions(w, SECTION_VARIABLES);
    for (uint32_t i = first_call; i < w->result.calls.count; i++) {
        w->result.calls.items[i].word += w->sections[SECTION_FUNCTIONS].count;
        w->result.calls.items[i].function_word = start;
    }
    move_into_functions(w, SECTION_CODE);
    w->site.instruction = NULL; // it may not outlast this call
}

static void write_kill_function(Writer *w) {
    Id nothing = spv_type(w, w->module->types->nothing);
    Id type = spv_unique(w, SpvOpTypeFunction, 0, WORDS(nothing));
    DECLARE(w, SECTION_FUNCTIONS, SpvOpFunction, nothing, w->kill_function, SpvFunctionControlMaskNone, type);
    DECLARE(w, SECTION_FUNCTIONS, SpvOpLabel, spv_new_id(w));
    spv_begin(w, SECTION_FUNCTIONS, w->discard, 0);
    spv_begin(w, SECTION_FUNCTIONS, SpvOpFunctionEnd, 0);
}

// If all that a function does is return a module variable, as those of std.gpu do, this is its load. That is smaller
// than a call and a function, so it stands in for them, unless a debugger is to step through them.
static const IrValue *only_load(const Writer *w, const IrFunction *function) {
    const IrValue *load = function->body.first;
    if (!load || load->op != IR_LOAD || load->operands[0]->op != IR_GLOBAL || spv_has_lines(w)) return NULL;
    const IrValue *exit = load->next;
    return exit->op == IR_RETURN && exit->operand_count && exit->operands[0] == load ? load : NULL;
}

static bool needs_body(const Writer *w, const IrFunction *function) {
    if (function->is_export) return !function->instruction || function->body.first;
    return !function->instruction && !only_load(w, function);
}

void spv_write_functions(Writer *w, Arena *scratch, const Program *program) {
    const IrModule *module = w->module;
    w->functions = ARENA_ARRAY(w->arena, Id, module->functions.count);
    VEC_EACH (IrFunction *const, function, &module->functions) {
        if (needs_body(w, *function)) program_visit(scratch, program, *function, write_function, w);
    }
    if (w->kill_function) write_kill_function(w);
}

static Id instruction_operand(Writer *w, const IrValue *value) {
    if (value->type->kind == TYPE_POINTER) return spv_pointer(w, value);
    return type_is_handle(value->type) ? spv_handle(w, value) : spv_value(w, value);
}

// The check is repeated here for IR that was read as text, which no checker has seen.
static Id call_instruction(Writer *w, const IrValue *call) {
    const IrFunction *callee = call->callee;
    bool has_result = call->type->kind != TYPE_VOID;
    const SpirvTerm *term =
        spirv_check_instruction(callee->instruction, call->operand_count, has_result, callee->span, w->diagnostics);
    if (!term) return 0;
    uint32_t mark = w->stack.count;
    if (has_result) spv_push(w, spv_type(w, call->type));
    for (uint32_t i = 0; i < call->operand_count; i++) spv_push(w, instruction_operand(w, call->operands[i]));
    SpirvCall record = {.call = call, .span = spv_user_span(w), .word = w->sections[SECTION_CODE].count};
    VEC_PUSH(w->arena, &w->result.calls, record);

    SpirvTable set = spirv_set_by_name(callee->instruction->set->text);
    if (set != SPIRV_CORE) {
        Id id = spv_extended(w, set, term->value, w->stack.items + mark, w->stack.count - mark);
        w->stack.count = mark;
        return id;
    }
    spv_need_term(w, SPIRV_CORE, term, NULL);
    if (has_result) return spv_pop_compute(w, mark, (SpvOp)term->value);
    spv_pop_instruction(w, mark, SECTION_CODE, (SpvOp)term->value);
    return 0;
}

Id spv_call(Writer *w, const IrValue *call) {
    if (call->callee->instruction) return call_instruction(w, call);
    const IrValue *load = only_load(w, call->callee);
    if (load) return spv_memory_operation(w, load);
    uint32_t mark = w->stack.count;
    spv_push(w, spv_type(w, call->type));
    spv_push(w, w->functions[call->callee->index]);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const IrValue *argument = call->operands[i];
        spv_push(w, argument->type->kind >= TYPE_POINTER ? spv_pointer(w, argument) : spv_value(w, argument));
    }
    return spv_pop_compute(w, mark, SpvOpFunctionCall);
}
