// The C library does the hard cases, but never sees a decimal point, whose spelling depends on the locale.
#include "base/number.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    DECISIVE_DIGITS = 780, // no tie between two doubles has more
    EXPONENT_LIMIT = 1000000000,
};

const double number_exact_powers[NUMBER_EXACT_POWERS] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                         1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                         1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static int64_t parse_exponent(const char *at, const char *end) {
    bool is_negative = false;
    int64_t exponent = 0;
    for (; at < end; at++) {
        if (*at == '-') is_negative = true;
        if (*at >= '0' && *at <= '9' && exponent < EXPONENT_LIMIT) exponent = exponent * 10 + (*at - '0');
    }
    return is_negative ? -exponent : exponent;
}

double number_parse_decimal(const char *text, size_t length) {
    char digits[DECISIVE_DIGITS + 32];
    size_t count = 0;
    uint64_t whole = 0;
    int64_t exponent = 0;
    bool in_fraction = false;
    const char *end = text + length;
    for (; text < end && (*text | 0x20) != 'e'; text++) {
        if (*text == '.') in_fraction = true;
        if (*text == '.' || *text == '_') continue;
        exponent -= in_fraction;
        if (count == DECISIVE_DIGITS) {
            exponent++;
            if (*text != '0') digits[count - 1] = '1'; // all that matters now is that the rest is not zero
        } else if (count || *text != '0') {
            digits[count++] = *text;
            whole = whole * 10 + (uint64_t)(*text - '0');
        }
    }
    if (!count) return 0;
    exponent += parse_exponent(text, end);
    if (count <= NUMBER_EXACT_DIGITS && llabs(exponent) < NUMBER_EXACT_POWERS) {
        return exponent < 0 ? (double)whole / number_exact_powers[-exponent]
                            : (double)whole * number_exact_powers[exponent];
    }
    snprintf(digits + count, sizeof digits - count, "e%" PRId64, exponent);
    return strtod(digits, NULL);
}

// digits * 10^exponent
typedef struct Decimal {
    uint64_t digits;
    int exponent;
} Decimal;

static Decimal nearest_decimal(double value, int precision) {
    char printed[64];
    snprintf(printed, sizeof printed, "%.*e", precision - 1, value);
    const char *mark = strrchr(printed, 'e');
    Decimal decimal = {.exponent = (int)parse_exponent(mark, mark + strlen(mark)) - (precision - 1)};
    for (const char *at = printed; at < mark; at++) {
        if (*at >= '0' && *at <= '9') decimal.digits = decimal.digits * 10 + (uint64_t)(*at - '0');
    }
    return decimal;
}

// Some compilers round a literal straight to 32 bits, and others by way of a double.
static bool reads_back(Decimal decimal, double value, uint32_t bits) {
    char printed[48];
    snprintf(printed, sizeof printed, "%" PRIu64 "e%d", decimal.digits, decimal.exponent);
    return number_round(strtod(printed, NULL), bits) == value && (bits != 32 || (double)strtof(printed, NULL) == value);
}

// No two decimals of six digits are one f32, so one that reads back is the shortest, but for its zeros. Both divisions
// are of exact numbers, so they round as reading it would.
static bool has_six_digits(double value, Decimal *decimal) {
    enum { MOST_PLACES = 10 };
    int places = 0;
    while (places < MOST_PLACES && value * number_exact_powers[places] < 1e5) places++;
    double power = number_exact_powers[places], digits = nearbyint(value * power);
    if (digits > 1e6) return false;
    *decimal = (Decimal){(uint64_t)digits, -places};
    return (float)(digits / power) == (float)value && (float)digits / (float)power == (float)value;
}

static Decimal shortest_decimal(double value, uint32_t bits) {
    enum { ALWAYS_ENOUGH = 17 };
    Decimal short_one;
    if (bits == 32 && has_six_digits(value, &short_one)) return short_one;
    int binary_exponent = 0;
    bool is_power_of_two = frexp(value, &binary_exponent) == 0.5;
    for (int precision = 1; precision < ALWAYS_ENOUGH; precision++) {
        Decimal decimal = nearest_decimal(value, precision);
        if (reads_back(decimal, value, bits)) return decimal;
        decimal.digits++; // floats are further apart above a power of two than below it
        if (is_power_of_two && reads_back(decimal, value, bits)) return decimal;
    }
    return nearest_decimal(value, ALWAYS_ENOUGH);
}

const char *number_format_real(Arena *arena, double value, uint32_t bits) {
    if (isnan(value)) return "nan";
    value = number_round(value, bits);
    if (isinf(value)) return value < 0 ? "-inf" : "inf";
    if (value == 0) return signbit(value) ? "-0.0" : "0.0";

    Decimal decimal = shortest_decimal(fabs(value), bits);
    for (; decimal.digits % 10 == 0; decimal.digits /= 10) decimal.exponent++;
    char room[24] = {0};
    char *digits = room + sizeof room - 1;
    for (; decimal.digits; decimal.digits /= 10) *--digits = (char)('0' + decimal.digits % 10);
    int count = (int)strlen(digits), point = count + decimal.exponent;
    if (point > 16 || point < -3) {
        const char *sign = value < 0 ? "-" : "";
        return arena_format(arena, "%s%c%s%se%d", sign, digits[0], count > 1 ? "." : "", digits + 1, point - 1);
    }
    // Zeros fill the places between the digits and the point, which has one on either side.
    char text[32];
    size_t length = 0;
    if (value < 0) text[length++] = '-';
    for (int place = point > 0 ? 0 : point - 1; place < count || place <= point; place++) {
        if (place == point) text[length++] = '.';
        text[length++] = (char)(place >= 0 && place < count ? digits[place] : '0');
    }
    text[length++] = '\0';
    return arena_copy(arena, text, length);
}

enum { HALF_MAX = 65504, HALF_PRECISION = 11, HALF_SMALLEST_EXPONENT = -24, DOUBLE_FRACTION_BITS = 52 };

double number_round(double value, uint32_t bits) {
    if (bits == 64) return value;
    if (isnan(value)) return number_from_bits(number_to_bits(value, bits), bits);
    if (bits == 32) return (double)(float)value;
    if (isinf(value)) return value;
    int exponent = 0;
    frexp(value, &exponent);
    int unit = exponent - HALF_PRECISION < HALF_SMALLEST_EXPONENT ? HALF_SMALLEST_EXPONENT : exponent - HALF_PRECISION;
    double rounded = ldexp(nearbyint(ldexp(value, -unit)), unit);
    return fabs(rounded) > HALF_MAX ? copysign(HUGE_VAL, value) : rounded;
}

// A 16- or 32-bit float. These are converted by hand because the processor would quieten a signalling NaN.
typedef struct NarrowFloat {
    int fraction_bits, bias;
    uint64_t fraction_mask, top_exponent;
} NarrowFloat;

static NarrowFloat narrow_float(uint32_t bits) {
    return bits == 16 ? (NarrowFloat){10, 15, 0x3FF, 0x1F} : (NarrowFloat){23, 127, 0x7FFFFF, 0xFF};
}

uint64_t number_to_bits(double value, uint32_t bits) {
    if (bits == 32 && !isnan(value)) {
        float single = (float)value;
        uint32_t pattern = 0;
        memcpy(&pattern, &single, sizeof pattern);
        return pattern;
    }
    if (!isnan(value)) value = number_round(value, bits);
    uint64_t wide = 0;
    memcpy(&wide, &value, sizeof wide);
    if (bits == 64) return wide;

    NarrowFloat format = narrow_float(bits);
    uint64_t sign = wide >> 63 << (bits - 1);
    uint64_t fraction = wide >> (DOUBLE_FRACTION_BITS - format.fraction_bits) & format.fraction_mask;
    if (isnan(value) && !fraction) fraction = (uint64_t)1 << (format.fraction_bits - 1);
    if (!isfinite(value)) return sign | format.top_exponent << format.fraction_bits | fraction;
    int exponent = (int)(wide >> DOUBLE_FRACTION_BITS & 0x7FF) - 1023 + format.bias;
    if (exponent > 0) return sign | (uint64_t)exponent << format.fraction_bits | fraction;
    return sign | (uint64_t)ldexp(fabs(value), format.bias - 1 + format.fraction_bits);
}

static uint64_t widen(uint64_t pattern, uint32_t bits) {
    NarrowFloat format = narrow_float(bits);
    uint64_t sign = (pattern >> (bits - 1) & 1) << 63;
    uint64_t exponent = pattern >> format.fraction_bits & format.top_exponent;
    uint64_t fraction = pattern & format.fraction_mask;
    if (!exponent) return sign | number_to_bits(ldexp((double)fraction, 1 - format.bias - format.fraction_bits), 64);
    exponent = exponent == format.top_exponent ? 0x7FF : exponent + 1023 - (uint64_t)format.bias;
    return sign | exponent << DOUBLE_FRACTION_BITS | fraction << (DOUBLE_FRACTION_BITS - format.fraction_bits);
}

double number_from_bits(uint64_t pattern, uint32_t bits) {
    if (bits != 64) pattern = widen(pattern, bits);
    double value = 0;
    memcpy(&value, &pattern, sizeof value);
    return value;
}
