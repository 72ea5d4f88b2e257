// The mistake: cluster, but a batch is gathered in the producer's own shared memory and sent by a
// bulk copy, with no fence_async_proxy in between.
#include "queue/cluster_ring.cuh"

struct unfenced_link : cluster_link {
    __device__ void put(uint32_t batch, uint32_t place, const queue_item &item) const
    {
        mbarrier_link::put(batch, place, item);
    }

    __device__ bool send(uint32_t batch, uint32_t count) const
    {
        handover *buffer = &slot_of(batch).buffer;
        if (threadIdx.x == 0)
            buffer->count = count;
        __syncwarp();
        if (threadIdx.x == 0)
            bulk_copy(in_block(consumer_rank, buffer), buffer, sizeof *buffer, full_of(batch));
        return count < 32 || await_room<true>(batch + 1);
    }

    __device__ const handover *receive(uint32_t batch) const
    {
        return cluster_link::receive(batch, sizeof(handover));
    }
};

static enqueuer start(trial *trial, const queue_job *job, cudaStream_t stream)
{
    return pairs_in_clusters<unfenced_link>(trial, job, stream);
}

static const queue_strategy table = {
    .about = {.name = "broken/no-proxy-fence",
              .summary = "A bulk copy reads what was just written, with no proxy fence",
              .needs = FEATURE_CLUSTERS,
              // With a stale count, the two sides disagree on which batch is the last.
              .caught_as = CAUGHT_AS_RACE | CAUGHT_AS_WRONG | CAUGHT_AS_HANG,
              .gpu_may_hide = true},
    .open = start,
};
REGISTER_STRATEGY(queue_scenario, table)
