// A thread that polls in vain is parked until someone writes what it watches, or for a nap that
// doubles each time, so that a poll with a timeout does time out.
#pragma once

#include "simulator/machine/state.h"

// What a thread can watch: these, or memory.
enum { NO_SUBJECT, SUBJECT_CLOCK, SUBJECT_OPERATIONS };

static inline uint64_t subject_at(const struct region *region, uintptr_t address)
{
    return (uint64_t)region->number << 32 | (address / 8 - region->start / 8);
}

// The scheduling point before a read of `subject`, which is `in_vain` if the thread has seen that
// value before.
void spin_poll(uint64_t subject, bool in_vain);
// The same for memory, which a hang then names.
void spin_poll_memory(struct span span, bool in_vain);
// The running thread has missed a value, and must look again before it may be parked.
void spin_look_again(void);
void spin_sleep(uint64_t ns);
// Waits a little for a change of `subject`, and returns whether there was one.
bool spin_linger(uint64_t subject);
// The virtual time, read as a poll.
uint64_t spin_read_clock(void);

// Something has changed, so the program is not hung. Wakes those who watch `subject`.
void spin_changed(uint64_t subject);
// The same for a change that nobody can be watching.
void spin_progress(void);
