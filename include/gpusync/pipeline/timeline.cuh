// When each stage's blocks began and ended, in the last frame.
#pragma once

#include <gpusync/pipeline.h>
#include <gpusync/pipeline/step.cuh>
#include <math.h>

namespace gpusync::pipeline
{

inline cudaError_t read_timeline(const std::vector<stage_plan> &plans,
                                 gpusync_stage_times *timeline)
{
    std::vector<std::vector<block_times>> stages;
    uint64_t origin = UINT64_MAX;
    for (const stage_plan &plan : plans) {
        std::vector<block_times> &blocks = stages.emplace_back(plan.blocks);
        if (cudaError_t status =
                cudaMemcpy(blocks.data(), plan.times, blocks.size() * sizeof blocks[0],
                           cudaMemcpyDeviceToHost))
            return status;
        for (block_times block : blocks)
            origin = block.end_ns ? std::min(origin, block.begin_ns) : origin;
    }
    for (const std::vector<block_times> &blocks : stages) {
        gpusync_stage_times times = {NAN, NAN, NAN, NAN}; // as a stage that only enqueues stays
        for (block_times block : blocks) {
            float begin = block.end_ns ? 1e-3F * (float)(block.begin_ns - origin) : NAN;
            float end = block.end_ns ? 1e-3F * (float)(block.end_ns - origin) : NAN;
            times = {fminf(times.first_begin, begin), fmaxf(times.last_begin, begin),
                     fminf(times.first_end, end), fmaxf(times.last_end, end)};
        }
        *timeline++ = times;
    }
    return cudaSuccess;
}

} // namespace gpusync::pipeline
