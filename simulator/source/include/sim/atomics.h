// The classic atomic functions, which are all relaxed, and the fences.
#pragma once

#include <sim/language.h>
#include <type_traits>

namespace sim
{

template <class T, class Change>
__forceinline__ T update(const volatile T *address, int order, int idle_order, sim_scope scope,
                         Change change, sim_change_kind kind = SIM_OTHER_CHANGE)
{
    auto on_bits = [](uint64_t old, const void *context) {
        return to_bits<T>((*static_cast<const Change *>(context))(from_bits<T>(old)));
    };
    if (kind == SIM_ADDS && !std::is_integral_v<T>)
        kind = SIM_OTHER_CHANGE;
    return from_bits<T>(
        sim_update({address, sizeof(T), order, scope}, {on_bits, &change, idle_order, kind}));
}

} // namespace sim

#define SIM_ATOMIC(name, scope, kind, result, ...)                                                 \
    template <class T>                                                                             \
    __forceinline__ T name(T *address, __VA_ARGS__)                                                \
    {                                                                                              \
        return sim::update(                                                                        \
            address, __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope,                                    \
            [=]([[maybe_unused]] T old) { return static_cast<T>(result); }, kind);                 \
    }

#define SIM_ATOMICS(name, kind, result, ...)                                                       \
    SIM_ATOMIC(name, SIM_DEVICE, kind, result, __VA_ARGS__)                                        \
    SIM_ATOMIC(name##_block, SIM_BLOCK, kind, result, __VA_ARGS__)                                 \
    SIM_ATOMIC(name##_system, SIM_SYSTEM, kind, result, __VA_ARGS__)

SIM_ATOMICS(atomicAdd, SIM_ADDS, old + value, std::type_identity_t<T> value)
SIM_ATOMICS(atomicSub, SIM_ADDS, old - value, std::type_identity_t<T> value)
SIM_ATOMICS(atomicExch, SIM_EXCHANGES, value, std::type_identity_t<T> value)
SIM_ATOMICS(atomicMin, SIM_OTHER_CHANGE, value < old ? value : old, std::type_identity_t<T> value)
SIM_ATOMICS(atomicMax, SIM_OTHER_CHANGE, value > old ? value : old, std::type_identity_t<T> value)
SIM_ATOMICS(atomicAnd, SIM_OTHER_CHANGE, old &value, std::type_identity_t<T> value)
SIM_ATOMICS(atomicOr, SIM_OTHER_CHANGE, old | value, std::type_identity_t<T> value)
SIM_ATOMICS(atomicXor, SIM_OTHER_CHANGE, old ^ value, std::type_identity_t<T> value)
SIM_ATOMICS(atomicInc, SIM_OTHER_CHANGE, old >= limit ? 0 : old + 1, std::type_identity_t<T> limit)
SIM_ATOMICS(atomicDec, SIM_OTHER_CHANGE, old == 0 || old > limit ? limit : old - 1,
            std::type_identity_t<T> limit)
SIM_ATOMICS(atomicCAS, SIM_OTHER_CHANGE, old == expected ? value : old,
            std::type_identity_t<T> expected, std::type_identity_t<T> value)

__forceinline__ void __threadfence_block()
{
    sim_fence(__ATOMIC_SEQ_CST, SIM_BLOCK);
}
__forceinline__ void __threadfence()
{
    sim_fence(__ATOMIC_SEQ_CST, SIM_DEVICE);
}
__forceinline__ void __threadfence_system()
{
    sim_fence(__ATOMIC_SEQ_CST, SIM_SYSTEM);
}
