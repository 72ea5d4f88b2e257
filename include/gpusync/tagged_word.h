// 32 bits of data with a 32-bit tag in one 64-bit word. An aligned word cannot tear, so a reader
// that sees the tag it expects has the data too, and needs no fence.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define GPUSYNC_PURE static __host__ __device__ __forceinline__
#else
#define GPUSYNC_PURE static inline
#endif

// The tag is number + 1, so that zeroed memory holds nothing.
GPUSYNC_PURE uint64_t tagged_word(uint32_t number, uint32_t data)
{
    return (uint64_t)(number + 1) << 32 | data;
}

GPUSYNC_PURE uint32_t tagged_number(uint64_t word)
{
    return (uint32_t)(word >> 32) - 1;
}

GPUSYNC_PURE uint32_t tagged_data(uint64_t word)
{
    return (uint32_t)word;
}

GPUSYNC_PURE bool is_tagged(uint64_t word, uint32_t number)
{
    return (uint32_t)(word >> 32) == number + 1;
}
