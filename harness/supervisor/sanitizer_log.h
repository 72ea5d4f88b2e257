// What a log of compute-sanitizer says.
#pragma once

#include <stdbool.h>

struct sanitizer_report {
    enum {
        REPORTS_NOTHING,
        REPORTS_OWN_FAILURE,
        REPORTS_UNSUPPORTED,
        REPORTS_ERROR,
        REPORTS_RACE
    } kind;
    char *text; // its first lines, which name the kernel and the source line; the caller frees it
};

// The first fault in the program, or else the tool's first complaint of its own.
struct sanitizer_report sanitizer_log_read(const char *path);

// In CUDA 13.0 these crash, or raise false alarms, on a WHILE node whose kernels differ in shape.
// The tool may be NULL.
bool tool_mishandles_loops(const char *tool);
