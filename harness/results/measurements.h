// The figures of one case, gathered over its timed repetitions.
#pragma once

#include "base/deadline.h"
#include "base/histogram.h"

struct measurements {
    uint64_t repetitions;
    json_t *times; // these three have a sample for each repetition, in microseconds
    json_t *host_times;
    json_t *median_latencies;
    json_t *metrics; // such a list for each name
    struct histogram *latencies;
    struct deadline_tally deadline;
    json_t *disturbed; // for each cause that could be watched, how many repetitions it met
};

void measurements_add(struct measurements *measured, const json_t *reply);
// The median of the times or else of the latencies; 0 if there are none.
double measurements_typical_us(const struct measurements *measured);
// Adds them to an element of "cases" in results.json.
void measurements_write(const struct measurements *measured, json_t *result);
