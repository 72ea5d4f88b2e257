#include "simulator/ptx/instructions/qualifiers.h"

enum state_space take_state_space(struct statement *statement)
{
    static const enum state_space spaces[] = {IN_GENERIC, IN_GLOBAL, IN_SHARED, IN_SHARED,
                                              IN_CLUSTER, IN_LOCAL,  IN_CONST,  IN_PARAM,
                                              IN_PARAM,   IN_PARAM};
    return spaces[take_choice(statement, "global shared shared::cta shared::cluster local const "
                                         "param param::entry param::func")];
}

int take_order(struct statement *statement, int usual)
{
    const int orders[] = {
        usual,           __ATOMIC_RELAXED, __ATOMIC_ACQUIRE, __ATOMIC_RELEASE, __ATOMIC_ACQ_REL,
        __ATOMIC_SEQ_CST};
    return orders[take_choice(statement, "relaxed acquire release acq_rel sc")];
}

enum sim_scope take_scope(struct statement *statement, enum sim_scope usual)
{
    const enum sim_scope scopes[] = {usual, SIM_BLOCK, SIM_CLUSTER, SIM_DEVICE, SIM_SYSTEM};
    return scopes[take_choice(statement, "cta cluster gpu sys")];
}

unsigned take_vector(struct statement *statement)
{
    return 1U << take_choice(statement, "v2 v4 v8");
}

void take_cache_hints(struct statement *statement)
{
    take_choice(statement, "ca cg cs lu cv wb wt");
    take_choice(statement, "L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last "
                           "L1::no_allocate");
    take_choice(statement, "L2::evict_normal L2::evict_first L2::evict_last");
    take_choice(statement, "L2::64B L2::128B L2::256B");
    if (take_modifier(statement, "L2::cache_hint"))
        take_source(statement, TYPE_B64);
}
