// What every stream strategy does once a packet has reached a block.
#pragma once

#include "common/launch.cuh"
#include "common/work.cuh"

#ifndef GPUSYNC_USER_WORKLOAD
#include "stream/digest.cuh"
#endif

#include <gpusync/atomics.cuh>
#include <gpusync/tagged_word.h>
#include <string.h>

// All threads of blocks 0 to transforms - 1 call it, with a block barrier between packets.
// `slot` is the packet's number modulo the depth.
// The answer is relaxed: it does not tell the host that the packet's buffer is free.
__device__ __forceinline__ void stream_serve(const stream_job &job, stream_packet packet,
                                             uint32_t slot)
{
    constexpr uint32_t result_words = (sizeof(stream_result) + 3) / 4;
    uint32_t transform = blockIdx.x;
    work_for(job.work_ns);
    stream_result result =
        stream_transform(stream_share(&job, packet, transform), transform,
                         job.state + (size_t)transform * job.state_bytes, job.state_bytes);
    if (threadIdx.x != 0)
        return;

    uint32_t words[result_words] = {};
    memcpy(words, &result, sizeof result);
    stream_answer *answer = &job.answers[slot * job.transforms + transform];
    for (uint32_t i = 0; i < result_words; i++)
        gpusync::store_relaxed<gpusync::system_scope>(&answer->words[i],
                                                      tagged_word(packet.number, words[i]));
}

__device__ __forceinline__ void stream_serve(const stream_job &job, stream_packet packet)
{
    stream_serve(job, packet, packet.number % job.depth);
}
