// Each host thread but the first has a real pthread, so that thread_local, errno and exceptions
// are its own. Only the one that holds the baton runs. All fibers run on the process's first
// thread.
#pragma once

#include "simulator/machine/state.h"

#include <pthread.h>
#include <semaphore.h>

struct os_thread {
    pthread_t id;
    sem_t baton;
    void *(*start)(void *);
    void *argument;
    void (*on_end)(void);
    uint32_t destructor_rounds;
};

// When `thread` is first scheduled, it runs `start` as the program's code, then its thread-local
// destructors, then `on_end`. That must switch away for good. Returns 0 or pthread_create's error.
int os_thread_start(struct thread *thread, struct os_thread *os_thread, size_t stack_bytes);
// Either may be NULL, for the first thread. Returns when the baton has come back.
void os_thread_pass_baton(struct os_thread *from, struct os_thread *to);
// For one that has ended. Its id may then be used again. Returns its result.
void *os_thread_reap(struct os_thread *os_thread);
