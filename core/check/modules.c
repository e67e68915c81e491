#include "check/checker.h"

static Symbol *original_of(Symbol *symbol) {
    return symbol->original ? symbol->original : symbol;
}

static Symbol *new_symbol(Checker *c, const Decl *decl, const Name *name, Span span) {
    Symbol *symbol = ARENA_NEW(c->arena, Symbol);
    *symbol = (Symbol){.binding = {.name = name, .span = span}, .decl = decl, .module = c->frame->module};
    return symbol;
}

static bool imports_the_same(const Symbol *a, const Symbol *b) {
    if (a->original) return a->original == b->original;
    return a->binding.operand.kind == OPERAND_MODULE && b->binding.operand.kind == OPERAND_MODULE &&
           a->binding.operand.module == b->binding.operand.module;
}

static void add_symbol(Checker *c, Symbol *symbol) {
    Module *module = symbol->module;
    const Name *name = symbol->binding.name;
    Symbol *earlier = map_get(&module->by_name, name->id);
    if (earlier && imports_the_same(earlier, symbol)) return;
    VEC_PUSH(c->arena, &module->symbols, symbol);
    if (!earlier) {
        map_put(c->arena, &module->by_name, name->id, symbol);
        return;
    }
    Diagnostic *error = error_at(c, symbol->binding.span, "`%s` is declared twice", name->text);
    diagnostic_note(error, earlier->binding.span, "the other `%s` is here", name->text);
    if (earlier->decl->kind == DECL_FUN && symbol->decl->kind == DECL_FUN) {
        diagnostic_hint(error, "functions are not overloaded: rename one, or write one generic function");
    } else if (earlier->decl->kind == DECL_USE || symbol->decl->kind == DECL_USE) {
        diagnostic_hint(error, "import the module under another name: `use path as name;`");
    }
    // A use could mean either, so both are still checked but neither is found.
    Symbol *ambiguous = new_symbol(c, earlier->decl, name, earlier->binding.span);
    ambiguous->progress = PROGRESS_DONE;
    map_put(c->arena, &module->by_name, name->id, ambiguous);
}

Symbol *public_symbol(Checker *c, Module *module, const Name *name, Span span) {
    Symbol *symbol = map_get(&module->by_name, name->id);
    const char *module_name = module->file->module->text;
    if (symbol && (symbol->decl->is_public || symbol->decl->is_broken)) return original_of(symbol);
    if (symbol) {
        Diagnostic *error = error_at(c, span, "`%s` is private to module `%s`", name->text, module_name);
        if (module->file->tree->source->is_std) return NULL;
        diagnostic_note(error, symbol->binding.span, "`%s` is declared here", name->text);
        diagnostic_hint(error, "put `pub` before its declaration");
    } else if (!module->has_gaps) {
        Nearest nearest = {.wanted = name->text};
        VEC_EACH (Symbol *, other, &module->symbols) {
            if (!diagnostics_want_hints(c->diagnostics) || nearest_has_given_up(&nearest)) break;
            if ((*other)->decl->is_public) nearest_offer(&nearest, (*other)->binding.name->text);
        }
        diagnostic_suggest(error_at(c, span, "module `%s` has no `%s`", module_name, name->text), &nearest);
    }
    return NULL;
}

static void report_cycle(Checker *c, const Module *imported, Span span) {
    const char *first = imported->file->module->text;
    const char *cycle = first;
    for (const Module *link = c->frame->module; link != imported; link = link->importer) {
        cycle = arena_format(c->arena, "%s -> %s", link->file->module->text, cycle);
    }
    Diagnostic *error = error_at(c, span, "modules import each other in a cycle: %s -> %s", first, cycle);
    for (const Module *link = c->frame->module; link != imported; link = link->importer) {
        diagnostic_note(error, link->imported_at, "`%s` imports `%s` here", link->importer->file->module->text,
                        link->file->module->text);
    }
    if (imported->importer) diagnostic_note(error, imported->imported_at, "the cycle is entered here");
    diagnostic_hint(error, "move what they share into a module of its own");
}

static Module *import_module(Checker *c, const Decl *use) {
    const SourceFile *file = workspace_import(c->workspace, use->path, use->span, c->diagnostics);
    if (!file) return NULL;
    Module *module = map_get(&c->modules_by_file, pointer_key(file));
    if (module && module->progress == PROGRESS_STARTED) {
        report_cycle(c, module, use->span);
        return NULL;
    }
    if (module || !descend(c, use->span)) return module;
    module = collect_module(c, file, c->frame->module, use->span);
    c->depth--;
    return module;
}

static void declare_use(Checker *c, const Decl *use) {
    read_decorators(c, use, ON_OTHER);
    Module *module = import_module(c, use);
    if (use->name) {
        Symbol *symbol = new_symbol(c, use, use->name, use->span);
        symbol->progress = PROGRESS_DONE;
        if (module) symbol->binding.operand = (Operand){.kind = OPERAND_MODULE, .module = module};
        add_symbol(c, symbol);
    }
    LIST_EACH (const Word, word, use->words) {
        Symbol *symbol = new_symbol(c, use, word->name, word->span);
        symbol->progress = PROGRESS_DONE;
        symbol->original = module ? public_symbol(c, module, word->name, word->span) : NULL;
        add_symbol(c, symbol);
    }
}

static void declare(Checker *c, const Decl *decl) {
    if (decl->kind == DECL_USE && !decl->is_broken) {
        declare_use(c, decl);
    } else if (decl->name) {
        Symbol *symbol = new_symbol(c, decl, decl->name, decl->span);
        if (decl->is_broken) symbol->progress = PROGRESS_DONE;
        add_symbol(c, symbol);
    } else {
        c->frame->module->has_gaps = true;
    }
}

static bool is_dollar_form(const Decl *decl) {
    return (decl->kind == DECL_STATIC_IF || decl->kind == DECL_DIRECTIVE) && !decl->is_broken;
}

static void declare_all(Checker *c, const Decl *first);

static void declare_generated(Checker *c, const Expr *call) {
    const SyntaxTree *tree = generate_declarations(c, call);
    if (!tree || tree->lost_declarations) c->frame->module->has_gaps = true;
    if (tree) declare_all(c, tree->declarations);
}

// The unconditional declarations first, so that the `$` forms can see them all.
static void declare_all(Checker *c, const Decl *first) {
    LIST_EACH (const Decl, decl, first) {
        if (!is_dollar_form(decl)) declare(c, decl);
    }
    LIST_EACH (const Decl, decl, first) {
        if (!is_dollar_form(decl)) continue;
        read_decorators(c, decl, ON_OTHER);
        bool is_taken = false;
        if (decl->kind == DECL_DIRECTIVE && is_hook_call(decl->value)) {
            declare_generated(c, decl->value);
        } else if (decl->kind == DECL_DIRECTIVE) {
            if (check_expression(c, decl->value).kind == OPERAND_ERROR) c->frame->module->has_gaps = true;
        } else if (check_static_condition(c, decl->value, &is_taken)) {
            declare_all(c, is_taken ? decl->members : decl->otherwise);
        } else {
            c->frame->module->has_gaps = true;
        }
    }
}

static void repeat_syntax_errors(Checker *c, const Diagnostics *errors) {
    VEC_EACH (Diagnostic *, earlier, &errors->list) {
        Diagnostic *copy = report_message(c->diagnostics, (*earlier)->severity, (*earlier)->span, (*earlier)->message);
        copy->hint = (*earlier)->hint;
        VEC_EACH (DiagnosticNote, note, &(*earlier)->notes) diagnostic_note(copy, note->span, "%s", note->message);
    }
    c->diagnostics->overflowed |= errors->overflowed;
}

Module *collect_module(Checker *c, const SourceFile *file, Module *importer, Span imported_at) {
    Module *module = ARENA_NEW(c->arena, Module);
    *module = (Module){.file = file,
                       .progress = PROGRESS_STARTED,
                       .has_gaps = file->tree->lost_declarations,
                       .importer = importer,
                       .imported_at = imported_at};
    VEC_PUSH(c->arena, &c->modules, module);
    map_put(c->arena, &c->modules_by_file, pointer_key(file), module);
    repeat_syntax_errors(c, &file->syntax_errors);
    Frame *frame = ARENA_NEW(c->arena, Frame);
    push_frame(c, frame, module);
    declare_all(c, file->tree->declarations);
    pop_frame(c);
    module->progress = PROGRESS_DONE;
    return module;
}
