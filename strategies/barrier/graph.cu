// A kernel for each round, all in one CUDA graph, so the host makes one call.
//
// Ordering: a node sees all that the node before it wrote.
// Progress: no kernel ever waits.
#include "rounds.cuh"

static enqueuer start(trial *trial, const barrier_job *job, cudaStream_t stream)
{
    return with_least_job(job, [=](auto least) {
        auto kernel = FOR_WORKLOAD(job, one_round, decltype(least));
        preload(trial, kernel, job->threads);
        return graph_of_rounds(trial, job, stream, [=](uint32_t round) {
            return launch(kernel, grid_of(job, stream), least, round);
        });
    });
}

static const barrier_strategy table = {
    .about = {.name = "graph",
              .summary = "One graph with a kernel for each round",
              .progress = PROGRESS_GUARANTEED,
              .uses_graphs = true},
    .open = start,
};
REGISTER_STRATEGY(barrier_scenario, table)
