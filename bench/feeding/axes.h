// The axes of every scenario that the host feeds.
#pragma once

#include "feeding/feeds.h"

extern const char *const arrival_names[];
extern const char *const competitor_names[];
extern const char *const isolation_names[];

// clang-format off
#define FEEDING_AXES(datum) \
    {"arrivals", "when " datum "s come", AXIS_AUTOMATIC, AXIS_AUTOMATIC, .choices = arrival_names, \
     .optional = true}, \
    {"rate", datum "s offered in a second", AXIS_AUTOMATIC, AXIS_AUTOMATIC, 1, 100000000, \
     .optional = true}, \
    {"burst", datum "s that come at once", AXIS_AUTOMATIC, AXIS_AUTOMATIC, 1, 1000000, \
     .optional = true}, \
    {"deadline", "microseconds that a " datum " may take; 0 for none", 0, 0, 0, 100000000, \
     .optional = true}, \
    {"stall", "microseconds for which the host stops, once", 0, 0, 0, 10000000, .optional = true}, \
    {"competitor", "other work that runs beside the strategy", .choices = competitor_names, \
     .optional = true}, \
    {"isolation", "what keeps the strategy apart from that", .choices = isolation_names, \
     .optional = true}, \
    {"partition", "SMs that the strategy has to itself", AXIS_AUTOMATIC, AXIS_AUTOMATIC, 1, 4096, \
     .optional = true}
// clang-format on

// All but how many data there are.
struct feeding feeding_from_axes(struct trial *trial);
// Settles the axis that counts them. `heaviness` is roughly how many times longer than a small
// packet one takes.
void feeding_settle_count(struct trial *trial, struct feeding *feeding, const char *axis,
                          int64_t heaviness);
