#include "cli/campaign.h"
#include "cli/commands.h"
#include "supervisor/sanitizer.h"

#include <string.h>

enum { TIMEOUT_SECONDS = 60 };

static enum exit_code sanitize(const struct options *options)
{
    if (strcmp(options->backend, "sim") == 0) {
        complain("compute-sanitizer needs a GPU; for the simulator use gpusync stress");
        return EXIT_BAD_INPUT;
    }
    const char *const one_tool[] = {options->tool, NULL};
    return campaign(options, (struct purpose){TIMEOUT_SECONDS,
                                              .tools = options->tool ? one_tool : sanitizer_tools,
                                              .run_cases = sweep_sanitize});
}

const struct command sanitize_command = {
    .name = "sanitize",
    .operands = "[SELECTOR...]",
    .summary = "Run strategies at small sizes under the tools of compute-sanitizer",
    .details = "Outputs are checked too, and nothing is timed. Without -o, results and logs go to "
               "a new folder under runs/.\n\n"
               "Examples:\n"
               "  gpusync sanitize\n"
               "  gpusync sanitize barrier/mine --strategy my_barrier.cu\n"
               "  gpusync sanitize lock/broken/unshared-claim --tool racecheck",
    .options = (const int[]){OPTION_AXIS, USER_CODE_OPTIONS, OPTION_TOOL, OPTION_SEED,
                             OPTION_OUTPUT, OPTION_OVERWRITE, OPTION_TIMEOUT, OPTION_SHARD,
                             OPTION_BACKEND, OPTION_DEVICE, 0},
    .run = sanitize,
};
