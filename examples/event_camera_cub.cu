// event_camera.cu with CUB's block primitives in place of its own atomics, as a yardstick.
//
//     gpusync run stream --workload event_camera_cub.cu -a events=256
//     gpusync stress stream --workload event_camera_cub.cu --backend sim
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_reduce.cuh>
#include <random>

namespace with_atomics
{
#include "event_camera.cu"
}

struct workload : with_atomics::workload {
    static constexpr uint32_t threads = 256;
    static constexpr uint32_t pixels = with_atomics::side * with_atomics::side;

    using histogram = cub::BlockHistogram<int32_t, threads, 1, pixels, cub::BLOCK_HISTO_ATOMIC>;
    using reduction = cub::BlockReduce<uint32_t, threads>;

    __device__ static result transform(const uint32_t *words, uint32_t length, uint32_t guess)
    {
        __shared__ uint32_t counts[pixels];
        __shared__ histogram::TempStorage for_histogram;
        __shared__ reduction::TempStorage for_reduction;
        const auto *events = reinterpret_cast<const with_atomics::camera_event *>(words);

        histogram(for_histogram).InitHistogram(counts);
        __syncthreads();
        // The atomic algorithm has no barrier, so threads may differ in how often they call it.
        for (uint32_t i = threadIdx.x; i < length / 4; i += threads) {
            int32_t pixel[] = {with_atomics::warped_pixel(events[i], guess)};
            histogram(for_histogram).Composite(pixel, counts);
        }
        __syncthreads();
        uint32_t squares = 0;
        for (uint32_t pixel = threadIdx.x; pixel < pixels; pixel += threads)
            squares += counts[pixel] * counts[pixel];
        return reduction(for_reduction).Sum(squares);
    }
};
