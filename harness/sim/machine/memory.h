// What lies at an address: an allocation, a variable, shared memory, or the host's own memory.
#pragma once

#include "sim/machine/shared_memory.h"
#include "sim/model/races.h"

enum space {
    SPACE_PRIVATE, // the thread's own stack, constants, kernel arguments
    SPACE_PAGEABLE,
    SPACE_SHARED,
    SPACE_VARIABLE, // a global, which may be __device__
    SPACE_DEVICE,
    SPACE_PINNED,
    SPACE_MANAGED,
    SPACE_STRAY, // between allocations, or freed
};

struct allocation {
    char *start;
    size_t bytes;
    enum space space;
    bool freed;
    const char *name;
    struct site site;
};

// What the simulator keeps for each word that has been touched.
struct word {
    struct word_history history;
    struct store *newest;
    uint32_t subject; // for parking
};

// Fresh memory holds rubbish, as a GPU's may.
enum { HEAP_BYTES = 256 << 20, RUBBISH = 0xcd };

void memory_begin(void);
struct allocation *memory_allocate(size_t bytes, enum space space);
// The last allocation that starts at or before this address, if it is in their range at all.
struct allocation *memory_allocation_at(uintptr_t address);
enum space memory_space_of(uintptr_t address, size_t bytes);
struct word *memory_word(uintptr_t address, enum space space);
