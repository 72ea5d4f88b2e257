// The program's threads on the host, and the callbacks that its streams run there.
#pragma once

#include "simulator/machine/dispatcher.h"
#include "simulator/machine/os_threads.h"

enum { MOST_HOST_THREADS = 1024 }; // at one time

struct host_thread {
    struct thread thread;
    struct os_thread os_thread;
    bool is_detached;
    bool has_ended;
};

// It runs `function` as native code, in a thread of its own whose `task` is this. The caller says
// what task->running follows, and submits it.
struct task *host_task_new(void (*function)(void *), void *argument, struct task_origin origin);

// It knows what the running thread has done. `stack_bytes` may be 0.
struct host_thread *host_thread_start(void *(*start)(void *), void *argument, size_t stack_bytes);
// NULL unless it is still to be joined, or is detached and runs.
struct host_thread *host_thread_find(pthread_t id);
// For one that has ended. The running thread learns what it did, and gets its result.
void *host_thread_join(struct host_thread *ended);
// The process is exiting, which is the end of all the program's threads but the running one.
void host_threads_stop(void);
