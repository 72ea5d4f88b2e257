// Where a kernel's variables lie in its blocks' shared memory. As on the GPU, the first kibibyte is
// reserved, and dynamic memory comes last. There is a gap after each variable, to catch overruns.
#pragma once

#include "simulator/ptx/code.h"

enum { RESERVED_SHARED_START = 256, FIRST_SHARED_OFFSET = 1024, SHARED_GRANULE = 16 };

struct shared_layout {
    struct placed_variable {
        const struct variable *variable;
        uint32_t offset;
    } * variables;
    uint32_t variable_count;
    uint32_t static_bytes; // without the gaps
    uint32_t dynamic_offset;
    uint16_t *owners; // of each granule before that: a variable, from 1; or 0 for reserved memory
};

// For all that the kernel, and whatever it may call, can name. False if no GPU has so much.
bool shared_layout_plan(struct shared_layout *layout, const struct function *kernel);
uint32_t shared_layout_offset(const struct shared_layout *layout, struct variable *variable);
