// Stands in for cooperative_groups: blocks, tiles of a warp, and the grid.
#pragma once

#include <cuda_runtime.h>

namespace cooperative_groups
{

struct thread_block {
    static __forceinline__ void sync() { __barrier_sync(0); }
    static unsigned thread_rank()
    {
        return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    }
    static unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
    static unsigned num_threads() { return size(); }
    static dim3 thread_index() { return threadIdx; }
    static dim3 group_index() { return blockIdx; }
    static dim3 dim_threads() { return blockDim; }
    static dim3 group_dim() { return blockDim; }
};

template <unsigned Size, class Parent = void>
struct thread_block_tile {
    static_assert(Size <= 32, "the simulator does not support tiles of more than a warp");

    static unsigned thread_rank() { return sim_lane() % Size; }
    static unsigned size() { return Size; }
    static unsigned num_threads() { return Size; }
    static unsigned meta_group_rank() { return thread_block::thread_rank() / Size; }
    static unsigned meta_group_size() { return (thread_block::size() + Size - 1) / Size; }
    static unsigned first_lane() { return sim_lane() - thread_rank(); }
    static unsigned mask() { return ~0U >> (32 - Size) << first_lane(); }

    static __forceinline__ void sync() { __syncwarp(mask()); }
    static __forceinline__ int any(int vote) { return __any_sync(mask(), vote); }
    static __forceinline__ int all(int vote) { return __all_sync(mask(), vote); }
    static __forceinline__ unsigned ballot(int vote)
    {
        return __ballot_sync(mask(), vote) >> first_lane();
    }
    static __forceinline__ auto shfl(auto value, int lane)
    {
        return __shfl_sync(mask(), value, lane, Size);
    }
    static __forceinline__ auto shfl_up(auto value, unsigned by)
    {
        return __shfl_up_sync(mask(), value, by, Size);
    }
    static __forceinline__ auto shfl_down(auto value, unsigned by)
    {
        return __shfl_down_sync(mask(), value, by, Size);
    }
    static __forceinline__ auto shfl_xor(auto value, int flip)
    {
        return __shfl_xor_sync(mask(), value, flip, Size);
    }
};

struct grid_group {
    static bool is_valid() { return sim_grid_counter(); }
    static unsigned long long block_rank()
    {
        return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static unsigned long long num_blocks() { return gridDim.x * gridDim.y * gridDim.z; }
    static unsigned long long thread_rank()
    {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
    static unsigned long long size() { return num_blocks() * thread_block::size(); }
    static unsigned long long num_threads() { return size(); }
    static dim3 block_index() { return blockIdx; }
    static dim3 dim_blocks() { return gridDim; }

    // As on a GPU, it is a spin on one counter, ordered at device scope.
    static __forceinline__ void sync()
    {
        uint32_t *counter = sim_grid_counter();
        if (!counter)
            sim_trap("grid.sync in a kernel whose launch was not cooperative");
        thread_block::sync();
        if (thread_block::thread_rank() == 0) {
            uint32_t round = sim::update(counter, __ATOMIC_RELEASE, __ATOMIC_RELEASE, SIM_DEVICE,
                                         [](uint32_t old) { return old + 1; }) /
                             num_blocks();
            while (sim_load({counter, sizeof *counter, __ATOMIC_ACQUIRE, SIM_DEVICE}) /
                       num_blocks() ==
                   round)
                continue;
        }
        thread_block::sync();
    }
};

inline thread_block this_thread_block()
{
    return {};
}
inline grid_group this_grid()
{
    return {};
}

template <unsigned Size, class Parent>
thread_block_tile<Size> tiled_partition(const Parent &)
{
    return {};
}

template <class Group>
__forceinline__ void sync(const Group &group)
{
    group.sync();
}

} // namespace cooperative_groups
