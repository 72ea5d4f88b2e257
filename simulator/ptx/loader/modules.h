// The PTX that a program carries.
#pragma once

#include "simulator/ptx/code.h"

// What nvcc registers for a file, or for the files of one device link.
struct fatbin_wrapper {
    int magic, version;
    const void *fatbin;
    const void *const *linked; // from version 2, up to a NULL
};

// Decodes what is in the fat binaries of the program, and of its libraries that use the shared
// runtime. It is first called before any schedule, so that all share the work and findings can be
// named; and again for whatever has been opened since.
void ptx_load_modules(void);
// NULL if none of its PTX has that name.
const struct symbol *wrapper_symbol(const struct fatbin_wrapper *wrapper, const char *name);
