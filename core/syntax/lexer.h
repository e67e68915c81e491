// Text to tokens, one at a time.
#ifndef SHADELUA_SYNTAX_LEXER_H
#define SHADELUA_SYNTAX_LEXER_H

#include "base/diagnostic.h"
#include "base/map.h"
#include "base/name.h"

// clang-format off
// X(name, spelling)
#define KEYWORDS(X) \
    X(AS, "as") X(BREAK, "break") X(CASE, "case") X(CONTINUE, "continue") X(DEF, "def") X(DEFAULT, "default") \
    X(DISCARD, "discard") X(ELSE, "else") X(ENUM, "enum") X(FALSE, "false") X(FOR, "for") X(FUN, "fun") X(IF, "if") \
    X(IN, "in") X(PUB, "pub") X(REC, "rec") X(RETURN, "return") X(SWITCH, "switch") X(TRUE, "true") X(USE, "use") \
    X(VAL, "val") X(VAR, "var") X(WHILE, "while")

// The last line is other languages', for the sake of better messages.
#define PUNCTUATION(X) \
    X(OPEN_PAREN, "(") X(CLOSE_PAREN, ")") X(OPEN_BRACKET, "[") X(CLOSE_BRACKET, "]") X(OPEN_BRACE, "{") \
    X(CLOSE_BRACE, "}") X(COMMA, ",") X(SEMICOLON, ";") X(COLON, ":") X(DOT, ".") X(RANGE, "..") X(QUESTION, "?") \
    X(HASH, "#") X(BANG, "!") X(TILDE, "~") X(PLUS, "+") X(MINUS, "-") X(STAR, "*") X(SLASH, "/") X(PERCENT, "%") \
    X(SHIFT_LEFT, "<<") X(SHIFT_RIGHT, ">>") X(AMPERSAND, "&") X(CARET, "^") X(BAR, "|") X(EQUAL, "==") \
    X(NOT_EQUAL, "!=") X(LESS, "<") X(LESS_EQUAL, "<=") X(GREATER, ">") X(GREATER_EQUAL, ">=") X(AND_THEN, "&&") \
    X(OR_ELSE, "||") X(ASSIGN, "=") X(STATIC_IF, "$if") X(STATIC_ELSE, "$else") X(STATIC_FOR, "$for") \
    X(ARROW, "->") X(FAT_ARROW, "=>") X(INCREMENT, "++") X(DECREMENT, "--") X(SCOPE, "::") X(AT, "@")

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_HALT,  // never from the lexer: see parser_fail
    TOKEN_ERROR, // already reported
    TOKEN_NUL,
    TOKEN_INTEGER,  // integer
    TOKEN_FLOAT,    // real
    TOKEN_STRING,   // name
    TOKEN_DOLLAR,   // $name
    TOKEN_COMPOUND, // `+=` and its kin; `base` is the token without the `=`
#define X(name, spelling) TOKEN_##name,
    PUNCTUATION(X)
    TOKEN_NAME, // name, here and in the keywords that follow
    KEYWORDS(X)
#undef X
    TOKEN_KIND_COUNT
} TokenKind;
// clang-format on

typedef struct Token {
    TokenKind kind;
    Span span;
    union {
        const Name *name;
        uint64_t integer;
        double real;
        TokenKind base;
    };
} Token;

enum { NAME_MAX_LENGTH = 1000 };

typedef struct Lexer {
    Token token;
    const char *at;        // just past `token`
    uint32_t previous_end; // the Span.start just past the token before
    Span doc;              // the `///` lines before `token`
    const Source *source;
    Arena *arena;
    NameTable *names;
    Diagnostics *diagnostics; // NULL in a copy that only looks ahead
    bool is_cut_short;        // a comment swallowed the rest of the file
    Map refused_names;
    const char *odd_spaces_end; // odd spaces before here have been reported
} Lexer;

// Reads the first token too.
Lexer lexer_start(Arena *arena, NameTable *names, const Source *source, Diagnostics *diagnostics);
// A faulty number, string or name is reported and then stands as a good one.
void lexer_next(Lexer *lexer);

// A copy that reports nothing.
static inline Lexer lexer_fork(const Lexer *lexer) {
    Lexer fork = *lexer;
    fork.diagnostics = NULL;
    return fork;
}

// Of a keyword or punctuation; else NULL.
const char *token_spelling(TokenKind kind);

static inline bool token_is_keyword(TokenKind kind) {
    return kind > TOKEN_NAME;
}

static inline const char *lexer_text(const Lexer *lexer, uint32_t start) {
    return lexer->source->text + (start - lexer->source->start);
}

static inline Span lexer_span(const Lexer *lexer, const char *start, const char *end) {
    return (Span){lexer->source->start + (uint32_t)(start - lexer->source->text), (uint32_t)(end - start)};
}

// Source text for a message: one line, and not too long.
const char *lexer_excerpt(const Lexer *lexer, Span span);

// The rest is shared by the lexer's own files. Each scanner starts at `start` and leaves `lexer->at` past what it took.

static inline bool is_digit(char c) {
    return (uint8_t)(c - '0') < 10;
}

// What a byte starts. Below these, its class is the token that it is whatever follows, or 0.
enum { BYTE_BLANK = TOKEN_KIND_COUNT, BYTE_DIGIT, BYTE_LETTER };
extern const uint8_t byte_classes[256];

static inline bool is_name_start(char c) {
    return byte_classes[(uint8_t)c] == BYTE_LETTER;
}

static inline bool is_name_part(char c) {
    return byte_classes[(uint8_t)c] >= BYTE_DIGIT;
}

// `hint` may be NULL.
RARE void lexer_report(const Lexer *lexer, Span span, const char *hint, const char *format, ...) PRINTF_LIKE(4);

TokenKind scan_number(Lexer *lexer, const char *start);
TokenKind scan_string(Lexer *lexer, const char *start);
// A character that starts no token, or a name that is not all ASCII.
TokenKind scan_stray(Lexer *lexer, const char *start);
// Past a character that only looks like a space, or `start` if there is none.
const char *skip_odd_space(Lexer *lexer, const char *start);

#endif
