// What one repetition of the stream scenario consists of.
#include "stream/axes.h"
#include "stream/competitor.h"
#include "stream/floor.h"

#include <sys/param.h>

enum { MOST_SAMPLED_PACKETS = 100000, MOST_WARM_UP_PACKETS = 200 };

static uint32_t warm_up_for(uint32_t packets)
{
    return MIN(MIN((packets + 9) / 10, packets - 1), MOST_WARM_UP_PACKETS);
}

// Feeds the session once it is warm. Paced packets all count, so their warm-up comes on top.
static bool live(struct session session, struct trial *trial, struct feeding feeding,
                 bool (*feed)(struct session *, struct feeding))
{
    uint32_t warm_up = warm_up_for(feeding.packets);
    session.watch = watch_open(trial);
    if (feed == feed_as_they_arrive) {
        watch_extend(&session.watch, arrivals_longest_gap_ns(&feeding.arrivals) + feeding.stall_ns);
        feeding.packets += session.pool.first;
    }
    session.job.packets = feeding.packets;
    struct competitor *competitor =
        competitor_open(trial, (enum competitor_kind)trial_axis(trial, "competitor"));
    if (!session_open(&session))
        return false;
    if (!feed_until(&session, warm_up) || !session_drain(&session) ||
        !competitor_start(competitor) || !feed(&session, feeding) || !competitor_stop(competitor)) {
        session_explain(&session);
        return false;
    }
    if (competitor && feed == feed_as_they_arrive)
        trial_record_metric(trial, "competitor lost %", 100 * competitor_loss(competitor));
    if (!session_finish(&session))
        return false;
    if (session.job.pinned && feed == feed_buffers_full && trial_is_timed(trial) &&
        !feeding.arrivals.trace.count)
        trial_record_metric(trial, "% of memcpy",
                            100 *
                                ns_a_copy(trial, session.pool.words,
                                          session.pool.capacity * sizeof(uint32_t),
                                          session.pool.period) /
                                session.ns_a_packet);
    return trial_ok(trial);
}

static bool run(struct trial *trial, const struct strategy *about)
{
    struct feeding feeding;
    struct session session = {.strategy = (const struct stream_strategy *)about};
    stream_read_axes(trial, session.strategy, &session.job, &feeding);
    bool paced = feeding.arrivals.pattern != ARRIVE_BACK_TO_BACK;
    uint32_t first = paced ? warm_up_for(feeding.packets) : 0;
    if (!trial_ok(trial) || !pool_make(&session.pool, trial, &session.job, feeding.arrivals.trace,
                                       first, first + feeding.packets))
        return false;
    trial_set_deadline(trial, (uint64_t)trial_axis(trial, "deadline") * 1000);
    trial_allow_seconds(trial, stream_generous_seconds(&session.job, &feeding));

    if (!trial_is_timed(trial))
        return live(session, trial, feeding,
                    paced                    ? feed_as_they_arrive
                    : trial_is_shaken(trial) ? feed_fitfully
                                             : feed_buffers_full);
    // Only the figure that was asked about gets all of a very long run.
    struct feeding sample = feeding;
    sample.packets = MIN(feeding.packets, MOST_SAMPLED_PACKETS);
    if (paced || trial_axis(trial, "deadline"))
        return live(session, trial, sample, feed_buffers_full) &&
               live(session, trial, feeding, feed_as_they_arrive);
    return live(session, trial, sample, feed_as_they_arrive) &&
           live(session, trial, feeding, feed_buffers_full);
}

const struct scenario stream_scenario = {
    .name = "stream",
    .summary = "The host feeds packets to blocks, and each block answers every packet",
    .datum = "packet",
    .baseline = "relaunch",
    .axes = stream_axes,
    .floor = {"host_round_trip", .bounds_latency = true, measure_host_floors},
    .transfer = {MEBIBYTE_FLOOR, "events", sizeof(uint32_t[STREAM_EVENT_WORDS])},
    .most_traced_bytes = STREAM_MOST_EVENTS * sizeof(uint32_t[STREAM_EVENT_WORDS]),
    .run = run,
    .shake = stream_shake,
};
