// No lock: contenders post requests, and one warp of an extra block runs every critical section.
// See gpusync/delegation.cuh.
//
// Ordering: sections are ordered by running on one thread. Fences are added only for a workload
// whose blocks also write between sections.
// Progress: a cooperative launch keeps the server resident, and it visits the clients in turn.
#include "lock/contend.cuh"

#include <gpusync/delegation.cuh>

template <lock_workload Workload>
static __global__ void FULL_OCCUPANCY delegate(lock_job job, uint64_t *requests, uint64_t *replies)
{
    const gpusync::delegation<writes_between_sections<Workload>> office = {requests, replies,
                                                                           gridDim.x - 1};
    if (blockIdx.x == office.clients) {
        if (threadIdx.x < 32)
            office.serve(job.watchdog,
                         [&](uint32_t request) { return lock_section<Workload>(job, request); });
        return;
    }
    uint32_t asked = 0;
    contend<Workload>(job, [&](uint32_t request) {
        uint32_t reply = 0;
        return office.ask(blockIdx.x, asked++, request, reply, job.watchdog) ? reply : no_more_jobs;
    });
    if (threadIdx.x == 0)
        office.leave(blockIdx.x, asked);
}

static enqueuer start(trial *trial, const lock_job *job, cudaStream_t stream)
{
    auto kernel = pick(job->workload, delegate<WORKLOAD_JOBS>, delegate<WORKLOAD_COUNTER>);
    grid_shape grid = grid_of(job, stream);
    // At full occupancy the server takes the last contender's place.
    if (grid.blocks < device_capacity(trial, kernel, job->threads))
        grid.blocks++;
    return one_resident_grid(trial, kernel, grid, *job,
                             on_device<uint64_t>(trial, job->blocks, "the requests"),
                             on_device<uint64_t>(trial, job->blocks, "the replies"));
}

static const lock_strategy table = {
    .about = {.name = "delegation",
              .summary = "One warp runs everyone's critical sections",
              .progress = PROGRESS_GUARANTEED,
              .needs = FEATURE_COOPERATIVE_LAUNCH},
    .open = start,
};
REGISTER_STRATEGY(lock_scenario, table)
