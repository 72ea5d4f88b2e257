#include "base/members.h"
#include "cli/commands.h"
#include "report/changes.h"
#include "results/results_file.h"

#include <string.h>

static enum exit_code compare(const struct options *options)
{
    if (options->operands.count != 2) {
        complain("compare needs two results files or their folders: the old and the new");
        return EXIT_BAD_INPUT;
    }
    json_auto_t *older = results_load(options->operands.items[0]);
    json_auto_t *newer = older ? results_load(options->operands.items[1]) : NULL;
    if (!newer)
        return EXIT_BAD_INPUT;
    for (const char *const *key = (const char *[]){"gpu", "driver", "inputs", NULL}; *key; key++) {
        const char *was = member_text_or(json_object_get(older, "environment"), *key, "not given");
        const char *is = member_text_or(json_object_get(newer, "environment"), *key, "not given");
        if (strcmp(was, is) != 0)
            complain("warning: the %s differ%s: %s, then %s", *key,
                     strcmp(*key, "inputs") == 0 ? "" : "s", was, is);
    }
    return print_changes(older, newer, (double)options->threshold_percent / 100, stdout);
}

const struct command compare_command = {
    .name = "compare",
    .operands = "OLD NEW",
    .summary = "Show what changed between two results, and fail on a regression",
    .details = "A regression is a new finding, more deadline misses, or a time, p50 or p99 that is "
               "slower by more than the threshold and its noise. If NEW is incomplete, or a case "
               "is no longer measured, it exits with 3.\n\n"
               "Example:\n"
               "  gpusync compare before after --threshold 5",
    .options = (const int[]){OPTION_THRESHOLD, 0},
    .run = compare,
};
