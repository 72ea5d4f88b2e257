#include "feeding/axes.h"

#include <math.h>
#include <sys/param.h>

enum { USUAL_COUNT = 2000, LEAST_USUAL_COUNT = 12, USUAL_RATE = 20000, USUAL_BURST = 8 };
static const double usual_paced_ns = 2e8;

const char *const arrival_names[] = {"back-to-back", "fixed", "poisson", "bursts", "trace", NULL};
const char *const competitor_names[] = {"none",           "compute", "memory", "compute-kernels",
                                        "memory-kernels", NULL};
const char *const isolation_names[] = {"none", "priority", "partition", NULL};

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

struct feeding feeding_from_axes(struct trial *trial)
{
    return (struct feeding){.arrivals = read_arrivals(trial),
                            .stall_ns = (uint64_t)trial_axis(trial, "stall") * 1000};
}

static int64_t usual_count(const struct arrivals *arrivals, int64_t heaviness)
{
    if (arrivals->trace.count)
        return (int64_t)arrivals->trace.count;
    int64_t count = USUAL_COUNT / heaviness;
    if (arrivals->mean_gap_ns > 0)
        count = MIN(count, (int64_t)ceil(usual_paced_ns / arrivals->mean_gap_ns));
    return roundup(MAX(count, LEAST_USUAL_COUNT), arrivals->burst);
}

void feeding_settle_count(struct trial *trial, struct feeding *feeding, const char *axis,
                          int64_t heaviness)
{
    feeding->packets =
        (uint32_t)trial_settle_axis(trial, axis, usual_count(&feeding->arrivals, heaviness));
    // More than the feeding can take; the host's waits are bounded, and name a real hang long
    // before.
    double seconds_each = 1e-3 * (double)heaviness + 2e-9 * feeding->arrivals.mean_gap_ns +
                          (trial_axis(trial, "competitor") ? 4e-3 : 0);
    feeding->generous_seconds =
        feeding->packets * seconds_each +
        1e-9 * (double)(arrivals_longest_gap_ns(&feeding->arrivals) + feeding->stall_ns);
}
