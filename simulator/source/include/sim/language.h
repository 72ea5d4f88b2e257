// CUDA's keywords, vector types and built-in variables.
#pragma once

#include <sim/abi.h>
#include <type_traits>

#define __CUDACC__ 1
#define __CUDA_ARCH__ 900
#define GPUSYNC_SIMULATOR 1 // for code that shrinks itself here
#define __global__
#ifndef SIM_REWRITTEN // or else the rewriter takes note of these, and drops them
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif
#define __grid_constant__
#define __maxnreg__(count)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __forceinline__ inline __attribute__((always_inline))
// shared_memory.c gives each block its own copy.
#define __shared__ thread_local __attribute__((aligned(16)))

#define SIM_VECTORS(name, T)                                                                       \
    struct alignas(2 * sizeof(T)) name##2                                                          \
    {                                                                                              \
        T x, y;                                                                                    \
    };                                                                                             \
    struct name##3                                                                                 \
    {                                                                                              \
        T x, y, z;                                                                                 \
    };                                                                                             \
    struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4                                     \
    {                                                                                              \
        T x, y, z, w;                                                                              \
    };                                                                                             \
    inline name##2 make_##name##2(T x, T y)                                                        \
    {                                                                                              \
        return {x, y};                                                                             \
    }                                                                                              \
    inline name##3 make_##name##3(T x, T y, T z)                                                   \
    {                                                                                              \
        return {x, y, z};                                                                          \
    }                                                                                              \
    inline name##4 make_##name##4(T x, T y, T z, T w)                                              \
    {                                                                                              \
        return {x, y, z, w};                                                                       \
    }

SIM_VECTORS(char, signed char)
SIM_VECTORS(uchar, unsigned char)
SIM_VECTORS(short, short)
SIM_VECTORS(ushort, unsigned short)
SIM_VECTORS(int, int)
SIM_VECTORS(uint, unsigned)
SIM_VECTORS(longlong, long long)
SIM_VECTORS(ulonglong, unsigned long long)
SIM_VECTORS(float, float)
SIM_VECTORS(double, double)

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
        : x(width), y(height), z(depth)
    {
    }
    constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
};

extern "C" const uint3 threadIdx, blockIdx;
extern "C" const dim3 blockDim, gridDim;
constexpr int warpSize = 32;

namespace sim
{

template <class T>
__forceinline__ uint64_t to_bits(T value)
{
    static_assert(sizeof(T) <= sizeof(uint64_t), "the simulator does not support 128-bit atomics");
    union {
        uint64_t bits;
        T value;
    } both = {0};
    both.value = value;
    return both.bits;
}

template <class T>
__forceinline__ T from_bits(uint64_t bits)
{
    union {
        uint64_t bits;
        T value;
    } both = {bits};
    return both.value;
}

// For a kernel's argument that has the name of a device variable.
template <class T>
__forceinline__ void name_if_array(const T &argument)
{
    if constexpr (std::is_array_v<T>)
        sim_name_object(&argument, 0);
}

// The first of __launch_bounds__'s arguments.
constexpr unsigned most_threads(unsigned threads, auto...)
{
    return threads;
}

// What `extern __shared__ T name[]` is rewritten to point at.
struct dynamic_shared {
    template <class T>
    operator T *() const
    {
        return static_cast<T *>(sim_dynamic_shared());
    }
};

} // namespace sim
