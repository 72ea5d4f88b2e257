// A competitor is a stream of ordinary kernels, or else one resident block on each SM that runs
// until it is told to stop. That takes half of an SM's threads, so that a strategy has room beside
// it.
#include "feeding/competitor.h"

#include "common/launch.cuh"
#include "feeding/kernel_stream.h"
#include "feeding/laps.cuh"

#include <gpusync/atomics.cuh>
#include <string.h>

using namespace gpusync;

constexpr uint32_t control_words =
    1024; // the stop flag, the count of ranks, and a claim for each SM
constexpr uint32_t spare_block_ns = 50000;
constexpr uint64_t alone_ns = 3000000;

// The GPU may put two blocks on one SM and none on another. So there are two for each: the first on
// an SM gets a rank, and any other holds its place until every SM has had a block.
__device__ __forceinline__ uint32_t claim_multiprocessor(uint32_t *claims)
{
    __shared__ uint32_t rank;
    if (threadIdx.x == 0) {
        bool is_first = atomicExch(&claims[1 + multiprocessor_id()], 1U) == 0;
        rank = is_first ? atomicAdd(claims, 1U) : UINT32_MAX;
        work_for(is_first ? 0 : spare_block_ns);
    }
    __syncthreads();
    return rank;
}

static __global__ void FULL_OCCUPANCY compete(const uint4 *streamed, const uint32_t *stop,
                                              uint32_t *claims, lap_count *counts)
{
    uint32_t rank = claim_multiprocessor(claims);
    if (rank >= gridDim.x / 2)
        return;
    uint64_t start = global_time_ns();
    uint32_t sink = 0;
    uint64_t laps = 0;
    for (bool stopping = false; !stopping; laps++) {
        bool told = threadIdx.x == 0 && load_relaxed<system_scope>(stop);
        sink += streamed ? memory_lap(streamed, rank, gridDim.x / 2, (uint32_t)laps)
                         : compute_lap(sink);
        stopping = __syncthreads_or(told);
    }
    sink = __syncthreads_count(sink % 2 != 0);
    if (threadIdx.x == 0)
        counts[rank] = {laps, global_time_ns() - start, sink};
}

static bool send_words(const competitor *self, uint32_t *to, const uint32_t *from, size_t count)
{
    return CUDA_OK(self->trial, cudaMemcpyAsync(to, from, count * sizeof *to,
                                                cudaMemcpyHostToDevice, self->signals)) &&
           CUDA_OK(self->trial, cudaStreamSynchronize(self->signals));
}

static void let_it_run(const competitor *self, uint64_t ns)
{
    for (uint64_t until = trial_now_ns() + ns; trial_now_ns() < until;)
        if (!self->kernels)
            cudaStreamQuery(self->stream);
}

extern "C" bool competitor_start(competitor *self)
{
    if (!self)
        return true;
    if (self->kernels)
        return kernel_stream_start(self->kernels, self->stream);
    memset(self->counts, 0, self->blocks * sizeof *self->counts);
    if (send_words(self, self->stop, self->one_and_zeros + 1, control_words) &&
        CUDA_OK(self->trial, launch(compete, {2 * self->blocks, self->threads, self->stream},
                                    static_cast<const uint4 *>(self->streamed), self->stop,
                                    self->stop + 1, self->counts)))
        let_it_run(self, 4 * (uint64_t)spare_block_ns);
    return trial_ok(self->trial);
}

// A block that was kept off the GPU has fewer laps to show for the same time.
static double stop_and_measure(const competitor *self)
{
    if (self->kernels)
        return kernel_stream_stop(self->kernels);
    if (!send_words(self, self->stop, self->one_and_zeros, 1) ||
        !CUDA_OK(self->trial, cudaStreamSynchronize(self->stream)))
        return 0;
    uint64_t laps = 0;
    uint64_t longest_ns = 1;
    for (const lap_count *at = self->counts; at < self->counts + self->blocks; at++) {
        laps += at->laps;
        longest_ns = at->ns > longest_ns ? at->ns : longest_ns;
    }
    return (double)laps / (double)longest_ns;
}

extern "C" bool competitor_stop(competitor *self)
{
    if (self)
        self->beside = stop_and_measure(self);
    return !self || trial_ok(self->trial);
}

extern "C" void competitor_confine(competitor *self, partition part)
{
    if (!self)
        return;
    self->stream = part.stream;
    self->blocks = part.multiprocessors;
}

extern "C" double competitor_loss(const competitor *self)
{
    return 1 - self->beside / self->alone;
}

extern "C" competitor *competitor_open(trial *trial, competitor_kind kind)
{
    if (kind != COMPETITOR_NONE && !trial_is_timed(trial))
        trial_fail(trial, VERDICT_SKIPPED, "a competitor runs only where time is measured");
    if (kind == COMPETITOR_NONE ||
        !device_launches_return_early(trial, "the competitor runs until the host stops it"))
        return nullptr;
    // CUDA does not promise to run two kernels at once.
    trial_forgo_guarantee(trial);
    uint32_t blocks = device_multiprocessors(trial);
    competitor *self = on_host<competitor>(trial);
    *self = {.trial = trial,
             .blocks = blocks,
             .threads = device_half_multiprocessor(trial),
             .stream = device_stream(trial),
             .signals = device_stream(trial),
             .streamed = kind == COMPETITOR_MEMORY || kind == COMPETITOR_MEMORY_KERNELS
                             ? on_device<uint4>(trial, streamed_quads, "the competitor's data")
                             : nullptr,
             .stop = on_device<uint32_t>(trial, control_words, "the competitor's controls"),
             .one_and_zeros = mapped<uint32_t>(trial, 1 + control_words, "the controls' values"),
             .counts = mapped<lap_count>(trial, blocks, "the competitor's laps")};
    if (!preload(trial, compete, self->threads))
        return nullptr;
    // An SM cannot change its split of L1 and shared memory while it has blocks, so only with the
    // most shared memory can this kernel join any other, and be joined.
    CUDA_OK(trial,
            cudaFuncSetAttribute(compete, cudaFuncAttributePreferredSharedMemoryCarveout, 100));
    self->one_and_zeros[0] = 1;
    if (kind == COMPETITOR_COMPUTE_KERNELS || kind == COMPETITOR_MEMORY_KERNELS)
        self->kernels = kernel_stream_open(trial, self->streamed);
    for (int warm_up_then_timed = 0; warm_up_then_timed < 2 && competitor_start(self);
         warm_up_then_timed++) {
        let_it_run(self, alone_ns);
        self->alone = stop_and_measure(self);
    }
    return self;
}
