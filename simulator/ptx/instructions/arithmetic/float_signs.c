// The floating-point instructions that round nothing: abs, neg, copysign, min, max and testp.
#include "elements.h"

#include <math.h>

enum { IS_MAX = 16, PREFERS_NAN = 32, XORSIGN_ABS = 64 };

static uint64_t canonical_nan(enum type type)
{
    return float_sign_bit(type) - 1;
}

static uint64_t with_sign(const struct instruction *in, uint64_t bits, uint64_t sign)
{
    if (isnan(float_value(in->type, bits)))
        return in->type == TYPE_F64 ? bits | F64_QUIET_BIT : canonical_nan(in->type);
    const uint64_t sign_bit = float_sign_bit(in->type);
    return (source_bits(in, bits) & (sign_bit - 1)) | (sign & sign_bit);
}

ELEMENTWISE(absolute, with_sign(in, a, 0))
ELEMENTWISE(negate, with_sign(in, a, ~a))
HANDLER(copy_sign, uint64_t, b ^ ((a ^ b) & float_sign_bit(in->type)))

static bool take_float_operands(struct statement *statement, struct instruction *in,
                                unsigned sources)
{
    if (!take_typed_operands(statement, in, FLOATS, sources))
        return false;
    take_ftz(statement, in);
    return true;
}

static handler *decode_abs(struct statement *statement, struct instruction *in)
{
    return take_float_operands(statement, in, 1) ? absolute : NULL;
}

static handler *decode_neg(struct statement *statement, struct instruction *in)
{
    return take_float_operands(statement, in, 1) ? negate : NULL;
}

DECODER(decode_copysign, F32 | F64, 2, copy_sign)

// A number is preferred to NaN, and -0 is less than +0.
static uint64_t extreme(const struct instruction *in, uint64_t one, uint64_t other)
{
    const uint64_t sign_bit = float_sign_bit(in->type);
    const uint64_t sign = in->flags & XORSIGN_ABS ? (one ^ other) & sign_bit : 0;
    const uint64_t kept = in->flags & XORSIGN_ABS ? sign_bit - 1 : sign_bit | (sign_bit - 1);
    one = source_bits(in, one) & kept;
    other = source_bits(in, other) & kept;
    const double a = float_value(in->type, one), b = float_value(in->type, other);
    if (in->flags & PREFERS_NAN ? isnan(a) || isnan(b) : isnan(a) && isnan(b))
        return in->type == TYPE_F64 ? other | F64_QUIET_BIT : canonical_nan(in->type);
    if (isnan(a) || isnan(b))
        return sign | (isnan(a) ? other : one);
    const bool is_less = a < b || (a == b && signbit(a));
    return sign | (is_less == !(in->flags & IS_MAX) ? one : other);
}

ELEMENTWISE(min_or_max, extreme(in, a, b))

static handler *decode_min(struct statement *statement, struct instruction *in)
{
    if (!take_float_operands(statement, in, 2))
        return NULL;
    if (in->type == TYPE_F64)
        return min_or_max;
    in->flags |= take_flag(statement, "NaN", PREFERS_NAN);
    in->flags |= take_flag(statement, "xorsign", XORSIGN_ABS);
    return !(in->flags & XORSIGN_ABS) || take_modifier(statement, "abs") ? min_or_max : NULL;
}

static handler *decode_max(struct statement *statement, struct instruction *in)
{
    in->flags = IS_MAX;
    return decode_min(statement, in);
}

uint64_t float_min(enum type type, uint64_t one, uint64_t other)
{
    const struct instruction min = {.type = (uint8_t)type};
    return each_element(min_or_max_element, &min, one, other, 0);
}

uint64_t float_max(enum type type, uint64_t one, uint64_t other)
{
    const struct instruction max = {.type = (uint8_t)type, .flags = IS_MAX};
    return each_element(min_or_max_element, &max, one, other, 0);
}

// To testp, zero is normal.
enum { NORMAL = 1, SUBNORMAL = 2, INFINITE = 4, NOT_A_NUMBER = 8 };

static unsigned classify(enum type type, uint64_t bits)
{
    const double value = float_value(type, bits);
    if (!isfinite(value))
        return isnan(value) ? NOT_A_NUMBER : INFINITE;
    return value != 0 && float_value(type, float_flush(type, bits)) == 0 ? SUBNORMAL : NORMAL;
}

HANDLER(test_class, uint64_t, (classify(in->type, a) & in->mode) != 0)

static handler *decode_testp(struct statement *statement, struct instruction *in)
{
    static const uint8_t classes[] = {
        0,
        NORMAL,
        SUBNORMAL,
        INFINITE,
        NOT_A_NUMBER,
        NORMAL | SUBNORMAL,
        NORMAL | SUBNORMAL | INFINITE,
    };
    in->mode =
        classes[take_choice(statement, "normal subnormal infinite notanumber finite number")];
    return in->mode && take_typed_operands(statement, in, F32 | F64, 1) ? test_class : NULL;
}

const struct opcode float_sign_opcodes[] = {
    {"abs", decode_abs},
    {"neg", decode_neg},
    {"copysign", decode_copysign},
    {"min", decode_min},
    {"max", decode_max},
    {"testp", decode_testp},
    {NULL},
};
