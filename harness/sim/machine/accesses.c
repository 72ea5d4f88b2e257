#include "sim/machine/accesses.h"

#include "sim/machine/entry.h"
#include "sim/machine/findings.h"
#include "sim/machine/memory.h"
#include "sim/machine/parking.h"
#include "sim/machine/schedule.h"
#include "sim/model/values.h"

#include <string.h>
#include <sys/param.h>

enum { MOST_STALENESS = 3, MOST_PLAIN_STREAK = 2048 };

// An atomic or volatile access in progress.
struct location {
    struct sim_atomic access;
    uintptr_t address;
    enum space space;
    struct word *word;
};

static struct {
    struct location location;
    enum { NOTHING_PENDING, PENDING_READ, PENDING_WRITE } kind;
} pending;
static size_t tape_position;

// False for memory that only this thread can reach.
static bool is_checked(uintptr_t address, size_t bytes, enum space *space)
{
    *space = memory_space_of(address, bytes);
    bool on_host = !current->block && !current->fiber.stack;
    if (*space == SPACE_STRAY || (*space == SPACE_PAGEABLE && current->block) ||
        (*space == SPACE_DEVICE && on_host))
        report_illegal_address(address, bytes, *space);
    return *space != SPACE_PRIVATE && *space != SPACE_PAGEABLE;
}

static void check_races(uintptr_t address, size_t bytes, enum space space, enum access_kind kind,
                        enum sim_scope scope)
{
    struct access access = {.actor = &current->actor,
                            .time = current->actor.time,
                            .site = thread_site(current),
                            .kind = (uint8_t)kind,
                            .scope = (uint8_t)scope_in_effect(scope)};
    for (uintptr_t at = address, end = address + bytes; at < end; at += 4 - at % 4) {
        schedule_step();
        access.bytes = (uint8_t)(((1U << MIN(end - at, 4 - at % 4)) - 1) << at % 4);
        struct word *word = memory_word(at, space);
        const struct access *rival = race_check(&word->history, &access, &schedule_comparisons);
        if (schedule->repairs ? schedule_steps >= schedule->race_step : rival != NULL)
            report_race(at, rival, &access);
        if (kind == PLAIN_WRITE)
            word->newest = NULL;
    }
}

static void count_host_access(enum space space)
{
    schedule->counts.host_accesses += current->block && space == SPACE_PINNED;
}

// Races are found from the clocks, so a plain access is no scheduling point; but a loop that polls
// one must not keep the writer out for ever.
static void limit_plain_streak(void)
{
    if (++current->plain_streak > MOST_PLAIN_STREAK) {
        current->plain_streak = 0;
        thread_give_way();
    }
}

void plain_access(const void *address, size_t bytes, enum access_kind kind)
{
    enum space space = SPACE_PRIVATE;
    if (bytes == 0 || !is_checked((uintptr_t)address, bytes, &space))
        return;
    limit_plain_streak();
    check_races((uintptr_t)address, bytes, space, kind, SIM_THREAD);
    count_host_access(space);
    if (kind == PLAIN_WRITE && space != SPACE_SHARED)
        parking_progress();
}

static uint64_t peek(struct sim_atomic access)
{
    uint64_t value = 0;
    memcpy(&value, (const void *)access.address, access.bytes);
    return value;
}

static void poke(struct sim_atomic access, uint64_t value)
{
    memcpy((void *)access.address, &value, access.bytes);
}

static bool locate(struct location *location, struct sim_atomic access)
{
    *location = (struct location){access, (uintptr_t)access.address};
    if (!is_checked(location->address, access.bytes, &location->space))
        return false;
    if (location->address % access.bytes != 0)
        schedule_fail(VERDICT_ERROR, "a misaligned atomic or volatile access");
    return true;
}

// Call it again after any scheduling point.
static struct store *newest_at(struct location *location)
{
    if (location->access.bytes > 4)
        memory_word(location->address + 4, location->space);
    struct word *word = location->word = memory_word(location->address, location->space);
    return word->newest = store_current(word->newest, location->address, location->access.bytes,
                                        peek(location->access));
}

static void fence_if_sequential(const struct location *location)
{
    if (location->access.order == __ATOMIC_SEQ_CST)
        sim_fence(__ATOMIC_SEQ_CST, location->access.scope);
}

static void poll(struct location *location, bool would_change)
{
    const struct store *newest = newest_at(location);
    bool in_vain = !would_change && store_was_seen(newest, &current->actor);
    current->spin.address = in_vain ? location->address : 0;
    current->spin.value = newest->value;
    parking_poll(location->word->subject, in_vain);
}

// A replay follows the tape: its repairs change what may be missed, and the schedule must not move.
static struct store *choose_store(struct store *store)
{
    uint8_t wanted = 0;
    while (wanted < MOST_STALENESS && schedule_wants_stale())
        wanted++;
    if (wanted == 0)
        return store;
    uint8_t *taken = &schedule->tape[tape_position++];
    uint8_t age = 0;
    for (; schedule->repairs ? age < *taken
                             : age < wanted && store_can_be_missed(store, &current->actor);
         age++)
        store = store->older;
    *taken = age;
    return store;
}

static void read_store(const struct location *location, struct store *store, int order)
{
    // A read is a poll unless it brings this thread something new from another.
    if (store->writer && !store_was_seen(store, &current->actor))
        count_host_access(location->space);
    else
        schedule->counts.polls += current->block && location->space != SPACE_SHARED;
    store_mark_seen(store, &current->actor);
    order_read(&current->actor, store->message, order, location->access.scope);
}

static void check_atomic(const struct location *location, enum access_kind kind)
{
    check_races(location->address, location->access.bytes, location->space, kind,
                location->access.scope);
}

static const struct store *load(struct location *location)
{
    fence_if_sequential(location);
    poll(location, false);
    struct store *newest = newest_at(location);
    struct store *store = choose_store(newest);
    read_store(location, store, location->access.order);
    check_atomic(location, ATOMIC_READ);
    // Having missed a value, the thread must look again before it may be parked.
    if (store != newest)
        current->spin.anchor = NO_SUBJECT;
    return store;
}

static void commit(const struct location *location, uint64_t value, bool continues_sequence)
{
    struct store *old = location->word->newest;
    bool changes = value != old->value;
    const struct message *carried =
        continues_sequence || old->writer == &current->actor ? old->message : NULL;
    location->word->newest = store_after(
        old, &current->actor, value,
        order_write(&current->actor, carried, location->access.order, location->access.scope));
    poke(location->access, value);
    count_host_access(location->space);
    schedule->counts.fences += current->block && order_releases(location->access.order);
    if (changes)
        parking_changed(location->word->subject);
}

static void prepare_store(struct location *location)
{
    fence_if_sequential(location);
    thread_yield();
    newest_at(location);
    check_atomic(location, ATOMIC_WRITE);
}

uint64_t sim_load(struct sim_atomic access)
{
    if (inside_simulator)
        return peek(access);
    SIM_ENTRY;
    struct location location;
    return locate(&location, access) ? load(&location)->value : peek(access);
}

void sim_store(struct sim_atomic access, uint64_t value)
{
    if (inside_simulator) {
        poke(access, value);
        return;
    }
    SIM_ENTRY;
    struct location location;
    if (!locate(&location, access)) {
        poke(access, value);
        return;
    }
    prepare_store(&location);
    commit(&location, value, false);
}

typedef uint64_t change_function(uint64_t old, const void *context);

static uint64_t update_unchecked(struct sim_atomic access, change_function *change,
                                 const void *context)
{
    uint64_t old = peek(access);
    poke(access, change(old, context));
    return old;
}

uint64_t sim_update(struct sim_atomic access, int idle_order, change_function *change,
                    const void *context)
{
    if (inside_simulator)
        return update_unchecked(access, change, context);
    SIM_ENTRY;
    struct location location;
    if (!locate(&location, access))
        return update_unchecked(access, change, context);

    fence_if_sequential(&location);
    uint64_t old = newest_at(&location)->value;
    poll(&location, change(old, context) != old);
    struct store *newest = newest_at(&location);
    old = newest->value;
    uint64_t value = change(old, context);
    if (value == old) {
        read_store(&location, newest, idle_order);
        check_atomic(&location, ATOMIC_READ);
        if (order_releases(idle_order))
            newest->message =
                order_write(&current->actor, newest->message, idle_order, access.scope);
        return old;
    }
    order_read(&current->actor, newest->message, access.order, access.scope);
    check_atomic(&location, ATOMIC_WRITE);
    commit(&location, value, true);
    schedule->counts.atomic_updates += current->block != NULL;
    return old;
}

void sim_fence(int order, enum sim_scope scope)
{
    SIM_ENTRY;
    // The order among such fences is itself something that a schedule chooses.
    if (order == __ATOMIC_SEQ_CST)
        thread_yield();
    schedule->counts.fences += current->block && !was_inside;
    order_fence(&current->actor, order, scope);
}

// To PTX, volatile means relaxed at system scope.
static bool locate_volatile(struct location *location, const volatile void *address, uint32_t bytes)
{
    return locate(location, (struct sim_atomic){address, bytes, __ATOMIC_RELAXED, SIM_SYSTEM});
}

void volatile_read(const volatile void *address, uint32_t bytes)
{
    struct location location;
    if (!locate_volatile(&location, address, bytes))
        return;
    // The program is about to read the memory itself, so a stale value is put there for a moment.
    poke(location.access, load(&location)->value);
    pending.location = location;
    pending.kind = PENDING_READ;
}

void volatile_write(const volatile void *address, uint32_t bytes)
{
    struct location location;
    if (!locate_volatile(&location, address, bytes))
        return;
    prepare_store(&location);
    pending.location = location;
    pending.kind = PENDING_WRITE;
}

void settle_volatile_access(void)
{
    if (pending.kind == PENDING_READ)
        poke(pending.location.access, pending.location.word->newest->value);
    if (pending.kind == PENDING_WRITE)
        commit(&pending.location, peek(pending.location.access), false);
    pending.kind = NOTHING_PENDING;
}

uint64_t engine_read(const void *address, uint32_t bytes)
{
    enum space space = SPACE_PRIVATE;
    if (is_checked((uintptr_t)address, bytes, &space))
        check_races((uintptr_t)address, bytes, space, ATOMIC_READ, SIM_SYSTEM);
    return peek((struct sim_atomic){address, bytes});
}

void engine_write(void *address, uint32_t bytes, uint64_t value)
{
    struct location location;
    if (!locate_volatile(&location, address, bytes)) {
        poke(location.access, value);
        return;
    }
    prepare_store(&location);
    commit(&location, value, false);
}
