// The graph with programmatic dependent launch. Each kernel lets the next start at once, so the
// next one's `keep` and `prepare` run beside it, and only `run` waits.
//
// Ordering: cudaGridDependencySynchronize waits for the whole kernel before, and sees its writes.
// The trigger orders nothing. Progress: a kernel waits only for one that has already started all of
// its blocks.
#pragma once

#include <gpusync/pipeline/graph.cuh>

namespace gpusync::pipeline
{

struct dependent_boundary : kernel_boundary {
    static constexpr bool is_programmatic = true;

    __device__ __forceinline__ static void begin()
    {
#if __CUDA_ARCH__ >= 900
        cudaTriggerProgrammaticLaunchCompletion();
#endif
    }

    __device__ __forceinline__ static void wait()
    {
#if __CUDA_ARCH__ >= 900
        cudaGridDependencySynchronize();
#else
        __trap(); // `open` refuses such a build
#endif
    }
};

template <class Boundary>
struct dependent_graph_with : graph_with<Boundary> {
    template <class Chain>
    static service open(Chain &chain)
    {
        // Older code runs on a newer GPU, but was compiled without its wait.
        const int built = architecture_of(stage_kernel<copy_stage<Chain::threads>, Boundary>);
        if (built < 90)
            fail_setup(
                GPUSYNC_UNSUPPORTED,
                "its code was built for sm_%d, and programmatic dependent launch needs sm_90",
                built);
        return graph_with<Boundary>::open(chain);
    }
};

using graph_pdl = dependent_graph_with<dependent_boundary>;

} // namespace gpusync::pipeline
