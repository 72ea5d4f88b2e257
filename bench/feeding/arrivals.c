#include "feeding/arrivals.h"

#include <gpusync/random.h>
#include <math.h>
#include <sys/param.h>

double trace_mean_gap_ns(struct trace trace)
{
    return (double)trace.arrivals[trace.count - 1].ns / (double)MAX(trace.count - 1, 1);
}

static double stretch_of(const struct arrivals *arrivals)
{
    double recorded = trace_mean_gap_ns(arrivals->trace);
    return recorded > 0 ? arrivals->mean_gap_ns / recorded : 0;
}

static double exponential(uint32_t random)
{
    return -log((random + 1.0) / 0x1p32);
}

uint64_t arrivals_next(struct arrivals *arrivals)
{
    uint64_t index = arrivals->drawn++;
    double gap = arrivals->mean_gap_ns;
    if (arrivals->pattern == ARRIVE_POISSON) {
        arrivals->latest_ns +=
            index ? gap * exponential((uint32_t)random_next(&arrivals->random)) : 0;
    } else if (arrivals->pattern == ARRIVE_TRACE) {
        size_t line = index % arrivals->trace.count;
        arrivals->latest_ns = gap * (double)(index - line) +
                              stretch_of(arrivals) * (double)arrivals->trace.arrivals[line].ns;
    } else {
        arrivals->latest_ns = gap * (double)(index - index % arrivals->burst);
    }
    return (uint64_t)(arrivals->latest_ns + 0.5);
}

uint64_t arrivals_longest_gap_ns(const struct arrivals *arrivals)
{
    double longest = arrivals->mean_gap_ns *
                     (arrivals->pattern == ARRIVE_POISSON ? exponential(0) : arrivals->burst);
    const struct arrival *recorded = arrivals->trace.arrivals;
    for (size_t i = 1; i < arrivals->trace.count; i++)
        longest =
            MAX(longest, stretch_of(arrivals) * (double)(recorded[i].ns - recorded[i - 1].ns));
    return (uint64_t)longest;
}
