#include "sim/machine/operations.h"

#include "sim/machine/parking.h"
#include "sim/machine/threads.h"
#include "sim/model/arena.h"

struct follower {
    struct operation *operation;
    struct follower *next;
};

struct operation *operation_new(void (*start)(struct operation *), void *payload)
{
    struct operation *operation = ARENA_NEW(struct operation);
    *operation = (struct operation){.start = start, .payload = payload, .obstacles = 1};
    return operation;
}

void operation_follow(struct operation *operation, struct operation *earlier)
{
    if (!earlier)
        return;
    if (earlier->finished) {
        operation->clock = clock_join(operation->clock, earlier->clock);
        return;
    }
    struct follower *follower = ARENA_NEW(struct follower);
    *follower = (struct follower){operation, earlier->followers};
    earlier->followers = follower;
    operation->obstacles++;
}

// A chain of markers can be long, so they start from a list and not by recursion.
void operation_submit(struct operation *operation)
{
    static struct operation *to_start;
    static bool starting;
    if (--operation->obstacles > 0)
        return;
    operation->next_to_start = to_start;
    to_start = operation;
    if (starting)
        return;
    starting = true;
    while ((operation = to_start)) {
        to_start = operation->next_to_start;
        if (operation->start)
            operation->start(operation);
        else
            operation_finish(operation, NULL);
    }
    starting = false;
}

void operation_finish(struct operation *operation, const struct clock *clock)
{
    operation->clock = clock_join(clock, operation->clock);
    operation->finished = true;
    parking_changed(SUBJECT_OPERATIONS);
    for (const struct follower *at = operation->followers; at; at = at->next) {
        at->operation->clock = clock_join(operation->clock, at->operation->clock);
        operation_submit(at->operation);
    }
}

bool operation_query(const struct operation *operation)
{
    if (operation && operation->finished)
        order_learn(&current->actor, operation->clock);
    return !operation || operation->finished;
}

static void wake_waiter(struct operation *waking)
{
    thread_wake(waking->payload);
}

void operation_wait(struct operation *operation, const char *waits_for)
{
    if (operation_query(operation))
        return;
    struct operation *waking = operation_new(wake_waiter, current);
    operation_follow(waking, operation);
    operation_submit(waking);
    thread_suspend(THREAD_BLOCKED, waits_for);
    operation_query(operation);
}
