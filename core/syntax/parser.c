// The parser's entry, and its handling of tokens, brackets and errors.
#include "syntax/parsing.h"

Token peek(const Parser *p, uint32_t distance) {
    Lexer ahead = lexer_fork(&p->lexer);
    while (distance--) lexer_next(&ahead);
    return ahead.token;
}

const char *token_text(const Parser *p) {
    return lexer_excerpt(&p->lexer, token_span(p));
}

void halt(Parser *p) {
    p->faults++;
    if (at(p, TOKEN_HALT)) return;
    p->hidden_kind = token_kind(p);
    p->lexer.token.kind = TOKEN_HALT;
}

void give_up(Parser *p) {
    halt(p);
    p->has_given_up = true;
    p->tree->lost_declarations = true;
}

// The lexer may have refused the very token that the parser then cannot use.
static bool is_reported(const Diagnostics *diagnostics, Span span) {
    return diagnostics->list.count && diagnostics->list.items[diagnostics->list.count - 1]->span.start == span.start;
}

static Diagnostic *report(Parser *p, Span span, const char *format, va_list arguments) {
    Diagnostics *diagnostics = p->lexer.diagnostics;
    p->faults++;
    if (at(p, TOKEN_HALT) || at(p, TOKEN_ERROR) || (at(p, TOKEN_END) && p->lexer.is_cut_short) ||
        is_reported(diagnostics, span)) {
        Diagnostic *unseen = ARENA_NEW(p->arena, Diagnostic);
        unseen->arena = p->arena;
        return unseen;
    }
    return report_message(diagnostics, SEVERITY_ERROR, span, arena_vformat(diagnostics->arena, format, arguments));
}

Diagnostic *parser_error(Parser *p, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = report(p, span, format, arguments);
    va_end(arguments);
    return diagnostic;
}

Diagnostic *parser_fail(Parser *p, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = report(p, span, format, arguments);
    va_end(arguments);
    halt(p);
    return diagnostic;
}

static Span after_previous_token(const Parser *p) {
    return (Span){p->lexer.previous_end, 0};
}

static bool at_new_line(const Parser *p) {
    const char *gap = lexer_text(&p->lexer, p->lexer.previous_end);
    return at(p, TOKEN_END) || memchr(gap, '\n', token_span(p).start - p->lexer.previous_end) != NULL;
}

static Diagnostic *error_expected(Parser *p, Span span, const char *what) {
    if (at(p, TOKEN_END)) return parser_error(p, span, "expected %s, found the end of the file", what);
    Diagnostic *diagnostic = parser_error(p, span, "expected %s, found %s`%s`", what,
                                          token_is_keyword(token_kind(p)) ? "the keyword " : "", token_text(p));
    hint_habit(p, diagnostic);
    return diagnostic;
}

// What is missing from the end of a line is shown there, not at whatever starts the next.
static Diagnostic *fail_missing(Parser *p, const char *what, bool may_be_lines_back) {
    Span span = may_be_lines_back && at_new_line(p) ? after_previous_token(p) : token_span(p);
    Diagnostic *diagnostic = error_expected(p, span, what);
    halt(p);
    return diagnostic;
}

Diagnostic *fail_expected(Parser *p, const char *what) {
    return fail_missing(p, what, at(p, TOKEN_END) || at(p, TOKEN_CLOSE_BRACE) || token_is_keyword(token_kind(p)));
}

void expect(Parser *p, TokenKind kind) {
    if (!accept(p, kind)) fail_missing(p, arena_format(p->arena, "`%s`", token_spelling(kind)), true);
}

void expect_semicolon(Parser *p) {
    if (accept(p, TOKEN_SEMICOLON)) return;
    bool starts_another = at(p, TOKEN_CLOSE_BRACE) || at(p, TOKEN_VAL) || at(p, TOKEN_VAR) || at(p, TOKEN_RETURN);
    if (starts_another || at_new_line(p) || at_module_item(p)) {
        diagnostic_hint(error_expected(p, after_previous_token(p), "`;`"), "add `;` here");
        return;
    }
    bool is_comma = at(p, TOKEN_COMMA);
    Diagnostic *diagnostic = fail_expected(p, "`;`");
    if (is_comma) diagnostic_hint(diagnostic, "give each declaration or assignment a statement of its own");
}

const Name *expect_name(Parser *p, const char *what, Span *span) {
    const Name *name = p->lexer.token.name;
    *span = token_span(p);
    if (accept(p, TOKEN_NAME)) return name;
    bool is_meant_as_name = token_is_keyword(token_kind(p)) && peek(p, 1).kind != TOKEN_NAME &&
                            (!at_new_line(p) || peek(p, 1).kind == TOKEN_COLON || peek(p, 1).kind == TOKEN_COMMA);
    if (!is_meant_as_name) {
        fail_expected(p, what);
        return NULL;
    }
    diagnostic_hint(parser_error(p, *span, "`%s` is a reserved word, so it cannot be %s", name->text, what),
                    "choose another, such as `%s_`", name->text);
    advance(p);
    return name;
}

void fail_too_deep(Parser *p) {
    diagnostic_hint(parser_fail(p, token_span(p), "this is nested more than %d levels deep", SYNTAX_MAX_NESTING),
                    "move a part of it into a `val` or a function");
    give_up(p);
}

void climb_ladder(Parser *p) {
    if (++p->ladder <= SYNTAX_MAX_LADDER) return;
    diagnostic_hint(parser_fail(p, token_span(p), "this `else if` chain has more than %d links", SYNTAX_MAX_LADDER),
                    "use a `switch` or an array, or split the chain");
    give_up(p);
}

void fail_unclosed(Parser *p, Span opener, TokenKind closer, const char *alternative) {
    const char *what = arena_format(p->arena, "%s`%s`", alternative, token_spelling(closer));
    diagnostic_note(fail_missing(p, what, true), opener, "this `%s` is still open", token_spelling(closer - 1));
}

// A NUL outside a comment means that the file is not source at all, which is the only thing worth saying about it.
static bool refuse_binary(Arena *arena, NameTable *names, const Source *source, Diagnostics *diagnostics) {
    if (!memchr(source->text, '\0', source->length)) return false;
    Lexer lexer = lexer_start(arena, names, source, NULL);
    while (lexer.token.kind != TOKEN_END && lexer.token.kind != TOKEN_NUL) lexer_next(&lexer);
    if (lexer.token.kind == TOKEN_END) return false;

    const char *text = source->text;
    if (source->length >= 4 && !text[0] != !text[1] && !text[0] == !text[2] && !text[1] == !text[3]) {
        diagnostic_hint(
            report_error(diagnostics, (Span){source->start, 0}, "this file looks like UTF-16 with no byte-order mark"),
            "save it as UTF-8");
    } else {
        diagnostic_hint(report_error(diagnostics, lexer.token.span, "this file holds a NUL byte, so it is not text"),
                        "it may be a binary file; Shade source is UTF-8, or UTF-16 with a byte-order mark");
    }
    return true;
}

SyntaxTree *parse_source(Arena *arena, NameTable *names, const Source *source, Diagnostics *diagnostics) {
    SyntaxTree *tree = ARENA_NEW(arena, SyntaxTree);
    tree->source = source;
    tree->lost_declarations = refuse_binary(arena, names, source, diagnostics);
    if (tree->lost_declarations) return tree;

    Parser parser = {.lexer = lexer_start(arena, names, source, diagnostics), .arena = arena, .tree = tree};
    tree->declarations = parse_declarations(&parser, NULL);
    tree->lost_declarations |= parser.lexer.is_cut_short;
    return tree;
}
