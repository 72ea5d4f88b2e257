// Counters for the strategies that count arrivals.
#pragma once

#include "common/launch.cuh"

#include <gpusync/counter_barrier.cuh>

// Where time does not matter they start just under their wrap, as in a kernel that has run for
// days.
inline gpusync::rising_counters open_counters(trial *trial, size_t count, const char *name)
{
    uint32_t origin = trial_is_timed(trial) ? 0 : UINT32_MAX - (uint32_t)(trial_seed(trial) % 16);
    uint32_t *values = on_host<uint32_t>(trial, count);
    for (size_t i = 0; i < count; i++)
        values[i] = origin;
    return {static_cast<uint32_t *>(device_upload(trial, values, count * sizeof *values, name)),
            origin};
}
