// What the bus allows: for a word there and back, and for bytes on their way to the GPU.
#pragma once

#include <gpusync/trial.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MEBIBYTE_FLOOR "host_mebibyte"

bool measure_host_floors(struct trial *trial);
// For each of `count` pinned buffers of this size in turn, copied back to back with nothing else to
// do.
double ns_a_copy(struct trial *trial, const void *pinned, size_t bytes, uint32_t count);

#ifdef __cplusplus
}
#endif
