// Choosing uniformly almost never lets one block get far ahead, which most faults need. So each
// seed draws its own policy: strict priorities that change now and then (as in PCT), some groups
// starved, or plain chance; with long or short turns, and few or many stale loads.
#include "sim/machine/threads.h"

#include "sim/machine/entry.h"
#include "sim/machine/grids.h"
#include "sim/machine/parking.h"
#include "sim/machine/schedule.h"
#include "sim/machine/shared_memory.h"
#include "sim/model/arena.h"

enum { MOST_THREADS = 1 << 19, STARVED_ONE_IN = 4, MERCY_ONE_IN = 1024 };

enum favour { FAVOUR_NONE, FAVOUR_BY_PRIORITY, FAVOUR_ALL_BUT_STARVED, FAVOURS };

static struct {
    enum favour favour;
    uint32_t switch_one_in;
    uint32_t demote_one_in;
    uint32_t stale_in_eight;
    bool newest_first;
} policy;

struct thread *current;
struct thread *all_threads;
static struct group **active;
static uint32_t active_count;
static uint32_t next_id;
static int64_t lowest_priority;

static uint32_t one_of(uint32_t first, uint32_t second, uint32_t third, uint32_t fourth)
{
    return (const uint32_t[]){first, second, third, fourth}[schedule_random(4)];
}

static void draw_policy(void)
{
    policy.favour = schedule_random(FAVOURS);
    policy.switch_one_in = one_of(1, 1, 4, 32);
    policy.demote_one_in = one_of(16, 128, 1024, 8192);
    policy.stale_in_eight = one_of(0, 2, 4, 7);
    policy.newest_first = schedule_random(3) == 0;
}

bool schedule_wants_stale(void)
{
    return schedule_random(8) < policy.stale_in_eight;
}

uint32_t thread_ids_reserve(uint64_t count)
{
    if (count > MOST_THREADS - next_id)
        schedule_too_large("it starts over 500,000 threads");
    next_id += (uint32_t)count;
    return next_id - (uint32_t)count;
}

struct group *group_new(uint32_t size)
{
    struct group *group = ARENA_NEW(struct group);
    group->ready = arena_take(size * sizeof(struct thread *));
    group->priority = lowest_priority + 1024 - schedule_random(2048);
    group->starved =
        policy.favour == FAVOUR_ALL_BUT_STARVED && schedule_random(STARVED_ONE_IN) == 0;
    return group;
}

void thread_wake(struct thread *thread)
{
    struct group *group = thread->group;
    thread->state = THREAD_READY;
    if (group->ready_count == 0) {
        active = arena_grow(active, active_count, sizeof(struct group *));
        group->place = active_count;
        active[active_count++] = group;
    }
    group->ready[group->ready_count++] = thread;
}

static struct group *pick_group(void)
{
    struct group *best = active[schedule_random(active_count)];
    if (policy.favour == FAVOUR_NONE || active_count == 1 || schedule_random(MERCY_ONE_IN) == 0)
        return best;
    if (policy.favour == FAVOUR_ALL_BUT_STARVED) {
        for (uint32_t i = 1, from = best->place; i < active_count && best->starved; i++)
            best = active[(from + i) % active_count];
        return best;
    }
    for (uint32_t i = 0; i < active_count; i++)
        if (active[i]->priority > best->priority)
            best = active[i];
    return best;
}

static struct thread *take_next(void)
{
    parking_tick();
    while (active_count == 0)
        parking_idle();
    struct group *group = pick_group();
    uint32_t last = --group->ready_count;
    uint32_t index = policy.newest_first && schedule_random(16) ? last : schedule_random(last + 1);
    struct thread *next = group->ready[index];
    group->ready[index] = group->ready[last];
    if (last == 0) {
        active[group->place] = active[--active_count];
        active[group->place]->place = group->place;
    }
    return next;
}

static void thread_main(void)
{
    current->body(current->context);
    current->state = THREAD_DONE;
    fiber_retire(&current->fiber);
    thread_suspend(THREAD_DONE, NULL);
}

static void switch_away(void)
{
    schedule_step();
    struct thread *from = current;
    struct thread *next = take_next();
    if (next == from)
        return;
    if (!next->stack_top) {
        fiber_start(&next->fiber, thread_main);
        next->stack_top = next->fiber.stack + FIBER_STACK_BYTES;
    }
    current = next;
    if (next->block != from->block)
        shared_restore(next->block);
    if (next->block)
        set_built_in_variables(next);
    fiber_switch(&from->fiber.stack_pointer, next->fiber.stack_pointer);
}

void thread_suspend(enum thread_state state, const char *waits_for)
{
    current->state = state;
    current->waits_for = waits_for;
    switch_away();
}

void thread_give_way(void)
{
    lowest_priority -= 1024;
    current->group->priority = lowest_priority;
    thread_wake(current);
    switch_away();
}

void thread_yield(void)
{
    current->plain_streak = 0;
    if (schedule_random(policy.demote_one_in) == 0) {
        thread_give_way();
    } else if (schedule_random(policy.switch_one_in) == 0) {
        thread_wake(current);
        switch_away();
    }
}

void thread_start(struct thread *thread)
{
    thread->next = all_threads;
    all_threads = thread;
    thread_wake(thread);
}

static struct thread *agent_new(const char *name)
{
    struct thread *thread = ARENA_NEW(struct thread);
    thread->actor.id = thread_ids_reserve(1);
    thread->name = name;
    thread->group = group_new(1);
    return thread;
}

struct thread *thread_start_agent(const char *name, const struct clock *clock, void (*body)(void *),
                                  void *context)
{
    struct thread *thread = agent_new(name);
    thread->actor.clock = clock;
    thread->body = body;
    thread->context = context;
    thread_start(thread);
    return thread;
}

void threads_begin(void *stack_top)
{
    draw_policy();
    current = all_threads = agent_new("the host");
    current->stack_top = stack_top;
}
