// The host's own heap and stacks. They are checked only once there is a second host thread or a
// callback, and get their regions as they are touched.
#pragma once

#include "simulator/machine/state.h"

// The host's plain accesses to a larger array of its own are not checked, for speed.
enum { MOST_CHECKED_BYTES = 1 << 20 };

// For the host, at an address where memory_find has `found` NULL or a global. Returns the region
// in which to check the access, or NULL.
struct region *pageable_region(struct region *found, uintptr_t address, bool is_atomic);
// Whether it lies in a large array that pageable_region has lately passed over.
bool pageable_is_skipped(uintptr_t address);
// What has been done to this block of the heap says nothing of its next use.
void pageable_forget(void *block);
