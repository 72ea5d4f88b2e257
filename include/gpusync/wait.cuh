// The one way to spin. Every wait ends: when its condition holds, when its patience runs out, or
// soon after any other wait under the same watchdog has given up.
#pragma once

#include <gpusync/atomics.cuh>
#include <gpusync/flattened.cuh>
#include <gpusync/ptx.cuh>
#include <gpusync/watchdog.h>

namespace gpusync
{

constexpr uint32_t polls_between_clock_reads = 256;

__device__ __forceinline__ void raise_alarm(const gpusync_watchdog &watchdog,
                                            gpusync_alarm_kind kind, const char *what,
                                            uint32_t detail)
{
    if (atomicExch(watchdog.gave_up, 1U))
        return;
    gpusync_alarm *alarm = watchdog.alarm;
    alarm->block = flattened::block_index();
    alarm->thread = flattened::thread_index();
    alarm->detail = detail;
#pragma unroll 1
    for (uint32_t i = 0; i + 1 < sizeof alarm->what && what[i]; i++)
        alarm->what[i] = what[i];
    store_release<system_scope>(&alarm->kind, kind);
}

__device__ __forceinline__ bool launch_succeeded(const gpusync_watchdog &watchdog, const char *what,
                                                 cudaError_t status)
{
    if (status != cudaSuccess)
        raise_alarm(watchdog, GPUSYNC_LAUNCH_FAILED, what, status);
    return status == cudaSuccess;
}

// Compares rising counters, and stays right when they wrap.
GPUSYNC_ANYWHERE bool has_reached(uint32_t counter, uint32_t target)
{
    return (int32_t)(counter - target) >= 0;
}

struct no_pause {
    __device__ __forceinline__ void operator()() const {}
};

// Polls `ready`, calling `pause` in between. False if it gave up; the alarm then says that this
// thread waited for `what` and `number`. A short wait never reads the clock.
template <class Ready, class Pause = no_pause>
__device__ __forceinline__ bool wait_until(const gpusync_watchdog &watchdog, const char *what,
                                           uint32_t number, Ready ready, Pause pause = {})
{
    GPUSYNC_SYNC_POINT();
    uint64_t since = 0;
    for (uint32_t polls = 1; !ready(); polls++) {
        pause();
        GPUSYNC_WHILE_WAITING();
        if (polls % polls_between_clock_reads != 0)
            continue;
        uint64_t now = global_time_ns();
        if (since == 0)
            since = now;
        if (now - since > watchdog.patience_ns)
            raise_alarm(watchdog, GPUSYNC_WAIT_EXPIRED, what, number);
        if (load_relaxed<device_scope>(watchdog.gave_up))
            return false;
    }
    GPUSYNC_SYNC_POINT();
    return true;
}

} // namespace gpusync
