// Instructions that all lanes of a warp or a warpgroup carry out as one, such as mma.
#pragma once

#include "simulator/machine/state.h"

enum { WARPGROUP_LANES = 4 * WARP_LANES };

// Each of the `lanes` brings a pointer. Once they all have, the last runs `run` for them.
void collective_call(uint32_t lanes, void *own, void (*run)(void *const *brought));
