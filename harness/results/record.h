// What is known of one case, gathered from its trials.
#pragma once

#include "plan/plan.h"
#include "results/measurements.h"

struct record {
    struct planned_case planned;
    size_t number;    // in the whole plan, from 1
    const char *tool; // of compute-sanitizer, or NULL
    bool stressed;    // under stress on a GPU, which draws the axes that are not `pinned`
    const json_t *pinned;
    enum verdict verdict;
    json_t *reply; // the latest
    int trials;
    int64_t checked;
    struct measurements measured;
    double seconds; // spent in the present worker process
};

void record_add_reply(struct record *record, json_t *reply);
// For a verdict that comes from outside the worker.
void record_overrule(struct record *record, enum verdict verdict, const char *message);
// As if an untimed case had never run.
void record_forget(struct record *record);
bool record_has_verdict(const struct record *record);
// For a control: "caught", "escaped", or "hidden" if a GPU need not show it. NULL if it was
// skipped.
const char *record_fate(const struct record *record);
// The median of a floor's times or else of its latencies; 0 if it was not measured.
double record_floor_us(const struct record *floor);
// An element of "cases" in results.json. `inputs` ends its replay command, and may be NULL.
json_t *record_to_json(const struct record *record, const char *backend, const char *inputs);
