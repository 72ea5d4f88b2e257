// No consumer waits for work. The producer that takes the count of pending items from 0 launches
// one block, of up to half an SM, which leaves when it has taken the count back to 0.
//
// Ordering: each slot's turn is released and acquired. The count is too, which with the launch
// passes the head of the queue from one consumer to the next.
// Progress: a producer at a full queue waits for a child, which CUDA does not promise to start.
#include "ring.cuh"

#include <gpusync/device_launch.cuh>
#include <initializer_list>

struct backlog {
    uint32_t pending;
    uint32_t head; // belongs to the consumer of the moment
};

static __global__ void __launch_bounds__(1024) drain(queue_job job, item_queue queue, backlog *work)
{
    __shared__ uint32_t shared_pending;
    auto pending = atomically<device_scope>(&work->pending);
    if (threadIdx.x == 0)
        shared_pending = pending.load(cuda::memory_order_acquire);
    __syncthreads();
    while (uint32_t count = min(shared_pending, blockDim.x)) {
        queue_item item = {};
        bool taken =
            threadIdx.x < count && queue.take(work->head + threadIdx.x, item, job.watchdog);
        if (taken && queue_consume(job, item))
            queue.stop();
        if (!__syncthreads_and(taken || threadIdx.x >= count))
            return;
        if (threadIdx.x == 0) {
            work->head += count;
            shared_pending = pending.fetch_sub(count, cuda::memory_order_acq_rel) - count;
        }
        __syncthreads();
    }
}

static __global__ void produce(queue_job job, item_queue queue, backlog *work)
{
    queue_produce(job, blockIdx.x, 0, job.input_count, [&](bool has_item, const queue_item &item) {
        uint32_t ticket = queue.reserve(has_item);
        uint32_t count = __popc(__ballot_sync(~0U, has_item));
        if (threadIdx.x == 0 &&
            atomically<device_scope>(&work->pending).fetch_add(count, cuda::memory_order_acq_rel) ==
                0)
            launch_succeeded(job.watchdog, "a consumer",
                             launch_from_device<drain>(1, 32 * job.consumers,
                                                       cudaStreamFireAndForget, job, queue, work));
        __syncwarp();
        return __all_sync(~0U, !has_item || queue.put(ticket, item, job.watchdog));
    });
}

static enqueuer start(trial *trial, const queue_job *job, cudaStream_t stream)
{
    item_queue queue = open_queue(trial, job);
    backlog *work = on_device<backlog>(trial, 1, "the backlog");
    // Producers must leave room for the consumer's large block.
    uint32_t most = device_capacity(trial, produce, 32) / 4;
    if (job->producers > most)
        trial_fail(trial, VERDICT_SKIPPED, "at most %u producers leave room for the consumer",
                   most);
    queue_job one_block = *job;
    one_block.consumers = min(job->consumers, device_half_multiprocessor(trial) / 32);
    preload(trial, drain, 32 * one_block.consumers);
    // An SM cannot change its split of L1 and shared memory while it has blocks, so a consumer that
    // wanted another split would wait for ever once every SM had a producer.
    for (auto kernel : {produce, drain})
        CUDA_OK(trial,
                cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, 50));
    return when_timed(trial, [=] {
        return launch(produce, {job->producers, 32, stream}, one_block, queue, work);
    });
}

static const queue_strategy table = {
    .about = {.name = "dynamic-launch",
              .summary = "A producer launches a consumer when work appears",
              .progress = PROGRESS_IN_PRACTICE,
              .needs = FEATURE_DYNAMIC_PARALLELISM,
              .relaunches = true},
    .open = start,
};
REGISTER_STRATEGY(queue_scenario, table)
