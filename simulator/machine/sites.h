// Each call stack gets a number, so that an access can remember where it was made in four bytes.
#pragma once

#include "simulator/machine/state.h"

enum { MOST_SITES = (1 << 27) - 1 }; // more than the arena can hold

// Where the thread last called into the simulator; for a copy, where it was enqueued. Never 0.
uint32_t site_of(const struct thread *thread);
// An empty one for 0.
struct site site_numbered(uint32_t number);
