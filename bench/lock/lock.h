// The lock scenario's contract. One thread of each block asks for critical sections, and a strategy
// runs them one at a time: under a lock, or on another thread altogether.
#pragma once

#include "common/watch.h"

#ifdef __cplusplus
extern "C" {
#endif

enum lock_workload { WORKLOAD_JOBS, WORKLOAD_COUNTER };

enum { CELL_WORDS = 4 };

// Word i gains a job's number to the power of i, so word 0 counts the jobs.
struct lock_cell {
    uint32_t words[CELL_WORDS];
};

struct lock_listing {
    uint32_t job;
    uint32_t cell;
};

struct lock_tally {
    uint32_t took_part;
    uint32_t jobs;
    uint32_t job_sum;
    uint32_t longest_wait_ns;
};

// Kernels take it by value and pass it to the functions of lock/contend.cuh.
struct lock_job {
    uint32_t blocks;
    uint32_t threads;
    uint32_t jobs;
    enum lock_workload workload;
    uint32_t work_ns;
    uint32_t *claimed;          // sections alone touch these three
    struct lock_listing *list;  // the jobs from `claimed` on are still to do
    uint32_t *in_use;           // for each cell
    uint32_t *frees;            // a hint for blocks that found every cell in use
    const uint32_t *cell_of;    // for each job
    struct lock_cell *cells;    // touched between sections, by the block that has claimed one
    struct lock_tally *tallies; // for each block
    struct gpusync_watchdog watchdog;
};

struct lock_strategy {
    struct strategy about;
    // Allocates and loads. What it returns puts the job in `stream`, and is called once.
    struct enqueuer (*open)(struct trial *trial, const struct lock_job *job, cudaStream_t stream);
    bool only_counts; // it runs `counter` and no other workload
};

extern const struct scenario lock_scenario;

#ifdef __cplusplus
}
#endif
