// What bounds a wait on the device, and how the host learns that one gave up.
#pragma once

#include <stdint.h>

enum gpusync_alarm_kind { GPUSYNC_NO_ALARM, GPUSYNC_WAIT_EXPIRED, GPUSYNC_LAUNCH_FAILED };

// Written once, by the first thread to give up. Read `kind` first, with an acquire.
struct gpusync_alarm {
    uint32_t kind;
    uint32_t block;
    uint32_t thread;
    uint32_t detail; // the number that was waited for, or the launch's cudaError_t
    char what[64];
};

struct gpusync_watchdog {
    uint64_t patience_ns;
    uint32_t *gave_up;           // zeroed device memory: many blocks must not poll the host
    struct gpusync_alarm *alarm; // zeroed mapped memory
};
