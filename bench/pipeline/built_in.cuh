// The built-in workloads, by their place on the axis.
#pragma once

#include "pipeline/decode.cuh"
#include "pipeline/optics.cuh"
#include "pipeline/pipeline.h"
#include "pipeline/solver.cuh"
#include "pipeline/transformer.cuh"

#ifdef GPUSYNC_SIMULATOR
// It has the shrunk one's stage types, so no kernel is compiled for it.
template <class Full, class Shrunk>
struct on_a_gpu : Shrunk {
    static gpusync::setup_data<Shrunk> setup(gpusync::setup_memory &)
    {
        gpusync::fail_setup(GPUSYNC_UNSUPPORTED, "at its full size it needs a GPU");
    }
};
#else
template <class Full, class Shrunk>
using on_a_gpu = Full;
#endif

template <class Full, class Shrunk>
auto with_either_size(const pipeline_job *job, auto use)
{
    return job->shrunk ? use(static_cast<Shrunk *>(nullptr)) : use(static_cast<Full *>(nullptr));
}

// Calls `use` with a null pointer to this workload, at the job's size.
template <pipeline_workload Which>
auto with_built_in(const pipeline_job *job, auto use)
{
    using small_decode = decode::workload<decode::shrunk>;
    using small_transformer = transformer::workload<transformer::shrunk>;
    if constexpr (Which == PIPELINE_OPTICS)
        return with_either_size<optics::workload<64, 128>, optics::workload<3, 3>>(job, use);
    else if constexpr (Which == PIPELINE_DECODE)
        return with_either_size<on_a_gpu<decode::workload<decode::large>, small_decode>,
                                small_decode>(job, use);
    else if constexpr (Which == PIPELINE_DECODE_SMALL)
        return with_either_size<on_a_gpu<decode::workload<decode::small>, small_decode>,
                                small_decode>(job, use);
    else if constexpr (Which == PIPELINE_TRANSFORMER)
        return with_either_size<
            on_a_gpu<transformer::workload<transformer::large>, small_transformer>,
            small_transformer>(job, use);
    else
        return with_either_size<solver::full, solver::shrunk>(job, use);
}

// The same, for whichever the job names.
auto with_any_built_in(const pipeline_job *job, auto use)
{
    switch (job->workload) {
    case PIPELINE_OPTICS:
        return with_built_in<PIPELINE_OPTICS>(job, use);
    case PIPELINE_DECODE:
        return with_built_in<PIPELINE_DECODE>(job, use);
    case PIPELINE_DECODE_SMALL:
        return with_built_in<PIPELINE_DECODE_SMALL>(job, use);
    case PIPELINE_TRANSFORMER:
        return with_built_in<PIPELINE_TRANSFORMER>(job, use);
    default:
        return with_built_in<PIPELINE_SOLVER>(job, use);
    }
}
