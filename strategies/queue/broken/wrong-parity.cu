// The mistake: mbarrier, but the consumer waits with the producer's parity, which a new mbarrier
// lets through at once.
#include "queue/mbarrier_ring.cuh"

struct early_link : mbarrier_link {
    __device__ const handover *receive(uint32_t batch) const
    {
        ring_slot &slot = slot_of(batch);
        return slot.full.wait(batch / ring_slots - 1, watchdog, "a full buffer, in phase")
                   ? &slot.buffer
                   : nullptr;
    }
};

static enqueuer start(trial *trial, const queue_job *job, cudaStream_t stream)
{
    return pairs_in_blocks(trial, job, stream, ring_in_block<early_link>);
}

static const queue_strategy table = {
    .about = {.name = "broken/wrong-parity",
              .summary = "The consumer waits for the phase before the one that fills its buffer",
              .needs = FEATURE_CLUSTERS,
              .caught_as = CAUGHT_AS_RACE | CAUGHT_AS_WRONG | CAUGHT_AS_HANG},
    .open = start,
};
REGISTER_STRATEGY(queue_scenario, table)
