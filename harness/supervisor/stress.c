#include "supervisor/stress.h"

#include "base/names.h"
#include "base/process.h"
#include "supervisor/progress.h"

#include <inttypes.h>

enum { TRIALS_BEFORE_SKIPPING = 20 };

// A drawn shape that the strategy cannot take is passed over; the case is skipped only if all were.
static void soak(struct sweep *sweep, struct record *record)
{
    bool has_passed = false;
    while (!verdict_is_finding(record->verdict) && record->verdict != VERDICT_INCONCLUSIVE &&
           !interrupted() &&
           (record->seconds < sweep->settings.duration_seconds ||
            (!has_passed && record->trials < TRIALS_BEFORE_SKIPPING))) {
        progress_show("case %zu of %zu: %s, %.0f s, %d trials, %" PRId64 " data",
                      (size_t)(record - sweep->records) + 1, sweep->count,
                      record->planned.strategy->path, record->seconds, record->trials,
                      record->checked);
        sweep_run_trial(sweep, record);
        if (record->verdict == VERDICT_PASS)
            has_passed = true;
        else if (record->verdict == VERDICT_SKIPPED && has_passed)
            record->verdict = VERDICT_PASS;
        if (record->verdict == VERDICT_PASS)
            json_object_del(record->reply, "message"); // it speaks of one shape only
        sweep_save_now_and_then(sweep);
    }
}

void sweep_stress(struct sweep *sweep, int64_t usual_schedules, double usual_gpu_seconds)
{
    struct sweep_settings *settings = &sweep->settings;
    if (!settings->schedules)
        settings->schedules = settings->duration_seconds > 0 ? INT64_MAX : usual_schedules;
    if (settings->duration_seconds == 0 && !sweep->backend->simulated)
        settings->duration_seconds = usual_gpu_seconds;
    for (size_t i = 0; i < sweep->count && !interrupted(); i++) {
        struct record *record = &sweep->records[i];
        if (record_has_verdict(record))
            continue;
        progress_show("case %zu of %zu: %s", i + 1, sweep->count, record->planned.strategy->path);
        if (sweep->backend->simulated)
            sweep_run_trial(sweep, record); // which spends the whole budget
        else
            soak(sweep, record);
        sweep_save_now_and_then(sweep);
    }
}
