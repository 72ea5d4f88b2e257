// How a call of the runtime begins, and how it fails.
#pragma once

#include "simulator/machine/entry.h"
#include "simulator/runtime/state.h"

#define RUNTIME_CALL                                                                               \
    SIM_ENTRY;                                                                                     \
    if (from_program)                                                                              \
    machine.current->call = __func__

// Keeps an error for cudaGetLastError and for the report, and returns it.
cudaError_t outcome(cudaError_t status);
// The same for a launch. If the program ignores the status, it must fetch the error.
cudaError_t launch_outcome(cudaError_t status, enum refusal refusal);
// The program ignores what the launch that it has just made returned.
void launch_status_unused(void);
// A finding, if the handle has been destroyed: CUDA may crash, or act on another.
void check_not_destroyed(bool is_destroyed, const char *what);
