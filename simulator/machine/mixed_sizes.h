// PTX promises nothing of atomics that overlap only in part, and they pass on no release.
#pragma once

#include "simulator/machine/accesses.h"

// For the running thread's atomic access to `own`, which is among the locations of `pair`.
void mixed_sizes_check(struct span span, const struct word *pair, const struct location *own,
                       int order, enum sim_scope scope);
