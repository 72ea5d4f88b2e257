// A block's shared memory, from its first access until the block ends.
#pragma once

#include "simulator/machine/accesses.h"

struct span shared_memory_span(struct block *block, uint32_t offset, size_t bytes);
void shared_memory_end_block(struct block *block);
