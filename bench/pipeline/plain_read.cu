// The limit of a job that must read so many bytes: a kernel that does nothing else.
#include "common/launch.cuh"
#include "pipeline/workload.h"

#include <algorithm>
#include <gpusync/ptx.cuh>

constexpr uint32_t reading_threads = 512;
constexpr uint32_t reads_in_flight = 4;
constexpr uint32_t quads_a_block = reading_threads * reads_in_flight;

static __global__ void read_plainly(const uint4 *quads, size_t count, uint32_t *sink)
{
    size_t first = (size_t)blockIdx.x * quads_a_block + threadIdx.x;
    uint32_t sum = 0;
    uint4 loaded[reads_in_flight] = {};
    for (size_t i = 0; i < reads_in_flight; i++)
        if (first + i * reading_threads < count)
            loaded[i] = gpusync::load_once(&quads[first + i * reading_threads]);
    for (uint4 quad : loaded)
        sum += quad.x ^ quad.y ^ quad.z ^ quad.w;
    if (sum == UINT32_MAX) // so that the compiler keeps the loads
        *sink = sum;
}

// Long kernels, over memory far larger than L2, so that neither launches nor the cache count.
extern "C" double ns_a_plain_read(trial *trial, size_t bytes)
{
    constexpr size_t count = (size_t)1 << 26; // 1 GiB
    constexpr int reads = 8;
    constexpr int rounds = 4;
    static double ns_a_byte; // once in a process
    if (ns_a_byte > 0)
        return ns_a_byte * (double)bytes;
    uint4 *quads = on_device<uint4>(trial, count, "the plain read");
    grid_shape grid = {count / quads_a_block, reading_threads, device_stream(trial)};
    uint64_t least_ns = UINT64_MAX; // a slow read would flatter every strategy
    for (int round = 0; round < rounds && trial_ok(trial); round++) {
        uint64_t start = trial_now_ns();
        for (int i = 0; i < reads; i++)
            CUDA_OK(trial, launch(read_plainly, grid, quads, count, &quads->x));
        CUDA_OK(trial, cudaStreamSynchronize(grid.stream));
        least_ns = std::min(least_ns, trial_now_ns() - start);
    }
    if (trial_ok(trial))
        ns_a_byte = (double)least_ns / (reads * count * sizeof(uint4));
    return ns_a_byte * (double)bytes;
}
