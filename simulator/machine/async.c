// A thread's copies complete group by group, and so do a warpgroup's wgmma operations. So one actor
// stands for each such series, with a time for each operation. Any other has an actor to itself.
#include "simulator/machine/async.h"
#include "simulator/machine/race_log.h"
#include "simulator/machine/unwritten.h"

#include "simulator/machine/clusters.h"
#include "simulator/machine/collectives.h"
#include "simulator/machine/dispatcher.h"
#include "simulator/machine/findings.h"
#include "simulator/machine/memory.h"
#include "simulator/machine/sites.h"
#include "simulator/machine/spinning.h"

enum { SINGLES_AT_A_TIME = 64 };
// An operation with its own actor reads at time 0, and writes at time 1.
enum { AFTER_READS = 1, AFTER_WRITES };

struct async_state {
    uint32_t series[ASYNC_MATRIX + 1]; // the first of the actors for the block's threads, or 0
    struct async_actors singles;       // of which `count` are taken
    struct clock finished;             // all that it has reserved
    uint32_t *inits;                   // the actors of its mbarrier.init operations
    uint32_t init_count;
    struct clock beyond_fences; // the actors whose writes need no proxy fence
};

struct async_groups {
    struct series {
        uint32_t begun;
        uint32_t awaited, read; // of those
        uint32_t *commits;      // how many had begun at each
        uint32_t commit_count;
    } of[ASYNC_BULK_STORE + 1];
    uint32_t *bulk_stores; // their actors
};

static struct arena *const arena = &machine.model.arena;

static struct async_state *state_of(struct block *block)
{
    if (!block->async)
        block->async = MACHINE_NEW(struct async_state);
    return block->async;
}

static struct series *series_of(struct thread *thread, enum async_kind kind)
{
    if (!thread->async_groups)
        thread->async_groups = MACHINE_NEW(struct async_groups);
    return &thread->async_groups->of[kind];
}

static struct async_actors reserve(struct async_state *state, uint32_t count)
{
    const struct async_actors actors = {actors_reserve(count), count,
                                        machine_take(count * sizeof(struct async_origin))};
    MACHINE_APPEND(machine.device.async_actors, machine.device.async_actors_count, actors);
    state->finished =
        clock_raise(arena, state->finished, actors.first, actors.first + count, END_OF_TIME);
    return actors;
}

static uint32_t series_actor(const struct thread *thread, enum async_kind kind)
{
    struct block *block = thread->block;
    struct async_state *state = state_of(block);
    if (!state->series[kind]) {
        const struct async_actors actors = reserve(state, block->size);
        for (uint32_t i = 0; i < block->size; i++)
            actors.origins[i] = (struct async_origin){block->threads[i].actor.id, kind};
        state->series[kind] = actors.first;
        state->beyond_fences = (struct clock){0};
    }
    return state->series[kind] + thread->rank -
           (kind == ASYNC_MATRIX ? thread->rank % WARPGROUP_LANES : 0);
}

static uint32_t single_actor(const struct thread *thread, enum async_kind kind)
{
    struct async_state *state = state_of(thread->block);
    struct async_actors *singles = &state->singles;
    if (!singles->origins || singles->count == SINGLES_AT_A_TIME) {
        *singles = reserve(state, SINGLES_AT_A_TIME);
        singles->count = 0;
    }
    singles->origins[singles->count] = (struct async_origin){thread->actor.id, kind};
    return singles->first + singles->count++;
}

// All but its own kernel's threads, and their cp.async.
static struct clock beyond_fences(struct block *block)
{
    struct async_state *state = state_of(block);
    if (state->beyond_fences.root)
        return state->beyond_fences;
    const struct grid *grid = block->grid;
    const uint32_t copies = state->series[ASYNC_COPY] ? state->series[ASYNC_COPY] : MOST_THREADS;
    const uint32_t ranges[][2] = {{0, grid->task.first_actor},
                                  {grid->task.first_actor + grid_threads(grid), copies},
                                  {copies + block->size, MOST_THREADS}};
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++)
        if (ranges[i][0] < ranges[i][1])
            state->beyond_fences =
                clock_raise(arena, state->beyond_fences, ranges[i][0], ranges[i][1], END_OF_TIME);
    return state->beyond_fences;
}

static bool uses_async_proxy(enum async_kind kind)
{
    return kind >= ASYNC_MATRIX && kind <= ASYNC_BULK_STORE;
}

// The start of a kernel is a proxy fence too, and so is the end of one that it waits for.
static struct clock before_kernel(const struct grid *grid)
{
    const struct clock start = grid->task.running->clock;
    return grid->primary && grid->primary->is_finished
               ? clock_join(arena, grid->primary->clock, start)
               : start;
}

// Accesses that it is no use to look at. Any other is judged by needs_proxy_fence.
static struct clock exempt_from_proxy_fence(struct block *block, enum view view)
{
    return view == PROXIED_SHARED && !block->takes_async_stores ? beyond_fences(block)
                                                                : before_kernel(block->grid);
}

static struct async_operation operation_of(enum async_kind kind, uint32_t actor, uint32_t reads_at,
                                           uint32_t writes_at)
{
    struct thread *thread = machine.current;
    const uint32_t site = site_of(thread);
    struct async_operation operation = {
        kind, {actor, reads_at, site & MOST_SITES}, {actor, writes_at, site & MOST_SITES}};
    for (enum view each = PROXIED_SHARED; uses_async_proxy(kind) && each <= PROXIED_GLOBAL; each++)
        operation.proxied[each] = clock_join(arena, exempt_from_proxy_fence(thread->block, each),
                                             order_view(&machine.model, &thread->actor, each));
    return operation;
}

struct async_operation async_begin(enum async_kind kind)
{
    machine_depends_on_schedule();
    struct thread *thread = machine.current;
    thread->accesses++;
    if (kind <= ASYNC_MATRIX) {
        const uint32_t time = series_of(thread, kind)->begun++;
        return operation_of(kind, series_actor(thread, kind), time, time);
    }
    const uint32_t actor = single_actor(thread, kind);
    // A bulk group waits for the reading of a map too, even by a load.
    if (kind == ASYNC_BULK_STORE || kind == ASYNC_MAP_READ) {
        struct series *series = series_of(thread, ASYNC_BULK_STORE);
        MACHINE_APPEND(thread->async_groups->bulk_stores, series->begun, actor);
    }
    return operation_of(kind, actor, AFTER_READS - 1, AFTER_WRITES - 1);
}

// An ordinary access by a kernel whose end the running thread does not know of. One that is not
// even ordered before it is an ordinary race.
static bool needs_proxy_fence(struct epoch epoch)
{
    const struct actor *actor = &machine.current->actor;
    const struct async_origin origin = origin_of(epoch.actor);
    const struct task *task = task_of_actor(origin.issuer);
    return task && task->grid && !uses_async_proxy(origin.kind) && origin.kind != ASYNC_MAP_READ &&
           happens_before(&machine.model, epoch.actor, epoch.time, actor) &&
           !clock_covers(&machine.model, actor->clock, origin.issuer, 0, END_OF_TIME - 1);
}

static bool finds_unfenced(struct fault *fault, struct span span, enum access_kind kind,
                           struct clock fenced)
{
    return access_finds_unseen(span, kind, fenced, &fault->other, &fault->address) &&
           needs_proxy_fence(fault->other.epoch);
}

static void check_map_proxy(struct span span, struct access access)
{
    const struct thread *thread = machine.current;
    struct fault fault = {FINDING_NO_MAP_FENCE, access, .region = span.region};
    if (finds_unfenced(&fault, span, ACCESS_READ,
                       clock_join(arena, before_kernel(thread->block->grid),
                                  order_view(&machine.model, &thread->actor, VIEW_MAPS_ACQUIRED))))
        race_found(&fault);
}

static void check_proxy(const struct async_operation *operation, struct span span,
                        struct access access)
{
    const bool is_shared = region_is_shared(span.region);
    const struct clock fenced = operation->proxied[is_shared ? PROXIED_SHARED : PROXIED_GLOBAL];
    struct fault fault = {FINDING_NO_PROXY_FENCE, access, .region = span.region,
                          .text = is_shared ? "shared::cta" : "global"};
    if (finds_unfenced(&fault, span, ACCESS_READ, fenced)) {
        // Triton's pipelined products leave this fence out.
        if (operation->kind == ASYNC_MATRIX &&
            origin_of(fault.other.epoch.actor).kind == ASYNC_COPY)
            race_found_unless(ASSUMES_COPY_BEFORE_MATRIX, &fault);
        else
            race_found(&fault);
    } else if (access.kind != ACCESS_READ && finds_unfenced(&fault, span, ACCESS_WRITE, fenced) &&
               fault.other.kind == ACCESS_READ) {
        fault.kind = FINDING_READ_BEFORE_COPY;
        race_found_unless(ASSUMES_READS_BEFORE_COPY, &fault);
    }
}

void async_access(const struct async_operation *operation, struct span span, enum access_kind kind)
{
    if (span.bytes == 0 || !access_is_tracked(span, kind))
        return;
    struct access access =
        access_here(span.region, kind, kind == ACCESS_UPDATE ? SIM_DEVICE : SIM_THREAD);
    access.epoch = kind == ACCESS_READ ? operation->reads : operation->writes;
    const bool is_checked = !machine.hang_analysis && !machine.current->is_unchecked;
    if (is_checked && uses_async_proxy(operation->kind))
        check_proxy(operation, span, access);
    if (is_checked && operation->kind == ASYNC_MAP_READ)
        check_map_proxy(span, access);
    if (kind != ACCESS_WRITE)
        unwritten_check(span);
    machine.model.strong_writes += kind == ACCESS_UPDATE;
    access_check_races(span, access);
    struct block *owner = span.region->owner;
    if (owner && operation->kind == ASYNC_STORE)
        owner->takes_async_stores = true;
    // The hardware holds a block until its own copies and wgmma operations are done.
    if (owner && operation->kind > ASYNC_MATRIX)
        block_add_visitor(owner, access.epoch);
    if (kind != ACCESS_READ && !owner)
        spin_progress();
}

static struct clock clock_of(uint32_t actor, uint32_t time)
{
    return clock_raise(arena, (struct clock){0}, actor, actor + 1, time);
}

// It has an actor of its own, so that a fence can release it and nothing else.
void async_check_init(struct span word, const void *value)
{
    struct thread *thread = machine.current;
    struct async_state *state = state_of(thread->block);
    struct access write = access_here(word.region, ACCESS_WRITE, SIM_THREAD);
    write.epoch.actor = single_actor(thread, NOT_ASYNC);
    write.epoch.time = 0;
    thread->stored = value;
    access_check_races(word, write);
    thread->stored = NULL;
    order_learn(&machine.model, &thread->actor, clock_of(write.epoch.actor, END_OF_TIME));
    MACHINE_APPEND(state->inits, state->init_count, write.epoch.actor);
}

struct clock async_known_inits(void)
{
    const struct async_state *state = state_of(machine.current->block);
    struct clock known = {0};
    for (const uint32_t *at = state->inits; at < state->inits + state->init_count; at++)
        if (happens_before(&machine.model, *at, 0, &machine.current->actor))
            known = clock_raise(arena, known, *at, *at + 1, END_OF_TIME);
    return known;
}

struct clock async_completion(const struct async_operation *operation)
{
    return clock_of(operation->writes.actor, AFTER_WRITES);
}

struct clock async_completion_of_copies(void)
{
    struct thread *thread = machine.current;
    return clock_of(series_actor(thread, ASYNC_COPY), series_of(thread, ASYNC_COPY)->begun);
}

void async_commit(enum async_kind kind)
{
    struct series *series = series_of(machine.current, kind);
    MACHINE_APPEND(series->commits, series->commit_count, series->begun);
}

void async_wait(enum async_kind kind, uint32_t pending, bool only_reads)
{
    struct thread *thread = machine.current;
    struct clock *clock = &thread->actor.clock;
    struct series *series = series_of(thread, kind);
    const uint32_t done =
        pending < series->commit_count ? series->commits[series->commit_count - pending - 1] : 0;
    uint32_t *known = only_reads ? &series->read : &series->awaited;
    if (done > *known && kind != ASYNC_BULK_STORE) {
        const uint32_t actor = series_actor(thread, kind);
        *clock = clock_raise(arena, *clock, actor, actor + 1, *known = done);
    }
    for (; *known < done; ++*known) {
        const uint32_t actor = thread->async_groups->bulk_stores[*known];
        *clock =
            clock_raise(arena, *clock, actor, actor + 1, only_reads ? AFTER_READS : AFTER_WRITES);
    }
}

bool async_matrix_is_in_flight(uint32_t number)
{
    const struct series *series = series_of(machine.current, ASYNC_MATRIX);
    return series->awaited < number && number <= series->begun;
}

struct clock async_finish_all(const struct block *block, struct clock clock)
{
    return block->async ? clock_join(arena, clock, block->async->finished) : clock;
}
