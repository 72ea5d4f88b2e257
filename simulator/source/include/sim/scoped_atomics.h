// cuda::atomic_ref, cuda::atomic and their fence.
#pragma once

#include <cuda_runtime.h>

namespace cuda
{

enum thread_scope {
    thread_scope_thread = SIM_THREAD,
    thread_scope_block = SIM_BLOCK,
    thread_scope_device = SIM_DEVICE,
    thread_scope_system = SIM_SYSTEM,
};

enum memory_order {
    memory_order_relaxed = __ATOMIC_RELAXED,
    memory_order_consume = __ATOMIC_CONSUME,
    memory_order_acquire = __ATOMIC_ACQUIRE,
    memory_order_release = __ATOMIC_RELEASE,
    memory_order_acq_rel = __ATOMIC_ACQ_REL,
    memory_order_seq_cst = __ATOMIC_SEQ_CST,
};

__forceinline__ void atomic_thread_fence(memory_order order,
                                         thread_scope scope = thread_scope_system)
{
    sim_fence(order, static_cast<sim_scope>(scope));
}

#define SIM_FETCH(name, kind, result)                                                              \
    template <class Operand = T>                                                                   \
    __forceinline__ T name(::std::conditional_t<::std::is_pointer_v<T>, ptrdiff_t, Operand> value, \
                           memory_order order = memory_order_seq_cst) const                        \
    {                                                                                              \
        return sim::update(                                                                        \
            address(), order, order, scope, [=](auto old) { return static_cast<T>(result); },      \
            kind);                                                                                 \
    }

// `Owner` says where the value is.
template <class Owner, class T, thread_scope Scope>
struct atomic_operations {
    static constexpr sim_scope scope = static_cast<sim_scope>(Scope);

    __forceinline__ const T *address() const { return static_cast<const Owner *>(this)->place(); }

    __forceinline__ T load(memory_order order = memory_order_seq_cst) const
    {
        return sim::from_bits<T>(sim_load({address(), sizeof(T), order, scope}));
    }

    __forceinline__ void store(T value, memory_order order = memory_order_seq_cst) const
    {
        sim_store({address(), sizeof(T), order, scope}, sim::to_bits(value));
    }

    __forceinline__ T exchange(T value, memory_order order = memory_order_seq_cst) const
    {
        return sim::update(
            address(), order, order, scope, [=](T) { return value; }, SIM_EXCHANGES);
    }

    SIM_FETCH(fetch_add, SIM_ADDS, old + value)
    SIM_FETCH(fetch_sub, SIM_ADDS, old - value)
    SIM_FETCH(fetch_and, SIM_OTHER_CHANGE, old &value)
    SIM_FETCH(fetch_or, SIM_OTHER_CHANGE, old | value)
    SIM_FETCH(fetch_xor, SIM_OTHER_CHANGE, old ^ value)
    SIM_FETCH(fetch_min, SIM_OTHER_CHANGE, value < old ? value : old)
    SIM_FETCH(fetch_max, SIM_OTHER_CHANGE, value > old ? value : old)

    __forceinline__ bool compare_exchange_strong(T &expected, T value, memory_order success,
                                                 memory_order failure) const
    {
        uint64_t wanted = sim::to_bits(expected);
        T found = sim::update(address(), success, failure, scope,
                              [=](T old) { return sim::to_bits(old) == wanted ? value : old; });
        if (sim::to_bits(found) == wanted)
            return true;
        expected = found;
        return false;
    }

    __forceinline__ bool compare_exchange_strong(T &expected, T value,
                                                 memory_order order = memory_order_seq_cst) const
    {
        memory_order failure = order == memory_order_acq_rel ? memory_order_acquire : order;
        return compare_exchange_strong(
            expected, value, order, order == memory_order_release ? memory_order_relaxed : failure);
    }

    __forceinline__ bool compare_exchange_weak(T &expected, T value, auto... orders) const
    {
        return compare_exchange_strong(expected, value, orders...);
    }

    __forceinline__ void wait(T old, memory_order order = memory_order_seq_cst) const
    {
        while (sim::to_bits(load(order)) == sim::to_bits(old))
            continue;
    }

    void notify_one() const {}
    void notify_all() const {}

    __forceinline__ operator T() const { return load(); }
    __forceinline__ T operator++(int) const { return fetch_add(1); }
    __forceinline__ T operator--(int) const { return fetch_sub(1); }
    __forceinline__ T operator++() const { return fetch_add(1) + 1; }
    __forceinline__ T operator--() const { return fetch_sub(1) - 1; }
    __forceinline__ T operator+=(T value) const { return fetch_add(value) + value; }
    __forceinline__ T operator-=(T value) const { return fetch_sub(value) - value; }
};

template <class T, thread_scope Scope = thread_scope_system>
struct atomic_ref : atomic_operations<atomic_ref<T, Scope>, T, Scope> {
    T *target;

    __forceinline__ explicit atomic_ref(T &value) : target(&value) {}
    __forceinline__ const T *place() const { return target; }
    __forceinline__ T operator=(T value) const { return this->store(value), value; }
};

template <class T, thread_scope Scope = thread_scope_system>
struct atomic : atomic_operations<atomic<T, Scope>, T, Scope> {
    T held;

    atomic() = default;
    constexpr atomic(T value) : held(value) {}
    atomic(const atomic &) = delete;
    __forceinline__ const T *place() const { return &held; }
    __forceinline__ T operator=(T value) { return this->store(value), value; }
};

namespace std
{
using cuda::atomic_thread_fence;
using cuda::memory_order;
using cuda::memory_order_acq_rel, cuda::memory_order_consume, cuda::memory_order_seq_cst;
using cuda::memory_order_acquire, cuda::memory_order_relaxed, cuda::memory_order_release;
template <class T>
using atomic = cuda::atomic<T>;
template <class T>
using atomic_ref = cuda::atomic_ref<T>;
} // namespace std

} // namespace cuda
