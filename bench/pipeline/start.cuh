// What turns a struct of gpusync/pipeline/ into a strategy of this scenario.
#pragma once

#include "common/launch.cuh"
#include "pipeline/pipeline.h"

#ifndef GPUSYNC_USER_WORKLOAD
#include "pipeline/built_in.cuh"
#endif

#include <gpusync/pipeline/server.cuh>

template <class Strategy>
gpusync_status start_under(const pipeline_job *job, gpusync_pipeline *started)
{
    auto start = [=]<class Workload>(Workload *) {
        return gpusync::pipeline::start_server<Workload, Strategy>(started, &job->options);
    };
#ifdef GPUSYNC_USER_WORKLOAD
    return start(static_cast<user_workload *>(nullptr));
#else
    return with_built_in(job, start);
#endif
}

template <class Strategy>
constexpr pipeline_strategy
pipeline_table(strategy about, const char *take_home = nullptr,
               decltype(pipeline_strategy::read_axes) read_axes = nullptr)
{
    return {about, start_under<Strategy>, take_home, Strategy::waits_on_device, read_axes};
}
