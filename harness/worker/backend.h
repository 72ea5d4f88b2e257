// What differs between a worker for the GPU and one for the simulator. Each also defines
// trial_now_ns.
#pragma once

#include "worker/trial_state.h"

// {"devices": [...], "driver", "toolkit"}, or {"unusable": reason}.
json_t *backend_describe(void);

// Runs the trial, and adds to `reply` whatever only this backend knows.
void backend_run(struct trial *trial, const json_t *request, json_t *reply);

// Whether a launch waits for its kernel.
bool backend_launches_block(void);

// Lets a finding name the buffer at this address.
void backend_name_buffer(const void *buffer, const char *name);
