#include "supervisor/stress.h"
#include "base/base.h"
#include "base/members.h"
#include "cli/campaign.h"
#include "cli/commands.h"
#include "report/terminal.h"

enum { USUAL_SCHEDULES = 200, USUAL_SECONDS = 2, SECONDS_FOR_A_CONTROL = 5, TIMEOUT_SECONDS = 5 };

// Passing is the failure here: a control that escapes shows a blind spot.
static enum exit_code judge_controls(const struct sweep *sweep)
{
    size_t caught = 0;
    size_t escaped = 0;
    for (const struct record *record = sweep->records; record < sweep->records + sweep->count;
         record++) {
        if (!record_has_verdict(record) || record->verdict == VERDICT_SKIPPED)
            continue;
        const struct strategy_entry *control = record->planned.strategy;
        if (record_is_caught(record))
            caught++;
        else if (record->stressed && control->about.gpu_may_hide)
            printf("\n%s did not show; only the simulator is sure to catch it\n", control->path);
        else {
            escaped++;
            printf("\n%s escaped\n", control->path);
        }
    }
    printf("\nControls: %zu caught, %zu escaped\n", caught, escaped);
    return escaped ? EXIT_FINDING : caught ? EXIT_ALL_WELL : EXIT_NO_ANSWER;
}

static enum exit_code stress(const struct options *options)
{
    AUTO_FREE struct campaign *campaign = allocate(1, sizeof *campaign);
    enum exit_code refusal =
        campaign_plan(campaign, options, (struct purpose){TIMEOUT_SECONDS, .stresses = true});
    if (refusal == EXIT_ALL_WELL)
        refusal = campaign_begin(campaign, options, options->output);
    if (refusal != EXIT_ALL_WELL)
        return refusal;
    sweep_stress(&campaign->sweep, USUAL_SCHEDULES,
                 options->controls ? SECONDS_FOR_A_CONTROL : USUAL_SECONDS);
    json_auto_t *results = sweep_end(&campaign->sweep);
    terminal_report(results, stdout);
    return options->controls ? judge_controls(&campaign->sweep) : campaign_exit_code(campaign);
}

const struct command stress_command = {
    .name = "stress",
    .operands = "[SELECTOR...]",
    .summary = "Search for wrong results, races and hangs",
    .details = "Unless told otherwise each case gets 200 schedules on the simulator, or 2 s of "
               "runs with injected delays on a GPU (a control 5 s), where the axes that you do not "
               "set are "
               "drawn at random. Nothing is "
               "timed. A finding "
               "comes with the command that replays it. Results are saved only with -o.\n\n"
               "Examples:\n"
               "  gpusync stress barrier --duration 1m\n"
               "  gpusync stress --backend sim\n"
               "  gpusync stress stream/broken/device-scope --backend sim\n"
               "  gpusync stress barrier/mine --strategy my_barrier.cu --backend sim\n"
               "  gpusync stress --controls --backend sim",
    .options = (const int[]){OPTION_AXIS, USER_CODE_OPTIONS, OPTION_TRACE, OPTION_CONTROLS,
                             OPTION_SEED, OPTION_SCHEDULES, OPTION_DURATION, OPTION_OUTPUT,
                             OPTION_OVERWRITE, OPTION_TIMEOUT, OPTION_BACKEND, OPTION_DEVICE, 0},
    .run = stress,
};
