// The mistake: cluster, but the consumer reads each batch from the producer's shared memory, and
// the producer's block ends as soon as it has sent its last.
#include "queue/cluster_ring.cuh"

struct pulling_link : cluster_link {
    static constexpr uint32_t fillers = 32;
    static constexpr bool leaves_together = false;

    __device__ void put(uint32_t batch, uint32_t place, const queue_item &item) const
    {
        mbarrier_link::put(batch, place, item);
    }

    __device__ bool send(uint32_t batch, uint32_t count) const
    {
        if (threadIdx.x == 0)
            slot_of(batch).buffer.count = count;
        slot_of(batch).full.arrive_in(consumer_rank);
        return count < 32 || await_room<true>(batch + 1);
    }

    __device__ const handover *receive(uint32_t batch) const
    {
        return await_items<true>(batch)
                   ? in_block(producer_rank, &slot_of(batch).buffer).pointer<handover>()
                   : nullptr;
    }
};

static enqueuer start(trial *trial, const queue_job *job, cudaStream_t stream)
{
    return pairs_in_clusters<pulling_link>(trial, job, stream);
}

static const queue_strategy table = {
    .about = {.name = "broken/early-exit",
              .summary = "A block ends while its cluster still reads its shared memory",
              .needs = FEATURE_CLUSTERS,
              .caught_as = CAUGHT_AS_RACE | CAUGHT_AS_WRONG | CAUGHT_AS_ERROR},
    .open = start,
};
REGISTER_STRATEGY(queue_scenario, table)
