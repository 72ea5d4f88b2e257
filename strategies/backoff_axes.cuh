// The axes of every scenario's clock-backoff strategy, and the pause that they ask for.
#pragma once

#include "common/launch.cuh"

#include <gpusync/backoff.cuh>

enum backoff_timer { TIMER_CLOCK64, TIMER_NANOSLEEP };
inline constexpr const char *timer_names[] = {"clock64", "nanosleep", nullptr};

constexpr axis timer_axis = {.name = "timer", .summary = "what pauses", .choices = timer_names};

constexpr axis pause_axis(int64_t usual_ns)
{
    return {"pause", "nanoseconds between polls", usual_ns, usual_ns, 0, 1000000};
}

struct calibration {
    gpusync::backoff pause;
    float achieved_ns;
};

static __global__ void calibrate_pause(backoff_timer timer, uint32_t ns, bool timed,
                                       calibration *result)
{
    using namespace gpusync;
    constexpr uint64_t sample_ns = 100000;
    constexpr uint32_t pauses_between_clock_reads = 8;
    // Not `a ? backoff{.sleep_ns = x} : backoff{.cycles = y}`: nvcc 13.0 then sets sleep_ns in
    // both.
    backoff pause = {};
    if (timer == TIMER_NANOSLEEP)
        pause.sleep_ns = ns;
    else
        pause.cycles = cycles_in(ns);
    uint64_t start = global_time_ns();
    uint64_t elapsed_ns = 0;
    uint32_t pauses = 0;
    for (; timed && elapsed_ns < sample_ns; elapsed_ns = global_time_ns() - start)
        for (uint32_t i = 0; i < pauses_between_clock_reads; i++, pauses++)
            pause();
    *result = {pause, pauses ? (float)elapsed_ns / (float)pauses : 0};
}

static gpusync::backoff backoff_from_axes(trial *trial)
{
    calibration found = {};
    calibration *result = on_device<calibration>(trial, 1, "the pause's length");
    if (trial_ok(trial) &&
        CUDA_OK(trial,
                launch(calibrate_pause, {1, 1, nullptr}, (backoff_timer)trial_axis(trial, "timer"),
                       (uint32_t)trial_axis(trial, "pause"), trial_is_timed(trial), result)))
        device_copy(trial, &found, result, sizeof found);
    trial_record_metric(trial, "pause achieved ns", found.achieved_ns);
    trial_explain(trial, "pause achieved ns", "How long the pause between polls really lasted.");
    return found.pause;
}
