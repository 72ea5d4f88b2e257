// The members that workloads of every scenario may have.
#pragma once

#include "common/launch.cuh"

#include <gpusync/setup_memory.cuh>

// These are named, because nvcc misjudges a requires-expression over a lambda's parameter pack.
template <class Workload, class... Arguments>
concept reference_takes = requires
{
    Workload::reference(std::declval<Arguments>()...);
};
template <class Workload, class... Arguments>
concept transform_takes = requires
{
    Workload::transform(std::declval<Arguments>()...);
};
template <class Workload, class... Arguments>
concept step_takes = requires
{
    Workload::step(std::declval<Arguments>()...);
};

template <class Workload>
constexpr const char *authority_of = gpusync::has_member::reference<Workload>
                                         ? "the CPU's"
                                         : "that of relaunch, since the workload has no reference";

template <class Value, class Workload>
bool values_agree(const void *found, const void *expected)
{
    if constexpr (gpusync::has_member::agrees<Workload>) {
        Value values[2];
        memcpy(&values[0], found, sizeof(Value));
        memcpy(&values[1], expected, sizeof(Value));
        static_assert(
            requires { bool(Workload::agrees(values[0], values[1])); },
            "expected: static bool agrees(found, expected), taking two of the values that are "
            "compared");
        return Workload::agrees(values[0], values[1]);
    } else {
        return memcmp(found, expected, sizeof(Value)) == 0;
    }
}

// A workload that has a set-up gets its data first.
#pragma nv_exec_check_disable
template <class Workload, class Call, class... Arguments>
__host__ __device__ __forceinline__ auto call_with_data([[maybe_unused]] const void *data,
                                                        Call call, Arguments &&...arguments)
{
    if constexpr (gpusync::has_member::setup<Workload>)
        return call(*static_cast<const gpusync::setup_data<Workload> *>(data), arguments...);
    else
        return call(arguments...);
}

inline verdict verdict_for(gpusync_status status)
{
    return status == GPUSYNC_UNSUPPORTED                              ? VERDICT_SKIPPED
           : status == GPUSYNC_GAVE_UP || status == GPUSYNC_TIMED_OUT ? VERDICT_HANG
                                                                      : VERDICT_ERROR;
}

template <class SetUp>
bool catch_setup_failure(trial *trial, SetUp set_up)
{
    trial_allow_seconds(trial, SETUP_SECONDS);
    try {
        set_up();
    } catch (const gpusync::setup_failure &failure) {
        trial_fail(trial, verdict_for(failure.status), "%s", failure.message);
    } catch (const std::exception &thrown) {
        trial_fail(trial, VERDICT_ERROR, "the workload's set-up threw: %s", thrown.what());
    }
    trial_allow_seconds(trial, 0);
    return trial_ok(trial);
}
