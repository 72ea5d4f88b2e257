// Builds one more worker, from one translation unit that holds a user's code.
#pragma once

#include "compile/simulator_build.h"

#include <sys/types.h>

struct worker_recipe {
    const char *title;    // for messages
    const char *prologue; // the unit's first lines
    const char *workload; // a line that includes the user's, as GPUSYNC_USER_WORKLOAD; or NULL
    const char *strategy; // the same for a strategy, which follows the prologue
    struct words sources; // ours, such as strategies/stream/graph.cu
    struct words flags;   // the user's -D and -I
    struct words files;   // the user's, as typed
    bool simulated;
    enum front_end_kind front_end; // if it is simulated
    bool launches_from_device;
    int sm; // the GPU's, such as 90
};

// Unless it is built, or was already, the user has been told why. The caller frees `program`.
enum build_outcome build_user_worker(const struct worker_recipe *recipe, char **program);

// Builds it in a silent child process. A later build_user_worker() waits for that and finds it in
// the cache, or else meets the same error and reports it.
pid_t start_building_ahead(const struct worker_recipe *recipe);
// Takes 0 for none.
void stop_building_ahead(pid_t builder);
