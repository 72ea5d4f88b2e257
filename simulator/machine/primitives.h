// The warp primitives. Checked programs include this, hence the prefix.
#pragma once

enum sim_warp_primitive {
    SIM_WARP_SYNC, // the only one that orders memory
    SIM_SHUFFLE_INDEX,
    SIM_SHUFFLE_UP,
    SIM_SHUFFLE_DOWN,
    SIM_SHUFFLE_XOR,
    SIM_VOTE_ALL,
    SIM_VOTE_ANY,
    SIM_VOTE_UNIFORM,
    SIM_BALLOT,
    SIM_MATCH_ANY,
    SIM_MATCH_ALL,
    SIM_REDUCE_ADD,
    SIM_REDUCE_MIN, // of signed 64-bit values, as is the next
    SIM_REDUCE_MAX,
    SIM_REDUCE_AND,
    SIM_REDUCE_OR,
    SIM_REDUCE_XOR,
    SIM_ACTIVE_MASK,
};
