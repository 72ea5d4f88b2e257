#include "stream/axes.h"

#include "common/perturb.h"
#include "stream/workload.h"

#include <gpusync/random.h>
#include <math.h>
#include <sys/param.h>

enum { USUAL_PACKETS = 2000, FEWEST_USUAL_PACKETS = 12 };
enum { USUAL_RATE = 20000, USUAL_BURST = 8 };
static const double usual_paced_ns = 2e8;

static const char *const transports[] = {"mapped", "copy", "argument", "in-place", NULL};
static const char *const patterns[] = {"back-to-back", "fixed", "poisson", "bursts", "trace", NULL};
static const char *const readings[] = {"whole", "slices", NULL};
static const char *const sources[] = {"pageable", "pinned", NULL};
static const char *const competitors[] = {"none", "compute", "memory", NULL};

const struct axis stream_axes[] = {
    {"packets", "packets in a repetition", AXIS_AUTOMATIC, 10, 1, 1000000000},
    {"events", "16-byte events in a packet", 32, 8, 1, STREAM_MOST_EVENTS},
    {"transforms", "blocks that each read every packet", 60, 4, 1, 65535},
    {"threads", "threads in a block", AXIS_AUTOMATIC, AXIS_AUTOMATIC, 32, 1024, 32},
    {"depth", "buffers, and so packets in flight", 2, 2, 1, STREAM_MOST_DEPTH},
    {"work", "nanoseconds of compute for a packet", 0, 0, 0, 10000000},
    {"transport", "how a packet reaches the GPU", AXIS_AUTOMATIC, AXIS_AUTOMATIC,
     .choices = transports},
    {"reading", "what each block reads of a packet", .choices = readings, .optional = true},
    {"source", "the memory that packets come in", .choices = sources, .optional = true},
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

// One for each event of the packet, which a relay may have to fetch alone. In place a block reads
// only its share, and a large block answers sooner if each thread has several loads in flight.
static uint32_t usual_threads(const struct stream_job *shape, bool in_place)
{
    struct stream_packet longest = {NULL, shape->capacity};
    uint32_t events =
        (in_place ? stream_share(shape, longest, 0) : longest).length / STREAM_EVENT_WORDS;
    uint32_t threads =
        in_place ? MAX(MIN(events, 256), howmany(events, STREAM_LOADS_IN_FLIGHT)) : events;
    return MIN(howmany(threads, 32) * 32, 1024);
}

static struct stream_job read_shape(struct trial *trial, const struct stream_strategy *strategy,
                                    struct trace trace)
{
    uint32_t usual_length = (uint32_t)trial_axis(trial, "events") * STREAM_EVENT_WORDS;
    struct stream_job shape = {
        .transforms = (uint32_t)trial_axis(trial, "transforms"),
        .depth = (uint32_t)trial_axis(trial, "depth"),
        .capacity = trace.count ? 0 : usual_length,
        .work_ns = (uint32_t)trial_axis(trial, "work"),
        .sliced = trial_axis(trial, "reading"),
        .pinned = trial_axis(trial, "source"),
    };
    for (size_t i = 0; i < trace.count; i++)
        shape.capacity = MAX(shape.capacity, traced_length(trace.arrivals[i], usual_length));
    if (strategy->usual_transport)
        trial_settle_axis(trial, "transport", strategy->usual_transport(&shape));
    uint32_t threads = usual_threads(&shape, trial_axis(trial, "transport") == TRANSPORT_IN_PLACE);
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

void stream_read_axes(struct trial *trial, const struct stream_strategy *strategy,
                      struct stream_job *shape, struct feeding *feeding)
{
    feeding->arrivals = read_arrivals(trial);
    feeding->stall_ns = (uint64_t)trial_axis(trial, "stall") * 1000;
    *shape = read_shape(trial, strategy, feeding->arrivals.trace);
    feeding->packets =
        (uint32_t)trial_settle_axis(trial, "packets", usual_packets(shape, &feeding->arrivals));
}

double stream_generous_seconds(const struct stream_job *shape, const struct feeding *feeding)
{
    return feeding->packets *
               (1e-3 * (double)heaviness(shape) + 2e-9 * feeding->arrivals.mean_gap_ns) +
           1e-9 * (double)(arrivals_longest_gap_ns(&feeding->arrivals) + feeding->stall_ns);
}

void stream_shake(struct trial *trial, uint64_t *random)
{
    uint32_t drawn = 32 * (uint32_t)awkward_number(random, 1, 8);
    int64_t threads = trial_prefer_axis(
        trial, "threads", stream_workload.threads ? stream_workload.threads(trial, drawn) : drawn);
    trial_prefer_axis(trial, "transforms", awkward_grid(trial, random, threads) - 1); // and a relay
    trial_prefer_axis(trial, "events", awkward_number(random, 1, 300));
    trial_prefer_axis(trial, "depth", awkward_number(random, 1, 5));
    trial_prefer_axis(trial, "packets", awkward_number(random, 1, 200));
    trial_prefer_axis(trial, "reading", random_below(random, 4) == 0);
    trial_prefer_axis(trial, "source", random_below(random, 4) == 0);
    if (random_below(random, 4) == 0)
        trial_prefer_axis(trial, "transport", random_below(random, TRANSPORT_IN_PLACE + 1));
}
