// --device with several GPUs: a supervisor for each, side by side.
#pragma once

#include "cli/options.h"

// It runs in a process of its own, on one device, and saves its results where the options say.
typedef enum exit_code device_part(const struct options *options, void *context);

// `present` counts the machine's devices. Each part gets a folder in `folder`, which may be NULL.
// Unless it refuses, it leaves the parts' results, joined.
enum exit_code run_on_each_device(const struct options *options, size_t present, const char *folder,
                                  device_part *part, void *context, json_t **results);
