// The copy engine, which also does memsets.
#pragma once

#include "simulator/machine/accesses.h"
#include "simulator/machine/dispatcher.h"

struct copy {
    struct span to;
    struct span from; // of no bytes, for a memset
    uint8_t byte;
    bool frees_source; // which malloc gave
};

// The caller says what task->running follows, and submits it.
struct task *copy_new(const struct copy *copy, struct task_origin origin);
