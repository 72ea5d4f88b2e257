// A graph of kernels with programmatic dependent launch: each lets the next start at once, and the
// next then waits for it on the device. That hides the launch behind the round before.
//
// Ordering: cudaGridDependencySynchronize waits for the whole kernel before, and sees its writes.
// The trigger orders nothing.
// Progress: a kernel waits only for one that has already started all of its blocks.
#include "rounds.cuh"

template <barrier_workload Workload, class Job>
static __global__ void FULL_OCCUPANCY dependent_round(Job job, uint32_t round)
{
#if __CUDA_ARCH__ >= 900
    cudaTriggerProgrammaticLaunchCompletion();
    cudaGridDependencySynchronize();
#else
    __trap(); // JIT-compiled for a later GPU, it would have no wait; preload skips such a build
#endif
    barrier_step<Workload>(job, round);
}

static enqueuer start(trial *trial, const barrier_job *job, cudaStream_t stream)
{
    cudaLaunchAttribute early = {.id = cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = true;
    cudaLaunchConfig_t config = {.gridDim = job->blocks,
                                 .blockDim = job->threads,
                                 .stream = stream,
                                 .attrs = &early,
                                 .numAttrs = 1};
    return with_least_job(job, [&](auto least) {
        auto kernel = FOR_WORKLOAD(job, dependent_round, decltype(least));
        preload(trial, kernel, job->threads);
        return graph_of_rounds(trial, job, stream, [&](uint32_t round) {
            return cudaLaunchKernelEx(&config, kernel, least, round);
        });
    });
}

static const barrier_strategy table = {
    .about = {.name = "graph-pdl",
              .summary = "The graph, with programmatic dependent launch",
              .progress = PROGRESS_GUARANTEED,
              .needs = FEATURE_DEPENDENT_LAUNCH,
              .uses_graphs = true},
    .open = start,
};
REGISTER_STRATEGY(barrier_scenario, table)
