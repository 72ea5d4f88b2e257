#include "supervisor/stress.h"
#include "cli/campaign.h"
#include "cli/commands.h"

enum { USUAL_SCHEDULES = 200, USUAL_SECONDS = 2, SECONDS_FOR_A_CONTROL = 5, TIMEOUT_SECONDS = 5 };

static void run_cases(struct sweep *sweep)
{
    sweep_stress(sweep, USUAL_SCHEDULES,
                 sweep->settings.judges_controls ? SECONDS_FOR_A_CONTROL : USUAL_SECONDS);
}

static enum exit_code stress(const struct options *options)
{
    return campaign(options, (struct purpose){TIMEOUT_SECONDS, .stresses = true,
                                              .saves_only_if_asked = true, .run_cases = run_cases});
}

const struct command stress_command = {
    .name = "stress",
    .operands = "[SELECTOR...]",
    .summary = "Search for wrong results, races and hangs",
    .details = "By default each case gets 200 schedules on the simulator. On a GPU it gets 2 s of "
               "runs with "
               "injected delays (5 s for a control), and the axes that you do not set are drawn at "
               "random. Nothing is timed. "
               "A finding comes with the command that replays it. With -o, it saves the results "
               "and a page of the findings.\n\n"
               "Examples:\n"
               "  gpusync stress barrier --duration 1m\n"
               "  gpusync stress --backend sim\n"
               "  gpusync stress stream/broken/device-scope --backend sim\n"
               "  gpusync stress barrier/mine --strategy my_barrier.cu --backend sim\n"
               "  gpusync stress --controls --backend sim",
    .options = (const int[]){OPTION_AXIS, USER_CODE_OPTIONS, OPTION_TRACE, OPTION_TRACE_UNIT,
                             OPTION_CONTROLS, OPTION_SEED, OPTION_SCHEDULES, OPTION_DURATION,
                             OPTION_OUTPUT, OPTION_OVERWRITE, OPTION_TIMEOUT, OPTION_BRIEF,
                             OPTION_JOBS, OPTION_SHARD, OPTION_BACKEND, OPTION_DEVICE, 0},
    .run = stress,
};
