// One thread waits for the host's doorbell, and tail-launches the frame's stages and then its own
// successor. Build with -rdc=true and link cudadevrt.
//
// Ordering: tail launches start in order, each after the whole of the one before, and see what it
// wrote. Progress: the only wait is for the host.
#pragma once

#include <gpusync/device_launch.cuh>
#include <gpusync/pipeline/launched.cuh>

namespace gpusync::pipeline
{

template <class Chain>
static __global__ void dispatch_frame(const typename launched_chain<Chain>::step *steps,
                                      uint32_t count, frame_cursor frame, gpusync_watchdog idling)
{
    const host_link link = steps->launch.link;
    if (!link.await_frame(frame.number, idling))
        return;
    bool launched = true;
    for (uint32_t i = 0; i < count && launched; i++) {
        stage_launch launch = steps[i].launch;
        if (i == 0)
            launch.input = link.input_of(frame);
        Chain::visit(steps[i].stage, [&](const auto &stage) {
            using Stage = std::decay_t<decltype(stage)>;
            launched =
                launch_succeeded(idling, "a stage",
                                 launch_from_device_sharing<stage_kernel<Stage, kernel_boundary>>(
                                     steps[i].blocks, Stage::threads, steps[i].shared_bytes,
                                     cudaStreamTailLaunch, stage, launch));
        });
    }
    if (launched)
        launch_succeeded(idling, "its successor",
                         launch_from_device<dispatch_frame<Chain>>(
                             1, 1, cudaStreamTailLaunch, steps, count, link.after(frame), idling));
}

struct dynamic_launch {
    static constexpr bool waits_on_device = true;

    template <class Chain>
    static frame_sender open(Chain &chain)
    {
        if constexpr (Chain::enqueues) {
            refuse_enqueued_stages();
        } else {
            const connection &host = chain.host;
            launched_chain<Chain> kernels(chain);
            frame_sender sender = doorbell_sender(host);
            const auto *steps = host.memory.uploaded(kernels.steps.data(), kernels.steps.size());
            cudaLaunchConfig_t one_thread = {1, 1, 0, kernels.stream};
            require_cuda(cudaLaunchKernelEx(&one_thread, dispatch_frame<Chain>, steps,
                                            (uint32_t)kernels.steps.size(), frame_cursor{},
                                            host.idling),
                         "a launch");
            return sender;
        }
    }
};

} // namespace gpusync::pipeline
