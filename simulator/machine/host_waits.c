#include "simulator/machine/host_waits.h"

#include "simulator/machine/scheduler.h"
#include "simulator/machine/spinning.h"

#include <search.h>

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
            woken++;
        }
    }
    return woken;
}

const struct host_wait *host_wait_of(const struct thread *thread)
{
    const struct host_wait *at = hosts->waiting;
    while (at && at->thread != thread)
        at = at->next;
    return at;
}
