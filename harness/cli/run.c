#include "base/base.h"
#include "base/process.h"
#include "cli/campaign.h"
#include "cli/commands.h"
#include "report/gnuplot.h"
#include "report/html.h"
#include "report/terminal.h"
#include "results/results_file.h"
#include "supervisor/rounds.h"
#include "supervisor/stress.h"

enum { SCHEDULES_IN_PLACE_OF_TIMES = 20, TIMEOUT_SECONDS = 15 };

static void write_report(const char *folder)
{
    json_auto_t *runs = json_pack("[o*]", results_load(folder));
    bool with_plots = !interrupted() && gnuplot_is_installed();
    fprintf(stderr, "\nResults: %s/" RESULTS_NAME "\n", folder);
    if (html_report(runs, folder, with_plots))
        fprintf(stderr, "Report:  %s/" REPORT_NAME "\n", folder);
    if (!with_plots) {
        AUTO_FREE char *command = text_format("gpusync report");
        text_append_word(&command, folder);
        fprintf(stderr,
                "The report has no plots. To draw them on any machine that has gnuplot: %s\n",
                command);
    }
}

static enum exit_code run(const struct options *options)
{
    AUTO_FREE char *folder = campaign_folder(options);
    AUTO_FREE struct campaign *campaign = allocate(1, sizeof *campaign);
    enum exit_code refusal = campaign_plan(campaign, options, (struct purpose){TIMEOUT_SECONDS});
    if (refusal == EXIT_ALL_WELL)
        refusal = campaign_begin(campaign, options, folder);
    if (refusal != EXIT_ALL_WELL)
        return refusal;
    if (campaign->backend.simulated)
        sweep_stress(&campaign->sweep, SCHEDULES_IN_PLACE_OF_TIMES, 0);
    else
        sweep_measure(&campaign->sweep);
    json_auto_t *results = sweep_end(&campaign->sweep);
    terminal_report(results, stdout);
    if (!campaign->sweep.save_failed)
        write_report(folder);
    return campaign_exit_code(campaign);
}

const struct command run_command = {
    .name = "run",
    .operands = "[SELECTOR...]",
    .summary = "Time and check strategies; print a table, save results.json and a report",
    .details =
        "A selector is SCENARIO, SCENARIO/STRATEGY, or a glob of those; 'gpusync list' shows "
        "them and their axes. With no GPU, each runs small on the simulator and is not timed. "
        "Without -o, each run gets a new folder under runs/.\n\n"
        "Examples:\n"
        "  gpusync run stream\n"
        "  gpusync run stream/tagged stream/relaunch -a 'depth=[1,2,16]'\n"
        "  gpusync run stream -a rate=20000 -a deadline=50\n"
        "  gpusync run stream --trace arrivals.csv -a deadline=50\n"
        "  gpusync run stream --workload mine.cu -I include -DGAIN=2\n"
        "  gpusync run barrier --strategy my_barrier.cu\n"
        "  gpusync run stream -a 'events[pow2]=[0:20:4]' -o sizes",
    .options = (const int[]){OPTION_AXIS, USER_CODE_OPTIONS, OPTION_TRACE, OPTION_OUTPUT,
                             OPTION_OVERWRITE, OPTION_REPETITIONS, OPTION_SEED, OPTION_TIMEOUT,
                             OPTION_BACKEND, OPTION_DEVICE, 0},
    .run = run,
};
