// The SIMD video instructions, on two halves or four bytes, without operand selectors. CUDA's
// headers use vabsdiff2 and vabsdiff4, and older code the rest.
#include "decoding.h"

enum operation { ADD, SUBTRACT, AVERAGE, DISTANCE, MIN, MAX };
enum { SATURATES = 1, ACCUMULATES = 2, SIGNED_RESULT = 4 };

static int64_t combine(enum operation operation, int64_t a, int64_t b)
{
    switch (operation) {
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case AVERAGE:
        return (a + b + (a + b >= 0)) >> 1;
    case DISTANCE:
        return a < b ? b - a : a - b;
    case MIN:
        return a < b ? a : b;
    default:
        return a > b ? a : b;
    }
}

// `type` is that of the first source's elements, and `source_type` that of the second's.
static void simd(const struct instruction *in, uint64_t *slots)
{
    const unsigned bits = type_bits(in->type);
    uint64_t packed = 0, sum = OPERAND(3);
    for (unsigned shift = 0; shift < 32; shift += bits) {
        const int64_t value = combine(in->mode, (int64_t)type_extend(in->type, OPERAND(1) >> shift),
                                      (int64_t)type_extend(in->source_type, OPERAND(2) >> shift));
        const uint64_t element = in->flags & SATURATES
                                     ? saturate(value, bits, in->flags & SIGNED_RESULT)
                                     : (uint64_t)value;
        packed |= (element & low_bits(bits)) << shift;
        sum += element;
    }
    OPERAND(0) = in->flags & ACCUMULATES ? sum : packed;
}

static uint8_t element_type(enum type word, unsigned elements)
{
    if (elements == 2)
        return is_signed(word) ? TYPE_S16 : TYPE_U16;
    return is_signed(word) ? TYPE_S8 : TYPE_U8;
}

static handler *decode(struct statement *statement, struct instruction *in,
                       enum operation operation, unsigned elements)
{
    const enum type result = take_type_among(statement, U32 | S32);
    const enum type first = take_type_among(statement, U32 | S32);
    const enum type second = take_type_among(statement, U32 | S32);
    in->mode = (uint8_t)operation;
    in->type = element_type(first, elements);
    in->source_type = element_type(second, elements);
    in->flags = (uint16_t)take_choice(statement, "sat add");
    if (is_signed(result))
        in->flags |= SIGNED_RESULT;
    take_operands(statement, TYPE_B32, 3);
    return result && first && second ? simd : NULL;
}

#define OPCODES(X)                                                                                 \
    X(vadd, ADD) X(vsub, SUBTRACT) X(vavrg, AVERAGE) X(vabsdiff, DISTANCE) X(vmin, MIN) X(vmax, MAX)

#define DECODER_OF(name, operation, elements)                                                      \
    static handler *decode_##name##elements(struct statement *statement, struct instruction *in)   \
    {                                                                                              \
        return decode(statement, in, operation, elements);                                         \
    }
#define DECODERS(name, operation) DECODER_OF(name, operation, 2) DECODER_OF(name, operation, 4)
OPCODES(DECODERS)

#define ENTRIES(name, operation) {#name "2", decode_##name##2}, {#name "4", decode_##name##4},
const struct opcode video_opcodes[] = {OPCODES(ENTRIES){NULL}};
