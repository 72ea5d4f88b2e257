// PTX names thousands of registers, of which few are live at once. Those that are not share a slot,
// so that the frames of a whole block stay in the cache.
#pragma once

#include "simulator/ptx/parser/state.h"

// Fills in the draft's operands, and returns how many slots its frame has.
uint32_t assign_slots(struct draft *draft);
