// The steps that every command which runs cases takes before and after them.
#pragma once

#include "cli/options.h"
#include "supervisor/sweep.h"

struct purpose {
    double usual_timeout_seconds;
    bool times;               // on a GPU
    bool stresses;            // the same
    bool saves_only_if_asked; // with -o
    const char *const *tools; // of compute-sanitizer, up to a NULL; or NULL
    void (*run_cases)(struct sweep *sweep);
};

// Checks all of the user's input, runs the cases on each device that the options name, and shows
// the results.
enum exit_code campaign(const struct options *options, struct purpose purpose);
