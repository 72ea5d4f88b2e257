// The data that a stream or barrier workload's set-up returns. They are made once in a process, and
// kept on both sides.
#pragma once

#include "common/user_workload.cuh"

#include <memory>

using user_setup_data = gpusync::setup_data<user_workload>;
static_assert(sizeof(user_setup_data) <= 4096,
              "setup's data may have 4 KiB; put more behind a pointer");

struct user_data_bytes {
    alignas(user_setup_data) char bytes[sizeof(user_setup_data)];
};

static user_data_bytes user_data_on_host;
static __constant__ user_data_bytes user_data_on_device;

static bool set_user_workload_up(trial *trial)
{
    static gpusync::setup_memory *memory;
    if (memory || !gpusync::has_member::setup<user_workload>)
        return true;
    return catch_setup_failure(trial, [] {
        auto own = std::make_unique<gpusync::setup_memory>();
        new (&user_data_on_host) user_setup_data(gpusync::set_up<user_workload>(*own));
        gpusync::require_cuda(
            cudaMemcpyToSymbol(user_data_on_device, &user_data_on_host, sizeof user_data_on_host),
            "copying setup's data");
        gpusync::require_cuda(cudaStreamSynchronize(nullptr), "copying setup's data");
        memory = own.release();
    });
}
