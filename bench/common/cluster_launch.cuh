// Launches whose blocks come in clusters, each of which is resident as a whole.
#pragma once

#include "common/launch.cuh"

struct clustered_grid {
    grid_shape shape;
    uint32_t cluster_blocks;
    bool is_cooperative;

    // Calls `use` with the launch's configuration.
    template <class Use>
    cudaError_t configured(Use use) const
    {
        cudaLaunchAttribute attributes[2] = {{cudaLaunchAttributeClusterDimension},
                                             {cudaLaunchAttributeCooperative}};
        attributes[0].val.clusterDim = {cluster_blocks, 1, 1};
        attributes[1].val.cooperative = is_cooperative;
        return use(cudaLaunchConfig_t{shape.blocks, shape.threads, 0, shape.stream, attributes, 2});
    }
};

// The whole job as one launch, or a skipped trial if a cooperative grid does not fit.
template <class... Parameters>
enqueuer one_clustered_grid(trial *trial, void (*kernel)(Parameters...), clustered_grid grid,
                            const std::type_identity_t<Parameters> &...arguments)
{
    int clusters = 0;
    auto count = [&](const cudaLaunchConfig_t &config) {
        return cudaOccupancyMaxActiveClusters(&clusters, kernel, &config);
    };
    if (preload(trial, kernel, grid.shape.threads) && grid.is_cooperative &&
        CUDA_OK(trial, grid.configured(count)) &&
        grid.shape.blocks > clusters * grid.cluster_blocks)
        trial_fail(trial, VERDICT_SKIPPED,
                   "needs %u blocks of %u threads at once; %u fit in clusters of %u",
                   grid.shape.blocks, grid.shape.threads, clusters * grid.cluster_blocks,
                   grid.cluster_blocks);
    return when_timed(trial, [=] {
        return grid.configured([&](const cudaLaunchConfig_t &config) {
            return cudaLaunchKernelEx(&config, kernel, arguments...);
        });
    });
}
