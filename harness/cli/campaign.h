// The steps that every command which runs cases takes before and after them.
#pragma once

#include "cli/options.h"
#include "supervisor/sweep.h"

struct purpose {
    double usual_timeout_seconds;
    bool stresses;            // on a GPU
    const char *const *tools; // of compute-sanitizer, up to a NULL; or NULL
};

struct campaign {
    struct backend backend;
    struct plan plan;
    struct purpose purpose;
    json_t *trace;
    struct sweep sweep;
};

// The folder that -o names, or a new one under runs/. The caller frees the path.
char *campaign_folder(const struct options *options);
// Opens the backend, and checks all of the user's input.
enum exit_code campaign_plan(struct campaign *campaign, const struct options *options,
                             struct purpose purpose);
// Begins the sweep. `folder` takes results.json, and may be NULL.
enum exit_code campaign_begin(struct campaign *campaign, const struct options *options,
                              const char *folder);
enum exit_code campaign_exit_code(const struct campaign *campaign);
