// Numbers to and from text, the same in every locale.
#ifndef SHADELUA_BASE_NUMBER_H
#define SHADELUA_BASE_NUMBER_H

#include "base/arena.h"

// The double nearest to `digits[.digits][e[+-]digits]`, whose form the caller has checked. Skips underscores.
double number_parse_decimal(const char *text, size_t length);

enum { NUMBER_EXACT_DIGITS = 15, NUMBER_EXACT_POWERS = 23 };  // so many always fit a double
extern const double number_exact_powers[NUMBER_EXACT_POWERS]; // of ten

// At most NUMBER_EXACT_DIGITS digits, of which `decimals` follow the point. One exact division rounds them rightly.
static inline double number_from_digits(uint64_t digits, size_t decimals) {
    return (double)(int64_t)digits / number_exact_powers[decimals];
}

// The shortest digits that read back to `value` (once rounded to `bits`: 16, 32 or 64), always with a `.` or an
// exponent; or `inf`, `-inf` or `nan`.
const char *number_format_real(Arena *arena, double value, uint32_t bits);

// `value` rounded to the nearest float of that many bits, ties to even.
double number_round(double value, uint32_t bits);

// Between a double that holds a 16-, 32- or 64-bit float exactly and that float's bits. NaNs keep their payload.
uint64_t number_to_bits(double value, uint32_t bits);
double number_from_bits(uint64_t pattern, uint32_t bits);

#endif
