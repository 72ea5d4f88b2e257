// No barrier at all, and so a different contract: a block waits only for the two words that it
// needs from its neighbours, each tagged with its round, and keeps the rest in shared memory.
// Blocks drift apart as far as their dependencies let them.
//
// Ordering: none is needed, since a tagged word proves its own age. Two slots an edge are enough
// because neighbours read each other: one cannot get two rounds ahead of those who read it.
// Progress: a cooperative launch keeps all blocks resident.
#include "rounds.cuh"

#include <gpusync/wait.cuh>

struct alignas(128) edge {
    uint64_t slots[2];
};

// Block b writes edges 2b and 2b + 1, so the edge that faces one is the next in the ring.
static __global__ void FULL_OCCUPANCY flow(barrier_job job, edge *edges)
{
    __shared__ uint32_t words[2][1 + 1024 + 1];
    bool is_first = threadIdx.x == 0;
    bool is_last = threadIdx.x + 1 == blockDim.x;
    uint32_t edge_count = 2 * gridDim.x;
    uint32_t own = 2 * blockIdx.x + is_last;
    uint32_t facing = (is_last ? own + 1 : own + edge_count - 1) % edge_count;
    uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
    uint32_t value = job.state[index];

    // The block meets while its edges are in flight, so a neighbour's word is used as soon as it
    // comes.
    bool arrived = true;
    auto send = [&](uint32_t round) {
        if (is_first || is_last)
            store_relaxed<device_scope>(&edges[own].slots[round % 2], tagged_word(round, value));
    };
    send(0);
#pragma unroll 2
    for (uint32_t round = 0; round < job.rounds; round++) {
        uint32_t *here = &words[round % 2][1 + threadIdx.x];
        *here = value;
        if (!__syncthreads_and(arrived))
            return;
        uint32_t left = is_first ? 0 : here[-1];
        uint32_t right = is_last ? 0 : here[1];
        if (is_first || is_last) {
            uint64_t word = 0;
            arrived = wait_until(job.watchdog, "its neighbour in round", round, [&] {
                word = load_relaxed<device_scope>(&edges[facing].slots[round % 2]);
                return tagged_number(word) == round;
            });
            left = is_first ? tagged_data(word) : left;
            right = is_last ? tagged_data(word) : right;
        }
        if (job.has_extras)
            barrier_work(job, round);
        value = stencil_combine(left, right, index);
        send(round + 1);
    }
    words_before(&job, job.rounds)[index] = value;
}

static enqueuer start(trial *trial, const barrier_job *job, cudaStream_t stream)
{
    if (job->workload != WORKLOAD_STENCIL)
        trial_fail(trial, VERDICT_SKIPPED,
                   "it is no barrier, and needs fixed neighbours that read each other: -a "
                   "workload=stencil");
    edge *edges = on_device<edge>(trial, 2 * (size_t)job->blocks, "the edges");
    return one_resident_grid(trial, flow, grid_of(job, stream), *job, edges);
}

static const barrier_strategy table = {
    .about = {.name = "dataflow",
              .summary = "No barrier, only tagged words between fixed neighbours",
              .progress = PROGRESS_GUARANTEED,
              .needs = FEATURE_COOPERATIVE_LAUNCH,
              .other_contract = "no barrier"},
    .open = start,
    .usual_workload = WORKLOAD_STENCIL,
};
REGISTER_STRATEGY(barrier_scenario, table)
