#include "cli/campaign.h"
#include "cli/commands.h"
#include "report/terminal.h"
#include "results/results_file.h"
#include "supervisor/sanitizer.h"

#include <string.h>

enum { TIMEOUT_SECONDS = 60 };

static enum exit_code begin(struct campaign *campaign, const struct options *options,
                            const char *const *tools, const char *folder)
{
    if (strcmp(options->backend, "sim") == 0) {
        complain("compute-sanitizer needs a GPU; for the simulator use gpusync stress");
        return EXIT_BAD_INPUT;
    }
    enum exit_code refusal =
        campaign_plan(campaign, options, (struct purpose){TIMEOUT_SECONDS, .tools = tools});
    if (refusal != EXIT_ALL_WELL)
        return refusal;
    if (!options->tool && campaign->plan.count * SANITIZER_TOOLS > MOST_CASES) {
        complain("with four tools this sweep has more than the limit of %d cases", MOST_CASES);
        return EXIT_BAD_INPUT;
    }
    return sanitizer_is_installed() ? campaign_begin(campaign, options, folder) : EXIT_NO_ANSWER;
}

static enum exit_code sanitize(const struct options *options)
{
    const char *const one_tool[] = {options->tool, NULL};
    AUTO_FREE char *folder = campaign_folder(options);
    AUTO_FREE struct campaign *campaign = allocate(1, sizeof *campaign);
    enum exit_code refusal =
        begin(campaign, options, options->tool ? one_tool : sanitizer_tools, folder);
    if (refusal != EXIT_ALL_WELL)
        return refusal;
    sweep_sanitize(&campaign->sweep);
    json_auto_t *results = sweep_end(&campaign->sweep);
    terminal_report(results, stdout);
    fprintf(stderr, "\nResults and logs: %s\n", folder);
    return campaign_exit_code(campaign);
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
    .options =
        (const int[]){OPTION_AXIS, USER_CODE_OPTIONS, OPTION_TOOL, OPTION_SEED, OPTION_OUTPUT,
                      OPTION_OVERWRITE, OPTION_TIMEOUT, OPTION_BACKEND, OPTION_DEVICE, 0},
    .run = sanitize,
};
