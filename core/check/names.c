#include "check/checker.h"

#include "ir/handle.h"
#include "syntax/parser.h"

static OUT_OF_LINE void cover_new_names(Checker *c) {
    uint32_t extra = c->ir->names->count - c->name_uses.count;
    VEC_RESERVE(c->arena, &c->name_uses, extra);
    memset(c->name_uses.items + c->name_uses.count, 0, extra * sizeof(NameUse));
    c->name_uses.count += extra;
}

static inline NameUse *name_use(Checker *c, const Name *name) {
    if (name->id >= c->name_uses.count) cover_new_names(c);
    return &c->name_uses.items[name->id];
}

void push_frame(Checker *c, Frame *frame, Module *module) {
    *frame = (Frame){.outer = c->frame, .module = module};
    frame->builder = (IrBuilder){.module = c->ir, .function = &frame->scratch, .block = &frame->scratch.body};
    c->frame = frame;
}

void pop_frame(Checker *c) {
    close_scope(c);
    c->frame = c->frame->outer;
}

void open_scope(Checker *c) {
    c->frame->scope++;
}

void close_scope(Checker *c) {
    Frame *frame = c->frame;
    while (frame->locals && frame->locals->scope == frame->scope) {
        Local *local = frame->locals;
        name_use(c, local->binding.name)->local = local->shadowed;
        frame->locals = local->previous;
        local->previous = c->spare_locals;
        c->spare_locals = local;
    }
    frame->scope--;
}

static Local *find_local(Checker *c, const Name *name) {
    Local *local = name_use(c, name)->local;
    return local && local->frame == c->frame ? local : NULL;
}

Local *declare_local(Checker *c, const Name *name, Span span, Fixity fixity, Operand operand) {
    Frame *frame = c->frame;
    const Local *earlier = find_local(c, name);
    if (earlier && earlier->scope == frame->scope) {
        Diagnostic *error = error_at(c, span, "`%s` is declared twice in one scope", name->text);
        diagnostic_note(error, earlier->binding.span, "the other `%s` is here", name->text);
    }
    NameUse *use = name_use(c, name);
    Local *local = c->spare_locals ? c->spare_locals : ARENA_NEW(c->arena, Local);
    c->spare_locals = local->previous;
    *local = (Local){.binding = {name, span, fixity, operand},
                     .frame = frame,
                     .scope = frame->scope,
                     .previous = frame->locals,
                     .shadowed = use->local};
    frame->locals = use->local = local;
    return local;
}

static bool is_known_at_compile_time(Operand operand) {
    if (operand.kind == OPERAND_VALUE) return ir_is_constant(operand.value);
    return operand.kind != OPERAND_PLACE && operand.kind != OPERAND_DESCRIPTORS;
}

static OUT_OF_LINE void make_constant(Checker *c, Operand *operand) {
    Frame *frame = c->frame;
    if (is_known_at_compile_time(*operand)) return;
    IrValue *constant = operand->kind == OPERAND_VALUE ? known_constant(c, operand->value) : NULL;
    if (constant) {
        operand->value = constant;
    } else if (!frame->varies) {
        frame->varies = operand->root;
        frame->varies_at = operand->span;
    }
}

static inline void use_binding(Checker *c, const Binding *binding, Span span, Operand *result) {
    *result = binding->operand;
    result->span = span;
    result->root = binding;
    if (c->frame->wants_constant) make_constant(c, result);
}

static void resolve(Checker *c, Symbol *symbol) {
    const Decl *decl = symbol->decl;
    Operand *operand = &symbol->binding.operand;
    switch (decl->kind) {
    case DECL_REC: *operand = type_operand(declare_record(c, decl), decl->span); break;
    case DECL_ENUM: *operand = type_operand(declare_enum(c, decl), decl->span); break;
    case DECL_DEF: *operand = type_operand(declare_alias(c, decl), decl->span); break;
    case DECL_FUN:
        operand->function = declare_function(c, decl);
        if (operand->function) operand->kind = OPERAND_FUNCTION;
        break;
    default: declare_variable(c, symbol); break;
    }
}

static void report_circle(Checker *c, const Symbol *symbol, Span span) {
    const char *name = symbol->binding.name->text;
    const char *chain = name;
    const Frame *frame = c->frame;
    for (; frame->symbol != symbol; frame = frame->outer) {
        const Decl *link = frame->symbol     ? frame->symbol->decl
                           : frame->instance ? frame->instance->function->decl
                                             : NULL;
        if (link && link != symbol->decl) chain = arena_format(c->arena, "%s -> %s", link->name->text, chain);
    }
    const char *fault = symbol->decl->kind == DECL_REC ? "contains or depends on itself" : "depends on itself";
    Diagnostic *error = error_at(c, span, "`%s` %s: %s -> %s", name, fault, name, chain);
    if (frame != c->frame) diagnostic_note(error, symbol->binding.span, "`%s` is declared here", name);
}

Operand use_symbol(Checker *c, Symbol *symbol, Span span) {
    if (symbol->original) symbol = symbol->original;
    if (symbol->progress == PROGRESS_STARTED) {
        report_circle(c, symbol, span);
        return no_operand();
    }
    if (symbol->progress == PROGRESS_NONE) {
        if (!descend(c, span)) return no_operand();
        Frame frame;
        push_frame(c, &frame, symbol->module);
        frame.symbol = symbol;
        symbol->progress = PROGRESS_STARTED;
        resolve(c, symbol);
        symbol->progress = PROGRESS_DONE;
        pop_frame(c);
        c->depth--;
    }
    Operand operand;
    use_binding(c, &symbol->binding, span, &operand);
    return operand;
}

static Operand predeclared_meaning(Checker *c, const char *name) {
    const Type *type = type_numeric_by_name(c->types, name);
    if (!type) type = handle_by_name(c->types, name);
    if (type) return type_operand(type, (Span){0});
    IrOp op = op_by_function_name(name);
    if (op != IR_OP_COUNT) return (Operand){.kind = OPERAND_BUILT_IN, .op = op};
    const Intrinsic *intrinsic = intrinsic_by_name(name);
    return intrinsic ? (Operand){.kind = OPERAND_INTRINSIC, .intrinsic = intrinsic} : no_operand();
}

static OUT_OF_LINE const Operand *find_predeclared(Checker *c, const char *name) {
    Operand operand = predeclared_meaning(c, name);
    return arena_copy(c->arena, &operand, sizeof operand);
}

static inline const Operand *predeclared(Checker *c, const Name *name) {
    NameUse *use = name_use(c, name);
    if (!use->predeclared) use->predeclared = find_predeclared(c, name->text);
    return use->predeclared->kind == OPERAND_ERROR ? NULL : use->predeclared;
}

const Operand *unhidden_predeclared(Checker *c, const Name *name) {
    return find_local(c, name) || map_get(&c->frame->module->by_name, name->id) ? NULL : predeclared(c, name);
}

static void offer_predeclared_names(Checker *c, Nearest *nearest) {
    for (IrOp op = 0; op < IR_OP_COUNT; op++) {
        if (op_is(op, OP_FUNCTION)) nearest_offer(nearest, op_function_name(op));
    }
    offer_intrinsic_names(nearest);
    handle_offer_names(nearest);
    for (ScalarKind scalar = 0; scalar < SCALAR_KIND_COUNT; scalar++) {
        if (scalar_name(scalar)[0] != nearest->wanted[0]) continue;
        for (uint32_t lanes = 1; lanes <= 4; lanes++) {
            nearest_offer(nearest, spell(c, type_vector(c->types, scalar, lanes)));
        }
    }
}

// The name may be one that an imported module has, or a std module that was not imported.
static bool hint_at_import(Checker *c, Diagnostic *error, const Name *name) {
    VEC_EACH (Symbol *, import, &c->frame->module->symbols) {
        const Binding *binding = &(*import)->binding;
        if (binding->operand.kind != OPERAND_MODULE) continue;
        const Symbol *theirs = map_get(&binding->operand.module->by_name, name->id);
        if (!theirs || !theirs->decl->is_public) continue;
        diagnostic_hint(error, "write `%s.%s`, or import it by name: `use %s.{%s};`", binding->name->text, name->text,
                        quote(c, (*import)->decl->span), name->text);
        return true;
    }
    if (name_is(name, "gpu") || name_is(name, "math")) diagnostic_hint(error, "add `use std.%s;`", name->text);
    if (name_is(name, "PI") || name_is(name, "TAU")) diagnostic_hint(error, "add `use std.math.{%s};`", name->text);
    return error->hint != NULL;
}

static void suggest_name(Checker *c, Diagnostic *error, const Name *name) {
    if (!diagnostics_want_hints(c->diagnostics)) return;
    const char *habit = habit_spelling(c->arena, name->text);
    if (habit) diagnostic_hint(error, "in Shade this is `%s`", habit);
    if (habit || hint_at_import(c, error, name)) return;
    Nearest nearest = {.wanted = name->text};
    for (const Local *local = c->frame->locals; local && !nearest_has_given_up(&nearest); local = local->previous) {
        nearest_offer(&nearest, local->binding.name->text);
    }
    VEC_EACH (Symbol *, symbol, &c->frame->module->symbols) {
        if (nearest_has_given_up(&nearest)) break;
        nearest_offer(&nearest, (*symbol)->binding.name->text);
    }
    offer_predeclared_names(c, &nearest);
    diagnostic_suggest(error, &nearest);
}

static Operand at(const Operand *operand, Span span) {
    Operand placed = *operand;
    placed.span = span;
    return placed;
}

static RARE void refuse_name(Checker *c, const Name *name, Span span) {
    if (predeclared(c, name)) {
        diagnostic_hint(error_at(c, span, "`%s` needs a format", name->text), "write `%s[rgba8]`, or another format",
                        name->text);
    } else if (!c->frame->module->has_gaps && !c->frame->has_gaps) {
        suggest_name(c, error_at(c, span, "unknown name `%s`", name->text), name);
    }
}

static OUT_OF_LINE void check_outer_name(Checker *c, const Expr *expr, Operand *result) {
    Symbol *symbol = map_get(&c->frame->module->by_name, expr->name->id);
    const Operand *known = symbol ? NULL : predeclared(c, expr->name);
    if (known && (known->kind != OPERAND_TYPE || !known->type->image.is_storage)) {
        *result = *known;
        result->span = expr->span;
        return;
    }
    if (!symbol) refuse_name(c, expr->name, expr->span);
    *result = symbol ? use_symbol(c, symbol, expr->span) : no_operand();
    if (result->kind == OPERAND_ERROR) c->frame->has_met_error = true;
}

void check_name(Checker *c, const Expr *expr, Operand *result) {
    uint32_t id = expr->name->id;
    const Local *local = id < c->name_uses.count ? c->name_uses.items[id].local : NULL;
    if (!local || local->frame != c->frame) {
        check_outer_name(c, expr, result);
        return;
    }
    if (local->binding.operand.kind == OPERAND_ERROR) c->frame->has_met_error = true;
    use_binding(c, &local->binding, expr->span, result);
}

// Also gives a name whose import failed, which might have been one.
static Symbol *find_function(Checker *c, const Name *name) {
    Symbol *symbol = map_get(&c->frame->module->by_name, name->id);
    if (!symbol || symbol->binding.operand.kind == OPERAND_MODULE) return NULL;
    const Decl *decl = (symbol->original ? symbol->original : symbol)->decl;
    return decl->kind == DECL_FUN || decl->kind == DECL_USE ? symbol : NULL;
}

static bool names_module(Checker *c, const Expr *expr) {
    if (expr->kind != EXPR_NAME || find_local(c, expr->name)) return false;
    const Symbol *symbol = map_get(&c->frame->module->by_name, expr->name->id);
    return symbol && symbol->binding.operand.kind == OPERAND_MODULE;
}

const Intrinsic *method_intrinsic(Checker *c, const Expr *member) {
    const Operand *known = predeclared(c, member->name);
    if (!known || known->kind != OPERAND_INTRINSIC) return NULL;
    return find_function(c, member->name) || names_module(c, member->left) ? NULL : known->intrinsic;
}

Operand check_method_name(Checker *c, const Name *name, Span span, Operand receiver) {
    Symbol *symbol = find_function(c, name);
    if (symbol) return use_symbol(c, symbol, span);
    const Operand *known = predeclared(c, name);
    if (known && known->kind == OPERAND_BUILT_IN) return at(known, span);
    if (!c->frame->module->has_gaps && receiver.kind != OPERAND_ERROR) {
        suggest_name(c, error_at(c, span, "there is no function `%s` to call on %s", name->text, describe(c, receiver)),
                     name);
    }
    return no_operand();
}
