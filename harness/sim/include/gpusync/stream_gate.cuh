// The simulator's twin of strategies/include/gpusync/stream_gate.cuh. A kernel stands in for the
// wait.
#pragma once

#include <cuda/atomic>

namespace gpusync
{

struct stream_gate {
    static cudaError_t load() { return cudaSuccess; }

    static cudaError_t hold(cudaStream_t stream, uint32_t *word, uint32_t value)
    {
        return sim::start(sim::shape(1, 1, 0, stream), [=] {
            while ((int32_t)(cuda::atomic_ref<uint32_t>(*word).load(cuda::memory_order_acquire) -
                             value) < 0)
                continue;
        });
    }
};

} // namespace gpusync
