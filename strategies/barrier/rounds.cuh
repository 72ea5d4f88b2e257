// The kernels and launches that barrier strategies have in common.
#pragma once

#include "barrier/step.cuh"

using namespace gpusync;

// All rounds in one kernel. `barrier.sync(round, watchdog)` is false for a block that gave up.
template <barrier_workload Workload, class Barrier>
static __global__ void FULL_OCCUPANCY all_rounds(barrier_job job, Barrier barrier)
{
#pragma unroll 2 // workloads swap two buffers
    for (uint32_t round = 0; round < job.rounds; round++) {
        barrier_step<Workload>(job, round);
        if (!barrier.sync(round, job.watchdog))
            return;
    }
}

// Launches it cooperatively, which keeps all blocks resident.
template <class Barrier>
enqueuer meet_at(Barrier barrier, trial *trial, const barrier_job *job, cudaStream_t stream)
{
    return one_resident_grid(trial, FOR_WORKLOAD(job, all_rounds, Barrier), grid_of(job, stream),
                             *job, barrier);
}

template <barrier_workload Workload, class Job = barrier_job>
static __global__ void FULL_OCCUPANCY one_round(Job job, uint32_t round)
{
    barrier_step<Workload>(job, round);
}

// A graph of what `launch_round` enqueues for each round.
template <class LaunchRound>
enqueuer graph_of_rounds(trial *trial, const barrier_job *job, cudaStream_t stream,
                         LaunchRound launch_round)
{
    constexpr uint32_t most_nodes = 100000;
    if (job->rounds > most_nodes)
        trial_fail(trial, VERDICT_SKIPPED, "its graph has a node a round, and at most %u",
                   most_nodes);
    if (!device_begin_graph(trial, stream))
        return {};
    for (uint32_t round = 0; round < job->rounds && CUDA_OK(trial, launch_round(round));)
        round++;
    cudaGraphExec_t graph = device_end_graph(trial, stream);
    return when_timed(trial, [=] { return cudaGraphLaunch(graph, stream); });
}
