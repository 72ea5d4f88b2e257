// Threads as fibers, and the hostile scheduler that picks which one runs.
#pragma once

#include "sim/machine/fiber.h"
#include "sim/model/races.h"

// Threads that are favoured or starved together: a block, or one thread that is not on the device.
struct group {
    struct thread **ready;
    uint32_t ready_count;
    uint32_t place; // among the groups that have a ready thread
    int64_t priority;
    bool starved;
    uint64_t progress;
};

enum thread_state { THREAD_READY, THREAD_PARKED, THREAD_BLOCKED, THREAD_DONE };

// Kept by parking.c.
struct spin {
    uint64_t wake_at;
    uint64_t watched; // a bit for each hash of a subject that it polls
    uint64_t lap_began;
    uint32_t anchor;
    uint32_t lap_length;
    uint32_t lap_limit;
    uint32_t naps;
    uint64_t group_progress;
    uintptr_t address; // the memory that it last polled in vain
    uint64_t value;
};

struct thread {
    struct actor actor; // first, so that an access leads back to its thread
    const char *name;   // off the device
    struct block *block;
    uint32_t rank; // in the block
    struct sim_size position;
    struct group *group;
    enum thread_state state;
    const char *waits_for;
    void (*body)(void *context);
    void *context;
    struct fiber fiber;
    char *stack_top;
    void *entry_frame;
    const struct site *fixed_site; // for a copy, where it was enqueued
    struct spin spin;
    const void *meeting; // the barrier that it is blocked in
    uint32_t meeting_mask;
    uint64_t brought;
    const void *received;
    int last_error;
    uint32_t plain_streak;
    struct thread *next; // of all threads, newest first
};

extern struct thread *current;
extern struct thread *all_threads;

// The caller becomes the host thread.
void threads_begin(void *stack_top);
// Numbers for `count` threads, which a clock can then cover as one range.
uint32_t thread_ids_reserve(uint64_t count);
struct group *group_new(uint32_t size);
// For a thread whose actor, group, body and context are set.
void thread_start(struct thread *thread);
// A thread of its own that is not on the device, and begins knowing `clock`.
struct thread *thread_start_agent(const char *name, const struct clock *clock, void (*body)(void *),
                                  void *context);

// A point where another thread may run.
void thread_yield(void);
// The same, for a thread that has had more than its share.
void thread_give_way(void);
void thread_suspend(enum thread_state state, const char *waits_for);
void thread_wake(struct thread *thread);
// Whether a load should try for an older value.
bool schedule_wants_stale(void);
