// What the real header offers, for clang-tidy: the stand-in headers that it reads have no clusters.
#pragma once

#include "common/launch.cuh"

struct clustered_grid {
    grid_shape shape;
    uint32_t cluster_blocks;
    bool is_cooperative;
};

template <class Kernel>
enqueuer one_clustered_grid(trial *, Kernel, clustered_grid, ...);
