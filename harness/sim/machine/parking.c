#include "sim/machine/parking.h"

#include "sim/machine/findings.h"
#include "sim/machine/schedule.h"
#include "sim/machine/threads.h"
#include "sim/model/arena.h"

#include <sys/param.h>

enum { FIRST_NAP_NS = 1 << 10, MOST_DOUBLINGS = 20 };
// It is a hang once parked threads have woken this often, each and in all, and nothing changed.
enum { VAIN_WAKES_EACH = 1100, VAIN_WAKES_IN_ALL = 100000 };

static uint64_t now = 1;
static struct thread **parked;
static uint32_t parked_count;
static uint64_t earliest_wake = UINT64_MAX;
static uint64_t vain_wakes;
static uint64_t changed_at[64]; // in steps, by the hash of a subject

uint64_t virtual_ns(void)
{
    return now;
}

static int hash_of(uint32_t subject)
{
    return (int)(subject * 0x9e3779b97f4a7c15U >> 58);
}

static void wake_those(uint64_t watching, uint64_t due_by)
{
    earliest_wake = UINT64_MAX;
    for (uint32_t i = parked_count; i-- > 0;) {
        struct thread *thread = parked[i];
        if (!(thread->spin.watched & watching) && thread->spin.wake_at > due_by) {
            earliest_wake = MIN(earliest_wake, thread->spin.wake_at);
            continue;
        }
        parked[i] = parked[--parked_count];
        vain_wakes++;
        thread_wake(thread);
    }
}

static void park(uint64_t ns, const char *waits_for)
{
    // Rounded up, so that many threads wake in one batch.
    uint64_t grain = UINT64_C(1) << (63 - __builtin_clzll(ns | 1));
    current->spin.wake_at = roundup(now + ns, grain);
    earliest_wake = MIN(earliest_wake, current->spin.wake_at);
    parked = arena_grow(parked, parked_count, sizeof(struct thread *));
    parked[parked_count++] = current;
    thread_suspend(THREAD_PARKED, waits_for);
}

void parking_sleep(uint64_t ns)
{
    current->spin.watched = 0;
    park(ns, "the end of a sleep");
}

static bool watched_has_changed(const struct spin *spin)
{
    for (uint64_t left = spin->watched; left; left &= left - 1)
        if (changed_at[__builtin_ctzll(left)] >= spin->lap_began)
            return true;
    return false;
}

static void begin_lap(struct spin *spin, uint32_t subject, uint32_t limit)
{
    spin->anchor = subject;
    spin->watched = UINT64_C(1) << hash_of(subject);
    spin->lap_began = schedule_steps;
    spin->lap_length = 0;
    spin->lap_limit = limit;
}

// A loop may poll any number of subjects. Brent's cycle finding tells when it has been round them.
void parking_poll(uint32_t subject, bool in_vain)
{
    struct spin *spin = &current->spin;
    if (!in_vain || spin->group_progress != current->group->progress) {
        spin->group_progress = current->group->progress;
        spin->naps = 0;
        begin_lap(spin, subject, 1);
    } else if (subject != spin->anchor) {
        spin->watched |= UINT64_C(1) << hash_of(subject);
        if (++spin->lap_length > spin->lap_limit)
            begin_lap(spin, subject, 2 * spin->lap_limit);
    } else {
        if (watched_has_changed(spin))
            thread_yield();
        else
            park((uint64_t)FIRST_NAP_NS << MIN(spin->naps, MOST_DOUBLINGS), "a change");
        spin->naps++;
        begin_lap(spin, subject, spin->lap_limit);
        return;
    }
    thread_yield();
}

void parking_progress(void)
{
    vain_wakes = 0;
    current->group->progress++;
}

void parking_changed(uint32_t subject)
{
    changed_at[hash_of(subject)] = schedule_steps;
    wake_those(UINT64_C(1) << hash_of(subject), 0);
    parking_progress();
}

void parking_tick(void)
{
    if (++now >= earliest_wake)
        wake_those(0, now);
}

void parking_idle(void)
{
    if (parked_count == 0 ||
        vain_wakes > MAX(VAIN_WAKES_IN_ALL, (uint64_t)VAIN_WAKES_EACH * parked_count))
        report_hang();
    now = MAX(now, earliest_wake);
    wake_those(0, now);
}
