// Logic, shifts and byte permutation.
#include "decoding.h"

HANDLER(and_bits, uint64_t, (a & b))
HANDLER(or_bits, uint64_t, a | b)
HANDLER(xor_bits, uint64_t, a ^ b)
HANDLER(not_bits, uint64_t, ~a)
HANDLER(is_zero, uint64_t, !type_extend(in->type, a))

DECODER(decode_and, PRED | BITS, 2, and_bits)
DECODER(decode_or, PRED | BITS, 2, or_bits)
DECODER(decode_xor, PRED | BITS, 2, xor_bits)
DECODER(decode_not, PRED | BITS, 1, in->type == TYPE_PRED ? is_zero : not_bits)
DECODER(decode_cnot, BITS, 1, is_zero)

static uint32_t look_up(uint64_t a, uint64_t b, uint64_t c, uint64_t truth_table)
{
    uint64_t result = 0;
    for (unsigned row = 0; row < 8; row++)
        if (truth_table >> row & 1)
            result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return (uint32_t)result;
}

HANDLER(lop3, uint64_t, look_up(a, b, c, OPERAND(4)))

enum { AND = 1, OR };

static void lop3_and_test(const struct instruction *in, uint64_t *slots)
{
    const uint32_t result = look_up(OPERAND(2), OPERAND(3), OPERAND(4), OPERAND(5));
    const bool predicate = OPERAND(6);
    OPERAND(0) = result;
    OPERAND(1) = in->mode == AND ? result && predicate : result || predicate;
}

static handler *decode_lop3(struct statement *statement, struct instruction *in)
{
    in->mode = (uint8_t)take_choice(statement, "and or");
    if (!take_type_among(statement, B32))
        return NULL;
    take_result(statement);
    if (in->mode)
        take_second_result(statement);
    for (int i = 0; i < 4; i++)
        take_source(statement, TYPE_B32);
    if (in->mode)
        take_source(statement, TYPE_PRED);
    return in->mode ? lop3_and_test : lop3;
}

// A shift's amount has 32 bits whatever the type, and may exceed the width.
#define AMOUNT ((uint32_t)b)
#define SHIFT_RIGHT(name, type)                                                                    \
    HANDLER(name, uint64_t, AMOUNT < 64 ? (uint64_t)(type)a >> AMOUNT : 0)
#define SHIFT_RIGHT_SIGNED(name, type)                                                             \
    HANDLER(name, uint64_t, (int64_t)(type)a >> (AMOUNT < 64 ? AMOUNT : 63))

HANDLER(shift_left, uint64_t, AMOUNT < 64 ? a << AMOUNT : 0)
SHIFT_RIGHT(shift_u16, uint16_t)
SHIFT_RIGHT(shift_u32, uint32_t)
SHIFT_RIGHT(shift_u64, uint64_t)
SHIFT_RIGHT_SIGNED(shift_s16, int16_t)
SHIFT_RIGHT_SIGNED(shift_s32, int32_t)
SHIFT_RIGHT_SIGNED(shift_s64, int64_t)

static handler *decode_shl(struct statement *statement, struct instruction *in)
{
    if (!take_typed_operands(statement, in, BITS, 1))
        return NULL;
    take_source(statement, TYPE_U32);
    return shift_left;
}

static handler *decode_shr(struct statement *statement, struct instruction *in)
{
    static handler *const by_type[TYPES] = {
        [TYPE_B16] = shift_u16, [TYPE_U16] = shift_u16, [TYPE_S16] = shift_s16,
        [TYPE_B32] = shift_u32, [TYPE_U32] = shift_u32, [TYPE_S32] = shift_s32,
        [TYPE_B64] = shift_u64, [TYPE_U64] = shift_u64, [TYPE_S64] = shift_s64,
    };
    if (!take_typed_operands(statement, in, BITS | INTEGERS, 1))
        return NULL;
    take_source(statement, TYPE_U32);
    return by_type[in->type];
}

static uint64_t joined(uint32_t low, uint32_t high)
{
    return (uint64_t)high << 32 | low;
}

HANDLER(funnel_left_wrap, uint32_t, joined(a, b) << (c & 31) >> 32)
HANDLER(funnel_left_clamp, uint32_t, joined(a, b) << (c < 32 ? c : 32) >> 32)
HANDLER(funnel_right_wrap, uint32_t, joined(a, b) >> (c & 31))
HANDLER(funnel_right_clamp, uint32_t, joined(a, b) >> (c < 32 ? c : 32))

static handler *decode_shf(struct statement *statement, struct instruction *in)
{
    static handler *const funnels[2][2] = {{funnel_left_wrap, funnel_left_clamp},
                                           {funnel_right_wrap, funnel_right_clamp}};
    const int direction = take_choice(statement, "l r");
    const int mode = take_choice(statement, "wrap clamp");
    if (!direction || !mode || !take_typed_operands(statement, in, B32, 3))
        return NULL;
    return funnels[direction - 1][mode - 1];
}

// Each nibble of the selector picks a byte, or with its top bit that byte's sign.
static uint32_t pick_bytes(uint64_t bytes, uint32_t selector)
{
    uint32_t result = 0;
    for (unsigned i = 0; i < 4; i++, selector >>= 4) {
        const uint32_t byte = bytes >> (selector & 7) * 8 & 0xff;
        result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << i * 8;
    }
    return result;
}

#define PERMUTE_MODES "f4e b4e rc8 ecl ecr rc16"
static const uint16_t mode_selectors[][4] = {
    {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
    {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
    {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232},
};

HANDLER(permute, uint32_t,
        pick_bytes(joined(a, b), in->mode ? mode_selectors[in->mode - 1][c & 3] : c))

static handler *decode_prmt(struct statement *statement, struct instruction *in)
{
    in->mode = (uint8_t)take_choice(statement, PERMUTE_MODES);
    return take_typed_operands(statement, in, B32, 3) ? permute : NULL;
}

const struct opcode logic_opcodes[] = {
    {"and", decode_and},
    {"or", decode_or},
    {"xor", decode_xor},
    {"not", decode_not},
    {"cnot", decode_cnot},
    {"lop3", decode_lop3},
    {"shl", decode_shl},
    {"shr", decode_shr},
    {"shf", decode_shf},
    {"prmt", decode_prmt},
    {NULL},
};
