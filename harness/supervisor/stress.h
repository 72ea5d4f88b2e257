// Searches for faults in one case of a sweep after another, and times none.
#pragma once

#include "supervisor/sweep.h"

void sweep_stress(struct sweep *sweep, int64_t usual_schedules, double usual_gpu_seconds);
