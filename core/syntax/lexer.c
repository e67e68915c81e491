#include "syntax/lexer.h"

#include "base/number.h"

#define X(name, spelling) [TOKEN_##name] = (spelling),
static const char *const spellings[TOKEN_KIND_COUNT] = {PUNCTUATION(X) KEYWORDS(X)};
#undef X

// clang-format off
#define FIVE(first, class) \
    [first] = (class), [(first) + 1] = (class), [(first) + 2] = (class), [(first) + 3] = (class), [(first) + 4] = (class)
#define ALPHABET(a) \
    FIVE(a, BYTE_LETTER), FIVE((a) + 5, BYTE_LETTER), FIVE((a) + 10, BYTE_LETTER), FIVE((a) + 15, BYTE_LETTER), \
    FIVE((a) + 20, BYTE_LETTER), [(a) + 25] = BYTE_LETTER

const uint8_t byte_classes[256] = {
    [' '] = BYTE_BLANK, ['\n'] = BYTE_BLANK, ['\t'] = BYTE_BLANK, ['\f'] = BYTE_BLANK, ['\v'] = BYTE_BLANK,
    FIVE('0', BYTE_DIGIT), FIVE('5', BYTE_DIGIT), ALPHABET('a'), ALPHABET('A'), ['_'] = BYTE_LETTER,
    ['('] = TOKEN_OPEN_PAREN, [')'] = TOKEN_CLOSE_PAREN, ['['] = TOKEN_OPEN_BRACKET, [']'] = TOKEN_CLOSE_BRACKET,
    ['{'] = TOKEN_OPEN_BRACE, ['}'] = TOKEN_CLOSE_BRACE, [','] = TOKEN_COMMA, [';'] = TOKEN_SEMICOLON,
    ['?'] = TOKEN_QUESTION, ['#'] = TOKEN_HASH, ['~'] = TOKEN_TILDE, ['@'] = TOKEN_AT,
};

// The characters that are a token if a space follows them.
static const uint8_t spaced_tokens[256] = {
    ['+'] = TOKEN_PLUS, ['-'] = TOKEN_MINUS, ['*'] = TOKEN_STAR, ['/'] = TOKEN_SLASH, ['%'] = TOKEN_PERCENT,
    ['='] = TOKEN_ASSIGN, ['<'] = TOKEN_LESS, ['>'] = TOKEN_GREATER, [':'] = TOKEN_COLON, ['&'] = TOKEN_AMPERSAND,
    ['|'] = TOKEN_BAR, ['^'] = TOKEN_CARET,
};
// clang-format on

const char *token_spelling(TokenKind kind) {
    return spellings[kind];
}

const char *lexer_excerpt(const Lexer *lexer, Span span) {
    enum { LONGEST = 40 };
    const char *text = lexer_text(lexer, span.start);
    uint32_t length = 0;
    while (length < span.length && (uint8_t)text[length] >= ' ' &&
           (length < LONGEST || (text[length] & 0xC0) == 0x80)) {
        length++;
    }
    return arena_format(lexer->arena, "%.*s%s", (int)length, text, length < span.length ? "..." : "");
}

void lexer_report(const Lexer *lexer, Span span, const char *hint, const char *format, ...) {
    if (!lexer->diagnostics) return;
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(lexer->diagnostics->arena, format, arguments);
    va_end(arguments);
    Diagnostic *diagnostic = report_message(lexer->diagnostics, SEVERITY_ERROR, span, message);
    if (hint) diagnostic_hint(diagnostic, "%s", hint);
}

static const char *source_end(const Lexer *lexer) {
    return lexer->source->text + lexer->source->length;
}

static const char *skip_line_comment(Lexer *lexer, const char *start) {
    const char *end = memchr(start, '\n', (size_t)(source_end(lexer) - start));
    if (!end) end = source_end(lexer);
    if (start[2] == '/' && start[3] != '/') {
        Span line = lexer_span(lexer, start, end);
        lexer->doc = lexer->doc.length ? span_join(lexer->doc, line) : line;
    }
    return end;
}

static const char *skip_block_comment(Lexer *lexer, const char *start) {
    const char *end = source_end(lexer);
    for (const char *at = start + 2; (at = memchr(at, '*', (size_t)(end - at))) != NULL; at++) {
        if (at[1] == '/') return at + 2;
    }
    lexer_report(lexer, lexer_span(lexer, start, start + 2), "end it with `*/`", "this comment is never closed");
    lexer->is_cut_short = true;
    return end;
}

// Past a comment or an odd space, or `at` if there is none.
static const char *skip_rare_blank(Lexer *lexer, const char *at) {
    if (*at == '/' && at[1] == '/') return skip_line_comment(lexer, at);
    if (*at == '/' && at[1] == '*') return skip_block_comment(lexer, at);
    return (uint8_t)*at >= 0x80 ? skip_odd_space(lexer, at) : at;
}

static void mark_keywords(NameTable *names) {
    for (TokenKind kind = TOKEN_NAME + 1; kind < TOKEN_KIND_COUNT; kind++) {
        name_intern(names, spellings[kind], strlen(spellings[kind]))->keyword = (uint8_t)(kind - TOKEN_NAME);
    }
    names->has_keywords = true;
}

// ASCII letters and digits.
typedef struct Letters {
    const char *end;
    uint64_t hash;
} Letters;

static inline Letters skip_letters(const char *start) {
    Letters letters = {start + 1, name_hash_step(0, *start)};
    while (is_name_part(*letters.end)) letters.hash = name_hash_step(letters.hash, *letters.end++);
    return letters;
}

static inline TokenKind take_word(Lexer *lexer, const Name *name, const char *end) {
    lexer->token.name = name;
    lexer->at = end;
    return (TokenKind)(TOKEN_NAME + name->keyword);
}

static RARE TokenKind take_long_word(Lexer *lexer, const char *start, const char *end) {
    lexer_report(lexer, lexer_span(lexer, start, end), NULL, "a name can have at most %d characters", NAME_MAX_LENGTH);
    return take_word(lexer, name_intern(lexer->names, start, NAME_MAX_LENGTH), end);
}

static inline TokenKind scan_word(Lexer *lexer, const char *start, Letters letters) {
    const char *end = letters.end;
    if (end - start > NAME_MAX_LENGTH) return take_long_word(lexer, start, end);
    if ((uint8_t)*end >= 0x80 && scan_stray(lexer, start) == TOKEN_NAME && lexer->at > end) return TOKEN_NAME;
    return take_word(lexer, name_intern_hashed(lexer->names, start, (size_t)(end - start), letters.hash), end);
}

static TokenKind scan_dollar(Lexer *lexer, const char *start) {
    if (!is_name_start(start[1])) return scan_stray(lexer, start);
    switch (scan_word(lexer, start + 1, skip_letters(start + 1))) {
    case TOKEN_IF: return TOKEN_STATIC_IF;
    case TOKEN_ELSE: return TOKEN_STATIC_ELSE;
    case TOKEN_FOR: return TOKEN_STATIC_FOR;
    default: return TOKEN_DOLLAR;
    }
}

static inline bool take(Lexer *lexer, char wanted) {
    if (*lexer->at != wanted) return false;
    lexer->at++;
    return true;
}

static inline TokenKind or_compound(Lexer *lexer, TokenKind base) {
    if (!take(lexer, '=')) return base;
    lexer->token.base = base;
    return TOKEN_COMPOUND;
}

static TokenKind scan_minus(Lexer *lexer, const char *start) {
    if (take(lexer, '>')) return TOKEN_ARROW;
    if (start[1] != '-') return or_compound(lexer, TOKEN_MINUS);
    // `a--b` can only be a subtraction, but `--b` alone is more likely meant as a decrement.
    bool follows_operand = start > lexer->source->text && (is_name_part(start[-1]) || strchr(")]", start[-1]));
    if (follows_operand && (is_name_part(start[2]) || start[2] == '(')) return TOKEN_MINUS;
    lexer->at++;
    return TOKEN_DECREMENT;
}

// `lexer->at` is one past `start`.
static inline TokenKind scan_symbol(Lexer *lexer, const char *start) {
    switch (*start) {
    case ':': return take(lexer, ':') ? TOKEN_SCOPE : TOKEN_COLON;
    case '!': return take(lexer, '=') ? TOKEN_NOT_EQUAL : TOKEN_BANG;
    case '*': return or_compound(lexer, TOKEN_STAR);
    case '/': return or_compound(lexer, TOKEN_SLASH);
    case '%': return or_compound(lexer, TOKEN_PERCENT);
    case '^': return or_compound(lexer, TOKEN_CARET);
    case '+': return take(lexer, '+') ? TOKEN_INCREMENT : or_compound(lexer, TOKEN_PLUS);
    case '&': return take(lexer, '&') ? TOKEN_AND_THEN : or_compound(lexer, TOKEN_AMPERSAND);
    case '|': return take(lexer, '|') ? TOKEN_OR_ELSE : or_compound(lexer, TOKEN_BAR);
    case '-': return scan_minus(lexer, start);
    case '=':
        if (take(lexer, '>')) return TOKEN_FAT_ARROW;
        return take(lexer, '=') ? TOKEN_EQUAL : TOKEN_ASSIGN;
    case '<':
        if (take(lexer, '<')) return or_compound(lexer, TOKEN_SHIFT_LEFT);
        return take(lexer, '=') ? TOKEN_LESS_EQUAL : TOKEN_LESS;
    case '>':
        if (take(lexer, '>')) return or_compound(lexer, TOKEN_SHIFT_RIGHT);
        return take(lexer, '=') ? TOKEN_GREATER_EQUAL : TOKEN_GREATER;
    case '.':
        if (is_digit(start[1])) return scan_number(lexer, start);
        return take(lexer, '.') ? TOKEN_RANGE : TOKEN_DOT;
    case '"': return scan_string(lexer, start);
    case '$': return scan_dollar(lexer, start);
    case '\0':
        if (start != source_end(lexer)) return TOKEN_NUL;
        lexer->at = start;
        return TOKEN_END;
    default: return is_digit(*start) ? scan_number(lexer, start) : scan_stray(lexer, start);
    }
}

static inline void finish_token(Lexer *lexer, const char *start, TokenKind kind) {
    lexer->token.kind = kind;
    lexer->token.span = lexer_span(lexer, start, lexer->at);
}

static inline const char *skip_blanks(const char *at) {
    while (byte_classes[(uint8_t)*at] == BYTE_BLANK) at++;
    return at;
}

static OUT_OF_LINE void next_rare_word(Lexer *lexer, const char *start, Letters letters) {
    finish_token(lexer, start, scan_word(lexer, start, letters));
}

static inline void next_word(Lexer *lexer, const char *start) {
    Letters letters = skip_letters(start);
    const Name *name = name_at_hand(lexer->names, (size_t)(letters.end - start), letters.hash);
    if (name && (uint8_t)*letters.end < 0x80) {
        finish_token(lexer, start, take_word(lexer, name, letters.end));
    } else {
        next_rare_word(lexer, start, letters);
    }
}

static OUT_OF_LINE void next_symbol(Lexer *lexer, const char *start) {
    lexer->at = start + 1;
    finish_token(lexer, start, scan_symbol(lexer, start));
}

static inline const char *add_digits(const char *at, uint64_t *number) {
    for (; is_digit(*at); at++) *number = *number * 10 + (uint64_t)(*at - '0');
    return at;
}

// Nearly every number is a few digits, perhaps around a point.
static inline void next_number(Lexer *lexer, const char *start) {
    uint64_t digits = 0;
    const char *point = add_digits(start, &digits);
    const char *end = *point == '.' && is_digit(point[1]) ? add_digits(point + 1, &digits) : point;
    lexer->at = end;
    if (is_name_part(*end) || *end == '.' || end - start > NUMBER_EXACT_DIGITS ||
        (*start == '0' && point > start + 1)) {
        next_symbol(lexer, start);
    } else if (end == point) {
        lexer->token.integer = digits;
        finish_token(lexer, start, TOKEN_INTEGER);
    } else {
        lexer->token.real = number_from_digits(digits, (size_t)(end - point - 1));
        finish_token(lexer, start, TOKEN_FLOAT);
    }
}

static inline void next_character(Lexer *lexer, const char *start, TokenKind kind) {
    lexer->at = start + 1;
    finish_token(lexer, start, kind);
}

static void next_after_rare_blanks(Lexer *lexer, const char *start);

static IN_LINE void next_at(Lexer *lexer, const char *start, bool may_be_blank) {
    uint8_t first = (uint8_t)*start;
    uint8_t class = byte_classes[first];
    if (class == BYTE_LETTER) {
        next_word(lexer, start);
    } else if (class == BYTE_DIGIT) {
        next_number(lexer, start);
    } else if (class) {
        next_character(lexer, start, class);
    } else if (spaced_tokens[first] && start[1] == ' ') {
        next_character(lexer, start, spaced_tokens[first]);
    } else if (may_be_blank && (first == '/' || first >= 0x80)) {
        next_after_rare_blanks(lexer, start);
    } else {
        next_symbol(lexer, start);
    }
}

static OUT_OF_LINE void next_after_rare_blanks(Lexer *lexer, const char *start) {
    for (const char *after; (after = skip_rare_blank(lexer, start)) != start;) start = skip_blanks(after);
    next_at(lexer, start, false);
}

void lexer_next(Lexer *lexer) {
    lexer->previous_end = lexer->token.span.start + lexer->token.span.length;
    lexer->doc = (Span){0};
    next_at(lexer, skip_blanks(lexer->at), true);
}

Lexer lexer_start(Arena *arena, NameTable *names, const Source *source, Diagnostics *diagnostics) {
    if (!names->has_keywords) mark_keywords(names);
    Lexer lexer = {
        .token.span.start = source->start,
        .at = source->text,
        .source = source,
        .arena = arena,
        .names = names,
        .diagnostics = diagnostics,
        .odd_spaces_end = source->text,
    };
    lexer_next(&lexer);
    return lexer;
}
