// A worker process, started when it is first asked something and replaced when it fails.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <sys/types.h>

struct worker {
    char *program;
    const char *const *launcher; // a command to run it under, ending with NULL; or NULL
    pid_t process;               // 0 while none runs
    int channel;
    bool holds_device; // this process has run a trial
};

// Sends a request and returns the reply. If the worker dies, or is silent for `timeout_seconds`,
// the reply is {"verdict", "message"} and says so. If the user interrupts, it is what the worker
// had found so far, or NULL.
json_t *worker_ask(struct worker *worker, const json_t *request, double timeout_seconds);
// Both return once the process, and so its CUDA context, is gone. The first gives its wait status.
int worker_stop(struct worker *worker);
void worker_kill(struct worker *worker);
