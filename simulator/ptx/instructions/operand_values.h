// What the parser adds, to work out an operand that is no register or constant. Each gives
// OPERAND(0) its value.
#pragma once

#include "simulator/ptx/instruction.h"

// At the instruction's offset in its frame's local memory.
handler address_in_frame;
// The offset is the parameter's place in the list.
handler address_of_kernel_parameter, address_of_parameter;
// OPERAND(1) is the symbol. The address is generic if the mode is true.
handler address_of_symbol;
// Of OPERAND(1) and the offset.
handler add_offset, exceeds_offset;
handler copy_value, negate_predicate, do_nothing;
// OPERAND(1) names what the simulator lacks.
handler refuse_feature;
