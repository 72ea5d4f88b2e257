// Spinning, sleeping and virtual time. A thread that polls in vain is parked until someone writes
// what it watches, or for a nap that doubles each time, so that a poll with a timeout does time
// out. Time leaps only when no thread can run, so a slow schedule alone never causes a timeout.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// What a thread can watch: these, or a word of memory. Words are numbered as they are first
// touched, since their addresses differ from run to run and a schedule must not.
enum { NO_SUBJECT, SUBJECT_CLOCK, SUBJECT_OPERATIONS, FIRST_WORD_SUBJECT };

uint64_t virtual_ns(void);

// The scheduling point before a read of `subject`, which will be `in_vain` if the thread has seen
// that value before.
void parking_poll(uint32_t subject, bool in_vain);
void parking_sleep(uint64_t ns);

// Something has changed, so the program is not hung. Wakes those who watch `subject`.
void parking_changed(uint32_t subject);
// The same for a change that nobody can be watching.
void parking_progress(void);

// For the scheduler: at each switch, and when no thread is ready. The latter reports a hang.
void parking_tick(void);
void parking_idle(void);
