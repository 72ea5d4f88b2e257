// A pause between polls, for wait_until. It trades reaction time for less traffic.
#pragma once

#include <gpusync/atomics.cuh>
#include <gpusync/ptx.cuh>

namespace gpusync
{

__device__ __forceinline__ void spin_for_cycles(uint32_t cycles)
{
    uint32_t start = (uint32_t)clock64();
    while ((uint32_t)clock64() - start < cycles)
        continue;
}

struct backoff {
    uint32_t cycles;   // spun on clock64: exact, but the warp keeps issuing
    uint32_t sleep_ns; // or slept: frees the scheduler, but lasts anywhere up to twice as long

    __device__ __forceinline__ void operator()() const
    {
        if (sleep_ns)
            __nanosleep(sleep_ns);
        else
            spin_for_cycles(cycles);
    }
};

// The SM's clock is rarely at its advertised peak, so its rate is measured.
__device__ inline uint32_t cycles_in(uint32_t ns)
{
    constexpr uint64_t sample_ns = 100000;
    uint64_t start_ns = global_time_ns();
    long long start_cycle = clock64();
    uint64_t elapsed_ns = 0;
    while (elapsed_ns < sample_ns)
        elapsed_ns = global_time_ns() - start_ns;
    return (uint32_t)((uint64_t)(clock64() - start_cycle) * ns / elapsed_ns);
}

// The mean time for a poll to reach L2 and come back. It depends on the address, so this tries
// `count` zeroed words that lie `apart`.
__device__ inline uint32_t l2_round_trip_cycles(const uint32_t *zeros, uint32_t count,
                                                uint32_t apart)
{
    uint32_t cycles = 0;
    for (int cold_then_warm = 0; cold_then_warm < 2; cold_then_warm++) {
        uint32_t start = (uint32_t)clock64();
        for (uint32_t i = 0; i < count; i++)
            i += load_relaxed<device_scope>(&zeros[(size_t)i * apart]); // so that each load waits
        cycles = (uint32_t)clock64() - start;
    }
    return cycles / count;
}

} // namespace gpusync
