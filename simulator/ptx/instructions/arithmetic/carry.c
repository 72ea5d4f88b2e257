// Extended-precision arithmetic, through the carry flag.
#include "products.h"

// No register has a frame's first slot.
#define CARRY slots[0]

enum { READS_CARRY = 1, WRITES_CARRY = 2 };

static void sum(const struct instruction *in, uint64_t *slots, uint64_t one, uint64_t other,
                bool usual_carry)
{
    const unsigned bits = type_bits(in->type);
    const exact total = (exact)(one & low_bits(bits)) + (other & low_bits(bits)) +
                        (in->flags & READS_CARRY ? CARRY & 1 : usual_carry);
    OPERAND(0) = (uint64_t)total;
    if (in->flags & WRITES_CARRY)
        CARRY = (uint64_t)(total >> bits);
}

static void add(const struct instruction *in, uint64_t *slots)
{
    sum(in, slots, OPERAND(1), OPERAND(2), false);
}

// The GPU adds the complement, so its flag is clear after a borrow. Only a chain that mixes sums
// and differences can tell.
static void subtract(const struct instruction *in, uint64_t *slots)
{
    sum(in, slots, OPERAND(1), ~OPERAND(2), true);
}

static void multiply_add(const struct instruction *in, uint64_t *slots)
{
    const uint64_t a = OPERAND(1), b = OPERAND(2);
    sum(in, slots, in->mode == LOW ? a * b : high_product(in->type, a, b), OPERAND(3), false);
}

static bool take_chain(struct statement *statement, struct instruction *in, uint16_t reads,
                       unsigned sources)
{
    in->flags = reads | take_flag(statement, "cc", WRITES_CARRY);
    return in->flags && take_typed_operands(statement, in, U32 | S32 | U64 | S64, sources);
}

static handler *decode_add(struct statement *statement, struct instruction *in)
{
    return take_chain(statement, in, 0, 2) ? add : NULL;
}

static handler *decode_addc(struct statement *statement, struct instruction *in)
{
    return take_chain(statement, in, READS_CARRY, 2) ? add : NULL;
}

static handler *decode_sub(struct statement *statement, struct instruction *in)
{
    return take_chain(statement, in, 0, 2) ? subtract : NULL;
}

static handler *decode_subc(struct statement *statement, struct instruction *in)
{
    return take_chain(statement, in, READS_CARRY, 2) ? subtract : NULL;
}

static handler *decode_mad(struct statement *statement, struct instruction *in)
{
    in->mode = (uint8_t)take_choice(statement, "lo hi");
    return in->mode && take_chain(statement, in, 0, 3) ? multiply_add : NULL;
}

static handler *decode_madc(struct statement *statement, struct instruction *in)
{
    in->mode = (uint8_t)take_choice(statement, "lo hi");
    return in->mode && take_chain(statement, in, READS_CARRY, 3) ? multiply_add : NULL;
}

const struct opcode carry_opcodes[] = {
    {"add", decode_add},
    {"addc", decode_addc},
    {"sub", decode_sub},
    {"subc", decode_subc},
    {"mad", decode_mad},
    {"madc", decode_madc},
    {NULL},
};
