// A hint for memory that the host has just written and the GPU is about to read.
#pragma once

#include <stddef.h>

// Moves the first lines to the cache that all cores share, where the bus finds them sooner than in
// this core's own. An x86 processor without CLDEMOTE takes it for a no-op.
static inline void gpusync_offer_lines(const void *start, size_t bytes)
{
#if defined(__x86_64__) && !defined(__CUDA_ARCH__)
    enum { LINE_BYTES = 64, MOST_BYTES = 1024 };
    for (size_t offset = 0; offset < bytes && offset < MOST_BYTES; offset += LINE_BYTES)
        __asm__ volatile("cldemote %0" ::"m"(((const char *)start)[offset]) : "memory");
#else
    (void)start, (void)bytes;
#endif
}
