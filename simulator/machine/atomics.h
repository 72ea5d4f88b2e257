// Atomic and volatile accesses: each is a scheduling point, and gets a value that CUDA allows.
#pragma once

#include "simulator/machine/accesses.h"

// Of 1, 2, 4 or 8 bytes. `order` is one of the compiler's __ATOMIC_ values.
struct atomic {
    struct span span;
    int order;
    enum sim_scope scope;
};

struct update {
    uint64_t (*change)(uint64_t old, const void *context);
    const void *context;
    int idle_order; // applies if that changes nothing, as when a compare-and-swap fails
    enum late_effect late_effect; // applies if its result turns out to be unused
};

uint64_t atomic_load_value(struct atomic atomic);
void atomic_store_value(struct atomic atomic, uint64_t value);
// Returns the old value.
uint64_t atomic_update(struct atomic atomic, struct update update);
// The running thread ignores what its last update returned, so that update may land late.
void atomic_result_unused(void);
void atomic_fence(int order, enum sim_scope scope);

// A store in two halves, for a front end that learns the value only once it is in memory.
bool atomic_begin_store(struct atomic atomic);
void atomic_end_store(struct atomic atomic, uint64_t value);
