#include "base/text.h"

#include <stdio.h>

void text_append(Text *text, const char *bytes, size_t length) {
    if (!length) return;
    VEC_RESERVE(text->arena, &text->bytes, length);
    memcpy(text->bytes.items + text->bytes.count, bytes, length);
    text->bytes.count += (uint32_t)length;
}

void text_add(Text *text, const char *string) {
    text_append(text, string, strlen(string));
}

static void text_vformat(Text *text, const char *format, va_list arguments) {
    char small[256];
    va_list first_try;
    va_copy(first_try, arguments);
    int length = vsnprintf(small, sizeof small, format, first_try);
    va_end(first_try);
    if (length < (int)sizeof small) {
        text_append(text, small, length < 0 ? 0 : (size_t)length);
        return;
    }
    VEC_RESERVE(text->arena, &text->bytes, (size_t)length + 1);
    text->bytes.count +=
        (uint32_t)vsnprintf(text->bytes.items + text->bytes.count, (size_t)length + 1, format, arguments);
}

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

const char *text_string(Text *text) {
    VEC_RESERVE(text->arena, &text->bytes, 1);
    text->bytes.items[text->bytes.count] = '\0';
    return text->bytes.items;
}

const char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
    Text text = {.arena = arena};
    text_vformat(&text, format, arguments);
    return text_string(&text);
}

const char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *string = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return string;
}

enum { LONGEST_COMPARED = 63 };

static bool same_letter(char a, char b) {
    return a == b || ((a | 0x20) == (b | 0x20) && (a | 0x20) >= 'a' && (a | 0x20) <= 'z');
}

static uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

// Edits needed, ignoring case; swapping two neighbours is one edit.
static uint32_t edit_distance(const char *a, uint32_t a_length, const char *b, uint32_t b_length) {
    uint32_t rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (uint32_t j = 0; j <= b_length; j++) rows[0][j] = j;
    for (uint32_t i = 1; i <= a_length; i++) {
        uint32_t *row = rows[i % 3];
        const uint32_t *above = rows[(i + 2) % 3];
        row[0] = i;
        for (uint32_t j = 1; j <= b_length; j++) {
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1, above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
                row[j] = smaller(row[j], rows[(i + 1) % 3][j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

void nearest_offer(Nearest *nearest, const char *candidate) {
    enum { WORK_OF_AN_OFFER = 16 };
    if (nearest_has_given_up(nearest)) return;
    nearest->work += WORK_OF_AN_OFFER;
    size_t wanted_length = strlen(nearest->wanted);
    size_t length = strlen(candidate);
    if (wanted_length > LONGEST_COMPARED || length > LONGEST_COMPARED) return;
    size_t allowed = wanted_length < 3 ? 0 : (wanted_length + 1) / 3;
    if (length > wanted_length + allowed || wanted_length > length + allowed) return;
    if (strcmp(candidate, nearest->wanted) == 0) return;
    nearest->work += (uint32_t)(wanted_length * length);
    uint32_t distance = edit_distance(nearest->wanted, (uint32_t)wanted_length, candidate, (uint32_t)length);
    if (distance > allowed) return;
    // Between equals, the first letter's case tells a type from a value.
    distance = distance * 2 + (candidate[0] != nearest->wanted[0]);
    if (nearest->best && distance >= nearest->distance) return;
    nearest->best = candidate;
    nearest->distance = distance;
}
