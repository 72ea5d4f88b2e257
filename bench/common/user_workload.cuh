// Takes in the file that --workload names, and has what every scenario asks of it.
#pragma once

#include <cuda_runtime.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#include GPUSYNC_USER_WORKLOAD

#include "common/launch.cuh"

#include <string.h>

using user_workload = workload; // the file must define `struct workload`

// By name, so that a wrong signature is an error and does not pass for an absence.
template <class Workload>
constexpr bool has_reference = requires
{
    &Workload::reference;
};
template <class Workload>
constexpr bool has_generate = requires
{
    &Workload::generate;
};
template <class Workload>
constexpr bool has_agrees = requires
{
    &Workload::agrees;
};

constexpr const char *user_authority =
    has_reference<user_workload> ? "the CPU's"
                                 : "that of relaunch, since the workload has no reference";

template <class Value, class Workload = user_workload>
bool user_values_agree(const uint32_t *found, const uint32_t *expected)
{
    if constexpr (has_agrees<Workload>) {
        Value values[2];
        memcpy(&values[0], found, sizeof(Value));
        memcpy(&values[1], expected, sizeof(Value));
        return Workload::agrees(values[0], values[1]);
    } else {
        return memcmp(found, expected, sizeof(Value)) ==
               0; // NOLINT(bugprone-suspicious-memory-comparison)
    }
}
