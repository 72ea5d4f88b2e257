// Runs a program that build_for_simulator made.
#pragma once

#include "base/base.h"
#include "base/exit_codes.h"
#include "plan/shard.h"
#include "simulator/explore/explore.h"

struct simulation {
    struct words arguments; // from the program's name on
    int64_t seed;
    int64_t schedules;
    double seconds; // 0 for no limit
    int64_t resident;
    bool strict;
    int64_t devices;      // 0 for one
    const char *preloads; // libraries in the folder, as for LD_PRELOAD; may be NULL
    double cpu_seconds;   // 0 for no limit
    int64_t jobs;         // 0 for every core
    struct shard shard;
};

// What the last schedule printed is left in `folder`/output. There is a result only if all is well.
// After an interrupt it counts the schedules that had passed.
enum exit_code simulate(const struct simulation *simulation, const char *folder,
                        struct exploration_result *result);
