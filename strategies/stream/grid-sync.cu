// One persistent cooperative kernel. Its relay block waits for the host's doorbell and stages the
// packet in device memory; the grid meets in grid.sync; every other block serves the packet.
//
// Ordering: the relay acquires the doorbell at system scope, and grid.sync carries that, with the
// staged packet, to every block.
// Progress: a cooperative launch keeps all blocks resident.
#include "relay.cuh"

#include <cooperative_groups.h>

static __global__ void serve_stream(stream_job job, packet_feed feed)
{
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    for (uint32_t number = 0;; number++) {
        if (is_relay(job))
            relay_packet(job, feed, number);
        grid.sync();
        if (!serve_staged(job, feed, number))
            return;
    }
}

static void *start(trial *trial, const stream_job *job, cudaStream_t stream)
{
    packet_feed *feed = open_direct_feed(trial, job);
    start_resident(trial, serve_stream, grid_with_relay(job, stream), *job, *feed);
    return feed;
}

static const stream_strategy grid_sync = {
    .about = {.name = "grid-sync",
              .summary = "A persistent cooperative kernel with grid.sync",
              .progress = PROGRESS_GUARANTEED,
              .needs = FEATURE_COOPERATIVE_LAUNCH},
    .open = start,
    .has_room = feed_has_room,
    .send = feed_send,
    .close = feed_close,
    .usual_transport = usual_direct_transport,
};
REGISTER_STRATEGY(stream_scenario, grid_sync)
