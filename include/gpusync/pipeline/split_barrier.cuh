// One persistent kernel whose barrier comes in two halves. A block arrives when it has ended a
// stage, calls the next stage's `prepare`, and only then waits. So weights are on their way during
// the wait.
//
// Ordering: an arrival releases what the block wrote, and the poll acquires, on one rising counter.
// Progress: a cooperative launch keeps all blocks resident.
#pragma once

#include <gpusync/backoff.cuh>
#include <gpusync/pipeline/persistent.cuh>
#include <gpusync/pipeline/weight_ring.cuh>

namespace gpusync::pipeline
{

struct split_barrier_handoff : handoff {
    static constexpr bool orders_all_memory = true;

    uint32_t *arrivals;
    backoff pause;
    uint32_t everyone;

    template <class Chain>
    static split_barrier_handoff prepare(Chain &chain)
    {
        const connection &host = chain.host;
        return {{},
                host.memory.on_device<uint32_t>(1),
                {host.options.pause_cycles, host.options.pause_sleep_ns}};
    }

    // From the kernel's parameters, all but the count take no registers.
    __device__ __forceinline__ void begin_term(const split_barrier_handoff &planned, uint32_t)
    {
        const uint32_t so_far = everyone;
        *this = planned;
        everyone = so_far;
    }

    __device__ __forceinline__ void end_stage()
    {
        everyone += gridDim.x;
        if (threadIdx.x == 0)
            add_release(arrivals, 1);
    }

    __device__ __forceinline__ const void *wait(const awaited_input &input)
    {
        bool met = true;
        if (threadIdx.x == 0 && input.is_first_turn)
            met = wait_until(
                input.watchdog, "the stage before, in frame", input.frame.number,
                [&] { return has_reached(load_acquire<device_scope>(arrivals), everyone); },
                [&] {
                    if (pause.cycles || pause.sleep_ns)
                        pause();
                });
        return team.sync_and(met) ? input.in_memory() : nullptr;
    }
};

using split_barrier = persistent<split_barrier_handoff, weight_ring>;

} // namespace gpusync::pipeline
