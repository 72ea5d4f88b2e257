#include "results/comparison.h"

#include "base/base.h"
#include "base/members.h"

char *case_name(const json_t *result)
{
    json_auto_t *asked = json_copy(json_object_get(result, "axes"));
    const json_t *automatic = json_object_get(result, "automatic");
    for (size_t i = 0; i < json_array_size(automatic); i++)
        json_object_del(asked, json_string_value(json_array_get(automatic, i)));
    AUTO_FREE char *axes = json_dumps(asked, JSON_SORT_KEYS | JSON_COMPACT);
    return text_format("%s/%s %s %s", member_text(result, "scenario"),
                       member_text(result, "strategy"), member_text_or(result, "tool", ""), axes);
}

enum change compare_times(struct interval before, struct interval after, double threshold)
{
    double margin = 1 + threshold;
    if (after.low > before.high * margin)
        return CHANGE_SLOWER;
    if (after.high * margin < before.low)
        return CHANGE_FASTER;
    bool within = after.high <= before.low * margin && after.low * margin >= before.high;
    return within ? CHANGE_NONE : CHANGE_UNCLEAR;
}
