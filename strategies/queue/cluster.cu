// Each cluster pairs a producer block with a consumer block, and items go straight from one SM into
// the other's shared memory: see cluster_ring.cuh and pairs.cuh.
//
// Ordering: a store's bytes are seen by whoever waits for the phase that counts them. The consumer
// frees a buffer with a release, and the producer's wait acquires, at cluster scope.
// Progress: a cluster's blocks are resident together, and wait only for each other.
#include "cluster_ring.cuh"

static enqueuer start(trial *trial, const queue_job *job, cudaStream_t stream)
{
    return pairs_in_clusters<cluster_link>(trial, job, stream);
}

static const queue_strategy table = {
    .about = {.name = "cluster",
              .summary = "Items stay in their cluster, and go into the "
                         "consumer's shared memory",
              .progress = PROGRESS_GUARANTEED,
              .needs = FEATURE_CLUSTERS,
              .other_contract = "within a cluster"},
    .open = start,
};
REGISTER_STRATEGY(queue_scenario, table)
