// Counting and finding bits, and taking fields out of words or putting them in.
#include "decoding.h"

#define NOT_FOUND 0xffffffffu

static unsigned significant_bits(uint64_t value)
{
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

static uint64_t reversed(uint64_t value)
{
    value = (value & 0x5555555555555555) << 1 | (value >> 1 & 0x5555555555555555);
    value = (value & 0x3333333333333333) << 2 | (value >> 2 & 0x3333333333333333);
    value = (value & 0x0f0f0f0f0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(value);
}

HANDLER(popc, uint64_t, __builtin_popcountll(type_extend(in->type, a)))
HANDLER(clz, uint64_t, type_bits(in->type) - significant_bits(type_extend(in->type, a)))
HANDLER(brev, uint64_t, reversed(a) >> (64 - type_bits(in->type)))

DECODER(decode_popc, B32 | B64, 1, popc)
DECODER(decode_clz, B32 | B64, 1, clz)
DECODER(decode_brev, B32 | B64, 1, brev)

// The highest bit that is not a sign bit. With `mode`, the shift that would bring it to the top.
static void bfind(const struct instruction *in, uint64_t *slots)
{
    const exact value = exact_value(in->type, OPERAND(1));
    const unsigned length = significant_bits((uint64_t)(value < 0 ? ~value : value));
    OPERAND(0) = !length ? NOT_FOUND : in->mode ? type_bits(in->type) - length : length - 1;
}

static handler *decode_bfind(struct statement *statement, struct instruction *in)
{
    in->mode = take_modifier(statement, "shiftamt");
    return take_typed_operands(statement, in, U32 | S32 | U64 | S64, 1) ? bfind : NULL;
}

// The nth set bit from `base`, upwards or, for a negative n, downwards.
static uint32_t nth_set_bit(uint32_t mask, uint32_t base, int64_t n)
{
    if (!n)
        return base < 32 && mask >> base & 1 ? base : NOT_FOUND;
    const int step = n > 0 ? 1 : -1;
    for (uint32_t position = base; position < 32; position += (uint32_t)step)
        if (mask >> position & 1 && !(n -= step))
            return position;
    return NOT_FOUND;
}

HANDLER(fns, uint32_t, nth_set_bit(a, b, (int32_t)c))
DECODER(decode_fns, B32, 3, fns)

static uint64_t extended(uint64_t value, unsigned length, bool has_sign)
{
    const bool is_negative = has_sign && length && value >> (length < 64 ? length - 1 : 63) & 1;
    return is_negative ? value | ~low_bits(length) : value & low_bits(length);
}

static void bfe(const struct instruction *in, uint64_t *slots)
{
    const unsigned position = OPERAND(2) & 0xff, length = OPERAND(3) & 0xff;
    const exact shifted = exact_value(in->type, OPERAND(1)) >> (position < 64 ? position : 64);
    OPERAND(0) = extended((uint64_t)shifted, length, is_signed(in->type));
}

static void bfi(const struct instruction *in, uint64_t *slots)
{
    const unsigned position = OPERAND(3) & 0xff, length = OPERAND(4) & 0xff;
    uint64_t result = OPERAND(2);
    if (position < 64)
        result ^= (result ^ OPERAND(1) << position) & low_bits(length) << position;
    OPERAND(0) = result;
}

static handler *take_field(struct statement *statement, handler *run)
{
    take_source(statement, TYPE_U32);
    take_source(statement, TYPE_U32);
    return run;
}

DECODER(decode_bfe, U32 | S32 | U64 | S64, 1, take_field(statement, bfe))
DECODER(decode_bfi, B32 | B64, 2, take_field(statement, bfi))

enum { WRAP = 1, CLAMP };

static unsigned limited(const struct instruction *in, uint32_t count)
{
    return in->mode == WRAP ? count & 31 : count < 32 ? count : 32;
}

HANDLER(szext, uint32_t, extended(a, limited(in, b), is_signed(in->type)))
HANDLER(bmsk, uint32_t, low_bits(limited(in, b)) << limited(in, a))

static handler *decode_szext(struct statement *statement, struct instruction *in)
{
    in->mode = (uint8_t)take_choice(statement, "wrap clamp");
    return in->mode && take_typed_operands(statement, in, U32 | S32, 2) ? szext : NULL;
}

static handler *decode_bmsk(struct statement *statement, struct instruction *in)
{
    in->mode = (uint8_t)take_choice(statement, "wrap clamp");
    return in->mode && take_typed_operands(statement, in, B32, 2) ? bmsk : NULL;
}

const struct opcode bit_field_opcodes[] = {
    {"popc", decode_popc}, {"clz", decode_clz},
    {"brev", decode_brev}, {"bfind", decode_bfind},
    {"fns", decode_fns},   {"bfe", decode_bfe},
    {"bfi", decode_bfi},   {"szext", decode_szext},
    {"bmsk", decode_bmsk}, {NULL},
};
