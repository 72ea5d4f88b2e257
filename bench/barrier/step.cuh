// What every barrier strategy runs between its barriers.
#pragma once

#include "barrier/steps.h"
#include "common/launch.cuh"
#include "common/work.cuh"

#include <gpusync/atomics.cuh>

// A kernel is a template over the workload, and perhaps more. This picks the job's.
#ifdef GPUSYNC_USER_WORKLOAD
#define FOR_WORKLOAD(job, kernel, ...) kernel<WORKLOAD_USER, ##__VA_ARGS__>
#else
#define FOR_WORKLOAD(job, kernel, ...)                                                             \
    pick((job)->workload, kernel<WORKLOAD_EXCHANGE, ##__VA_ARGS__>,                                \
         kernel<WORKLOAD_STENCIL, ##__VA_ARGS__>, kernel<WORKLOAD_FFT, ##__VA_ARGS__>,             \
         kernel<WORKLOAD_SMITH_WATERMAN, ##__VA_ARGS__>, kernel<WORKLOAD_BITONIC, ##__VA_ARGS__>)
#endif

// All that a step needs of a job that has no extras. A kernel that takes one step starts with cold
// caches, and pays a miss for each line of arguments that it reads and each stretch of code that it
// jumps over. With this there is one line, and no jump.
struct bare_job {
    uint32_t *state;
    uint32_t blocks;
    uint32_t threads;
    uint32_t log_points;
    uint32_t partner_mask;

    __device__ __forceinline__ operator barrier_job() const
    {
        return {.blocks = blocks,
                .threads = threads,
                .log_points = log_points,
                .partner_mask = partner_mask,
                .state = state};
    }
};

// Calls `open` with the job as a kernel for one round should take it.
template <class Open>
enqueuer with_least_job(const barrier_job *job, Open open)
{
    return job->has_extras ? open(*job)
                           : open(bare_job{job->state, job->blocks, job->threads, job->log_points,
                                           job->partner_mask});
}

inline grid_shape grid_of(const barrier_job *job, cudaStream_t stream)
{
    return {job->blocks, job->threads, stream};
}

// The round's compute. The straggler is another block each round.
__device__ __forceinline__ void barrier_work(const barrier_job &job, uint32_t round)
{
    work_for(job.work_ns);
    if (job.straggle_ns && blockIdx.x == round % job.blocks)
        work_for(job.straggle_ns);
}

__device__ __forceinline__ void check_in_step(const barrier_job &job, uint32_t round)
{
    using namespace gpusync;
    uint32_t other = (blockIdx.x + round) % job.blocks;
    if (load_relaxed<device_scope>(&job.rounds_done[other]) - round > 1)
        store_relaxed<device_scope>(&job.rounds_done[job.blocks], round + 1);
    store_relaxed<device_scope>(&job.rounds_done[blockIdx.x], round + 1);
}

// For every thread of the job's blocks.
template <barrier_workload Workload>
__device__ __forceinline__ void barrier_step(const barrier_job &job, uint32_t round)
{
    uint32_t index = blockIdx.x * job.threads + threadIdx.x;
    GPUSYNC_SYNC_POINT();
    if (job.has_extras) {
        barrier_work(job, round);
        if (job.rounds_done && threadIdx.x == 0)
            check_in_step(job, round);
    }
    if constexpr (Workload == WORKLOAD_EXCHANGE)
        exchange_step(&job, round, index);
    else if constexpr (Workload == WORKLOAD_STENCIL)
        stencil_step(&job, round, index);
    else if constexpr (Workload == WORKLOAD_FFT)
        fft_step(&job, round, index);
    else if constexpr (Workload == WORKLOAD_SMITH_WATERMAN)
        smith_waterman_step(&job, round, index);
    else if constexpr (Workload == WORKLOAD_BITONIC)
        bitonic_step(&job, round, index);
#ifdef GPUSYNC_USER_WORKLOAD
    else
        user_step(job.state, round);
#endif
    if (Workload == WORKLOAD_EXCHANGE)
        GPUSYNC_WILL_READ(exchange_input(&job, round + 1, index));
}
