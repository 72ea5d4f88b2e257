// What only NVML knows. It ships with the driver, and may be absent from a container.
#pragma once

#include <jansson.h>

// Such as "580.65"; or NULL without NVML.
const char *nvml_driver_release(void);
// Adds whether the device is "throttled" now, and how many "processes" use it, where NVML can tell.
void nvml_observe(int device, json_t *reply);
