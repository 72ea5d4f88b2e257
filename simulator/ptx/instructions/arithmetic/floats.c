// Rounding is done on integers, so that every format and mode is alike on every host.
#include "floats.h"

#include <math.h>

static const struct format {
    int exponent_bits, fraction_bits;
    int padding;         // unused bits below the fraction
    bool lacks_infinity; // the top exponent holds numbers too, and one NaN
} formats[TYPES] = {
    [TYPE_F16] = {5, 10},   [TYPE_F16X2] = {5, 10},    [TYPE_BF16] = {8, 7},
    [TYPE_BF16X2] = {8, 7}, [TYPE_TF32] = {8, 10, 13}, [TYPE_F32] = {8, 23},
    [TYPE_F64] = {11, 52},  [TYPE_E5M2X2] = {5, 2},    [TYPE_E4M3X2] = {4, 3, 0, true},
};

static uint64_t sign_bit(const struct format *format)
{
    return 1ull << (format->exponent_bits + format->fraction_bits);
}

static uint64_t least_normal(const struct format *format)
{
    return 1ull << format->fraction_bits;
}

static uint64_t largest_finite(const struct format *format)
{
    return sign_bit(format) - 1 - (format->lacks_infinity ? 1 : least_normal(format));
}

static int least_exponent(const struct format *format)
{
    return 2 - (1 << (format->exponent_bits - 1));
}

uint64_t float_sign_bit(enum type type)
{
    return sign_bit(&formats[type]) << formats[type].padding;
}

uint64_t float_flush(enum type type, uint64_t bits)
{
    const uint64_t sign = float_sign_bit(type);
    return (bits & (sign - 1)) >> formats[type].padding < least_normal(&formats[type]) ? bits & sign
                                                                                       : bits;
}

uint64_t float_convert_nan(enum type type, enum type source, uint64_t bits)
{
    const struct format *from = &formats[source], *to = &formats[type];
    const uint64_t payload = bits << (64 - from->fraction_bits) >> (64 - to->fraction_bits);
    return (bits & sign_bit(from) ? sign_bit(to) : 0) | (largest_finite(to) + 1) |
           least_normal(to) / 2 | payload;
}

double float_value(enum type type, uint64_t bits)
{
    if (type == TYPE_F64)
        return f64_value(bits);
    if (type == TYPE_F32)
        return f32_value(bits);
    const struct format *format = &formats[type];
    bits >>= format->padding;
    const uint64_t magnitude = bits & (sign_bit(format) - 1);
    const double sign = bits & sign_bit(format) ? -1 : 1;
    if (magnitude > largest_finite(format)) {
        const bool is_infinite = !format->lacks_infinity && magnitude == largest_finite(format) + 1;
        return copysign(is_infinite ? INFINITY : NAN, sign);
    }
    const uint64_t binade =
        magnitude < least_normal(format) ? 0 : (magnitude >> format->fraction_bits) - 1;
    const int exponent = (int)binade + least_exponent(format) - format->fraction_bits;
    const double unit = f64_value((uint64_t)(exponent + 1023) << 52);
    return sign * unit * (double)(magnitude - (binade << format->fraction_bits));
}

static bool truncates(enum rounding rounding, bool is_negative)
{
    return rounding == TO_ZERO || rounding == (is_negative ? UPWARD : DOWNWARD);
}

static uint64_t shift_and_round(uint64_t value, int shift, enum rounding rounding, bool is_negative)
{
    if (shift <= 0)
        return value << -shift;
    if (shift > 63) // only a double's 53 bits are shifted so far
        shift = 63;
    const uint64_t kept = value >> shift, lost = value - (kept << shift),
                   half = 1ull << (shift - 1);
    if (!lost || truncates(rounding, is_negative))
        return kept;
    if (rounding == UPWARD || rounding == DOWNWARD)
        return kept + 1;
    return kept + (lost > half || (lost == half && kept & 1));
}

// The bits of significand * 2^exponent, without its sign. They pass the largest on overflow.
static uint64_t encode(const struct format *format, uint64_t significand, int exponent,
                       enum rounding rounding, bool is_negative)
{
    if (!significand)
        return 0;
    const int top = 63 - __builtin_clzll(significand) + exponent, least = least_exponent(format);
    const int binade = top > least ? top - least : 0;
    const int shift = binade + least - format->fraction_bits - exponent;
    return ((uint64_t)binade << format->fraction_bits) +
           shift_and_round(significand, shift, rounding, is_negative);
}

static uint64_t finish(const struct format *format, uint64_t magnitude, bool is_negative,
                       bool stays_finite)
{
    if (magnitude > largest_finite(format))
        magnitude = largest_finite(format) + !stays_finite;
    return (magnitude | (is_negative ? sign_bit(format) : 0)) << format->padding;
}

uint64_t float_from_integer(enum type type, bool is_negative, uint64_t magnitude,
                            enum rounding rounding)
{
    const struct format *format = &formats[type];
    return finish(format, encode(format, magnitude, 0, rounding, is_negative), is_negative,
                  truncates(rounding, is_negative));
}

uint64_t float_round(enum type type, double value, enum rounding rounding, unsigned modifiers)
{
    const struct format *format = &formats[type];
    if (modifiers & SAT)
        value = value > 1 ? 1 : value > 0 ? value : 0;
    if (modifiers & RELU && value <= 0)
        value = 0;
    if (type == TYPE_F64)
        return f64_bits(value);
    if (isnan(value))
        return (sign_bit(format) - 1) << format->padding;
    const bool is_negative = signbit(value);
    if (isinf(value))
        return finish(format, ~0ull, is_negative, modifiers & SATFINITE);

    const uint64_t bits = f64_bits(fabs(value)), binade = bits >> 52 ? (bits >> 52) - 1 : 0;
    const uint64_t significand = bits - (binade << 52);
    const int exponent = (int)binade - 1074;
    uint64_t magnitude = encode(format, significand, exponent, rounding, is_negative);
    // What is flushed is judged at full precision, which twice the value has.
    if (modifiers & FTZ && magnitude <= least_normal(format) &&
        encode(format, significand, exponent + 1, rounding, is_negative) < 2 * least_normal(format))
        magnitude = 0;
    return finish(format, magnitude, is_negative,
                  modifiers & SATFINITE || truncates(rounding, is_negative));
}
