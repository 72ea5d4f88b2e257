// What the host's locks, condition variables and futexes are made of. An object is any address.
#pragma once

#include "simulator/machine/state.h"

#define NO_DEADLINE UINT64_MAX
#define ALL_WAITERS UINT32_MAX

// On its thread's stack.
struct host_wait {
    const void *object;
    struct thread *thread;
    bool is_woken;
    struct host_wait *next;
};

// What the machine knows of an object, beside what is in it.
struct host_object {
    const void *address;
    struct clock clock; // of all that have released it
    uint32_t holder;    // the actor that last took it, if it is a lock
    uint32_t held_site;
};

struct host_object *host_object_at(const void *address);
// Whoever acquires it afterwards knows what the running thread has done.
void host_release(const void *object);
void host_acquire(const void *object);

// False if the deadline came first.
bool host_wait(const void *object, enum wait wait, uint64_t deadline_ns);
// Wakes any `most` of its waiters, and returns how many there were.
uint32_t host_wake(const void *object, uint32_t most);
// NULL unless the thread is in host_wait.
const struct host_wait *host_wait_of(const struct thread *thread);
