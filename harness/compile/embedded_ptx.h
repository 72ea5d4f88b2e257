// The plain PTX inside an object that nvcc made. The object has a NUL after its last byte.
#pragma once

#include "base/base.h"

// Whether it calls a function that is neither its own nor the device runtime's.
bool ptx_calls_another_file(const char *object, size_t bytes);
// Does to its source files' names what -fdebug-prefix-map does, for which nvcc has no option. Each
// map is OLD=NEW, and the last that fits counts.
void ptx_map_file_names(char *object, size_t bytes, struct words maps);
