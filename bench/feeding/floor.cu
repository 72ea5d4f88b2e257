#include "feeding/floor.h"

#include "common/launch.cuh"
#include "common/watch.h"

#include <gpusync/wait.cuh>

using namespace gpusync;

constexpr uint32_t warm_up_trips = 200;
constexpr uint32_t trips = 2000;

// The floor of any latency: one word to one thread and back through mapped memory, with no fence.
static __global__ void echo(const uint32_t *ping, uint32_t *pong, gpusync_watchdog watchdog)
{
    for (uint32_t trip = 1; trip <= trips; trip++) {
        if (!wait_until(watchdog, "ping", trip,
                        [&] { return load_relaxed<system_scope>(ping) == trip; }))
            return;
        store_relaxed<system_scope>(pong, trip);
    }
}

static bool measure_round_trip(trial *trial)
{
    watch watch = watch_open(trial);
    uint32_t *ping = mapped<uint32_t>(trial, 1, "ping");
    uint32_t *pong = mapped<uint32_t>(trial, 1, "pong");
    if (!device_launches_return_early(trial, "this kernel waits for the host") ||
        !preload(trial, echo, 1) ||
        !CUDA_OK(trial, launch(echo, {1, 1, watch.stream}, ping, pong, watch.watchdog)))
        return false;

    for (uint32_t trip = 1; trip <= trips; trip++) {
        host_wait wait = {.what = "pong", .number = trip};
        uint64_t start = trial_now_ns();
        store_relaxed<system_scope>(ping, trip);
        while (load_relaxed<system_scope>(pong) != trip)
            if (!watch_keep_waiting(&watch, &wait))
                return false;
        if (trip > warm_up_trips)
            trial_record_latency(trial, trial_now_ns() - start);
    }
    return watch_finish(&watch, 0);
}

extern "C" double ns_a_copy(trial *trial, const void *pinned, size_t bytes, uint32_t count)
{
    // Enough that the first copy's start and the last one's end do not count.
    const uint32_t copies = bytes > 4 << 20 ? 12 : 100;
    void *to = device_allocate(trial, bytes, "the copies");
    cudaStream_t stream = device_stream(trial);
    uint64_t start = 0;
    for (int warm_up_then_timed = 0; warm_up_then_timed < 2 && trial_ok(trial);
         warm_up_then_timed++) {
        start = trial_now_ns();
        for (uint32_t copy = 0; copy < copies; copy++)
            CUDA_OK(trial,
                    cudaMemcpyAsync(to, static_cast<const char *>(pinned) + copy % count * bytes,
                                    bytes, cudaMemcpyHostToDevice, stream));
        CUDA_OK(trial, cudaStreamSynchronize(stream));
    }
    return (double)(trial_now_ns() - start) / copies;
}

extern "C" bool measure_host_floors(trial *trial)
{
    constexpr size_t mebibyte = 1 << 20;
    if (!measure_round_trip(trial))
        return false;
    const char *pinned = mapped<char>(trial, mebibyte, "the mebibyte");
    trial_explain(trial, "host_round_trip", "one word going from the host to the GPU and back");
    trial_record_metric(trial, MEBIBYTE_FLOOR, 1e-3 * ns_a_copy(trial, pinned, mebibyte, 1));
    return trial_ok(trial);
}
