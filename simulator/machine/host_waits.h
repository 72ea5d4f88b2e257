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
    struct holder {
        bool exists;
        uint32_t actor;
        uint32_t site;
    } holder; // who last took it, if it is a lock
};

struct host_object *host_object_at(const void *address);
// Whoever acquires it afterwards knows what the running thread has done.
void host_release(const void *object);
void host_acquire(const void *object);

// False if the deadline came first.
bool host_wait(const void *object, enum wait wait, uint64_t deadline_ns);
// Wakes any `most` of its waiters, and returns how many there were.
uint32_t host_wake(const void *object, uint32_t most);
// Wakes them all. They and the running thread acquire it, as it is now.
void host_leave_together(const void *object);
// For a call that should not wait. A loop of them must let time pass, so each takes a moment.
uint64_t deadline_of_attempt(void);

// `attempt` returns 0, EBUSY or another error. This returns 0, ETIMEDOUT or that error.
int host_lock(void *lock, int (*attempt)(void *lock), uint64_t deadline_ns);
void host_unlock(const void *lock);

// NULL unless the thread is in host_wait.
const struct host_wait *host_wait_of(const struct thread *thread);
