// What a log of compute-sanitizer says.
#pragma once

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
