// A barrier strategy: the last block to arrive resets the count, and announces the next round.
//
//     gpusync run barrier --strategy my_barrier.cu
//
// Delete the line marked "the acquire", and the simulator names the two lines that then race:
//
//     gpusync stress barrier/mine --strategy my_barrier.cu --backend sim
#include "barrier/rounds.cuh"

#include <gpusync/wait.cuh>

struct my_barrier {
    uint32_t *arrived;
    uint32_t *rounds_done;

    // Every thread calls it after each round. False, for the whole block, if the wait gave up.
    __device__ bool sync(uint32_t round, const gpusync_watchdog &watchdog) const
    {
        bool met = true;
        __syncthreads();
        if (threadIdx.x == 0) {
            if (atomically<device_scope>(arrived).fetch_add(1, cuda::memory_order_acq_rel) ==
                gridDim.x - 1) {
                store_relaxed<device_scope>(arrived, 0);
                store_release<device_scope>(rounds_done, round + 1);
            }
            met = wait_until(watchdog, "the end of round", round,
                             [&] { return load_relaxed<device_scope>(rounds_done) == round + 1; });
            fence<device_scope>(); // the acquire
        }
        return __syncthreads_and(met);
    }
};

static enqueuer start(trial *trial, const barrier_job *job, cudaStream_t stream)
{
    my_barrier barrier = {on_device<uint32_t>(trial, 1, "the count of arrivals"),
                          on_device<uint32_t>(trial, 1, "the count of rounds")};
    return meet_at(barrier, trial, job, stream);
}

static const barrier_strategy table = {
    .about = {.name = "mine",
              .summary = "The last block to arrive announces the next round",
              .progress = PROGRESS_GUARANTEED,
              .needs = FEATURE_COOPERATIVE_LAUNCH},
    .open = start,
};
REGISTER_STRATEGY(barrier_scenario, table)
