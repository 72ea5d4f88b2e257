// When each packet is meant to arrive. It is worked out as it is needed, so memory stays flat.
#pragma once

#include <gpusync/trial.h>

enum arrival_pattern {
    ARRIVE_BACK_TO_BACK, // each when the one before has been answered
    ARRIVE_FIXED,
    ARRIVE_POISSON,
    ARRIVE_BURSTS,
    ARRIVE_TRACE,
};

struct arrivals {
    enum arrival_pattern pattern;
    double mean_gap_ns;
    uint32_t burst;
    struct trace trace; // stretched to the mean gap, and repeated as often as needed
    uint64_t random;
    uint64_t drawn;
    double latest_ns;
};

// The trace's own, which is also the gap between two laps of it.
double trace_mean_gap_ns(struct trace trace);

// Nanoseconds after the first arrival.
uint64_t arrivals_next(struct arrivals *arrivals);
uint64_t arrivals_longest_gap_ns(const struct arrivals *arrivals);
