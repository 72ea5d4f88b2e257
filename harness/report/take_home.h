// The lines to write, to run a section's quickest strategy in one's own program.
#pragma once

#include "report/section.h"

struct take_home {
    char *heading;       // NULL if there is nothing to take; the caller frees it
    const json_t *lines; // of code
};

// For the lowest latency at the section's first job.
struct take_home take_home_of(const struct section *section);
// NULL after the last.
const char *take_home_line(struct take_home code, size_t index);
