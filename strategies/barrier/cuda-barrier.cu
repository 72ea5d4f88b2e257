// libcu++'s cuda::barrier at device scope, in global memory, with one arrival for each block.
//
// Ordering: its arrival releases and its wait acquires; a block gathers before and after.
// Progress: a cooperative launch keeps all blocks resident. Its wait has no deadline.
#include "rounds.cuh"

#include <cuda/barrier>

using stock_barrier = cuda::barrier<device_scope>;

struct blocks_barrier {
    stock_barrier *barrier;

    __device__ __forceinline__ bool sync(uint32_t, const gpusync_watchdog &) const
    {
        __syncthreads();
        if (threadIdx.x == 0)
            barrier->arrive_and_wait();
        __syncthreads();
        return true;
    }
};

static enqueuer start(trial *trial, const barrier_job *job, cudaStream_t stream)
{
    const stock_barrier fresh(job->blocks);
    void *barrier = device_upload(trial, &fresh, sizeof fresh, "the cuda::barrier");
    return meet_at(blocks_barrier{static_cast<stock_barrier *>(barrier)}, trial, job, stream);
}

static const barrier_strategy table = {
    .about = {.name = "cuda-barrier",
              .summary = "libcu++'s cuda::barrier at device scope",
              .progress = PROGRESS_GUARANTEED,
              .needs = FEATURE_COOPERATIVE_LAUNCH},
    .open = start,
};
REGISTER_STRATEGY(barrier_scenario, table)
