// What turns a struct of gpusync/pipeline/ into a strategy of this scenario.
#pragma once

#include "common/launch.cuh"
#include "pipeline/pipeline.h"

#ifndef GPUSYNC_USER_WORKLOAD
#include "pipeline/built_in.cuh"
#endif

#include <gpusync/pipeline/server.cuh>

// For the built-in workload that is named, or else for all.
template <class Strategy, pipeline_workload... Only>
gpusync_status start_under(const pipeline_job *job, gpusync_pipeline *started)
{
    auto start = [=]<class Workload>(Workload *) {
        return gpusync::pipeline::start_server<Workload, Strategy>(started, &job->options);
    };
#ifdef GPUSYNC_USER_WORKLOAD
    return start(static_cast<user_workload *>(nullptr));
#else
    if constexpr (sizeof...(Only) > 0)
        return with_built_in<Only...>(job, start);
    else
        return with_any_built_in(job, start);
#endif
}

constexpr axis lease_axis = {
    .name = "lease",
    .summary =
        "milliseconds after which a waiting kernel hands over; auto is the library's default",
    .usual = AXIS_AUTOMATIC,
    .small = AXIS_AUTOMATIC,
    .least = 1,
    .most = 3600000,
    .optional = true,
    .may_be_unlimited = true};
inline constexpr axis only_lease_axis[] = {lease_axis, {}};

// A strategy that waits on the device gets `lease`, unless it lists its own axes.
template <class Strategy, pipeline_workload... Only>
constexpr pipeline_strategy
pipeline_table(strategy about, const char *take_home = nullptr,
               decltype(pipeline_strategy::read_axes) read_axes = nullptr)
{
    if (Strategy::waits_on_device && !about.axes && !read_axes) {
        about.axes = only_lease_axis;
        read_axes = pipeline_read_lease;
    }
    return {about,
            start_under<Strategy, Only...>,
            take_home,
            Strategy::waits_on_device,
            read_axes,
            false,
            sizeof...(Only) > 0,
            Only...};
}

// Such a strategy is recommended only for a workload that states `passes_only_outputs`.
constexpr pipeline_strategy ordering_only_outputs(pipeline_strategy table)
{
    table.orders_only_outputs = true;
    return table;
}
