#include "simulator/machine/host_waits.h"

#include "simulator/machine/scheduler.h"
#include "simulator/machine/sites.h"
#include "simulator/machine/spinning.h"

#include <errno.h>
#include <search.h>

enum { ATTEMPT_NS = 1 << 14, LOCKINGS_A_MOMENT = 256 };

static struct hosts *const hosts = &machine.hosts;

static int compare_objects(const void *one, const void *other)
{
    const uintptr_t first = (uintptr_t)((const struct host_object *)one)->address;
    const uintptr_t second = (uintptr_t)((const struct host_object *)other)->address;
    return (first > second) - (first < second);
}

struct host_object *host_object_at(const void *address)
{
    struct host_object **found =
        tfind(&(struct host_object){address}, &hosts->objects, compare_objects);
    if (found)
        return *found;
    struct host_object *object = MACHINE_NEW(struct host_object);
    object->address = address;
    tsearch(object, &hosts->objects, compare_objects);
    return object;
}

void host_release(const void *object)
{
    if (!hosts->is_threaded)
        return;
    struct host_object *known = host_object_at(object);
    known->clock = clock_join(&machine.model.arena, known->clock,
                              order_publish(&machine.model, &machine.current->actor));
}

void host_acquire(const void *object)
{
    order_learn(&machine.model, &machine.current->actor, host_object_at(object)->clock);
}

bool host_wait(const void *object, enum wait wait, uint64_t deadline_ns)
{
    struct thread *thread = machine.current;
    struct host_wait waiting = {object, thread, .next = hosts->waiting};
    hosts->waiting = &waiting;
    if (deadline_ns == NO_DEADLINE)
        thread_block(wait);
    else if (deadline_ns > machine.scheduler.now_ns)
        thread_park(deadline_ns - machine.scheduler.now_ns, 0, wait);
    else
        thread_give_way();
    struct host_wait **link = &hosts->waiting;
    while (*link != &waiting)
        link = &(*link)->next;
    *link = waiting.next;
    if (waiting.is_woken)
        spin_progress();
    return waiting.is_woken || deadline_ns > machine.scheduler.now_ns;
}

uint32_t host_wake(const void *object, uint32_t most)
{
    uint32_t left = 0;
    for (const struct host_wait *at = hosts->waiting; at; at = at->next)
        left += at->object == object && !at->is_woken;
    uint32_t woken = 0;
    for (struct host_wait *at = hosts->waiting; at && woken < most; at = at->next) {
        if (at->object == object && !at->is_woken && machine_random(left--) < most - woken) {
            at->is_woken = true;
            thread_wake(at->thread);
            spin_progress();
            woken++;
        }
    }
    return woken;
}

void host_leave_together(const void *object)
{
    const struct clock clock = host_object_at(object)->clock;
    for (const struct host_wait *at = hosts->waiting; at; at = at->next)
        if (at->object == object && !at->is_woken)
            order_learn(&machine.model, &at->thread->actor, clock);
    host_acquire(object);
    host_wake(object, ALL_WAITERS);
}

uint64_t deadline_of_attempt(void)
{
    return machine.scheduler.now_ns + ATTEMPT_NS;
}

int host_lock(void *lock, int (*attempt)(void *lock), uint64_t deadline_ns)
{
    // A loop that polls under a lock must let time pass too.
    if (hosts->is_threaded && ++hosts->lockings % LOCKINGS_A_MOMENT == 0)
        thread_park(ATTEMPT_NS, 0, WAIT_SLEEP);
    else if (hosts->is_threaded)
        thread_yield();
    int error = 0;
    while ((error = attempt(lock)) == EBUSY)
        if (!host_wait(lock, WAIT_LOCK, deadline_ns))
            return ETIMEDOUT;
    if (error)
        return error;
    host_acquire(lock);
    host_object_at(lock)->holder =
        (struct holder){true, machine.current->actor.id, site_of(machine.current)};
    return 0;
}

void host_unlock(const void *lock)
{
    host_release(lock);
    host_wake(lock, ALL_WAITERS);
}

const struct host_wait *host_wait_of(const struct thread *thread)
{
    const struct host_wait *at = hosts->waiting;
    while (at && at->thread != thread)
        at = at->next;
    return at;
}
