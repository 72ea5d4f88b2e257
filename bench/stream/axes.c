#include "stream/axes.h"

#include "common/stress.h"
#include "feeding/axes.h"
#include "stream/pool.h"
#include "stream/workload.h"

#include <gpusync/random.h>
#include <sys/param.h>

static const char *const transports[] = {"mapped", "copy", "argument", "in-place", NULL};
static const char *const readings[] = {"whole", "slices", NULL};
static const char *const sources[] = {"pageable", "pinned", NULL};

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
    FEEDING_AXES("packet"),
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

void stream_read_axes(struct trial *trial, const struct stream_strategy *strategy,
                      struct stream_job *shape, struct feeding *feeding)
{
    *feeding = feeding_from_axes(trial);
    *shape = read_shape(trial, strategy, feeding->arrivals.trace);
    feeding_settle_count(trial, feeding, "packets", heaviness(shape));
}

void stream_draw_shape(struct trial *trial, uint64_t *random)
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
