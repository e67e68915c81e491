#include "check/stage.h"

#include "check/callable.h"
#include "ir/uniformity.h"

#include <stdlib.h>

// The std modules are known to be right, so only what is used of them is checked.
static void check_declarations(Checker *c) {
    for (uint32_t i = 0; i < c->modules.count; i++) {
        Module *module = c->modules.items[i];
        if (module->file->tree->source->is_std) continue;
        Frame frame;
        push_frame(c, &frame, module);
        VEC_EACH (Symbol *, symbol, &module->symbols) use_symbol(c, *symbol, (*symbol)->binding.span);
        pop_frame(c);
    }
    // Checking a body may add generic copies.
    for (uint32_t i = 0; i < c->instances.count; i++) check_body(c, c->instances.items[i]);
}

static void report_recursion(Checker *c, const IrCallChain *cycle) {
    const IrCallSite *last = &cycle->items[cycle->count - 1];
    Text chain = {.arena = c->arena};
    VEC_EACH (IrCallSite, site, cycle) text_format(&chain, "%s -> ", site->caller->name->text);
    const char *name = last->call->callee->name->text;
    Diagnostic *error = error_at(c, last->call->span, "`%s` is recursive: %s%s", name, text_string(&chain), name);
    for (const IrCallSite *site = cycle->items; site != last && site - cycle->items < MOST_CALL_NOTES; site++) {
        diagnostic_note(error, site->call->span, "`%s` calls `%s` here", site->caller->name->text,
                        site->call->callee->name->text);
    }
    diagnostic_hint(error, RECURSION_HINT);
}

// False if there are too many cycles to go on.
static bool order_functions(Checker *c) {
    for (uint32_t i = 0; i < DIAGNOSTICS_MAX; i++) {
        IrCallChain cycle = ir_order_functions(c->ir);
        if (!cycle.count) return true;
        report_recursion(c, &cycle);
        // Cut the cycle, so that the other checks can run.
        IrValue *call = (IrValue *)cycle.items[cycle.count - 1].call;
        call->op = IR_UNREACHABLE;
        call->operand_count = 0;
    }
    return false;
}

static int by_position(const void *a, const void *b) {
    uint32_t first = (*(StageInfo *const *)a)->function->decl->span.start;
    uint32_t second = (*(StageInfo *const *)b)->function->decl->span.start;
    return (first > second) - (first < second);
}

static void check_stages(Checker *c, const IrEffects *effects) {
    qsort((void *)c->stages.items, c->stages.count, sizeof(StageInfo *), by_position);
    if (c->stages.count == 1) list_unused_variables(c, c->stages.items[0], effects);
    number_stages(c, effects);
    VEC_EACH (StageInfo *, stage, &c->stages) {
        check_stage_rules(c, *stage, effects);
        VEC_PUSH(c->arena, &c->ir->entries, &(*stage)->entry);
    }
}

static bool can_export(const IrFunction *function, const IrEffects *effects) {
    if (!function->body.first || function->is_test || effects->flags & EFFECT_ASSERT) return false;
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const Type *type = function->parameters.items[i]->type;
        if (type->kind != TYPE_POINTER) continue;
        // These need a copy of the function for each buffer.
        if (!type_is_data(type->element) || effects->parameters[i] & ACCESS_ATOMIC) return false;
    }
    return true;
}

static void mark_exports(Checker *c, const IrEffects *effects) {
    VEC_EACH (Instance *, item, &c->instances) {
        const Instance *instance = *item;
        instance->ir->is_export = instance->function->module == c->modules.items[0] && !instance->generics &&
                                  can_export(instance->ir, &effects[instance->ir->index]);
    }
}

bool export_only(Arena *arena, IrModule *module, const IrFunction *function) {
    if (!can_export(function, &ir_effects(arena, module)[function->index])) return false;
    module->entries.count = 0;
    VEC_EACH (IrFunction *, other, &module->functions) (*other)->is_export = *other == function;
    VEC_EACH (IrGlobal *, global, &module->globals) (*global)->is_declared = false;
    return true;
}

static void check_uniformity(Checker *c, const IrEffects *effects) {
    if (!c->barriers.count && !c->has_descriptor_arrays) return;
    ir_mark_varying(c->arena, c->ir, effects);
    VEC_EACH (IrValue *, barrier, &c->barriers) {
        if (!((*barrier)->flags & IR_FLAG_VARYING)) continue;
        diagnostic_hint(
            report_warning(c->diagnostics, (*barrier)->span, "only some invocations may reach this `barrier`"),
            "the whole workgroup must reach it: move it out of, and before, any branch or `return` that differs by "
            "invocation");
    }
}

// What needs every body, and the order of the calls. `errors` is their count before the check began.
static void check_whole_module(Checker *c, uint32_t errors) {
    uint32_t functions = c->ir->functions.count;
    uint32_t globals = c->ir->globals.count;
    if ((uint64_t)functions * globals > MAX_FUNCTIONS_TIMES_GLOBALS) {
        error_at(c, c->ir->globals.items[MAX_FUNCTIONS_TIMES_GLOBALS / functions]->span,
                 "the module is too large: %u functions times %u variables is more than %d", functions, globals,
                 MAX_FUNCTIONS_TIMES_GLOBALS);
        return;
    }
    const IrEffects *effects = ir_effects(c->arena, c->ir);
    check_references(c, effects);
    if (c->stages.count) check_stages(c, effects);
    if (c->diagnostics->error_count != errors) return;
    if (!c->stages.count) mark_exports(c, effects);
    check_uniformity(c, effects);
}

CheckResult check_workspace(Arena *arena, Workspace *workspace, const CheckRequest *request, Diagnostics *diagnostics) {
    const SourceFile *root = workspace->loaded.items[0];
    uint32_t errors = diagnostics->error_count;
    IrModule *module = ir_module_new(arena, &workspace->names, &workspace->sources, NULL, root->module);
    Checker *c = ARENA_NEW(arena, Checker);
    *c = (Checker){.arena = arena,
                   .workspace = workspace,
                   .request = request,
                   .diagnostics = diagnostics,
                   .ir = module,
                   .types = module->types};
    collect_module(c, root, NULL, (Span){0});
    check_declarations(c);
    check_options_are_declared(c);
    if (!c->is_too_large && order_functions(c)) check_whole_module(c, errors);
    diagnostics_sort(diagnostics);
    if (diagnostics->error_count != errors) return (CheckResult){0};
    c->reference_uses.count = 0;
    c->is_whole = true;
    return (CheckResult){module, c};
}

void check_new_functions(Checker *c) {
    for (uint32_t i = 0; i < c->instances.count; i++) check_body(c, c->instances.items[i]);
    if (order_functions(c) && c->reference_uses.count) check_references(c, ir_effects(c->arena, c->ir));
    c->reference_uses.count = 0;
}
