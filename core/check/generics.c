#include "check/checker.h"

// What a name in brackets has been found to be, and from which argument.
typedef struct Finding {
    GenericValue value;
    const Operand *source;
    bool is_from_literal;
} Finding;

typedef struct Inference {
    Checker *c;
    const Function *function;
    Finding *findings;
    const Operand *argument;
    bool has_failed;
} Inference;

static Finding *finding_for(const Inference *inference, const Expr *expr) {
    if (!expr || expr->kind != EXPR_NAME) return NULL;
    Finding *finding = inference->findings;
    LIST_EACH (const Word, word, inference->function->decl->words) {
        if (word->name == expr->name) return finding;
        finding++;
    }
    return NULL;
}

static const char *spell_value(Checker *c, GenericValue value) {
    return value.type ? spell(c, value.type) : format_wide(c, value.length);
}

static void bind(Inference *inference, const Expr *name, GenericValue value) {
    Checker *c = inference->c;
    Finding *finding = finding_for(inference, name);
    if (!name || !finding) return;
    if (!finding->source) {
        *finding = (Finding){.value = value, .source = inference->argument};
        return;
    }
    if (finding->value.type == value.type && finding->value.length == value.length) return;
    Diagnostic *error = error_at(
        c, inference->argument->span, "in this call of `%s`, `%s` cannot be both `%s` and `%s`",
        inference->function->decl->name->text, name->name->text, spell_value(c, finding->value), spell_value(c, value));
    diagnostic_note(error, finding->source->span, "this argument makes it `%s`", spell_value(c, finding->value));
    inference->has_failed = true;
}

// False if the type has another shape. What has no generic name in it is compared later, as in any call.
static bool match(Inference *inference, const Expr *pattern, const Type *type) {
    switch (pattern->kind) {
    case EXPR_NAME:
        if (!finding_for(inference, pattern)) return true;
        if (type->kind == TYPE_POINTER || type->kind == TYPE_VOID) return false;
        bind(inference, pattern, (GenericValue){.type = type});
        return true;
    case EXPR_POINTER_TYPE: return type->kind == TYPE_POINTER && match(inference, pattern->left, type->element);
    case EXPR_ARRAY_TYPE:
        if (!pattern->right && type->kind == TYPE_POINTER) type = type->element;
        if (type->kind != TYPE_ARRAY || !pattern->right != !type->count) return false;
        bind(inference, pattern->right, (GenericValue){.length = type->count});
        return match(inference, pattern->left, type->element);
    case EXPR_INDEX:
        if (type->kind == TYPE_COMBINED) type = type->element;
        return type->kind == TYPE_IMAGE && match(inference, pattern->right, type->element);
    default: return true;
    }
}

static void infer_from_typed(Inference *inference, const Decl *parameter) {
    Checker *c = inference->c;
    const Operand *argument = inference->argument;
    if (argument->kind == OPERAND_UNTYPED && parameter->type->kind == EXPR_NAME) return;
    const Type *type = lone_type(c, *argument);
    if (type && match(inference, parameter->type, type)) return;
    Diagnostic *error =
        error_at(c, argument->span, "the argument `%s` of `%s` must be `%s`, but this is %s", parameter->name->text,
                 inference->function->decl->name->text, quote(c, parameter->type->span), describe(c, *argument));
    if (parameter->type->kind == EXPR_POINTER_TYPE && !(type && is_pointer(*argument))) {
        diagnostic_hint(error, "pass its address: `&%s`", quote(c, argument->span));
    }
    inference->has_failed = true;
}

// Literals decide only what nothing else has, and a float among them makes it a float.
static void infer_from_literal(Inference *inference, const Decl *parameter) {
    const Operand *argument = inference->argument;
    Finding *finding = finding_for(inference, parameter->type);
    if (!finding || argument->kind != OPERAND_UNTYPED) return;
    if (!finding->source || (finding->is_from_literal && argument->untyped->is_float)) {
        *finding = (Finding){{.type = lone_type(inference->c, *argument)}, argument, true};
    }
}

const GenericValue *infer_generics(Checker *c, const Function *function, const Operand *arguments, Span span) {
    Inference inference = {c, function, ARENA_ARRAY(c->arena, Finding, function->generic_count), NULL, false};
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        inference.argument = &arguments[i];
        infer_from_typed(&inference, function->parameters.items[i]);
        if (inference.has_failed) return NULL;
    }
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        inference.argument = &arguments[i];
        infer_from_literal(&inference, function->parameters.items[i]);
    }
    GenericValue *values = ARENA_ARRAY(c->arena, GenericValue, function->generic_count);
    const Word *word = function->decl->words;
    for (uint32_t i = 0; i < function->generic_count; i++, word = word->next) {
        values[i] = inference.findings[i].value;
        if (inference.findings[i].source) continue;
        Diagnostic *error = error_at(c, span, "cannot infer `%s` from the arguments of `%s`", word->name->text,
                                     function->decl->name->text);
        diagnostic_note(error, word->span, "`%s` is declared here", word->name->text);
        diagnostic_hint(error, "a name in brackets must be a type or an array's length in some parameter");
        return NULL;
    }
    return values;
}
