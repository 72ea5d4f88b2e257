// __shared__ stands for thread_local, which gathers all such variables in one range of addresses.
// Every block uses that one range, and keeps its own copy of each page of it that it has touched.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_DYNAMIC_SHARED_BYTES = 48 << 10 };

struct block;

void shared_begin(void);
// Where in the program's shared variables this address is.
size_t shared_offset(uintptr_t address);
bool shared_holds(uintptr_t address);
// Gives the running block a page here, full of rubbish, unless it has one.
void shared_touch(uintptr_t address);
// Puts all of a block's pages in place, or for NULL the host's. It cannot wait for each access,
// since gcc does not report the reading of a struct that is passed by value.
void shared_restore(const struct block *block);
