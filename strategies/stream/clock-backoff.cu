// One persistent kernel that pauses between polls.
//
// With one poller it is spin-barrier with pauses. With all, there is no relay and no barrier: each
// block watches the host's doorbell and reads the packet itself. The bus serves such reads one
// after another, so there a pause can shorten the wait instead of lengthening it.
//
// Ordering: as in spin-barrier; or each block acquires the doorbell at system scope.
// Progress: a cooperative launch keeps all blocks resident.
#include "backoff_axes.cuh"
#include "counters.cuh"
#include "relay.cuh"

static __global__ void one_polls(stream_job job, packet_feed feed, rising_counters arrivals,
                                 backoff pause)
{
    for (uint32_t number = 0;; number++) {
        if (is_relay(job))
            relay_packet(job, feed, number, pause);
        if (!counter_barrier(arrivals, number, job.watchdog, pause) ||
            !serve_staged(job, feed, number))
            return;
    }
}

static __global__ void all_poll(stream_job job, packet_feed feed, backoff pause)
{
    for (uint32_t number = 0;; number++) {
        located_packet packet = await_doorbell(job, feed, number, pause);
        if (packet.length == end_of_stream)
            return;
        stream_serve(job, {feed.copied ? feed.on_device.for_packet(number)->words() : packet.words,
                           packet.length, number});
        feed.ring.leave(number, job.transforms);
    }
}

enum pollers { POLLERS_ONE, POLLERS_ALL };
static const char *const poller_names[] = {"one", "all", nullptr};

static void *start(trial *trial, const stream_job *job, cudaStream_t stream)
{
    packet_feed *feed = open_direct_feed(trial, job);
    rising_counters arrivals = open_counters(trial, 1, "the barrier's counter");
    backoff pause = backoff_from_axes(trial);
    if (trial_axis(trial, "pollers") == POLLERS_ALL)
        start_resident(trial, all_poll, {job->transforms, job->threads, stream}, *job, *feed,
                       pause);
    else
        start_resident(trial, one_polls, grid_with_relay(job, stream), *job, *feed, arrivals,
                       pause);
    return feed;
}

static const axis axes[] = {
    pause_axis(100),
    timer_axis,
    {.name = "pollers", .summary = "which blocks poll the host", .choices = poller_names},
    {},
};

static const stream_strategy clock_backoff = {
    .about = {.name = "clock-backoff",
              .summary = "A persistent kernel that pauses between polls",
              .progress = PROGRESS_GUARANTEED,
              .needs = FEATURE_COOPERATIVE_LAUNCH,
              .axes = axes},
    .open = start,
    .has_room = feed_has_room,
    .send = feed_send,
    .close = feed_close,
    .usual_transport = usual_direct_transport,
};
REGISTER_STRATEGY(stream_scenario, clock_backoff)
