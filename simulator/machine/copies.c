#include "simulator/machine/copies.h"

#include "simulator/machine/atomics.h"
#include "simulator/machine/budget.h"
#include "simulator/machine/memory.h"
#include "simulator/machine/scheduler.h"
#include "simulator/machine/spinning.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// One so small may well be a flag that a kernel is about to poll.
enum { MOST_SIGNAL_BYTES = 64 };

struct copy_task {
    struct task task;
    struct copy copy;
};

static struct span part_of(struct span span, size_t offset, size_t bytes)
{
    return (struct span){span.region, span.address + offset, bytes};
}

static size_t left_in_page(struct span span)
{
    return SHADOW_PAGE_BYTES -
           (span.region ? region_shadow_offset(span.region, span.address) : 0) % SHADOW_PAGE_BYTES;
}

// True if it could be recorded as one access to a whole page.
static bool record_page(struct span span, enum access_kind kind)
{
    struct shadow *shadow = &span.region->shadow;
    const size_t offset = region_shadow_offset(span.region, span.address);
    struct access access = access_here(span.region, kind, SIM_THREAD);
    access.epoch.bytes = 0xf;
    return offset % SHADOW_PAGE_BYTES == 0 &&
           span.bytes == MIN(SHADOW_PAGE_BYTES, shadow->bytes - offset) &&
           shadow_record_page(&machine.model, shadow, offset, &machine.current->actor, &access);
}

static void check_source(struct span from)
{
    while (from.region && from.bytes) {
        struct span part = part_of(from, 0, MIN(from.bytes, left_in_page(from)));
        if (access_is_tracked(part, ACCESS_READ) && !record_page(part, ACCESS_READ))
            access_check_races(part, access_here(part.region, ACCESS_READ, SIM_THREAD));
        from = part_of(from, part.bytes, from.bytes - part.bytes);
    }
}

static void move(const struct copy *copy, size_t offset, size_t bytes, void *to)
{
    if (copy->from.bytes) {
        check_source(part_of(copy->from, offset, bytes));
        memmove(to, at_address(copy->from.address + offset), bytes);
    } else {
        memset(to, copy->byte, bytes);
    }
}

// The atomic location that starts here, if there is one; or else the word or the byte.
static struct span unit_at(struct span rest, bool *is_polled)
{
    const size_t offset = region_shadow_offset(rest.region, rest.address);
    const struct word *pair = shadow_pair(&machine.model, &rest.region->shadow, offset);
    *is_polled = false;
    for (const struct location *at = word_locations(&pair[offset / 4 % 2]); at; at = at->next) {
        *is_polled = true;
        if (at->offset == offset % 8 && at->bytes <= rest.bytes)
            return part_of(rest, 0, at->bytes);
    }
    return part_of(rest, 0, !*is_polled && offset % 4 == 0 && rest.bytes >= 4 ? 4 : 1);
}

// To those who poll, a copy's writes are relaxed, and they can see it half done.
static void write_words(const struct copy *copy, size_t offset, size_t end)
{
    for (size_t bytes = 0; offset < end; offset += bytes) {
        bool is_polled = false;
        struct span unit = unit_at(part_of(copy->to, offset, end - offset), &is_polled);
        bytes = unit.bytes;
        if (is_polled || copy->to.bytes <= MOST_SIGNAL_BYTES) {
            uint64_t value = 0;
            move(copy, offset, bytes, &value);
            atomic_store_value((struct atomic){unit, __ATOMIC_RELAXED, SIM_THREAD}, value);
        } else {
            access_check_races(unit, access_here(unit.region, ACCESS_WRITE, SIM_THREAD));
            move(copy, offset, bytes, at_address(unit.address));
        }
    }
}

static void run_copy(void)
{
    struct copy_task *task = (struct copy_task *)machine.current->task;
    const struct copy *copy = &task->copy;
    for (size_t done = 0, bytes = 0; done < copy->to.bytes; done += bytes) {
        struct span to = part_of(copy->to, done, copy->to.bytes - done);
        to.bytes = bytes = MIN(to.bytes, left_in_page(to));
        thread_yield();
        budget_step();
        if (!to.region || !access_is_tracked(to, ACCESS_WRITE) ||
            (copy->to.bytes > MOST_SIGNAL_BYTES && record_page(to, ACCESS_WRITE)))
            move(copy, done, bytes, at_address(to.address));
        else
            write_words(copy, done, done + bytes);
        spin_progress();
    }
    if (copy->frees_source)
        free(at_address(copy->from.address));
    const uint32_t id = task->task.first_actor;
    task_end(&task->task,
             clock_raise(&machine.model.arena, (struct clock){0}, id, id + 1, END_OF_TIME));
}

static enum dispatched dispatch_copy(struct task *task)
{
    struct thread *thread = thread_new(run_copy);
    const uint32_t id = task->first_actor;
    thread->actor = (struct actor){id, id, id + 1, SIDE_COPY, .clock = task->running->clock};
    thread->task = task;
    thread->front_end = machine.host.front_end; // it sees the host's memory as the host does
    thread_wake(thread);
    return DISPATCHED_ALL;
}

struct task *copy_new(const struct copy *copy, struct task_origin origin)
{
    struct copy_task *task = MACHINE_NEW(struct copy_task);
    *task = (struct copy_task){{.dispatch = dispatch_copy}, *copy};
    task_open(&task->task, 1, origin);
    return &task->task;
}
