// The arithmetic that the digest workload's kernel and its CPU reference share.
#pragma once

#include "common/scramble.h"

// It depends on where the event stands, so that events out of place change the sum.
GPUSYNC_PURE uint32_t digest_event(uint32_t index, uint32_t x, uint32_t y, uint32_t z, uint32_t w)
{
    return scramble(scramble(x + index * 0x9e3779b9U) + y * 0x85ebca6bU + z * 0xc2b2ae35U + w);
}

GPUSYNC_PURE uint32_t digest_finish(uint32_t sum, uint32_t length, uint32_t transform)
{
    return sum + scramble(length + transform * 0x9e3779b9U);
}
