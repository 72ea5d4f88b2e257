#include "cli/campaign.h"

#include "base/base.h"
#include "base/files.h"
#include "base/members.h"
#include "base/names.h"
#include "cli/user_code.h"
#include "plan/trace.h"
#include "results/results_file.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

char *campaign_folder(const struct options *options)
{
    if (options->output)
        return text_format("%s", options->output);
    char stamp[32];
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%F-%H%M%S", localtime(&now));
    char *name = text_format("runs/%s", stamp);
    for (int copy = 2; access(name, F_OK) == 0; copy++) {
        free(name);
        name = text_format("runs/%s-%d", stamp, copy);
    }
    return name;
}

static bool claim_folder(const char *folder, bool overwrite)
{
    AUTO_FREE char *earlier = text_format("%s/" RESULTS_NAME, folder);
    if (!overwrite && access(earlier, F_OK) == 0)
        return complain("%s already exists; choose another folder with -o, or pass --overwrite",
                        earlier);
    return make_writable_folder(folder);
}

static bool share_trace(struct campaign *campaign, const char *path)
{
    json_int_t most_bytes = 0;
    for (size_t i = 0; i < campaign->plan.count && !most_bytes; i++)
        most_bytes =
            member_integer(campaign->plan.cases[i].strategy->scenario->about, "most_traced_bytes");
    if (!most_bytes)
        return complain("none of the selected scenarios takes a --trace");
    struct trace trace = {0};
    int descriptor = trace_read(path, (uint64_t)most_bytes, &trace) ? trace_share(trace) : -1;
    if (descriptor >= 0)
        trace_describe(trace);
    campaign->trace =
        json_pack("{s:i, s:I}", "descriptor", descriptor, "count", (json_int_t)trace.count);
    free(trace.arrivals);
    backend_stop_workers(&campaign->backend); // so that the next ones inherit it
    return descriptor >= 0;
}

enum exit_code campaign_plan(struct campaign *campaign, const struct options *options,
                             struct purpose purpose)
{
    struct backend *backend = &campaign->backend;
    struct selection selection;
    campaign->purpose = purpose;
    if (!backend_open(backend, purpose.tools ? "cuda" : options->backend, (int)options->device,
                      purpose.stresses))
        return EXIT_BAD_INPUT;
    // campaign_begin says why nothing can run. Compiling first would only keep the user waiting.
    if (backend->catalog.strategy_count == 0 ||
        (backend->unusable && (options->workload || options->strategies.count)))
        return EXIT_ALL_WELL;
    enum exit_code refusal = select_with_user_code(
        backend, options, options->controls ? CONTROLS_ONLY : CONTROLS_IF_NAMED, &selection);
    if (refusal != EXIT_ALL_WELL)
        return refusal;
    bool planned = plan_cases(selection, options->axes, backend->simulated || purpose.tools,
                              &campaign->plan) &&
                   (!options->trace || share_trace(campaign, options->trace));
    return planned ? EXIT_ALL_WELL : EXIT_BAD_INPUT;
}

enum exit_code campaign_begin(struct campaign *campaign, const struct options *options,
                              const char *folder)
{
    struct backend *backend = &campaign->backend;
    if (backend->unusable) {
        complain("no usable GPU: %s", backend->unusable);
        return EXIT_NO_ANSWER;
    }
    if (folder && !claim_folder(folder, options->overwrite))
        return EXIT_BAD_INPUT;
    if (member_is_true(backend->device, "display_watchdog"))
        complain("warning: this GPU drives a display, and its watchdog can end a kernel that runs "
                 "for more than a few seconds");

    sweep_begin(
        &campaign->sweep, backend, &campaign->plan,
        (struct sweep_settings){.folder = folder,
                                .command = options->recorded,
                                .inputs = options->inputs,
                                .trace = campaign->trace,
                                .repetitions = (int)options->repetitions,
                                .timeout_seconds = options->timeout_seconds > 0
                                                       ? options->timeout_seconds
                                                       : campaign->purpose.usual_timeout_seconds,
                                .tools = campaign->purpose.tools,
                                .seed = options->seed,
                                .schedules = options->schedules,
                                .duration_seconds = options->duration_seconds});
    return EXIT_ALL_WELL;
}

enum exit_code campaign_exit_code(const struct campaign *campaign)
{
    const struct sweep *sweep = &campaign->sweep;
    size_t verdicts[VERDICT_COUNT] = {0};
    for (size_t i = 0; i < sweep->count; i++) {
        if (verdict_is_finding(sweep->records[i].verdict))
            return EXIT_FINDING;
        verdicts[sweep->records[i].verdict]++;
    }
    if (sweep->save_failed)
        return EXIT_BAD_INPUT;
    return verdicts[VERDICT_INCONCLUSIVE] || !verdicts[VERDICT_PASS] ? EXIT_NO_ANSWER
                                                                     : EXIT_ALL_WELL;
}
