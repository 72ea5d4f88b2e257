// One of several parts of a plan, which can run on different machines.
#pragma once

#include "plan/plan.h"

enum { MOST_SHARDS = 1000 };

// Zeroed, it is the whole.
struct shard {
    int64_t number; // from 1
    int64_t count;
};

static inline int64_t shard_place(struct shard shard)
{
    return shard.count ? shard.number - 1 : 0;
}

// Whether each case is the shard's, in an array that the caller frees. Times are ranked only
// within one GPU, so a timed plan that has enough jobs keeps each job's strategies together.
bool *shard_cases(struct shard shard, const struct plan *plan, bool timed);
// As "shard" stands in results.json; NULL for the whole. `plan` is all that the parts must agree
// on.
json_t *shard_to_json(struct shard shard, const char *plan);
