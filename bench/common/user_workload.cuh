// Takes in the file that --workload names.
#pragma once

#include <cuda_runtime.h>
#include <gpusync/setup_memory.cuh>
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#include GPUSYNC_USER_WORKLOAD

#include "common/workload_members.cuh"

using user_workload = workload; // the file must define `struct workload`
