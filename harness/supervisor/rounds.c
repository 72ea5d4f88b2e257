#include "supervisor/rounds.h"

#include "base/process.h"
#include "results/statistics.h"
#include "supervisor/progress.h"

#include <sys/param.h>

enum {
    REPETITIONS_A_PROCESS = 3,
    USUAL_REPETITIONS = FEWEST_SAMPLES_FOR_INTERVAL * REPETITIONS_A_PROCESS
};
// A case that has had this much of one worker process waits for the next.
static const double slow_case_seconds = 1;

static void measure_round(struct sweep *sweep, int round, int rounds)
{
    for (size_t i = 0; i < MOST_SCENARIOS && !interrupted(); i++)
        if (sweep->floors[i].planned.strategy && sweep->floors[i].verdict == VERDICT_PASS)
            sweep_run_trial(sweep, &sweep->floors[i]);

    for (size_t i = 0; i < sweep->count && !interrupted(); i++) {
        struct record *record = &sweep->records[i];
        if (record->verdict != VERDICT_PASS ||
            (!sweep->settings.repetitions && record->seconds > slow_case_seconds))
            continue;
        progress_show("repetition %d of %d, case %zu of %zu: %s", round + 1, rounds, i + 1,
                      sweep->count, record->planned.strategy->path);
        sweep_run_trial(sweep, record);
        sweep_save_now_and_then(sweep);
    }
}

void sweep_measure(struct sweep *sweep)
{
    int rounds = sweep->settings.repetitions ? sweep->settings.repetitions : USUAL_REPETITIONS;
    // Each process gives one sample to an interval.
    int processes = MAX(MIN(rounds, FEWEST_SAMPLES_FOR_INTERVAL), rounds / REPETITIONS_A_PROCESS);
    for (int process = 0, round = 0; process < processes; process++) {
        for (; round < (process + 1) * rounds / processes; round++)
            measure_round(sweep, round, rounds);
        backend_stop_workers(sweep->backend);
        for (size_t i = 0; i < sweep->count; i++)
            sweep->records[i].seconds = 0;
    }
}
