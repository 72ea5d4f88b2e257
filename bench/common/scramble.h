// Scrambles 32 bits, the same on the host and the device, so that any wrong input shows in a sum.
#pragma once

#include <gpusync/tagged_word.h>

GPUSYNC_PURE uint32_t scramble(uint32_t bits)
{
    bits = (bits ^ (bits >> 16)) * 0x7feb352dU;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
    return bits ^ (bits >> 16);
}
