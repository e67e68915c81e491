// program_select. Callers are copied before what they call, so one walk both finds and copies what is reached.
#include "ir/text_form.h"
#include "passes/rewrite.h"

#include <stdlib.h>

typedef struct Selector {
    const Selection *selection;
    IrModule *module;
    IrGlobal **globals;      // the copies, by the original's index
    IrFunction **functions;  // likewise
    IrValueList unsupported; // calls
} Selector;

static IrGlobal *keep_global(Selector *s, const IrGlobal *global) {
    IrGlobal **copy = &s->globals[global->index];
    if (!*copy) *copy = clone_global(s->module->arena, global);
    return *copy;
}

// Shade source can say any family's instruction, and needs the body for the others.
static bool is_for_source(const Selector *s) {
    return strcmp(s->selection->family, "shade") == 0;
}

static IrFunction *keep_function(Selector *s, const IrFunction *function) {
    IrFunction **copy = &s->functions[function->index];
    if (!*copy) {
        *copy = clone_heading(s->module, function);
        const IrInstruction *instruction = function->instruction;
        bool is_kept = instruction && (name_is(instruction->family, s->selection->family) || is_for_source(s));
        if (!is_kept) (*copy)->instruction = NULL;
    }
    return *copy;
}

static bool keep_mentioned(IrValue *copy, void *context) {
    Selector *s = context;
    for (uint32_t i = 0; i < copy->operand_count; i++) {
        if (copy->operands[i]->op == IR_GLOBAL) copy->operands[i] = &keep_global(s, copy->operands[i]->global)->value;
    }
    if (copy->op != IR_CALL) return false;
    IrFunction *callee = keep_function(s, copy->callee);
    if (callee->instruction || copy->callee->body.first) {
        copy->callee = callee;
    } else {
        VEC_PUSH(s->module->arena, &s->unsupported, copy);
    }
    return false;
}

static void keep_entry(Selector *s, const IrEntry *entry) {
    Arena *arena = s->module->arena;
    IrEntry *copy = arena_copy(arena, entry, sizeof(IrEntry));
    copy->function = keep_function(s, entry->function);
    copy->listed = (IrGlobalList){0};
    VEC_EACH (IrGlobal *const, global, &entry->listed) VEC_PUSH(arena, &copy->listed, keep_global(s, *global));
    copy->streams.items = arena_copy(arena, entry->streams.items, entry->streams.count * sizeof(IrStream));
    copy->streams.capacity = copy->streams.count;
    VEC_EACH (IrStream, stream, &copy->streams) {
        stream->attributes.capacity = stream->attributes.count;
        stream->attributes.items =
            arena_copy(arena, stream->attributes.items, stream->attributes.count * sizeof(IrAttribute));
        VEC_EACH (IrAttribute, attribute, &stream->attributes) attribute->input = keep_global(s, attribute->input);
    }
    VEC_PUSH(arena, &s->module->entries, copy);
}

static bool is_chosen(const Selection *selection, const IrEntry *entry) {
    for (uint32_t i = 0; i < selection->entry_count; i++) {
        if (selection->entries[i] == entry) return true;
    }
    return selection->entry_count == 0;
}

static void keep_roots(Selector *s, const IrModule *module) {
    VEC_EACH (IrEntry *const, entry, &module->entries) {
        if (is_chosen(s->selection, *entry)) keep_entry(s, *entry);
    }
    VEC_EACH (IrFunction *const, function, &module->functions) {
        if ((*function)->is_export) keep_function(s, *function);
    }
    VEC_EACH (IrGlobal *const, global, &module->globals) {
        if ((*global)->is_declared) keep_global(s, *global);
    }
}

static void copy_code(Selector *s, const IrModule *module) {
    IrValue **values = arena_take(s->module->arena, most_values(module) * sizeof(IrValue *));
    for (uint32_t i = module->functions.count; i-- > 0;) {
        const IrFunction *original = module->functions.items[i];
        IrFunction *copy = s->functions[i];
        if (!copy) continue;
        if (may_borrow(original)) {
            *copy = *original;
            copy->is_borrowed = true;
            continue;
        }
        bool may_mention = original->may_hold & OP_REACHES_OUT;
        Cloner cloner = {{.module = s->module, .function = copy}, values, may_mention ? keep_mentioned : NULL, s};
        VEC_EACH (IrValue *const, parameter, &original->parameters) clone_parameter(&cloner, *parameter);
        if (!copy->instruction || copy->is_export || is_for_source(s)) clone_body(&cloner, original);
    }
}

static int by_place(const void *left, const void *right) {
    const IrValue *a = *(IrValue *const *)left, *b = *(IrValue *const *)right;
    if (a->span.start != b->span.start) return a->span.start < b->span.start ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static void report_unsupported(const Selector *s, Diagnostics *diagnostics) {
    qsort((void *)s->unsupported.items, s->unsupported.count, sizeof(IrValue *), by_place);
    VEC_EACH (IrValue *const, call, &s->unsupported) {
        const IrFunction *callee = (*call)->callee;
        const char *name = callee->name->text;
        Diagnostic *error =
            report_error(diagnostics, (*call)->span, "`%s` has no body, and target `%s` does not have its instruction",
                         name, s->selection->target);
        diagnostic_note(error, callee->span, "`%s` is an instruction only on `%s` targets", name,
                        callee->instruction->family->text);
        diagnostic_hint(error, "give `%s` a body, which runs on the other targets", name);
        error->feature = callee->instruction->name->text;
        error->form = ir_instruction_form(diagnostics->arena, *call);
    }
}

Program program_select(Arena *arena, const IrModule *module, const Selection *selection, Diagnostics *diagnostics) {
    Selector s = {.selection = selection};
    s.module = ir_module_new(arena, module->names, module->sources, module->types, module->name);
    s.globals = ARENA_ARRAY(arena, IrGlobal *, module->globals.count);
    s.functions = ARENA_ARRAY(arena, IrFunction *, module->functions.count);
    keep_roots(&s, module);
    copy_code(&s, module);
    if (s.unsupported.count) {
        report_unsupported(&s, diagnostics);
        return (Program){0};
    }
    for (uint32_t i = 0; i < module->globals.count; i++) {
        if (s.globals[i]) append_global(s.module, s.globals[i]);
    }
    for (uint32_t i = 0; i < module->functions.count; i++) {
        if (s.functions[i]) ir_add_function(s.module, s.functions[i]);
    }
    return (Program){.module = s.module};
}
