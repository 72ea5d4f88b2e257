#include "plan/shard.h"

#include "base/members.h"
#include "base/names.h"

#include <string.h>

static char *job_of(struct planned_case planned)
{
    char *job = text_format("%s", planned.strategy->scenario->name);
    FOR_EACH_AXIS (axis, planned.strategy->scenario->axes)
        text_append(&job, " ", "%lld", member_integer(planned.values, axis->name));
    return job;
}

bool *shard_cases(struct shard shard, const struct plan *plan, bool timed)
{
    json_auto_t *numbers = json_object();
    AUTO_FREE json_int_t *jobs = allocate(plan->count, sizeof *jobs);
    for (size_t i = 0; i < plan->count; i++) {
        AUTO_FREE char *job = job_of(plan->cases[i]);
        if (!json_object_get(numbers, job))
            json_object_set_new(numbers, job, json_integer((json_int_t)json_object_size(numbers)));
        jobs[i] = member_integer(numbers, job);
    }
    const bool by_job = timed && (int64_t)json_object_size(numbers) >= shard.count;
    bool *is_ours = allocate(plan->count, sizeof *is_ours);
    for (size_t i = 0; i < plan->count; i++)
        is_ours[i] =
            !shard.count || (by_job ? jobs[i] : (int64_t)i) % shard.count == shard_place(shard);
    return is_ours;
}

json_t *shard_to_json(struct shard shard, const char *plan)
{
    AUTO_FREE char *digest = digest_of(plan, strlen(plan));
    return shard.count ? json_pack("{s:I, s:I, s:s}", "number", (json_int_t)shard.number, "count",
                                   (json_int_t)shard.count, "plan", digest)
                       : NULL;
}
