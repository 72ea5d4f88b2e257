// Integer products: mul and mad, their 24-bit forms, and dot products of packed bytes.
#include "products.h"

HANDLER(mul_low, uint64_t, (a * b))
HANDLER(mad_low, uint64_t, (a * b) + c)
HANDLER(mul_high, uint64_t, high_product(in->type, a, b))
HANDLER(mad_high, uint64_t, high_product(in->type, a, b) + c)
HANDLER(mad_high_saturating, int32_t, saturate(((exact)a * b >> 32) + c, 32, true))
HANDLER(mul_wide_s32, int32_t, ((int64_t)a * b))
HANDLER(mul_wide_u32, uint32_t, ((uint64_t)a * b))
HANDLER(mul_wide, uint64_t, type_extend(in->type, a) * type_extend(in->type, b))
HANDLER(mad_wide, uint64_t, type_extend(in->type, a) * type_extend(in->type, b) + c)

static bool take_factors(struct statement *statement, struct instruction *in)
{
    in->mode = (uint8_t)take_choice(statement, "lo hi wide");
    const unsigned types = in->mode == WIDE ? INTEGERS & ~(U64 | S64) : INTEGERS;
    return in->mode && take_typed_operands(statement, in, types, 2);
}

static handler *decode_mul(struct statement *statement, struct instruction *in)
{
    if (!take_factors(statement, in))
        return NULL;
    if (in->mode != WIDE)
        return in->mode == LOW ? mul_low : mul_high;
    return in->type == TYPE_S32 ? mul_wide_s32 : in->type == TYPE_U32 ? mul_wide_u32 : mul_wide;
}

static bool take_saturation(struct statement *statement, const struct instruction *in)
{
    return in->mode == HIGH && in->type == TYPE_S32 && take_modifier(statement, "sat");
}

static handler *decode_mad(struct statement *statement, struct instruction *in)
{
    if (!take_factors(statement, in) || take_modifier(statement, "cc"))
        return NULL;
    take_source(statement, in->mode == WIDE ? TYPE_B64 : in->type);
    if (take_saturation(statement, in))
        return mad_high_saturating;
    return in->mode == LOW ? mad_low : in->mode == HIGH ? mad_high : mad_wide;
}

static int64_t factor24(enum type type, int32_t value)
{
    const int64_t bits = value & 0xffffff;
    return is_signed(type) ? (bits ^ 0x800000) - 0x800000 : bits;
}

// The product has 48 bits, of which `hi` takes the upper 32.
static int64_t product24(const struct instruction *in, int32_t one, int32_t other)
{
    return factor24(in->type, one) * factor24(in->type, other) >> (in->mode == HIGH ? 16 : 0);
}

HANDLER(mul24, int32_t, product24(in, a, b))
HANDLER(mad24, int32_t, product24(in, a, b) + c)
HANDLER(mad24_saturating, int32_t, saturate(product24(in, a, b) + c, 32, true))

static handler *decode_mul24(struct statement *statement, struct instruction *in)
{
    in->mode = (uint8_t)take_choice(statement, "lo hi");
    return in->mode && take_typed_operands(statement, in, U32 | S32, 2) ? mul24 : NULL;
}

static handler *decode_mad24(struct statement *statement, struct instruction *in)
{
    if (!decode_mul24(statement, in))
        return NULL;
    take_source(statement, in->type);
    return take_saturation(statement, in) ? mad24_saturating : mad24;
}

// `type` is that of the first source's elements, and `source_type` that of the second's.
static uint64_t dot_product(const struct instruction *in, uint64_t one, uint64_t other)
{
    const unsigned bits = type_bits(in->type);
    uint64_t sum = 0;
    for (unsigned i = 0; i < 32 / bits; i++)
        sum +=
            type_extend(in->type, one >> i * bits) * type_extend(in->source_type, other >> i * 8);
    return sum;
}

HANDLER(add_dot_product, uint64_t, dot_product(in, a, in->mode == HIGH ? b >> 16 : b) + c)

static handler *decode_dp4a(struct statement *statement, struct instruction *in)
{
    const enum type first = take_type_among(statement, U32 | S32);
    const enum type second = take_type_among(statement, U32 | S32);
    in->type = is_signed(first) ? TYPE_S8 : TYPE_U8;
    in->source_type = is_signed(second) ? TYPE_S8 : TYPE_U8;
    take_operands(statement, TYPE_B32, 3);
    return first && second ? add_dot_product : NULL;
}

static handler *decode_dp2a(struct statement *statement, struct instruction *in)
{
    in->mode = (uint8_t)take_choice(statement, "lo hi");
    if (!in->mode || !decode_dp4a(statement, in))
        return NULL;
    in->type = is_signed(in->type) ? TYPE_S16 : TYPE_U16;
    return add_dot_product;
}

const struct opcode multiply_opcodes[] = {
    {"mul", decode_mul},
    {"mad", decode_mad},
    {"mul24", decode_mul24},
    {"mad24", decode_mad24},
    {"dp4a", decode_dp4a},
    {"dp2a", decode_dp2a},
    {NULL},
};
