// What the parser's files share. Above each parsing function stands its rule, in which `list(x)` is any number of `x`
// between commas, with perhaps one more comma at the end.
#ifndef SHADELUA_SYNTAX_PARSING_H
#define SHADELUA_SYNTAX_PARSING_H

#include "syntax/lexer.h"
#include "syntax/parser.h"

typedef enum Balance { BALANCE_UNKNOWN, BALANCE_CLOSED, BALANCE_OPEN } Balance;

typedef struct Parser {
    Lexer lexer;
    Arena *arena;
    SyntaxTree *tree;
    uint32_t nesting, ladder;
    uint32_t peak;       // the deepest nesting within the operand in hand
    bool brace_is_body;  // a `{` after a name does not start a value
    uint32_t open_lists; // braces around a list of values or names, which recovery must leave
    // Recovery:
    TokenKind hidden_kind; // what TOKEN_HALT stands in for
    bool has_given_up;
    uint32_t faults;      // errors, reported or not
    uint32_t margin;      // the indentation of the declarations in hand
    Lexer declaration;    // at the start of the one in hand
    Balance balance;      // of the whole file's braces
    uint32_t unclosed_at; // where a missing `}` was last noticed
} Parser;

static inline TokenKind token_kind(const Parser *p) {
    return p->lexer.token.kind;
}

static inline Span token_span(const Parser *p) {
    return p->lexer.token.span;
}

static inline bool at(const Parser *p, TokenKind kind) {
    return p->lexer.token.kind == kind;
}

static inline bool at_word(const Parser *p, const char *word) {
    return at(p, TOKEN_NAME) && name_is(p->lexer.token.name, word);
}

// Not while halted.
static inline void advance(Parser *p) {
    lexer_next(&p->lexer);
}

static inline bool accept(Parser *p, TokenKind kind) {
    if (!at(p, kind)) return false;
    advance(p);
    return true;
}

// From `start` to the end of the last token taken.
static inline Span span_from(const Parser *p, uint32_t start) {
    return (Span){start, p->lexer.previous_end > start ? p->lexer.previous_end - start : 0};
}

// Grows with each error, so a declaration is whole if this is the same before and after it.
static inline uint32_t fault_count(const Parser *p) {
    return p->faults + p->lexer.diagnostics->error_count;
}

// parser.c: tokens, brackets and errors.

// The token so many past the current one.
Token peek(const Parser *p, uint32_t distance);
const char *token_text(const Parser *p);

// An error that parsing can go on from.
RARE Diagnostic *parser_error(Parser *p, Span span, const char *format, ...) PRINTF_LIKE(3);
// An error that it cannot. The current token turns into TOKEN_HALT, which no rule takes and under which nothing is
// reported, so every rule returns until one recovers. What they return is never NULL, but is fit only to be dropped.
RARE Diagnostic *parser_fail(Parser *p, Span span, const char *format, ...) PRINTF_LIKE(3);
// "expected `what`, found ...", with a hint if the token is another language's.
RARE Diagnostic *fail_expected(Parser *p, const char *what);
RARE void halt(Parser *p);
// Halts for the rest of the file.
void give_up(Parser *p);

void expect(Parser *p, TokenKind kind);
void expect_semicolon(Parser *p);
// `what` is "a field's name" or the like. NULL after an error.
const Name *expect_name(Parser *p, const char *what, Span *span);

RARE void fail_too_deep(Parser *p);
void climb_ladder(Parser *p);

static inline void nest(Parser *p) {
    if (++p->nesting > p->peak) p->peak = p->nesting;
    if (p->nesting > SYNTAX_MAX_NESTING) fail_too_deep(p);
}

typedef struct Bracket {
    Span opener;
    TokenKind closer;
    bool outer_brace_is_body;
} Bracket;

// Takes the current token, an opening bracket.
static inline Bracket open_bracket(Parser *p) {
    // Each closing bracket follows its opener in TokenKind.
    Bracket bracket = {token_span(p), token_kind(p) + 1, p->brace_is_body};
    p->open_lists += at(p, TOKEN_OPEN_BRACE);
    p->brace_is_body = false;
    advance(p);
    nest(p);
    return bracket;
}

RARE void fail_unclosed(Parser *p, Span opener, TokenKind closer, const char *alternative);

static IN_LINE void close_bracket(Parser *p, Bracket bracket) {
    p->nesting--;
    p->brace_is_body = bracket.outer_brace_is_body;
    if (accept(p, bracket.closer)) {
        p->open_lists -= bracket.closer == TOKEN_CLOSE_BRACE;
    } else {
        fail_unclosed(p, bracket.opener, bracket.closer, "");
    }
}

// Whether an item of a `list` comes next; if not, closes the bracket.
static IN_LINE bool next_item(Parser *p, Bracket bracket, bool is_first) {
    if (!is_first && !accept(p, TOKEN_COMMA) && !at(p, bracket.closer)) {
        fail_unclosed(p, bracket.opener, bracket.closer, "`,` or ");
    }
    if (!at(p, bracket.closer) && !at(p, TOKEN_HALT) && !at(p, TOKEN_END) && !at(p, TOKEN_SEMICOLON)) return true;
    close_bracket(p, bracket);
    return false;
}

// recovery.c: finding a place to go on from. Each `recover` does nothing unless the parser is halted.

enum { MID_LINE = INT32_MAX };
// How far the current token is indented, or MID_LINE if it is not the first on its line.
uint32_t token_indent(const Lexer *lexer);
// Whether a declaration that belongs only at module scope starts here.
bool at_module_item(const Parser *p);

// To the `{` after the faulty head of a statement or declaration. Stays halted if there is none.
void recover_head(Parser *p, bool may_hold_semicolons);
// Past the statement or field that began at `start`.
void recover_statement(Parser *p, uint32_t start);
void recover_declaration(Parser *p, uint32_t start, bool is_in_braces);
// Whether the lines ahead are indented like a block, and end with a `}` under the line that holds `head`.
bool only_opener_is_missing(const Parser *p, uint32_t head);
// Whether more comes before the `}` that closes `opener`; if not, takes it or reports that it is missing.
bool next_in_braces(Parser *p, Span opener, bool holds_declarations);

// habit.c: other languages' syntax. Each is called only where Shade's own has failed.

void hint_habit(const Parser *p, Diagnostic *diagnostic);
// The keyword that the current word stands for (`fn`, `let`), after reporting it; else TOKEN_NAME, and nothing done.
TokenKind translate_keyword(Parser *p);
void refuse_declaration(Parser *p);
// At two names in a row.
void refuse_statement(Parser *p);
// At `float x` and the like, in place of a field or a parameter. False, and nothing done, if it is not one.
bool refuse_member(Parser *p);
// At `++` or `--`. `operand` is what came before it, or NULL.
RARE void refuse_increment(Parser *p, const Expr *operand);
// At the `<` after `name`.
RARE void refuse_angle_brackets(Parser *p, const Expr *name);
// At `@`, or at a `#` that starts no decorator. Each reports and goes on after it.
void skip_attribute(Parser *p);
void skip_preprocessor_line(Parser *p);

// spelling.c

// `words` are separated by spaces.
bool is_among(const char *word, const char *words);

// expression.c, statement.c and declaration.c: the grammar.

Expr *parse_expression(Parser *p);
// One that a body follows at once.
Expr *parse_head_expression(Parser *p);
Expr *parse_arguments(Parser *p);
Expr *parse_type(Parser *p);
// Takes a word such as `const` or `uniform` if a type follows it.
bool accept_type_word(Parser *p, const char *word);
Operator compound_operator(const Token *token);

Expr *parse_condition(Parser *p, Span keyword);
// Takes `else` or `$else`, whichever `wanted` is, and leaves the parser at the matching `if` if one follows.
bool accept_else(Parser *p, TokenKind wanted);
Stmt *parse_body(Parser *p, Span head);
// A BLOCK of all that is left of the source.
Stmt *parse_remaining_statements(Parser *p);

Decorator *parse_decorators(Parser *p);
// After `val` or `var`, and up to the `;`.
void parse_variable(Parser *p, Decl *decl, TokenKind keyword);
// NULL if there is nothing to keep.
Decl *parse_declaration(Parser *p);
Decl *parse_declarations(Parser *p, const Span *opener);

#endif
