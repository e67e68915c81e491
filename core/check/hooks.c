// Calls of hooks: their arguments, their values, and the text that they generate.
#include "check/checker.h"
#include "syntax/parser.h"

enum { MAX_HOOK_ARGUMENTS = 200, MAX_HOOK_NESTING = 32, MAX_GENERATED_TEXTS = 200000 };

static bool take_literal(Checker *c, Operand literal, HookValue *argument) {
    const Untyped *untyped = literal.untyped;
    if (untyped->is_float) {
        *argument = (HookValue){.kind = HOOK_FLOAT, .number.f = untyped->real};
    } else if (wide_fits(untyped->integer, SCALAR_I64) || wide_fits(untyped->integer, SCALAR_U64)) {
        *argument = (HookValue){.kind = HOOK_INTEGER, .number.u = (uint64_t)untyped->integer};
    } else {
        error_at(c, literal.span, "%s does not fit in a Lua integer", format_wide(c, untyped->integer));
        return false;
    }
    return true;
}

static bool check_hook_argument(Checker *c, const Expr *expr, HookValue *argument) {
    Operand operand = check_constant_or_type(c, expr, "a hook's argument");
    if (is_number_literal(operand)) return take_literal(c, operand, argument);
    if (operand.kind == OPERAND_STRING) {
        *argument = (HookValue){.kind = HOOK_STRING, .text = operand.string->text, .length = operand.string->length};
    } else if (operand.kind == OPERAND_TYPE) {
        *argument = (HookValue){.kind = HOOK_TYPE, .type = operand.type};
    } else {
        const IrValue *value = to_value(c, operand);
        if (!value || !ir_is_constant(value)) return false;
        c->hook_argument_cells += c->is_whole ? 0 : value->type->cells;
        if (c->hook_argument_cells > EVAL_MAX_CELLS) {
            error_at(c, expr->span, "with this, hooks have been given over %d numbers", EVAL_MAX_CELLS);
            c->is_too_large = true;
            return false;
        }
        *argument = (HookValue){.kind = HOOK_CONSTANT, .type = value->type, .cells = value->cells};
    }
    return true;
}

// NULL after an error.
static const HookValue *check_hook_arguments(Checker *c, const Expr *call, uint32_t count) {
    if (count > MAX_HOOK_ARGUMENTS) {
        diagnostic_hint(error_at(c, call->span, "a hook can take at most %d arguments", MAX_HOOK_ARGUMENTS),
                        "pass an array");
        return NULL;
    }
    HookValue *arguments = ARENA_ARRAY(c->arena, HookValue, count);
    HookValue *next = arguments;
    bool is_good = true;
    LIST_EACH (const Expr, argument, call->list) is_good &= check_hook_argument(c, argument, next++);
    return is_good ? arguments : NULL;
}

static uint32_t nesting_of(const Checker *c, Span span) {
    uint32_t nesting = 0;
    for (; (span = source_of(c->ir->sources, span)->origin).start; nesting++) continue;
    return nesting;
}

// NULL after an error. Once a limit is passed nothing more is added, since a hook that calls itself twice would never
// run out of calls.
static const Source *add_generated_text(Checker *c, const Expr *call, const char *text, size_t length) {
    const char *name = call->left->name->text;
    if (c->generated_texts > MAX_GENERATED_TEXTS) return NULL;
    if (nesting_of(c, call->span) == MAX_HOOK_NESTING) {
        diagnostic_hint(error_at(c, call->span, "`$%s` is called from text that hooks generated, over %d deep", name,
                                 MAX_HOOK_NESTING),
                        "look for a hook whose text always calls it again");
        c->generated_texts = MAX_GENERATED_TEXTS + 1;
        return NULL;
    }
    if (++c->generated_texts > MAX_GENERATED_TEXTS) {
        error_at(c, call->span, "with `$%s`, hooks have generated over %d texts", name, MAX_GENERATED_TEXTS);
        return NULL;
    }
    c->generated_bytes += length;
    if (c->generated_bytes > SOURCE_MAX_BYTES) {
        error_at(c, call->span, "with `$%s`, hooks have generated over %d MB of text", name, SOURCE_MAX_BYTES >> 20);
        c->generated_texts = MAX_GENERATED_TEXTS + 1;
        return NULL;
    }
    Source *source = source_add(c->ir->sources, arena_format(c->arena, "<$%s>", name), text, length);
    source->origin = call->span;
    return source;
}

// A HookCall, with what its callback needs.
typedef struct OpenCall {
    HookCall call;
    Checker *checker;
    const Expr *expr;
} OpenCall;

static const Type *find_result_type(const HookCall *call, const char *text) {
    const OpenCall *open = (const OpenCall *)call;
    Checker *c = open->checker;
    const Source *source = add_generated_text(c, open->expr, text, strlen(text));
    const Expr *expr = source ? parse_type_source(c->arena, c->ir->names, source, c->diagnostics) : NULL;
    const Type *type = expr ? check_type(c, expr) : NULL;
    return type && require_data(c, type, expr->span, "a hook's result") ? type : NULL;
}

// False after an error.
static bool call_hook(Checker *c, const Expr *expr, HookPlace place, const Type *expected, const Type *beside,
                      HookValue *result) {
    uint32_t count = count_expressions(expr->list);
    const HookValue *arguments = check_hook_arguments(c, expr, count);
    if (!arguments) return false;
    const SourceFile *file = c->frame->module->file;
    HookCall call = {.name = expr->left->name->text,
                     .place = place,
                     .file = file->identity ? file->tree->source->path : NULL,
                     .arguments = arguments,
                     .argument_count = count,
                     .expected = expected,
                     .beside = beside,
                     .boolean = type_scalar(c->types, SCALAR_BOOL),
                     .speller = frame_speller(c->frame),
                     .find_type = find_result_type};
    OpenCall open = {call, c, expr};
    HookOutcome outcome = c->request->hooks.run(c->request->hooks.context, &open.call);
    if (outcome.problem) error_at(c, expr->span, "%s", outcome.problem)->hint = outcome.hint;
    *result = outcome.value;
    return !outcome.has_failed;
}

Operand check_hook_value(Checker *c, const Expr *call, const Type *expected, const Type *beside) {
    HookValue result;
    if (expected && !type_is_data(expected)) expected = NULL;
    if (!call_hook(c, call, HOOK_GIVES_VALUE, expected, beside, &result)) return no_operand();
    switch (result.kind) {
    case HOOK_INTEGER: return untyped_integer(c, result.number.i, call->span);
    case HOOK_FLOAT: return untyped_float(c, result.number.f, call->span);
    case HOOK_STRING: {
        const Name *string = name_intern(c->ir->names, result.text, result.length);
        return (Operand){.kind = OPERAND_STRING, .span = call->span, .string = string};
    }
    default: return value_operand(ir_constant(c->ir, result.type, result.cells), call->span);
    }
}

// NULL after an error. A hook that gives nothing has given empty text.
static const Source *generate(Checker *c, const Expr *call, HookPlace place) {
    HookValue result;
    if (!call_hook(c, call, place, NULL, NULL, &result)) return NULL;
    return add_generated_text(c, call, result.text, result.length);
}

const SyntaxTree *generate_declarations(Checker *c, const Expr *call) {
    const Source *source = generate(c, call, HOOK_GIVES_DECLARATIONS);
    if (!source) return NULL;
    const SyntaxTree *tree = parse_source(c->arena, c->ir->names, source, c->diagnostics);
    VEC_PUSH(c->arena, &c->generated_trees, tree);
    return tree;
}

void check_hook_statement(Checker *c, const Expr *call) {
    const Source *source = generate(c, call, HOOK_GIVES_STATEMENTS);
    const Stmt *block = source ? parse_statement_source(c->arena, c->ir->names, source, c->diagnostics) : NULL;
    if (block) {
        check_statements(c, block->body);
    } else {
        // It may have declared names, or returned.
        c->frame->has_gaps = c->frame->may_have_left = c->frame->has_met_error = true;
    }
}
