// A stream workload: motion estimation for an event camera, by contrast maximization.
//
// Each transform is one of 60 guesses at the scene's velocity. It moves every event back along that
// velocity to the start of the packet, and counts events by pixel. The right guess stacks them on
// few pixels, so its score, the sum of the squared counts, is the highest.
//
//     gpusync run stream --workload event_camera.cu -a events=256
#include <random>

struct camera_event {
    int32_t x, y;
    int32_t time; // in 1024ths of the packet's span
    int32_t polarity;
};

constexpr int32_t side = 32; // of the patch, in pixels

// The guesses are a grid of 10 x 6 velocities, in pixels a packet.
__host__ __device__ inline int32_t warped_pixel(camera_event event, uint32_t guess)
{
    int32_t x = event.x - ((int32_t)(guess % 10) * 2 - 10) * event.time / 1024;
    int32_t y = event.y - ((int32_t)(guess / 10) * 2 - 6) * event.time / 1024;
    return (y & (side - 1)) * side + (x & (side - 1));
}

struct workload {
    using result = uint32_t;

    // An edge that moves 4 pixels right and 2 up.
    static void generate(uint32_t *words, uint32_t length, uint64_t seed)
    {
        std::minstd_rand random(seed);
        for (auto *event = (camera_event *)words; event < (camera_event *)(words + length);
             event++) {
            int32_t time = (int32_t)(random() % 1024);
            int32_t along = (int32_t)(random() % 12);
            *event = {8 + along + 4 * time / 1024, 16 + along - 2 * time / 1024, time, 1};
        }
    }

    // A count that rises from n to n + 1 adds 2n + 1 to the sum of squares.
    __device__ static result transform(const uint32_t *words, uint32_t length, uint32_t guess)
    {
        __shared__ uint32_t counts[side * side], score;
        for (uint32_t pixel = threadIdx.x; pixel < side * side; pixel += blockDim.x)
            counts[pixel] = 0;
        if (threadIdx.x == 0)
            score = 0;
        __syncthreads();
        uint32_t gain = 0;
        for (uint32_t i = threadIdx.x; i < length / 4; i += blockDim.x)
            gain +=
                2 * atomicAdd(&counts[warped_pixel(((const camera_event *)words)[i], guess)], 1U) +
                1;
        atomicAdd(&score, gain);
        __syncthreads();
        return score;
    }

    static result reference(const uint32_t *words, uint32_t length, uint32_t guess)
    {
        uint32_t counts[side * side] = {};
        for (uint32_t i = 0; i < length / 4; i++)
            counts[warped_pixel(((const camera_event *)words)[i], guess)]++;
        uint32_t score = 0;
        for (uint32_t count : counts)
            score += count * count;
        return score;
    }
};
