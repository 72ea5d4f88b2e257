// Runs a kernel's decoded PTX, in each of its threads.
#pragma once

#include "simulator/machine/parts.h"

extern const struct front_end ptx_front_end;

// The launch's `code` is a struct function.
void interpret_kernel(const struct launch *launch);
