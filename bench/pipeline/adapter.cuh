// Makes a pipeline_workload_host from a workload, ours or a user's: see docs/pipeline.md.
#pragma once

#include "common/workload_members.cuh"
#include "pipeline/workload.h"

#include <gpusync/pipeline/relaunch.cuh>
#include <gpusync/pipeline/server.cuh>
#include <gpusync/random.h>

template <class... Types>
bool has_enqueuing_stage(const gpusync::stages<Types...> &chain)
{
    constexpr bool by_type[] = {gpusync::only_enqueues<Types>...};
    for (const auto &stage : chain.added)
        if (by_type[stage.type])
            return true;
    return false;
}

template <class Workload>
struct pipeline_adapter {
    using input = typename Workload::input;
    using output = typename Workload::output;
    using data = gpusync::setup_data<Workload>;
    static constexpr bool has_state = requires { typename Workload::state; };
    static_assert(std::is_trivially_copyable_v<input> && std::is_trivially_copyable_v<output>,
                  "input and output must be plain data");

    static bool set_up(trial *trial, const pipeline_job *job, pipeline_model *model)
    {
        return catch_setup_failure(trial, [&] {
            auto memory = std::make_unique<gpusync::setup_memory>(job->options.multiprocessors);
            const data *made = new (on_host<data>(trial)) data(gpusync::set_up<Workload>(*memory));
            auto chain = gpusync::chain_of<Workload>(*made);
            gpusync::pipeline::check_stages(chain);
            *model = {chain.input_bytes,
                      gpusync::pipeline::output_bytes_of(chain.added.back().shape),
                      chain.bytes_read, 0, made};
            model->passes_only_outputs = chain.passes_only_outputs;
            model->enqueues = has_enqueuing_stage(chain);
            if constexpr (requires { chain.links; })
                for (const gpusync::stage_links &links : chain.links)
                    model->has_loop |= links.loop.until != nullptr;
            if (model->input_bytes % sizeof(input) != 0 ||
                model->output_bytes % sizeof(output) != 0)
                gpusync::fail_setup(GPUSYNC_INVALID,
                                    "a frame of %zu bytes and an output of %zu must be whole "
                                    "numbers of `input` and `output`",
                                    model->input_bytes, model->output_bytes);
            if constexpr (has_state) {
                static_assert(std::is_trivially_copyable_v<typename Workload::state>,
                              "state must be plain data");
                model->state_bytes = sizeof(typename Workload::state);
            }
            model->memory = memory.release();
            model->release = [](void *owned) {
                delete static_cast<gpusync::setup_memory *>(owned);
            };
        });
    }

    static void generate(void *frame, size_t bytes, uint64_t seed)
    {
        input *values = static_cast<input *>(frame);
        if constexpr (gpusync::has_member::generate<Workload>) {
            static_assert(
                requires { Workload::generate(values, bytes, seed); },
                "expected: static void generate(input *frame, size_t count, uint64_t seed)");
            Workload::generate(values, bytes / sizeof(input), seed);
        } else if constexpr (std::is_floating_point_v<input>) {
            for (size_t i = 0; i < bytes / sizeof(input); i++)
                values[i] = (input)random_below(&seed, 2001) / 1000 - 1;
        } else {
            for (size_t i = 0; i < bytes; i++)
                static_cast<uint8_t *>(frame)[i] = (uint8_t)random_next(&seed);
        }
    }

    static void reference(const void *made, const void *frame, void *result,
                          [[maybe_unused]] void *state)
    {
        auto call = [](auto &&...arguments) {
            static_assert(
                reference_takes<Workload, decltype(arguments)...>,
                "expected: static void reference([const data &,] const input *frame, output "
                "*result[, state &])");
            Workload::reference(arguments...);
        };
        const input *from = static_cast<const input *>(frame);
        output *to = static_cast<output *>(result);
        if constexpr (has_state)
            call_with_data<Workload>(made, call, from, to,
                                     *static_cast<typename Workload::state *>(state));
        else
            call_with_data<Workload>(made, call, from, to);
    }

    static gpusync_status relaunch(const pipeline_job *job, gpusync_pipeline *pipeline)
    {
        return gpusync::pipeline::start_server<Workload, gpusync::pipeline::relaunch>(
            pipeline, &job->options);
    }

    static size_t first_wrong(const void *found, const void *expected, size_t count)
    {
        size_t at = 0;
        while (at < count &&
               values_agree<output, Workload>(static_cast<const output *>(found) + at,
                                              static_cast<const output *>(expected) + at))
            at++;
        return at;
    }

    static constexpr pipeline_workload_host table()
    {
        pipeline_workload_host host = {
            authority_of<Workload>, set_up,     generate, nullptr, nullptr,
            sizeof(output),         first_wrong};
        if constexpr (gpusync::has_member::reference<Workload>)
            host.reference = reference;
        else
            host.relaunch = relaunch;
        return host;
    }
};
