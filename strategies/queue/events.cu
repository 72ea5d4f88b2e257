// A producer kernel and a consumer kernel for each batch, in two streams that events order: see
// batches.cuh. The host makes six calls a batch, and with little work it is the limit.
//
// Ordering: an event carries all that the kernel before it wrote.
// Progress: no kernel ever waits.
#include "batches.cuh"

static enqueuer start(trial *trial, const queue_job *job, cudaStream_t stream)
{
    batch_pipeline pipeline = open_batches(trial, job, stream);
    return when_timed(trial, [=] { return pipeline.enqueue(); });
}

static const queue_strategy table = {
    .about = {.name = "events",
              .summary = "Batches in two streams, ordered by events",
              .progress = PROGRESS_GUARANTEED,
              .relaunches = true},
    .open = start,
};
REGISTER_STRATEGY(queue_scenario, table)
