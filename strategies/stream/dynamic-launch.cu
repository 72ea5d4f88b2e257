// One block waits for the host's doorbell, stages the packet in device memory, and launches a grid
// to serve it. Launches are tracked until their parent ends, and there is a limit to them, so after
// a batch the block hands over to a successor by tail launch.
//
// Ordering: a child sees what the launching thread saw, and children of one stream run in order.
// The last block of a child hands the buffer back, which frees the device's copy too.
// Progress: CUDA does not promise that a child starts while its parent still runs.
#include "relay.cuh"

#include <gpusync/device_launch.cuh>

constexpr uint32_t batch = 1024;

static __global__ void serve_packet(stream_job job, packet_ring ring, stream_packet packet)
{
    stream_serve(job, packet);
    ring.leave(packet.number, job.transforms);
}

static __global__ void dispatch(stream_job job, packet_feed feed, uint32_t first)
{
    for (uint32_t number = first; number < first + batch; number++) {
        located_packet staged = relay_packet(job, feed, number);
        if (staged.length == end_of_stream)
            return;
        __syncthreads();
        stream_packet packet = {staged.words, staged.length, number};
        if (threadIdx.x == 0)
            launch_succeeded(job.watchdog, "a packet's grid",
                             launch_from_device<serve_packet>(job.transforms, job.threads, nullptr,
                                                              job, feed.ring, packet));
    }
    if (threadIdx.x == 0)
        launch_succeeded(job.watchdog, "its successor",
                         launch_from_device<dispatch>(1, job.threads, cudaStreamTailLaunch, job,
                                                      feed, first + batch));
}

static void *start(trial *trial, const stream_job *job, cudaStream_t stream)
{
    packet_feed *feed = open_direct_feed(trial, job);
    if (preload(trial, serve_packet, job->threads) && preload(trial, dispatch, job->threads))
        CUDA_OK(trial, launch(dispatch, {1, job->threads, stream}, *job, *feed, 0));
    return feed;
}

static const stream_strategy dynamic_launch = {
    .about = {.name = "dynamic-launch",
              .summary = "One block waits, and launches each packet's grid from the device",
              .progress = PROGRESS_IN_PRACTICE,
              .needs = FEATURE_DYNAMIC_PARALLELISM,
              .relaunches = true},
    .open = start,
    .has_room = feed_has_room,
    .send = feed_send,
    .close = feed_close,
    .usual_transport = usual_direct_transport,
};
REGISTER_STRATEGY(stream_scenario, dynamic_launch)
