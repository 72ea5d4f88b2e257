// Makes both halves of a stream workload from a user's `struct workload`: see
// docs/your-own-code.md.
#pragma once

#include "common/user_data.cuh"
#include "stream/pool.h"
#include "stream/workload.h"

#include <gpusync/random.h>

using stream_result = user_workload::result;
static_assert(sizeof(stream_result) <= sizeof(uint32_t[STREAM_MOST_RESULT_WORDS]),
              "a result may have at most 32 bytes");
static_assert(std::is_trivially_copyable_v<stream_result>, "a result must be plain data");

template <class Workload>
struct stream_adapter {
    static constexpr bool has_state = requires { typename Workload::state; };
    static constexpr bool has_reference = gpusync::has_member::reference<Workload>;
    static constexpr uint32_t result_words = (sizeof(stream_result) + 3) / 4;

    static uint32_t state_bytes(const stream_job *)
    {
        if constexpr (has_state)
            return sizeof(typename Workload::state);
        else
            return 0;
    }

    __device__ __forceinline__ static stream_result
    on_device(stream_packet packet, uint32_t transform, [[maybe_unused]] void *state)
    {
        auto call = [](auto &&...arguments) -> stream_result {
            static_assert(
                transform_takes<Workload, decltype(arguments)...>,
                "expected: __device__ static result transform([const data &,] const uint32_t "
                "*words, uint32_t length, uint32_t index[, state &])");
            return Workload::transform(arguments...);
        };
        if constexpr (has_state)
            return call_with_data<Workload>(&user_data_on_device, call, packet.words, packet.length,
                                            transform,
                                            *static_cast<typename Workload::state *>(state));
        else
            return call_with_data<Workload>(&user_data_on_device, call, packet.words, packet.length,
                                            transform);
    }

    static void on_cpu(stream_packet packet, uint32_t transform, [[maybe_unused]] void *state,
                       uint32_t *words)
    {
        stream_result result = {};
        if constexpr (has_reference) {
            auto call = [](auto &&...arguments) -> stream_result {
                static_assert(
                    reference_takes<Workload, decltype(arguments)...>,
                    "expected: static result reference([const data &,] const uint32_t *words, "
                    "uint32_t length, uint32_t index[, state &])");
                return Workload::reference(arguments...);
            };
            if constexpr (has_state)
                result = call_with_data<Workload>(&user_data_on_host, call, packet.words,
                                                  packet.length, transform,
                                                  *static_cast<typename Workload::state *>(state));
            else
                result = call_with_data<Workload>(&user_data_on_host, call, packet.words,
                                                  packet.length, transform);
        }
        memcpy(words, &result, sizeof result);
    }

    static void generate(uint32_t *words, uint32_t length, uint64_t seed)
    {
        if constexpr (gpusync::has_member::generate<Workload>) {
            static_assert(
                requires { Workload::generate(words, length, seed); },
                "expected: static void generate(uint32_t *words, uint32_t length, uint64_t seed)");
            Workload::generate(words, length, seed);
        } else {
            for (uint32_t i = 0; i < length; i++)
                words[i] = (uint32_t)random_next(&seed);
        }
    }

    static void all_on_cpu(const stream_job *job, stream_packet packet, char *state,
                           uint32_t *results)
    {
        for (size_t transform = 0; transform < job->transforms; transform++)
            on_cpu(stream_share(job, packet, transform), transform,
                   state + transform * job->state_bytes, results + transform * result_words);
    }

    static void reference(const stream_job *job, stream_packet packet, uint32_t *results)
    {
        all_on_cpu(job, packet, nullptr, results);
    }

    static bool replay_on_cpu(trial *trial, const stream_job *job, const pool *pool,
                              uint32_t packets)
    {
        char *state = on_host<char>(trial, (size_t)job->transforms * job->state_bytes);
        for (uint32_t number = 0; number < packets; number++)
            all_on_cpu(job, pool_packet(pool, number), state, pool_results(pool, number));
        return true;
    }
};

using user_stream = stream_adapter<user_workload>;

__device__ __forceinline__ stream_result stream_transform(stream_packet packet, uint32_t transform,
                                                          void *state, uint32_t)
{
    return user_stream::on_device(packet, transform, state);
}

static __global__ void transform_plainly(stream_job job, stream_packet packet, uint32_t *results)
{
    stream_result result = stream_transform(stream_share(&job, packet, blockIdx.x), blockIdx.x,
                                            job.state + (size_t)blockIdx.x * job.state_bytes, 0);
    if (threadIdx.x == 0)
        memcpy(results + (size_t)blockIdx.x * user_stream::result_words, &result, sizeof result);
}

static bool replay_by_launches(trial *trial, const stream_job *shape, const pool *pool,
                               uint32_t packets)
{
    watch watch = watch_open(trial);
    stream_job job = *shape;
    size_t pool_words = (size_t)pool->period * pool->capacity;
    size_t result_words = (size_t)packets * pool->result_words;
    job.state =
        on_device<char>(trial, (size_t)job.transforms * job.state_bytes, "the transforms' state");
    struct pool copy = *pool;
    copy.words = on_device<uint32_t>(trial, pool_words, "the packets");
    copy.results = on_device<uint32_t>(trial, result_words, "the expected results");
    if (!device_copy(trial, copy.words, pool->words, pool_words * sizeof(uint32_t)) ||
        !preload(trial, transform_plainly, job.threads))
        return false;
    for (uint32_t number = 0; number < packets && trial_ok(trial); number++)
        CUDA_OK(trial, launch(transform_plainly, {job.transforms, job.threads, watch.stream}, job,
                              pool_packet(&copy, number), pool_results(&copy, number)));
    return watch_finish(&watch, 0) &&
           device_copy(trial, pool->results, copy.results, result_words * sizeof(uint32_t));
}

// A strategy's kernel needs some registers of its own beside the workload's.
template <class Workload>
static uint32_t threads_that_fit(trial *trial, uint32_t wanted)
{
    constexpr uint32_t spare_registers = 32;
    constexpr uint32_t registers_in_a_block = 65536;
    constexpr bool is_stated = gpusync::has_member::threads<Workload>;
    if constexpr (is_stated) {
        static_assert(
            requires { wanted = *&Workload::threads; } ||
                requires { std::integral_constant<uint32_t, Workload::threads>(); },
            "expected: static constexpr uint32_t threads");
        wanted = Workload::threads;
    }
    cudaFuncAttributes attributes = {};
    CUDA_OK(trial, cudaFuncGetAttributes(&attributes, transform_plainly));
    while (!is_stated && wanted > 256 &&
           wanted * (attributes.numRegs + spare_registers) > registers_in_a_block)
        wanted = wanted > 512 ? 512 : 256;
    return wanted;
}

extern "C" const struct stream_workload stream_workload = {
    .authority = authority_of<user_workload>,
    .result_words = user_stream::result_words,
    .state_bytes = user_stream::state_bytes,
    .threads = threads_that_fit<user_workload>,
    .generate = user_stream::generate,
    .reference =
        user_stream::has_reference && !user_stream::has_state ? user_stream::reference : nullptr,
    .replay = user_stream::has_reference ? user_stream::replay_on_cpu : replay_by_launches,
    .agrees =
        [](const uint32_t *found, const uint32_t *expected) {
            return values_agree<stream_result, user_workload>(found, expected);
        },
    .set_up = set_user_workload_up,
};
