// The host's side of bounded waiting: one stream of device work, and whether it is still healthy.
#pragma once

#include <gpusync/device.h>
#include <gpusync/watchdog.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { SETUP_SECONDS = 120 }; // for a workload's own set-up, which may load large files

struct watch {
    struct trial *trial;
    cudaStream_t stream;
    struct gpusync_watchdog watchdog;
    bool is_refilled; // by another thread, which may be late: an idle stream is then no fault
};

// Puts a whole job in the stream, with nothing left to allocate or load.
struct enqueuer {
    cudaError_t (*enqueue)(void *self);
    void *self;
};

struct timing {
    uint64_t elapsed_ns;
    uint64_t enqueuing_ns;
};

struct host_wait {
    const char *what;
    uint32_t number;
    uint32_t polls;
    uint64_t since_ns;
    uint64_t last_look_ns;
    bool saw_idle;
};

struct watch watch_open(struct trial *trial);
// Lets every wait last this much longer, for a host that is meant to pause.
void watch_extend(struct watch *watch, uint64_t ns);
// For the body of a host spin loop. False, with a verdict, once waiting has become pointless.
bool watch_keep_waiting(const struct watch *watch, struct host_wait *wait);
// Waits for the stream, whose work may take `busy_seconds` on top of any one wait. False, with a
// verdict, if anything on the device failed or gave up.
bool watch_finish(const struct watch *watch, double busy_seconds);
// The same after enqueuing the job, with the time that both took.
bool watch_timed(const struct watch *watch, struct enqueuer job, double busy_seconds,
                 struct timing *timing);
void timing_record(struct trial *trial, struct timing timing, uint64_t data);

#ifdef __cplusplus
}
#endif
