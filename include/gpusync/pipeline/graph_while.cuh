// One graph launch, with the first frame, for all of them. A WHILE node repeats the stages, and
// then one thread that waits for the host's next doorbell. Stages may be unchanged kernels, and the
// host launches no more.
//
// Ordering: the waiting kernel acquires the doorbell at system scope, and a node sees all that the
// node before it wrote. Progress: the only wait is for the host, and nothing else has to be
// resident meanwhile.
#pragma once

#include <gpusync/graph_loop.cuh>
#include <gpusync/pipeline/launched.cuh>
#include <utility>

namespace gpusync::pipeline
{

struct awaited_frame {
    frame_cursor next;
    const char *input;
};

static __global__ void await_next_frame(host_link link, gpusync_watchdog idling,
                                        awaited_frame *awaited, graph_loop loop)
{
    frame_cursor frame = awaited->next;
    *awaited = {link.after(frame), link.input_of(frame)};
    if (!link.await_frame(frame.number, idling))
        loop.stop();
}

struct graph_while {
    static constexpr bool waits_on_device = true;

    template <class Chain>
    static frame_sender open(Chain &chain)
    {
        const connection &host = chain.host;
        launched_chain<Chain> kernels(chain);
        frame_sender sender = doorbell_sender(host);
        awaited_frame first = {host.link.after({}), host.link.input_of({})};
        awaited_frame *awaited = host.memory.uploaded(&first, 1);
        blocks_at_once(host.memory, await_next_frame, 1, 0);
        cudaLaunchConfig_t one_thread = {1, 1, 0, kernels.stream};
        graph_loop loop = {};

        require_cuda(loop.begin_body(kernels.stream), "making a WHILE node");
        cudaError_t status = kernels.enqueue(nullptr, &awaited->input);
        if (status == cudaSuccess)
            status = cudaLaunchKernelEx(&one_thread, await_next_frame, host.link, host.idling,
                                        awaited, loop);
        cudaError_t ended = loop.end_body(kernels.stream);
        require_cuda(status != cudaSuccess ? status : ended, "capturing the stages");
        cudaGraphExec_t ready = ready_graph(host, loop.graph);
        return [=, stream = kernels.stream](frame_cursor frame) mutable {
            cudaError_t sent = sender(frame);
            return sent == cudaSuccess && ready
                       ? cudaGraphLaunch(std::exchange(ready, nullptr), stream)
                       : sent;
        };
    }
};

} // namespace gpusync::pipeline
