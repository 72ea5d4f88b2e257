// The rules of block barriers and warp primitives.
#include "situations.cuh"

#include <cooperative_groups.h>

__device__ unsigned slots_taken;
__device__ int owners[64];

// Whole warps may reach barrier 0 from different places, and lanes that have ended do not count.
__global__ void specialized_warps()
{
    __shared__ int handed;
    if (threadIdx.x % 32 >= 20)
        return;
    if (threadIdx.x < 32) {
        if (threadIdx.x == 0)
            handed = 7;
        __syncthreads();
    } else {
        __syncthreads();
        assert(handed == 7);
    }
}

// Unlike __syncthreads, this barrier need not be reached by a warp as one.
__global__ void divergent_group_sync()
{
    __shared__ int handed;
    if (threadIdx.x == 3) {
        handed = 7;
        cooperative_groups::this_thread_block().sync();
    } else {
        cooperative_groups::this_thread_block().sync();
        assert(handed == 7);
    }
}

__device__ void meet()
{
    __syncthreads();
}

__global__ void one_function_from_two_branches(int *out)
{
    if (threadIdx.x % 2) {
        meet();
        out[threadIdx.x] = 1;
    } else {
        meet();
    }
}

__global__ void count_in_warps(unsigned first, unsigned second)
{
    __barrier_sync_count(1, threadIdx.x < 32 ? first : second);
}

__global__ void shuffle_and_vote()
{
    const unsigned lane = threadIdx.x;
    const unsigned all = ~0U;
    int same = 0;
    assert(__shfl_sync(all, lane, 11, 8) == lane / 8 * 8 + 3);
    assert(__shfl_sync(all, lane, -1) == 31);
    assert(__shfl_up_sync(all, lane, 3, 8) == (lane % 8 < 3 ? lane : lane - 3));
    assert(__shfl_down_sync(all, lane, 3, 8) == (lane % 8 > 4 ? lane : lane + 3));
    assert(__shfl_down_sync(all, lane, 33) == (lane == 31 ? lane : lane + 1));
    assert(__shfl_xor_sync(all, lane, 8, 8) == (lane & ~8U));
    assert(__shfl_xor_sync(all, lane * 0.5, 1) == (lane ^ 1) * 0.5);
    assert(__match_any_sync(all, lane / 16) == (lane < 16 ? 0xffff : 0xffff0000));
    assert(__match_all_sync(all, 5, &same) == all && same);
    assert(__match_all_sync(all, lane, &same) == 0 && !same);
    assert(__uni_sync(all, 0) && !__uni_sync(all, lane == 1));
    assert(__reduce_min_sync(all, (int)lane - 4) == -4);
    assert(__reduce_max_sync(all, lane - 4) == all);
}

// One lane takes slots for all that are active. Each must then add its own rank among them.
__global__ void aggregate(bool adds_rank)
{
    if (threadIdx.x % 3 == 0)
        return;
    const unsigned lane = threadIdx.x % 32;
    const unsigned active = __activemask();
    const int leader = __ffs((int)active) - 1;
    unsigned slot = lane == leader ? atomicAdd(&slots_taken, __popc(active)) : 0;
    slot = __shfl_sync(active, slot, leader);
    owners[slot + (adds_rank ? __popc(active & ((1U << lane) - 1)) : 0)] = (int)threadIdx.x;
}

__global__ void count_on_convergence()
{
    assert(__activemask() == ~0U);
}

__global__ void shuffle_with(unsigned low_mask, unsigned high_mask, int width)
{
    __shfl_sync(threadIdx.x < 16 ? low_mask : high_mask, 1, 0, width);
}

int main(int, char **argv)
{
    return run_situation(
        argv[1],
        {
            {"specialized-warps", [] { specialized_warps<<<2, 96>>>(); }},
            {"divergent-group-sync", [] { divergent_group_sync<<<1, 64>>>(); }},
            {"two-branches", [] { one_function_from_two_branches<<<1, 32>>>(zeroed_managed(32)); }},
            {"partial-warp", [] { count_in_warps<<<1, 40>>>(64, 64); }},
            {"counts-differ", [] { count_in_warps<<<1, 64>>>(64, 96); }},
            {"count-too-large", [] { count_in_warps<<<1, 64>>>(96, 96); }},
            {"count-of-lanes", [] { count_in_warps<<<1, 40>>>(40, 40); }},
            {"shuffle-and-vote", [] { shuffle_and_vote<<<1, 32>>>(); }},
            {"aggregate", [] { aggregate<<<1, 64>>>(true); }},
            {"aggregate-without-rank", [] { aggregate<<<1, 64>>>(false); }},
            {"count-on-convergence", [] { count_on_convergence<<<1, 32>>>(); }},
            {"masks-differ", [] { shuffle_with<<<1, 32>>>(~0U, ~2U, 32); }},
            {"mask-lacks-caller", [] { shuffle_with<<<1, 32>>>(0xffff, 0xffff, 32); }},
            {"odd-width", [] { shuffle_with<<<1, 32>>>(~0U, ~0U, 12); }},
        });
}
