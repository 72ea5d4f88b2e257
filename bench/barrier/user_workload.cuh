// Makes both halves of a barrier workload from a user's `struct workload`: see
// docs/your-own-code.md.
#pragma once

#include "common/user_data.cuh"

#include "barrier/workloads.h"

using user_value = user_workload::value;
static_assert(sizeof(user_value) % 4 == 0, "a value's size must be a multiple of 4 bytes");
static_assert(std::is_trivially_copyable_v<user_value>, "a value must be plain data");

template <class Workload>
constexpr bool has_size_and_generate(user_value *state = nullptr, uint32_t count = 0)
{
    static_assert(
        requires { size_t(Workload::size(count, count)); },
        "expected: static size_t size(uint32_t blocks, uint32_t threads)");
    static_assert(
        requires { Workload::generate(state, size_t(), uint64_t()); },
        "expected: static void generate(value *state, size_t size, uint64_t seed)");
    return true;
}
static_assert(has_size_and_generate<user_workload>());

__device__ __forceinline__ void user_step(uint32_t *state, uint32_t round)
{
    auto call = [](auto &&...arguments) {
        static_assert(
            step_takes<user_workload, decltype(arguments)...>,
            "expected: __device__ static void step([const data &,] value *state, uint32_t round)");
        user_workload::step(arguments...);
    };
    call_with_data<user_workload>(&user_data_on_device, call, reinterpret_cast<user_value *>(state),
                                  round);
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
    if constexpr (gpusync::has_member::reference<Workload>) {
        auto call = [](auto &&...arguments) {
            static_assert(
                reference_takes<Workload, decltype(arguments)...>,
                "expected: static void reference([const data &,] value *state, uint32_t round, "
                "uint32_t blocks, uint32_t threads)");
            Workload::reference(arguments...);
        };
        for (uint32_t round = 0; round < job->rounds; round++)
            call_with_data<Workload>(&user_data_on_host, call,
                                     reinterpret_cast<user_value *>(job->state), round, job->blocks,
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
    .authority = authority_of<user_workload>,
    .value_words = sizeof(user_value) / 4,
    .state_words = user_state_words,
    .generate = user_generate,
    .reference = user_reference<user_workload>,
    .agrees =
        [](const uint32_t *found, const uint32_t *expected) {
            return values_agree<user_value, user_workload>(found, expected);
        },
    .set_up = set_user_workload_up,
};
