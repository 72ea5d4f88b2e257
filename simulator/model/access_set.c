#include "simulator/model/access_set.h"

#include <sys/param.h>

// Reads by neighbouring threads are mostly alike, so one leaf holds a crowd of them, as a bitmap.
enum {
    CROWD_LEVEL = 3,
    CROWD_ACTORS = 1 << CROWD_LEVEL * CLOCK_DIGIT_BITS,
    CROWD_WORDS = CROWD_ACTORS / 64
};

enum node_kind { BRANCH, SINGLE, CROWD };

struct access_set {
    // Its first actor. In a branch, the time and sequence number are the latest below it.
    struct epoch epoch;
    uint32_t sequence;
    uint32_t level;
    enum node_kind kind;
    union {
        struct access_set *children[CLOCK_FAN_OUT];
        struct {
            struct access_set *next; // leaf for the same actors
            uint64_t members[CROWD_WORDS];
        };
    };
};

static size_t node_bytes(enum node_kind kind)
{
    return kind == SINGLE ? offsetof(struct access_set, members) : sizeof(struct access_set);
}

static uint32_t actors_at(uint32_t level)
{
    return 1U << level * CLOCK_DIGIT_BITS;
}

static bool spans(const struct access_set *node, uint32_t actor)
{
    return actor - node->epoch.actor < actors_at(node->level);
}

static uint32_t digit(const struct access_set *branch, uint32_t actor)
{
    return (actor >> (branch->level - 1) * CLOCK_DIGIT_BITS) % CLOCK_FAN_OUT;
}

static void include(struct access_set *branch, uint32_t time, uint32_t sequence)
{
    branch->epoch.time = MAX(branch->epoch.time, time);
    branch->sequence = MAX(branch->sequence, sequence);
}

static struct access_set *node_new(struct model *model, enum node_kind kind, uint32_t level,
                                   struct epoch epoch)
{
    struct access_set *node = arena_take(&model->arena, node_bytes(kind));
    node->epoch = epoch;
    node->epoch.actor &= -actors_at(level);
    node->level = level;
    node->kind = kind;
    return node;
}

// The lowest branch that spans both.
static struct access_set *branch_over(struct model *model, struct access_set *node, uint32_t actor)
{
    const uint32_t level =
        (uint32_t)(31 - __builtin_clz(node->epoch.actor ^ actor)) / CLOCK_DIGIT_BITS + 1;
    struct access_set *branch = node_new(model, BRANCH, level, node->epoch);
    for (const struct access_set *at = node; at; at = at->kind == BRANCH ? NULL : at->next)
        include(branch, at->epoch.time, at->sequence);
    branch->children[digit(branch, node->epoch.actor)] = node;
    return branch;
}

// Where the list of this actor's leaves begins.
static inline struct access_set **leaves_for(struct model *model, struct access_set **set,
                                             struct epoch access, uint32_t sequence)
{
    while (*set) {
        if (!spans(*set, access.actor))
            *set = branch_over(model, *set, access.actor);
        if ((*set)->kind != BRANCH)
            break;
        include(*set, access.time, sequence);
        set = &(*set)->children[digit(*set, access.actor)];
    }
    return set;
}

void access_set_add(struct model *model, struct access_set **set, struct epoch access,
                    uint32_t sequence)
{
    set = leaves_for(model, set, access, sequence);
    while (*set && (*set)->epoch.bytes != access.bytes)
        set = &(*set)->next;
    if (!*set)
        *set = node_new(model, SINGLE, 0, access);
    (*set)->epoch = access;
    (*set)->sequence = sequence;
}

// Takes those who have read again out of the older crowds, since whatever races with an earlier
// read races with a later one too.
static void drop_outdated(struct model *model, struct access_set *newest)
{
    for (struct access_set **link = &newest->next; *link;) {
        struct access_set *older = *link;
        const bool is_outdated =
            older->epoch.bytes == newest->epoch.bytes && older->epoch.time <= newest->epoch.time;
        uint64_t left = 0;
        for (size_t i = 0; i < CROWD_WORDS; i++)
            left |= older->members[i] &= is_outdated ? ~newest->members[i] : UINT64_MAX;
        if (left) {
            link = &older->next;
        } else {
            *link = older->next;
            arena_give_back(&model->arena, older, node_bytes(CROWD));
        }
    }
}

void access_set_add_read(struct model *model, struct access_set **set, struct epoch read)
{
    set = leaves_for(model, set, read, 0);
    struct access_set *crowd = *set;
    while (crowd && (crowd->epoch.time != read.time || crowd->epoch.site != read.site ||
                     crowd->epoch.bytes != read.bytes))
        crowd = crowd->next;
    if (!crowd) {
        for (struct access_set *at = *set; at; at = at->next)
            drop_outdated(model, at);
        crowd = node_new(model, CROWD, CROWD_LEVEL, read);
        crowd->next = *set;
        *set = crowd;
    }
    crowd->members[read.actor % CROWD_ACTORS / 64] |= UINT64_C(1) << read.actor % 64;
}

bool access_set_is_one_before(struct model *model, const struct access_set *set,
                              const struct actor *actor)
{
    return set->kind == SINGLE && !set->next &&
           happens_before(model, set->epoch.actor, set->epoch.time, actor);
}

bool access_set_has(const struct access_set *set, uint32_t actor)
{
    while (set && set->kind == BRANCH)
        set = set->children[digit(set, actor)];
    return set && set->epoch.actor == actor;
}

struct search {
    struct model *model;
    const struct actor *actor;
    unsigned bytes;
    struct exemption exempt;
    struct epoch *found;
};

static bool is_exempt(const struct search *search, uint32_t first, uint32_t level)
{
    return search->exempt.first_actor <= first &&
           first + actors_at(level) <= search->exempt.end_actor;
}

static bool is_cleared(const struct search *search, const struct access_set *node, uint32_t first,
                       uint32_t level)
{
    return is_exempt(search, first, level) ||
           (node->sequence && node->sequence <= search->exempt.observed) ||
           clock_covers(search->model, search->actor->clock, first, level, node->epoch.time);
}

static bool has_members(const struct access_set *crowd, uint32_t first, uint32_t level)
{
    return crowd->members[first % CROWD_ACTORS / 64] >> first % 64 &
           UINT64_MAX >> (64 - actors_at(level));
}

static bool search_leaf(const struct search *search, const struct access_set *leaf, uint32_t first,
                        uint32_t level)
{
    if (is_cleared(search, leaf, first, level))
        return false;
    if (level == 0) {
        *search->found = leaf->epoch;
        search->found->actor = first;
        return true;
    }
    for (uint32_t i = 0; i < CLOCK_FAN_OUT; i++, first += actors_at(level - 1))
        if (has_members(leaf, first, level - 1) && search_leaf(search, leaf, first, level - 1))
            return true;
    return false;
}

static bool search_set(const struct search *search, const struct access_set *set)
{
    for (; set && set->kind != BRANCH; set = set->next)
        if (set->epoch.bytes & search->bytes &&
            search_leaf(search, set, set->epoch.actor, set->level))
            return true;
    if (!set || is_cleared(search, set, set->epoch.actor, set->level))
        return false;
    for (uint32_t i = 0; i < CLOCK_FAN_OUT; i++)
        if (set->children[i] && search_set(search, set->children[i]))
            return true;
    return false;
}

bool access_set_unordered(struct model *model, const struct access_set *set,
                          const struct actor *actor, unsigned bytes, struct exemption exempt,
                          struct epoch *found)
{
    return search_set(&(struct search){model, actor, bytes, exempt, found}, set);
}

bool access_set_any_ordered(struct model *model, const struct access_set *set,
                            const struct actor *actor)
{
    if (!set || set->kind != BRANCH)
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
    for (uint32_t i = 0; i < (set->kind == BRANCH ? CLOCK_FAN_OUT : 1); i++)
        access_set_free(model, set->children[i]);
    arena_give_back(&model->arena, set, node_bytes(set->kind));
}
