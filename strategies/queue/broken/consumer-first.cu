// The mistake: concurrent-kernels, but the consumers are sized to fill the GPU and launched first.
// They wait for producers that have no room to start.
#include "queue/two_kernels.cuh"

static enqueuer start(trial *trial, const queue_job *job, cudaStream_t stream)
{
    queue_job greedy = *job;
    greedy.consumers = device_capacity(trial, consumers, 32);
    preload(trial, producers, 32);
    return side_by_side(trial, greedy, stream, true);
}

static const queue_strategy table = {
    .about = {.name = "broken/consumer-first",
              .summary = "Waiting consumers fill the GPU before any producer starts",
              .caught_as = CAUGHT_AS_HANG},
    .open = start,
};
REGISTER_STRATEGY(queue_scenario, table)
