#include "simulator/model/access_set.h"

#include <sys/param.h>

struct access_set {
    // In a branch: its first actor, and the latest time and sequence number below it.
    struct epoch epoch;
    uint32_t sequence;
    uint32_t level;
    // CLOCK_FAN_OUT in a branch. A leaf has one: the same actor's access to other bytes.
    struct access_set *children[];
};

static uint32_t child_count(const struct access_set *node)
{
    return node->level ? CLOCK_FAN_OUT : 1;
}

static size_t node_bytes(uint32_t level)
{
    return sizeof(struct access_set) + (level ? CLOCK_FAN_OUT : 1) * sizeof(struct access_set *);
}

static uint32_t end_of(const struct access_set *node)
{
    return node->epoch.actor + (1U << node->level * CLOCK_DIGIT_BITS);
}

static bool spans(const struct access_set *node, uint32_t actor)
{
    return node->epoch.actor <= actor && actor < end_of(node);
}

static uint32_t digit(const struct access_set *node, uint32_t actor)
{
    return node->level ? (actor >> (node->level - 1) * CLOCK_DIGIT_BITS) % CLOCK_FAN_OUT : 0;
}

static void include(struct access_set *branch, uint32_t time, uint32_t sequence)
{
    branch->epoch.time = MAX(branch->epoch.time, time);
    branch->sequence = MAX(branch->sequence, sequence);
}

// The lowest branch that spans both.
static struct access_set *branch_over(struct model *model, struct access_set *node, uint32_t actor)
{
    uint32_t level =
        (uint32_t)(31 - __builtin_clz(node->epoch.actor ^ actor)) / CLOCK_DIGIT_BITS + 1;
    struct access_set *branch = arena_take(&model->arena, node_bytes(level));
    *branch = *node;
    branch->level = level;
    branch->epoch.actor = actor & ~0U << level * CLOCK_DIGIT_BITS;
    for (const struct access_set *leaf = node; leaf && !leaf->level; leaf = leaf->children[0])
        include(branch, leaf->epoch.time, leaf->sequence);
    branch->children[digit(branch, node->epoch.actor)] = node;
    return branch;
}

void access_set_add(struct model *model, struct access_set **set, struct epoch access,
                    uint32_t sequence)
{
    while (*set) {
        if (!spans(*set, access.actor))
            *set = branch_over(model, *set, access.actor);
        struct access_set *node = *set;
        if (node->level)
            include(node, access.time, sequence);
        else if (node->epoch.bytes == access.bytes)
            break;
        set = &node->children[digit(node, access.actor)];
    }
    if (!*set)
        *set = arena_take(&model->arena, node_bytes(0));
    (*set)->epoch = access;
    (*set)->sequence = sequence;
}

bool access_set_has(const struct access_set *set, uint32_t actor)
{
    while (set && set->level)
        set = set->children[digit(set, actor)];
    return set && set->epoch.actor == actor;
}

const struct epoch *access_set_unordered(struct model *model, const struct access_set *set,
                                         const struct actor *actor, unsigned bytes,
                                         struct exemption exempt)
{
    if (!set || (exempt.first_actor <= set->epoch.actor && end_of(set) <= exempt.end_actor))
        return NULL;
    bool is_cleared =
        (set->sequence && set->sequence <= exempt.observed) ||
        clock_covers(model, actor->clock, set->epoch.actor, set->level, set->epoch.time);
    if (set->level && is_cleared)
        return NULL;
    if (!set->level && !is_cleared && set->epoch.bytes & bytes)
        return &set->epoch;
    const struct epoch *found = NULL;
    for (uint32_t i = 0; i < child_count(set) && !found; i++)
        found = access_set_unordered(model, set->children[i], actor, bytes, exempt);
    return found;
}

bool access_set_any_ordered(struct model *model, const struct access_set *set,
                            const struct actor *actor)
{
    if (!set || !set->level)
        return set && happens_before(model, set->epoch.actor, set->epoch.time, actor);
    for (uint32_t i = 0; i < CLOCK_FAN_OUT; i++)
        if (access_set_any_ordered(model, set->children[i], actor))
            return true;
    return false;
}

void access_set_free(struct model *model, struct access_set *set)
{
    if (!set)
        return;
    for (uint32_t i = 0; i < child_count(set); i++)
        access_set_free(model, set->children[i]);
    arena_give_back(&model->arena, set, node_bytes(set->level));
}
