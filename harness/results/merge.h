// Joins the shards of one run.
#pragma once

#include "base/base.h"

// Each path is a shard's results file or folder. The result is not "complete" if any shard is
// missing or was cut short, which the user has been told. NULL if the paths are refused, or if
// none has results; `is_refused` says which.
json_t *merge_shards(struct words paths, bool *is_refused);
