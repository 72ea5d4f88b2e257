// Other work on the GPU, and what the strategy's waiting costs it.
#pragma once

#include <gpusync/device.h>

#ifdef __cplusplus
extern "C" {
#endif

enum competitor_kind {
    COMPETITOR_NONE,
    COMPETITOR_COMPUTE,
    COMPETITOR_MEMORY,
    COMPETITOR_COMPUTE_KERNELS,
    COMPETITOR_MEMORY_KERNELS
};

struct lap_count {
    uint64_t laps;
    uint64_t ns;
    uint32_t sink; // so that the compiler keeps the work
};

struct competitor {
    struct trial *trial;
    uint32_t blocks;
    uint32_t threads;
    cudaStream_t stream;
    cudaStream_t signals;
    const void *streamed;          // NULL to compute
    uint32_t *stop;                // and after it the SMs' claims
    uint32_t *one_and_zeros;       // pinned, so that a copy engine can set `stop` beside a full GPU
    struct lap_count *counts;      // mapped, one a block
    struct kernel_stream *kernels; // NULL for the resident kind
    double alone;                  // laps a nanosecond
    double beside;
};

// Allocates, and measures it alone, so it comes before the strategy opens. NULL for none, which
// can be started and stopped all the same.
struct competitor *competitor_open(struct trial *trial, enum competitor_kind kind);
void competitor_confine(struct competitor *self, struct partition part);
bool competitor_start(struct competitor *self);
bool competitor_stop(struct competitor *self);
// The share of its throughput that it lost between those two.
double competitor_loss(const struct competitor *self);

#ifdef __cplusplus
}
#endif
