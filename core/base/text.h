// Building strings in an arena, and finding the nearest spelling.
#ifndef SHADELUA_BASE_TEXT_H
#define SHADELUA_BASE_TEXT_H

#include "base/vec.h"

#include <stdarg.h>

#if defined(__GNUC__)
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index)
#endif

// Starts as `(Text){.arena = arena}`. Floats must not go through the printf family, which obeys the locale.
typedef struct Text {
    Arena *arena;
    Vec(char) bytes;
} Text;

void text_append(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);
// NUL-terminated; valid until the next change.
const char *text_string(Text *text);

const char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
const char *arena_vformat(Arena *arena, const char *format, va_list arguments);

// "Did you mean": starts as `(Nearest){.wanted = word}`. `best` stays NULL until a candidate is near enough.
typedef struct Nearest {
    const char *wanted;
    const char *best;
    uint32_t distance;
    uint32_t work; // in pairs of letters compared
} Nearest;

void nearest_offer(Nearest *nearest, const char *candidate);

// After some thousands of candidates, the rest are passed over.
static inline bool nearest_has_given_up(const Nearest *nearest) {
    enum { MOST_WORK = 2 << 20 };
    return nearest->work > MOST_WORK;
}

#endif
