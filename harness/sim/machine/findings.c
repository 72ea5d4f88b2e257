#include "sim/machine/findings.h"

#include "sim/explore/symbols.h"
#include "sim/machine/entry.h"
#include "sim/machine/grids.h"
#include "sim/machine/schedule.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_KINDS_OF_WAIT = 8 };

static void say_position(const char *what, struct sim_size extent, struct sim_size at)
{
    if (extent.y * extent.z == 1)
        schedule_say("%s %u", what, at.x);
    else
        schedule_say("%s (%u,%u,%u)", what, at.x, at.y, at.z);
}

static void say_thread(const struct thread *thread)
{
    if (!thread->block) {
        schedule_say("%s", thread->name);
        return;
    }
    const struct grid *grid = thread->block->grid;
    say_position("block", grid->launch.blocks, thread->block->position);
    say_position(" thread", grid->launch.threads, thread->position);
    schedule_say(" of launch %u", grid->number);
}

static void say_site(char mark, struct site site)
{
    schedule_say("%c", mark);
    for (size_t i = 0; i < COUNT_OF(site.frames) && site.frames[i]; i++)
        schedule_say("%" PRIx32 " ", site.frames[i] - 1); // the call, not what follows it
    schedule_say("%c", MARK_END);
}

static void say_memory(uintptr_t address)
{
    const struct allocation *allocation = memory_allocation_at(address);
    if (shared_holds(address)) {
        schedule_say("%c%zx%c in shared memory", MARK_VARIABLE, shared_offset(address), MARK_END);
    } else if (!allocation) {
        schedule_say("%c%" PRIxPTR "%c", MARK_VARIABLE, address, MARK_END);
    } else if (allocation->name) {
        schedule_say("byte %td of %s", (ptrdiff_t)(address - (uintptr_t)allocation->start),
                     allocation->name);
    } else {
        schedule_say("byte %td of the %zu allocated at ",
                     (ptrdiff_t)(address - (uintptr_t)allocation->start), allocation->bytes);
        say_site(MARK_LINE, allocation->site);
    }
}

void say_whereabouts(void)
{
    if (!current || !thread_site(current).frames[0])
        return;
    schedule_say("\n  in ");
    say_thread(current);
    say_site(MARK_STACK, thread_site(current));
}

static void say_access(const struct access *access)
{
    static const char *const scopes[] = {"thread", "block", "device", "system"};
    const struct thread *thread = (const struct thread *)access->actor;
    bool is_atomic = access->kind >= ATOMIC_READ && !thread->fixed_site;
    schedule_say("\n  %s%s", is_atomic ? "atomic " : "",
                 access->kind == PLAIN_READ || access->kind == ATOMIC_READ ? "read" : "write");
    if (is_atomic)
        schedule_say(" at %s scope", scopes[access->scope]);
    schedule_say(" by ");
    say_thread(thread);
    say_site(MARK_STACK, access->site);
}

void report_race(uintptr_t address, const struct access *earlier, const struct access *later)
{
    if (!earlier)
        schedule_conclude(VERDICT_PASS);
    schedule->race_step = schedule_steps;
    schedule_say("two unordered accesses to ");
    say_memory(address);
    say_access(earlier);
    say_access(later);
    schedule_conclude(VERDICT_RACE);
}

void report_illegal_address(uintptr_t address, size_t bytes, enum space space)
{
    schedule_say("illegal access to %zu bytes ", bytes);
    if (space == SPACE_PAGEABLE)
        schedule_fail(VERDICT_ERROR, "%s",
                      address < 4096 ? "through a null pointer"
                                     : "that are not device, mapped or managed memory");
    schedule_say("at ");
    say_memory(address);
    if (space == SPACE_DEVICE)
        schedule_fail(VERDICT_ERROR, ": the host cannot touch device memory");
    schedule_fail(VERDICT_ERROR, ": %s",
                  memory_allocation_at(address)->freed ? "it has been freed" : "out of bounds");
}

struct waiters {
    const struct thread *example;
    struct site site;
    uint32_t count;
};

static void say_waiters(const struct waiters *waiters)
{
    const struct thread *thread = waiters->example;
    schedule_say("\n  ");
    say_thread(thread);
    if (waiters->count > 1)
        schedule_say(", like %u more,", waiters->count - 1);
    if (thread->state == THREAD_PARKED && thread->spin.address) {
        schedule_say(" polls ");
        say_memory(thread->spin.address);
        schedule_say(", which stays 0x%" PRIx64, thread->spin.value);
    } else {
        schedule_say(" waits for %s", thread->waits_for);
    }
    say_site(MARK_STACK, waiters->site);
}

static void say_all_waiters(enum thread_state state)
{
    struct waiters kinds[MOST_KINDS_OF_WAIT] = {0};
    for (const struct thread *thread = all_threads; thread; thread = thread->next) {
        if (thread->state != state || !thread->waits_for)
            continue;
        struct site site = thread_site(thread);
        for (struct waiters *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
            if (kind->count == 0 || memcmp(&kind->site, &site, sizeof site) == 0) {
                *kind = (struct waiters){thread, site, kind->count + 1};
                break;
            }
        }
    }
    for (size_t i = 0; i < COUNT_OF(kinds) && kinds[i].count; i++)
        say_waiters(&kinds[i]);
}

void report_hang(void)
{
    schedule_say("no thread can go on");
    uint32_t absent = grids_blocks_not_resident();
    if (absent)
        schedule_say("; %u block%s never became resident, since the device holds %u", absent,
                     absent == 1 ? "" : "s", device_blocks);
    else
        schedule_say("; no block is waiting to become resident");
    // Those who spin are the cause, and the rest wait for them.
    say_all_waiters(THREAD_PARKED);
    say_all_waiters(THREAD_BLOCKED);
    schedule_conclude(VERDICT_HANG);
}
