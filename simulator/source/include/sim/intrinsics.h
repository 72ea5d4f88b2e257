// Barriers, warp primitives, clocks, and the arithmetic that device code takes for granted.
#pragma once

#include <math.h>
#include <sim/atomics.h>

__forceinline__ void __syncthreads()
{
    sim_syncthreads(false);
}
__forceinline__ int __syncthreads_count(int vote)
{
    return (int)sim_syncthreads(vote);
}
__forceinline__ int __syncthreads_or(int vote)
{
    return __syncthreads_count(vote) != 0;
}
__forceinline__ int __syncthreads_and(int vote)
{
    return __syncthreads_count(!vote) == 0;
}
__forceinline__ void __barrier_sync(unsigned id)
{
    sim_block_barrier(id, 0, false);
}
__forceinline__ void __barrier_sync_count(unsigned id, unsigned threads)
{
    sim_block_barrier(id, threads, false);
}

// Of the warp primitives, only this one orders memory.
__forceinline__ void __syncwarp(unsigned mask = ~0U)
{
    sim_warp_call(SIM_WARP_SYNC, mask, 0);
}
__forceinline__ unsigned __activemask()
{
    return (unsigned)sim_warp_call(SIM_ACTIVE_MASK, 0, 0);
}

#define SIM_SHUFFLE(name, primitive)                                                               \
    template <class T>                                                                             \
    __forceinline__ T name(unsigned mask, T value, unsigned operand, int width = 32)               \
    {                                                                                              \
        return sim::from_bits<T>(                                                                  \
            sim_shuffle(primitive, mask, sim::to_bits(value), operand, width));                    \
    }

SIM_SHUFFLE(__shfl_sync, SIM_SHUFFLE_INDEX)
SIM_SHUFFLE(__shfl_up_sync, SIM_SHUFFLE_UP)
SIM_SHUFFLE(__shfl_down_sync, SIM_SHUFFLE_DOWN)
SIM_SHUFFLE(__shfl_xor_sync, SIM_SHUFFLE_XOR)

#define SIM_REDUCTION(name, primitive)                                                             \
    template <class T>                                                                             \
    __forceinline__ T __reduce_##name##_sync(unsigned mask, T value)                               \
    {                                                                                              \
        return (T)sim_warp_call(primitive, mask, (uint64_t)(int64_t)value);                        \
    }

SIM_REDUCTION(add, SIM_REDUCE_ADD)
SIM_REDUCTION(min, SIM_REDUCE_MIN)
SIM_REDUCTION(max, SIM_REDUCE_MAX)
SIM_REDUCTION(and, SIM_REDUCE_AND)
SIM_REDUCTION(or, SIM_REDUCE_OR)
SIM_REDUCTION(xor, SIM_REDUCE_XOR)

__forceinline__ unsigned __ballot_sync(unsigned mask, int vote)
{
    return (unsigned)sim_warp_call(SIM_BALLOT, mask, vote != 0);
}
__forceinline__ int __any_sync(unsigned mask, int vote)
{
    return (int)sim_warp_call(SIM_VOTE_ANY, mask, vote != 0);
}
__forceinline__ int __all_sync(unsigned mask, int vote)
{
    return (int)sim_warp_call(SIM_VOTE_ALL, mask, vote != 0);
}
__forceinline__ int __uni_sync(unsigned mask, int vote)
{
    return (int)sim_warp_call(SIM_VOTE_UNIFORM, mask, vote != 0);
}

template <class T>
__forceinline__ unsigned __match_any_sync(unsigned mask, T value)
{
    return (unsigned)sim_warp_call(SIM_MATCH_ANY, mask, sim::to_bits(value));
}

template <class T>
__forceinline__ unsigned __match_all_sync(unsigned mask, T value, int *all_same)
{
    unsigned same = (unsigned)sim_warp_call(SIM_MATCH_ALL, mask, sim::to_bits(value));
    *all_same = same != 0;
    return same;
}

// The simulated clock runs at 1 GHz.
__forceinline__ long long clock64()
{
    return (long long)sim_clock_ns();
}
__forceinline__ void __nanosleep(unsigned ns)
{
    sim_sleep_ns(ns);
}
[[noreturn]] __forceinline__ void __trap()
{
    sim_trap("__trap");
}

template <class T>
__forceinline__ T __ldg(const T *address)
{
    sim_load_read_only(address, sizeof(T), alignof(T));
    return *address;
}

inline int __popc(unsigned bits)
{
    return __builtin_popcount(bits);
}
inline int __popcll(unsigned long long bits)
{
    return __builtin_popcountll(bits);
}
inline int __ffs(int bits)
{
    return __builtin_ffs(bits);
}
inline int __ffsll(long long bits)
{
    return __builtin_ffsll(bits);
}
inline int __clz(int bits)
{
    return bits ? __builtin_clz((unsigned)bits) : 32;
}
inline unsigned __umulhi(unsigned one, unsigned other)
{
    return (unsigned)((uint64_t)one * other >> 32);
}
inline int __float_as_int(float value)
{
    return sim::from_bits<int>(sim::to_bits(value));
}
inline unsigned __float_as_uint(float value)
{
    return (unsigned)sim::to_bits(value);
}
inline float __int_as_float(int bits)
{
    return sim::from_bits<float>(sim::to_bits(bits));
}
inline float __uint_as_float(unsigned bits)
{
    return sim::from_bits<float>(bits);
}
inline long long __double_as_longlong(double value)
{
    return (long long)sim::to_bits(value);
}
inline double __longlong_as_double(long long bits)
{
    return sim::from_bits<double>((uint64_t)bits);
}
inline float rsqrtf(float value)
{
    return 1 / sqrtf(value);
}

inline unsigned __brev(unsigned bits)
{
    unsigned reversed = 0;
    for (int i = 0; i < 32; i++)
        reversed |= (bits >> i & 1) << (31 - i);
    return reversed;
}

// Not templates, so that they win over std::min and std::max where a program uses that namespace.
#define SIM_MIN_MAX(Result, One, Other)                                                            \
    inline Result min(One one, Other other)                                                        \
    {                                                                                              \
        return (Result)one < (Result)other ? (Result)one : (Result)other;                          \
    }                                                                                              \
    inline Result max(One one, Other other)                                                        \
    {                                                                                              \
        return (Result)one > (Result)other ? (Result)one : (Result)other;                          \
    }
#define SIM_INTEGER_MIN_MAX(T)                                                                     \
    SIM_MIN_MAX(T, T, T)                                                                           \
    SIM_MIN_MAX(unsigned T, unsigned T, unsigned T)                                                \
    SIM_MIN_MAX(unsigned T, unsigned T, T)                                                         \
    SIM_MIN_MAX(unsigned T, T, unsigned T)

SIM_INTEGER_MIN_MAX(int)
SIM_INTEGER_MIN_MAX(long)
SIM_INTEGER_MIN_MAX(long long)
SIM_MIN_MAX(float, float, float)
SIM_MIN_MAX(double, double, double)
SIM_MIN_MAX(double, float, double)
SIM_MIN_MAX(double, double, float)
