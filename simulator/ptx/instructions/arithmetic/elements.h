// Floating-point instructions work on each element of their operands. Their `mode` is a rounding,
// and their `flags` are float_modifiers.
#pragma once

#include "decoding.h"
#include "floats.h"

typedef uint64_t element_operation(const struct instruction *in, uint64_t a, uint64_t b,
                                   uint64_t c);

static inline uint64_t each_element(element_operation *operation, const struct instruction *in,
                                    uint64_t a, uint64_t b, uint64_t c)
{
    const uint64_t low = operation(in, a, b, c);
    if (!is_among(in->type, F16X2 | BF16X2))
        return low;
    return operation(in, a >> 16, b >> 16, c >> 16) << 16 | (low & 0xffff);
}

// Defines a handler, and name_element, from an expression of the elements' bits a, b and c.
#define ELEMENTWISE(name, expression)                                                              \
    static uint64_t name##_element(const struct instruction *in, uint64_t a,                       \
                                   __attribute__((unused)) uint64_t b,                             \
                                   __attribute__((unused)) uint64_t c)                             \
    {                                                                                              \
        return expression;                                                                         \
    }                                                                                              \
    HANDLER(name, uint64_t, each_element(name##_element, in, a, b, c))

static inline uint64_t source_bits(const struct instruction *in, uint64_t bits)
{
    return in->flags & FTZ ? float_flush(in->type, bits) : bits;
}

static inline double source_value(const struct instruction *in, uint64_t bits)
{
    return float_value(in->type, source_bits(in, bits));
}

static inline uint64_t result_bits(const struct instruction *in, double value)
{
    return float_round(in->type, value, in->mode, in->flags);
}

// Takes .ftz, if the type can have it.
static inline void take_ftz(struct statement *statement, struct instruction *in)
{
    if (is_among(in->type, F32 | HALVES))
        in->flags |= take_flag(statement, "ftz", FTZ);
}

// An f64 operation passes on the payload of a source that is NaN, and otherwise makes its own.
static inline uint64_t f64_result(double value, uint64_t first, uint64_t second, uint64_t third)
{
    if (!__builtin_isnan(value))
        return f64_bits(value);
    return F64_QUIET_BIT | (__builtin_isnan(f64_value(first))    ? first
                            : __builtin_isnan(f64_value(second)) ? second
                            : __builtin_isnan(f64_value(third))  ? third
                                                                 : F64_NAN);
}
