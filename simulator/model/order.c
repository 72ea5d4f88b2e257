// A release reaches an acquire only if the scope of each holds the other's thread. So a message
// keeps apart what was released to the releaser's block, to its device, and to the system.
#include "simulator/model/order.h"

enum { MOST_OBSERVATIONS_SEARCHED = 8 };

struct block_release {
    uint32_t block;
    struct clock clock;
    const struct block_release *earlier;
};

struct message {
    const struct block_release *blocks;
    bool blocks_know_more; // than the device
    struct clock device;
    struct clock system;
};

struct observation {
    const struct message *message;
    uint32_t sequence;
    enum sim_scope acquired;
    struct observation *earlier;
};

enum sim_scope scope_in_effect(const struct model *model, enum sim_scope scope)
{
    return model->repairs & REPAIR_SCOPES ? SIM_SYSTEM : scope;
}

bool order_releases(int order)
{
    return order >= __ATOMIC_RELEASE;
}

static bool order_acquires(int order)
{
    return order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE;
}

static void drain_writes(struct actor *actor, enum sim_scope scope)
{
    for (struct write_buffer *at = actor->buffer; at && at->drained < scope; at = at->earlier)
        at->drained = scope;
}

struct clock order_publish(struct model *model, struct actor *actor)
{
    drain_writes(actor, SIM_SYSTEM);
    return clock_raise(&model->arena, actor->clock, actor->id, actor->id + 1, ++actor->time);
}

void order_learn(struct model *model, struct actor *actor, struct clock clock)
{
    actor->clock = clock_join(&model->arena, clock, actor->clock);
}

// Any of the others may go on to fence for it.
void order_leave_barrier(struct actor *actor, struct clock clock, uint32_t time)
{
    drain_writes(actor, SIM_SYSTEM);
    actor->news = SOUND_NEWS;
    actor->clock = clock;
    actor->time = time;
}

static void acquire(struct model *model, struct actor *actor, const struct message *message,
                    enum sim_scope scope)
{
    if (!message || scope == SIM_THREAD)
        return;
    if (scope == SIM_SYSTEM)
        order_learn(model, actor, message->system);
    if (actor->side == SIDE_DEVICE && scope >= SIM_DEVICE)
        order_learn(model, actor, message->device);
    if (scope == SIM_BLOCK || message->blocks_know_more)
        for (const struct block_release *at = message->blocks; at; at = at->earlier)
            if (at->block == actor->block)
                order_learn(model, actor, at->clock);
}

static bool is_same(struct clock one, struct clock other)
{
    return one.root == other.root && one.height == other.height && one.fence == other.fence;
}

// One block's releases come in runs, which become one entry each.
static const struct block_release *merge_blocks(struct arena *arena,
                                                const struct block_release *carried,
                                                const struct block_release *added)
{
    struct block_release *merged = ARENA_NEW(arena, struct block_release);
    *merged = (struct block_release){added->block, added->clock, carried};
    if (carried->block == added->block) {
        merged->clock = clock_join(arena, carried->clock, added->clock);
        merged->earlier = carried->earlier;
    }
    return merged;
}

const struct message *order_merge(struct model *model, const struct message *carried,
                                  const struct message *added)
{
    if (!carried || !added || carried == added)
        return carried ? carried : added;
    struct arena *arena = &model->arena;
    struct message *merged = ARENA_NEW(arena, struct message);
    merged->blocks = merge_blocks(arena, carried->blocks, added->blocks);
    merged->blocks_know_more = carried->blocks_know_more || added->blocks_know_more;
    merged->device = clock_join(arena, carried->device, added->device);
    merged->system =
        is_same(carried->device, carried->system) && is_same(added->device, added->system)
            ? merged->device
            : clock_join(arena, carried->system, added->system);
    return merged;
}

// What is released by an actor that has fenced so.
static const struct message *message_of(struct model *model, const struct actor *actor,
                                        const struct snapshot fenced[SIM_SCOPES])
{
    struct clock released[SIM_SCOPES] = {0};
    for (enum sim_scope scope = SIM_BLOCK; scope < SIM_SCOPES && fenced[scope].own_time; scope++)
        released[scope] = fenced[scope].own_time == fenced[scope - 1].own_time
                              ? released[scope - 1]
                              : clock_raise(&model->arena, fenced[scope].clock, actor->id,
                                            actor->id + 1, fenced[scope].own_time);
    struct block_release *own = ARENA_NEW(&model->arena, struct block_release);
    *own = (struct block_release){actor->block, released[SIM_BLOCK]};
    struct message *message = ARENA_NEW(&model->arena, struct message);
    *message = (struct message){own, !is_same(released[SIM_BLOCK], released[SIM_DEVICE]),
                                released[actor->side == SIDE_DEVICE ? SIM_DEVICE : SIM_THREAD],
                                released[SIM_SYSTEM]};
    return message;
}

static void take_snapshot(struct actor *actor, enum sim_scope scope,
                          struct snapshot fenced[SIM_SCOPES])
{
    actor->time++;
    for (enum sim_scope each = SIM_BLOCK; each <= scope; each++)
        fenced[each] = (struct snapshot){actor->clock, actor->time};
}

static struct clock add_device_fence(struct model *model, const struct actor *actor)
{
    // After a barrier a block's threads all know the same, which need be passed on only once.
    struct block_fences *block = actor->block_fences;
    const bool is_news =
        block->root_passed_on != actor->clock.root || actor->clock.root <= END_OF_TIME;
    block->root_passed_on = actor->clock.root;
    return (struct clock){.fence =
                              fence_order_add(&model->arena, &model->device_fences,
                                              is_news ? actor->clock : (struct clock){0},
                                              (struct thread_time){actor->id, actor->time + 1})};
}

// A sequentially consistent fence synchronizes with every earlier one, if the scope of each holds
// the other's thread.
static void take_place_among_fences(struct model *model, struct actor *actor, enum sim_scope scope)
{
    struct arena *arena = &model->arena;
    order_learn(model, actor, actor->block_fences->known);
    if (scope == SIM_SYSTEM)
        order_learn(model, actor, model->system_fences);
    const struct clock known =
        actor->side == SIDE_DEVICE && scope >= SIM_DEVICE
            ? add_device_fence(model, actor)
            : clock_raise(arena, actor->clock, actor->id, actor->id + 1, actor->time + 1);
    // Taking an earlier place is always allowed then, and shows that the news orders nothing.
    if (actor->news != UNSOUND_NEWS && known.fence)
        actor->clock.fence = known.fence;
    actor->news = NO_NEWS;
    actor->block_fences->known = clock_join(arena, known, actor->block_fences->known);
    if (scope == SIM_SYSTEM)
        model->system_fences = clock_join(arena, known, model->system_fences);
}

void order_fence(struct model *model, struct actor *actor, int order, enum sim_scope scope)
{
    scope = scope_in_effect(model, scope);
    if (scope == SIM_THREAD)
        return;
    // What lies beyond an observation has been through every fence that it has.
    for (struct observation *at = actor->observed;
         order_acquires(order) && at && at->acquired < scope; at = at->earlier) {
        acquire(model, actor, at->message, scope);
        at->acquired = scope;
    }
    if (order == __ATOMIC_SEQ_CST)
        take_place_among_fences(model, actor, scope);
    if (order_releases(order)) {
        take_snapshot(actor, scope, actor->fenced);
        drain_writes(actor, scope);
        actor->fence_message = NULL;
    }
}

// A poller sees a counter's every value, and acquiring them all would cost as much again.
static struct observation *observation_for(struct model *model, struct actor *actor,
                                           uint32_t sequence)
{
    struct observation **link = &actor->observed;
    for (int i = 0; *link && i < MOST_OBSERVATIONS_SEARCHED; i++, link = &(*link)->earlier) {
        struct observation *outdated = *link;
        if (outdated->sequence == sequence) {
            *link = outdated->earlier;
            return outdated;
        }
    }
    return ARENA_NEW(&model->arena, struct observation);
}

void order_read(struct model *model, struct actor *actor, const struct message *message,
                uint32_t sequence, int order, enum sim_scope scope)
{
    if (model->repairs & REPAIR_ACQUIRES)
        acquire(model, actor, message, SIM_SYSTEM);
    else if (order_acquires(order))
        acquire(model, actor, message, scope_in_effect(model, scope));
    bool is_whole = order_acquires(order) && scope == SIM_SYSTEM;
    if (!message || is_whole || (actor->observed && actor->observed->message == message))
        return;
    struct observation *observation = observation_for(model, actor, sequence);
    *observation = (struct observation){message, sequence, SIM_THREAD, actor->observed};
    actor->observed = observation;
}

const struct message *order_write(struct model *model, struct actor *actor, int order,
                                  enum sim_scope scope)
{
    scope = order_releases(order) ? scope_in_effect(model, scope) : SIM_THREAD;
    drain_writes(actor, scope);
    if (model->repairs & REPAIR_RELEASES && actor->side != SIDE_COPY)
        scope = SIM_SYSTEM;
    if (scope > SIM_THREAD) {
        struct snapshot fenced[SIM_SCOPES];
        for (enum sim_scope each = SIM_THREAD; each < SIM_SCOPES; each++)
            fenced[each] = actor->fenced[each];
        take_snapshot(actor, scope, fenced);
        return message_of(model, actor, fenced);
    }
    if (actor->fenced[SIM_BLOCK].own_time && !actor->fence_message)
        actor->fence_message = message_of(model, actor, actor->fenced);
    return actor->fence_message;
}
