// The stress workers include this ahead of every .cu file. It fills the hooks of gpusync/hooks.cuh,
// so a strategy or control is stressed only through code that all of them share.
#pragma once

#include "common/scramble.h"
#include "common/stress.h"

#include <gpusync/ptx.cuh>

static __constant__ stress_settings injected_stress;

__attribute__((constructor)) static void enrol_this_file()
{
    stress_enrol(&injected_stress);
}

// A prime beyond any grid's size has no factor in common with it, so this is a permutation.
static __device__ __forceinline__ uint3 shuffled_block_index()
{
    uint3 index = blockIdx;
    if (injected_stress.shuffles_blocks)
        index.x = (index.x * (65537 % gridDim.x) + injected_stress.seed % gridDim.x) % gridDim.x;
    return index;
}

static __device__ __forceinline__ void inject_delay()
{
    const stress_settings &settings = injected_stress;
    uint32_t block_luck = scramble(settings.seed + blockIdx.x);
    uint32_t luck = scramble(block_luck + threadIdx.x / 32 * 0x9e3779b9U + (uint32_t)clock64());
    if ((luck & settings.delay_mask) != 0 && (block_luck & settings.starved_mask) != 0)
        return;
    uint32_t ns = scramble(luck) & (settings.longest_delay_ns - 1);
    uint32_t start = (uint32_t)gpusync::global_time_ns();
    while ((uint32_t)gpusync::global_time_ns() - start < ns) {
        luck = scramble(luck + threadIdx.x);
        if (settings.thrash_words)
            luck += atomicAdd(&settings.scratch[luck & (settings.thrash_words - 1)], 1U);
    }
}

// Stores that nobody waits for back up a few slices of L2, so that others overtake a write to
// those.
static __device__ __forceinline__ void inject_flood()
{
    const stress_settings &settings = injected_stress;
    uint32_t luck = (uint32_t)clock64();
#pragma unroll 1
    for (uint32_t i = 0; i < settings.flood_stores && threadIdx.x == 0; i++)
        atomicAdd(&settings.scratch[((luck + i) % 8 * 1056) & (settings.thrash_words - 1)], 1U);
}

// Reads a line into L1 before its writer has finished, where only an acquire will dislodge it.
static __device__ __forceinline__ void inject_stale_line(const void *address)
{
    if (injected_stress.plants_stale_lines &&
        gpusync::load_through_l1(address) == injected_stress.seed)
        inject_delay();
}

#ifdef __CUDA_ARCH__
#define GPUSYNC_SYNC_POINT() inject_delay()
#define GPUSYNC_WHILE_WAITING() inject_flood()
#define GPUSYNC_WILL_READ(address) inject_stale_line(address)
#define blockIdx shuffled_block_index()
#endif
