// Makes both halves of a barrier workload from a user's `struct workload`: see
// docs/your-own-code.md.
#pragma once

#include "common/user_workload.cuh"

#include "barrier/workloads.h"

using user_value = user_workload::value;
static_assert(sizeof(user_value) % 4 == 0, "a value's size must be a multiple of 4 bytes");
static_assert(std::is_trivially_copyable_v<user_value>, "a value must be plain data");

__device__ __forceinline__ void user_step(uint32_t *state, uint32_t round)
{
    user_workload::step(reinterpret_cast<user_value *>(state), round);
}

static __global__ void step_plainly(uint32_t *state, uint32_t round)
{
    user_step(state, round);
}

static size_t user_state_words(const barrier_job *job)
{
    return user_workload::size(job->blocks, job->threads) * (sizeof(user_value) / 4);
}

static void user_generate(const barrier_job *job, uint64_t seed)
{
    user_workload::generate(reinterpret_cast<user_value *>(job->state),
                            user_workload::size(job->blocks, job->threads), seed);
}

template <class Workload>
static bool user_reference(trial *trial, const barrier_job *job)
{
    if constexpr (has_reference<Workload>) {
        for (uint32_t round = 0; round < job->rounds; round++)
            Workload::reference(reinterpret_cast<user_value *>(job->state), round, job->blocks,
                                job->threads);
        return trial_ok(trial);
    } else {
        size_t bytes = user_state_words(job) * sizeof(uint32_t);
        auto *state =
            static_cast<uint32_t *>(device_upload(trial, job->state, bytes, "the expected state"));
        for (uint32_t round = 0; round < job->rounds && trial_ok(trial); round++)
            CUDA_OK(trial,
                    launch(step_plainly, {job->blocks, job->threads, nullptr}, state, round));
        return device_copy(trial, job->state, state, bytes);
    }
}

extern "C" const barrier_workload_host barrier_user_workload = {
    .authority = user_authority,
    .value_words = sizeof(user_value) / 4,
    .state_words = user_state_words,
    .generate = user_generate,
    .reference = user_reference<user_workload>,
    .agrees = user_values_agree<user_value>,
};
