// Kernels: their attributes, their loading, and their launches.
#pragma once

#include "simulator/runtime/state.h"

// A kernel gets more than the usual only by asking.
enum { USUAL_SHARED_BYTES = 48 << 10, MOST_SHARED_BYTES = 227 << 10 };

// It lasts until the next call.
struct kernel *kernel_named(const void *identity);
cudaError_t kernel_launch(const struct launch *launch, cudaStream_t stream);
