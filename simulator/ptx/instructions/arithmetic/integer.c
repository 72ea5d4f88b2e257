// Integer arithmetic, but for products. A result's low bits depend only on its sources' low bits,
// so one handler adds at every width.
#include "decoding.h"

enum { IS_MAX = 1, RELU = 2 };

HANDLER(add, uint64_t, a + b)
HANDLER(subtract, uint64_t, a - b)
HANDLER(add_saturating, int32_t, saturate((exact)a + b, 32, true))
HANDLER(subtract_saturating, int32_t, saturate((exact)a - b, 32, true))
HANDLER(add_halves, uint32_t, ((a & 0xffff0000) + (b & 0xffff0000)) | ((a + b) & 0xffff))

static handler *decode_add(struct statement *statement, struct instruction *in)
{
    if (!take_typed_operands(statement, in, INTEGERS | U16X2 | S16X2, 2) ||
        take_modifier(statement, "cc"))
        return NULL;
    if (is_among(in->type, U16X2 | S16X2))
        return add_halves;
    return in->type == TYPE_S32 && take_modifier(statement, "sat") ? add_saturating : add;
}

static handler *decode_sub(struct statement *statement, struct instruction *in)
{
    if (!take_typed_operands(statement, in, INTEGERS, 2) || take_modifier(statement, "cc"))
        return NULL;
    return in->type == TYPE_S32 && take_modifier(statement, "sat") ? subtract_saturating : subtract;
}

static uint64_t distance(enum type type, uint64_t one, uint64_t other)
{
    return exact_value(type, one) < exact_value(type, other) ? other - one : one - other;
}

HANDLER(negate, uint64_t, -a)
HANDLER(absolute, uint64_t, distance(in->type, a, 0))
HANDLER(add_distance, uint64_t, distance(in->type, a, b) + c)

DECODER(decode_neg, SIGNED, 1, negate)
DECODER(decode_abs, SIGNED, 1, absolute)
DECODER(decode_sad, INTEGERS, 3, add_distance)

// The ISA leaves division by zero to the machine. An H100 sets every bit.
static uint64_t quotient(enum type type, uint64_t dividend, uint64_t divisor)
{
    dividend = type_extend(type, dividend);
    divisor = type_extend(type, divisor);
    if (!divisor)
        return ~0ull;
    if (!is_signed(type))
        return dividend / divisor;
    return divisor == ~0ull ? -dividend : (uint64_t)((int64_t)dividend / (int64_t)divisor);
}

HANDLER(divide, uint64_t, quotient(in->type, a, b))
HANDLER(modulo, uint64_t, type_extend(in->type, b) ? a - quotient(in->type, a, b) * b : ~0ull)
HANDLER(divide_u32, uint32_t, b ? a / b : ~0u)
HANDLER(modulo_u32, uint32_t, b ? a % b : ~0u)

DECODER(decode_div, INTEGERS, 2, in->type == TYPE_U32 ? divide_u32 : divide)
DECODER(decode_rem, INTEGERS, 2, in->type == TYPE_U32 ? modulo_u32 : modulo)

static uint64_t extreme(enum type type, unsigned flags, uint64_t one, uint64_t other)
{
    const exact a = exact_value(type, one), b = exact_value(type, other);
    const exact chosen = (flags & IS_MAX ? a > b : a < b) ? a : b;
    return flags & RELU && chosen < 0 ? 0 : (uint64_t)chosen;
}

HANDLER(min_s32, int32_t, a < b ? a : b)
HANDLER(max_s32, int32_t, a > b ? a : b)
HANDLER(min_u32, uint32_t, a < b ? a : b)
HANDLER(max_u32, uint32_t, a > b ? a : b)
HANDLER(min_or_max, uint64_t, extreme(in->type, in->flags, a, b))
HANDLER(min_or_max_of_halves, uint32_t,
        extreme(in->type, in->flags, a >> 16, b >> 16) << 16 |
            (extreme(in->type, in->flags, a, b) & 0xffff))

static handler *decode_min(struct statement *statement, struct instruction *in)
{
    if (!take_typed_operands(statement, in, INTEGERS | U16X2 | S16X2, 2))
        return NULL;
    if (is_among(in->type, S32 | S16X2))
        in->flags |= take_flag(statement, "relu", RELU);
    if (is_among(in->type, U16X2 | S16X2)) {
        in->type = is_signed(in->type) ? TYPE_S16 : TYPE_U16;
        return min_or_max_of_halves;
    }
    if (type_bits(in->type) != 32 || in->flags & RELU)
        return min_or_max;
    if (in->flags & IS_MAX)
        return is_signed(in->type) ? max_s32 : max_u32;
    return is_signed(in->type) ? min_s32 : min_u32;
}

static handler *decode_max(struct statement *statement, struct instruction *in)
{
    in->flags = IS_MAX;
    return decode_min(statement, in);
}

const struct opcode integer_opcodes[] = {
    {"add", decode_add}, {"sub", decode_sub},
    {"neg", decode_neg}, {"abs", decode_abs},
    {"sad", decode_sad}, {"div", decode_div},
    {"rem", decode_rem}, {"min", decode_min},
    {"max", decode_max}, {NULL},
};
