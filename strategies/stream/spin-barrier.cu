// One persistent kernel with a barrier written by hand. Its relay block waits for the host's
// doorbell and stages the packet in device memory; the blocks meet on one rising counter; every
// other block serves the packet.
//
// Ordering: the relay acquires the doorbell at system scope and releases its arrival at device
// scope; each block acquires the counter.
// Progress: the launch is cooperative. Merely fitting on the GPU does not promise residency.
#include "counters.cuh"
#include "relay.cuh"

static __global__ void serve_stream(stream_job job, packet_feed feed, rising_counters arrivals)
{
    for (uint32_t number = 0;; number++) {
        if (is_relay(job))
            relay_packet(job, feed, number);
        if (!counter_barrier(arrivals, number, job.watchdog) || !serve_staged(job, feed, number))
            return;
    }
}

static void *start(trial *trial, const stream_job *job, cudaStream_t stream)
{
    packet_feed *feed = open_direct_feed(trial, job);
    rising_counters arrivals = open_counters(trial, 1, "the barrier's counter");
    start_resident(trial, serve_stream, grid_with_relay(job, stream), *job, *feed, arrivals);
    return feed;
}

static const stream_strategy spin_barrier = {
    .about = {.name = "spin-barrier",
              .summary = "A persistent kernel with a hand-written barrier between blocks",
              .progress = PROGRESS_GUARANTEED,
              .needs = FEATURE_COOPERATIVE_LAUNCH},
    .open = start,
    .has_room = feed_has_room,
    .send = feed_send,
    .close = feed_close,
    .usual_transport = usual_direct_transport,
};
REGISTER_STRATEGY(stream_scenario, spin_barrier)
