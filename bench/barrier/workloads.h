// The host's half of the barrier workloads.
#pragma once

#include "barrier/barrier.h"

#ifdef __cplusplus
extern "C" {
#endif

size_t barrier_state_words(const struct barrier_job *job);
// Both work on job->state, which is in host memory here.
void barrier_generate(const struct barrier_job *job, uint64_t seed);
void barrier_reference(const struct barrier_job *job);
// The part of the state that holds the result.
size_t barrier_result_words(const struct barrier_job *job, size_t *first);

// `generate` and `reference` work on job->state, as above.
struct barrier_workload_host {
    const char *authority; // whose results count as right, such as "the CPU's"
    uint32_t value_words;
    size_t (*state_words)(const struct barrier_job *job);
    void (*generate)(const struct barrier_job *job, uint64_t seed);
    bool (*reference)(struct trial *trial, const struct barrier_job *job);
    // Whether a value that differs in its bits will do. May be NULL.
    bool (*agrees)(const uint32_t *found, const uint32_t *expected);
    bool (*set_up)(struct trial *trial); // comes first. May be NULL.
};

// Only a worker that was built for --workload has it.
extern const struct barrier_workload_host barrier_user_workload __attribute__((weak));

#ifdef __cplusplus
}
#endif
