#include "check/checker.h"

#include "base/number.h"

enum { LONGEST_QUOTE = 40 };

const char *spell(Checker *c, const Type *type) {
    const Type *inner = type;
    while (inner->kind == TYPE_ARRAY || inner->kind == TYPE_POINTER) inner = inner->element;
    // Two modules may each have a `Ray`.
    bool is_foreign = inner->module && inner->module != (c->frame ? c->frame->module->file->module : c->ir->name);
    return is_foreign ? type_qualified_name(c->arena, type) : type_name(c->arena, type);
}

const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

const char *quote(Checker *c, Span span) {
    const Source *source = source_of(c->ir->sources, span);
    if (!source) return "...";
    const char *text = source->text + (span.start - source->start);
    uint32_t length = 0;
    while (length < span.length && length < LONGEST_QUOTE && text[length] >= ' ' && text[length] <= '~') length++;
    return arena_format(c->arena, "%.*s%s", (int)length, text, length < span.length ? "..." : "");
}

static const char *describe_untyped(Checker *c, const Untyped *untyped) {
    if (untyped->kind == UNTYPED_INTEGER) {
        return arena_format(c->arena, "the integer %s", format_wide(c, untyped->integer));
    }
    if (untyped->kind == UNTYPED_FLOAT) {
        return arena_format(c->arena, "the float %s", number_format_real(c->arena, untyped->real, 64));
    }
    return arena_format(c->arena, "`%s`", spell(c, type_vector(c->types, lone_scalar(untyped), untyped->lanes)));
}

const char *describe(Checker *c, Operand operand) {
    switch ((OperandKind)operand.kind) {
    case OPERAND_VALUE:
    case OPERAND_PLACE:
        if (operand.type->kind == TYPE_VOID) return "a call that returns nothing";
        return arena_format(c->arena, "`%s`", spell(c, operand.type));
    case OPERAND_UNTYPED: return describe_untyped(c, operand.untyped);
    case OPERAND_STRING: return "a string";
    case OPERAND_DESCRIPTORS: return "an array of descriptors";
    case OPERAND_TYPE: return "a type";
    case OPERAND_MODULE: return "a module";
    case OPERAND_FUNCTION: return "a function";
    default: return "a built-in function";
    }
}

static void note_generic_copies(Checker *c, Diagnostic *error, const Instance *instance) {
    for (uint32_t n = 0; instance && instance->generics && n < MOST_CALL_NOTES; instance = instance->caller, n++) {
        const Decl *decl = instance->function->decl;
        Text values = {.arena = c->arena};
        const GenericValue *generic = instance->generics;
        LIST_EACH (const Word, word, decl->words) {
            text_format(&values, "%s%s = %s", word == decl->words ? "" : ", ", word->name->text,
                        generic->type ? spell(c, generic->type) : format_wide(c, generic->length));
            generic++;
        }
        diagnostic_note(error, instance->called_at, "in `%s`, called here with %s", decl->name->text,
                        text_string(&values));
    }
}

// It counts as an error, and takes notes and a hint, but is in no list.
static Diagnostic *unshown_error(Checker *c) {
    c->diagnostics->error_count++;
    Diagnostic *error = ARENA_NEW(c->arena, Diagnostic);
    error->arena = c->arena;
    return error;
}

Diagnostic *error_at(Checker *c, Span span, const char *format, ...) {
    if (c->is_too_large) return unshown_error(c);
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(c->arena, format, arguments);
    va_end(arguments);
    uint32_t kept = c->diagnostics->list.count;
    Diagnostic *error = report_message(c->diagnostics, SEVERITY_ERROR, span, message);
    if (!c->frame || c->diagnostics->list.count == kept) return error;
    for (const Local *local = c->frame->locals; local; local = local->previous) {
        if (!local->is_unrolled) continue;
        diagnostic_note(error, local->binding.span, "in the pass of this `$for` where `%s` is %s",
                        local->binding.name->text, format_wide(c, wide_of(local->binding.operand.value)));
    }
    note_generic_copies(c, error, c->frame->instance);
    return error;
}

Diagnostic *error_through_calls(Checker *c, const IrCallChain *calls, Span span, const char *message) {
    IrCallChain shown = *calls;
    Diagnostic *error = error_at(c, site_leave_std(c->ir, &shown, span), "%s", message);
    if (shown.count < calls->count) {
        const IrFunction *callee = calls->items[shown.count].call->callee;
        diagnostic_note(error, (Span){0}, "it is reached through `%s.%s`", callee->module->text, callee->name->text);
    }
    site_note_calls(error, &shown);
    return error;
}

void report_limit(Checker *c, Span span) {
    if (c->depth >= MAX_CHECK_DEPTH) {
        diagnostic_hint(
            error_at(c, span, "this is nested, or waits on other declarations, over %d deep", MAX_CHECK_DEPTH),
            "split it up, or shorten the chain of constants, types and calls that lead here");
        return;
    }
    bool is_by_visits = c->visits >= MAX_VISITS;
    diagnostic_hint(error_at(c, span, "the module is too large: here it passes %d %s",
                             is_by_visits ? MAX_VISITS : MAX_INSTRUCTIONS,
                             is_by_visits ? "statements and expressions" : "instructions"),
                    "each pass of a `$for` and each copy of a generic function counts; use `for`, or split the module");
    c->is_too_large = true;
}
