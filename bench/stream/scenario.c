// The stream scenario's axes, and what one repetition consists of.
#include "common/perturb.h"
#include "stream/competitor.h"
#include "stream/feeds.h"
#include "stream/floor.h"
#include "stream/workload.h"

#include <gpusync/random.h>
#include <math.h>
#include <sys/param.h>

enum { USUAL_PACKETS = 2000, FEWEST_USUAL_PACKETS = 12, MOST_SAMPLED_PACKETS = 100000 };
enum { USUAL_RATE = 20000, USUAL_BURST = 8, MOST_WARM_UP_PACKETS = 200, MOST_EVENTS = 1 << 20 };
static const double usual_paced_ns = 2e8;

static const char *const transports[] = {"mapped", "copy", "argument", NULL};
static const char *const patterns[] = {"back-to-back", "fixed", "poisson", "bursts", "trace", NULL};
static const char *const competitors[] = {"none", "compute", "memory", NULL};

static const struct axis axes[] = {
    {"packets", "packets in a repetition", AXIS_AUTOMATIC, 10, 1, 1000000000},
    {"events", "16-byte events in a packet", 32, 8, 1, MOST_EVENTS},
    {"transforms", "blocks that each read every packet", 60, 4, 1, 65535},
    {"threads", "threads in a block", AXIS_AUTOMATIC, AXIS_AUTOMATIC, 32, 1024, 32},
    {"depth", "buffers, and so packets in flight", 2, 2, 1, STREAM_MOST_DEPTH},
    {"work", "nanoseconds of compute for a packet", 0, 0, 0, 10000000},
    {"transport", "how a packet reaches the GPU", AXIS_AUTOMATIC, AXIS_AUTOMATIC,
     .choices = transports},
    {"arrivals", "when packets come", AXIS_AUTOMATIC, AXIS_AUTOMATIC, .choices = patterns,
     .optional = true},
    {"rate", "packets offered in a second", AXIS_AUTOMATIC, AXIS_AUTOMATIC, 1, 100000000,
     .optional = true},
    {"burst", "packets that come at once", AXIS_AUTOMATIC, AXIS_AUTOMATIC, 1, 1000000,
     .optional = true},
    {"deadline", "microseconds that a packet may take; 0 for none", 0, 0, 0, 100000000,
     .optional = true},
    {"stall", "microseconds for which the host stops, once", 0, 0, 0, 10000000, .optional = true},
    {"competitor", "a kernel that runs beside the strategy", .choices = competitors,
     .optional = true},
    {0},
};

enum stream_transport stream_settle_transport(struct trial *trial, enum stream_transport usual,
                                              unsigned supported)
{
    enum stream_transport chosen =
        (enum stream_transport)trial_settle_axis(trial, "transport", usual);
    if (!(supported >> chosen & 1))
        trial_fail(trial, VERDICT_SKIPPED, "this strategy has no %s transport", transports[chosen]);
    return chosen;
}

static enum arrival_pattern usual_pattern(const struct trial *trial)
{
    if (trial_trace(trial).count)
        return ARRIVE_TRACE;
    if (trial_axis(trial, "burst") != AXIS_AUTOMATIC)
        return ARRIVE_BURSTS;
    return trial_axis(trial, "rate") != AXIS_AUTOMATIC ? ARRIVE_FIXED : ARRIVE_BACK_TO_BACK;
}

static struct arrivals read_arrivals(struct trial *trial)
{
    struct arrivals arrivals = {
        .pattern = (enum arrival_pattern)trial_settle_axis(trial, "arrivals", usual_pattern(trial)),
        .burst = 1,
        .random = trial_seed(trial)};
    if (arrivals.pattern == ARRIVE_BURSTS)
        arrivals.burst = (uint32_t)trial_settle_axis(trial, "burst", USUAL_BURST);
    if (arrivals.pattern == ARRIVE_TRACE)
        arrivals.trace = trial_trace(trial);
    if (arrivals.pattern == ARRIVE_TRACE && !arrivals.trace.count)
        trial_fail(trial, VERDICT_SKIPPED, "arrivals=trace needs --trace FILE");
    else if (arrivals.pattern == ARRIVE_TRACE && trial_axis(trial, "rate") == AXIS_AUTOMATIC)
        arrivals.mean_gap_ns = trace_mean_gap_ns(arrivals.trace);
    else if (arrivals.pattern != ARRIVE_BACK_TO_BACK)
        arrivals.mean_gap_ns = 1e9 / (double)trial_settle_axis(trial, "rate", USUAL_RATE);
    return arrivals;
}

static struct stream_job read_shape(struct trial *trial, struct trace trace)
{
    uint32_t usual_length = (uint32_t)trial_axis(trial, "events") * STREAM_EVENT_WORDS;
    struct stream_job shape = {
        .transforms = (uint32_t)trial_axis(trial, "transforms"),
        .depth = (uint32_t)trial_axis(trial, "depth"),
        .capacity = trace.count ? 0 : usual_length,
        .work_ns = (uint32_t)trial_axis(trial, "work"),
    };
    for (size_t i = 0; i < trace.count; i++)
        shape.capacity = MAX(shape.capacity, traced_length(trace.arrivals[i], usual_length));
    uint32_t threads = MIN((shape.capacity / STREAM_EVENT_WORDS + 31) / 32 * 32, 1024);
    shape.threads = (uint32_t)trial_settle_axis(
        trial, "threads",
        stream_workload.threads ? stream_workload.threads(trial, threads) : threads);
    shape.state_bytes = stream_workload.state_bytes(&shape);
    return shape;
}

// Roughly how many times longer than a small packet this one takes. It only sizes the run.
static int64_t heaviness(const struct stream_job *shape)
{
    int64_t bytes = (int64_t)shape->capacity * 4;
    return 1 + bytes / 65536 + bytes * shape->transforms / (4 << 20) + shape->transforms / 256 +
           shape->work_ns / 10000;
}

static int64_t usual_packets(const struct stream_job *shape, const struct arrivals *arrivals)
{
    if (arrivals->trace.count)
        return (int64_t)arrivals->trace.count;
    int64_t packets = USUAL_PACKETS / heaviness(shape);
    if (arrivals->mean_gap_ns > 0)
        packets = MIN(packets, (int64_t)ceil(usual_paced_ns / arrivals->mean_gap_ns));
    return roundup(MAX(packets, FEWEST_USUAL_PACKETS), arrivals->burst);
}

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
    return session_finish(&session);
}

static bool run(struct trial *trial, const struct strategy *about)
{
    struct feeding feeding = {.arrivals = read_arrivals(trial),
                              .stall_ns = (uint64_t)trial_axis(trial, "stall") * 1000};
    struct session session = {.job = read_shape(trial, feeding.arrivals.trace),
                              .strategy = (const struct stream_strategy *)about};
    feeding.packets = (uint32_t)trial_settle_axis(trial, "packets",
                                                  usual_packets(&session.job, &feeding.arrivals));
    bool paced = feeding.arrivals.pattern != ARRIVE_BACK_TO_BACK;
    uint32_t first = paced ? warm_up_for(feeding.packets) : 0;
    if (!trial_ok(trial) || !pool_make(&session.pool, trial, &session.job, feeding.arrivals.trace,
                                       first, first + feeding.packets))
        return false;
    trial_set_deadline(trial, (uint64_t)trial_axis(trial, "deadline") * 1000);
    // Generous, since the host's waits are bounded and will name a real hang long before.
    trial_allow_seconds(
        trial, feeding.packets * (1e-3 * (double)heaviness(&session.job) +
                                  2e-9 * feeding.arrivals.mean_gap_ns) +
                   1e-9 * (double)(arrivals_longest_gap_ns(&feeding.arrivals) + feeding.stall_ns));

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

static void shake(struct trial *trial, uint64_t *random)
{
    uint32_t drawn = 32 * (uint32_t)awkward_number(random, 1, 8);
    int64_t threads = trial_prefer_axis(
        trial, "threads", stream_workload.threads ? stream_workload.threads(trial, drawn) : drawn);
    trial_prefer_axis(trial, "transforms", awkward_grid(trial, random, threads) - 1); // and a relay
    trial_prefer_axis(trial, "events", awkward_number(random, 1, 300));
    trial_prefer_axis(trial, "depth", awkward_number(random, 1, 5));
    trial_prefer_axis(trial, "packets", awkward_number(random, 1, 200));
    if (random_below(random, 4) == 0)
        trial_prefer_axis(trial, "transport", random_below(random, TRANSPORT_ARGUMENT + 1));
}

const struct scenario stream_scenario = {
    .name = "stream",
    .summary = "The host feeds packets to blocks, and each block answers every packet",
    .datum = "packet",
    .baseline = "relaunch",
    .axes = axes,
    .floor = {"host_round_trip", .bounds_latency = true, measure_host_round_trip},
    .most_traced_bytes = MOST_EVENTS * sizeof(uint32_t[STREAM_EVENT_WORDS]),
    .run = run,
    .shake = shake,
};
