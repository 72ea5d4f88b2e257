#include "simulator/ptx/instructions/families.h"

#include "decoding.h"

const struct opcode *const arithmetic_families[] = {
    integer_opcodes,    multiply_opcodes,    carry_opcodes,   logic_opcodes,
    bit_field_opcodes,  video_opcodes,       compare_opcodes, float_arithmetic_opcodes,
    float_sign_opcodes, approximate_opcodes, convert_opcodes, NULL,
};
