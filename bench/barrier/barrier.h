// The barrier scenario's contract. In each round every block takes a step that reads what other
// blocks wrote in the round before; a strategy runs the rounds and keeps them apart.
#pragma once

#include "common/watch.h"

#ifdef __cplusplus
extern "C" {
#endif

enum barrier_workload {
    WORKLOAD_EXCHANGE,
    WORKLOAD_STENCIL,
    WORKLOAD_FFT,
    WORKLOAD_SMITH_WATERMAN,
    WORKLOAD_BITONIC,
    WORKLOAD_USER, // from --workload
};

// Kernels take it by value and pass it to barrier_step.
struct barrier_job {
    uint32_t blocks;
    uint32_t threads;
    uint32_t rounds;
    enum barrier_workload workload;
    uint32_t log_points; // of the largest power of two that needs no more than a thread a pair
    uint32_t
        partner_mask; // 1 less than the largest power of two up to `blocks`; a division is slow
    uint32_t work_ns;
    uint32_t straggle_ns;
    uint32_t
        has_extras; // work, a straggler or rounds_done; one test of it keeps a bare round short
    uint32_t *state;
    // Only where time does not matter: each block's finished rounds, then 1 + a round that began
    // early.
    uint32_t *rounds_done;
    struct gpusync_watchdog watchdog;
};

struct barrier_strategy {
    struct strategy about;
    // Allocates and loads. What it returns puts all rounds in `stream`, and is called once.
    struct enqueuer (*open)(struct trial *trial, const struct barrier_job *job,
                            cudaStream_t stream);
    enum barrier_workload usual_workload;
};

extern const struct scenario barrier_scenario;

#ifdef __cplusplus
}
#endif
