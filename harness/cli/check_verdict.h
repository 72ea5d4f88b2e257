// What `gpusync check` prints and saves once the simulator has stopped.
#pragma once

#include "cli/options.h"
#include "simulator/explore/explore.h"

struct checked {
    const struct options *options;
    struct words files;
    const char *build_folder;
    const struct exploration_result *result;
    bool is_whole; // or else it was interrupted, and the result only counts schedules that passed
};

enum exit_code conclude_check(struct checked checked);
