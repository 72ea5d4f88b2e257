#include "simulator/explore/diagnosis.h"

#include "simulator/explore/progress.h"

#include <sys/param.h>

// A trial that takes so much longer than a pass did is taken to be stuck.
enum { TRIALS_AN_ASSUMPTION = 8, TRIAL_STEPS_FACTOR = 8, TRIAL_STEPS_MORE = 2000000 };
// All trials of one assumption, which are then fewer for a long program.
enum { STEPS_AN_ASSUMPTION = 4000000 };

unsigned diagnose_race(struct runner *runner)
{
    static const unsigned candidates[] = {REPAIR_SIZES, REPAIR_SCOPES, REPAIR_RELEASES,
                                          REPAIR_ACQUIRES,
                                          REPAIR_RELEASES | REPAIR_ACQUIRES | REPAIR_SCOPES};
    struct settings replay = runner->schedule->settings;
    replay.most_steps = runner->schedule->report.steps;
    replay.explains_hangs = false;
    for (size_t i = 0; i < sizeof candidates / sizeof *candidates; i++) {
        replay.repairs = candidates[i];
        runner_start(runner, replay);
        if (progress_await(runner, "replaying a race")->finding.kind != FINDING_RACE)
            return candidates[i];
    }
    return 0;
}

static bool fails_without(struct runner *runner, struct settings settings, unsigned assumptions,
                          uint64_t steps)
{
    settings.withheld = assumptions;
    settings.most_steps = MIN(TRIAL_STEPS_FACTOR * steps + TRIAL_STEPS_MORE, settings.most_steps);
    settings.explains_hangs = false;
    for (uint64_t trial = 0; trial < TRIALS_AN_ASSUMPTION && trial * steps < STEPS_AN_ASSUMPTION;
         trial++) {
        settings.seed++;
        runner_start(runner, settings);
        if (progress_await(runner, "trying less progress")->finding.kind != FINDING_NONE)
            return true;
    }
    return false;
}

unsigned diagnose_assumptions(struct runner *runner, struct settings passed, unsigned suspected,
                              uint64_t steps)
{
    unsigned needed = suspected & ASSUMES_MIXED_SIZES;
    // A long program gets one trial of each, and most need none of them.
    if (steps >= STEPS_AN_ASSUMPTION && __builtin_popcount(suspected & ~needed) > 1 &&
        !fails_without(runner, passed, suspected & ~needed, steps))
        return needed;
    for (unsigned assumption = 1; assumption < EVERY_ASSUMPTION; assumption <<= 1) {
        // The order of blocks matters only while some wait for room.
        unsigned withheld =
            assumption == ASSUMES_BLOCK_ORDER ? assumption | ASSUMES_BLOCKS_TOGETHER : assumption;
        if (suspected & assumption && !(needed & withheld) &&
            fails_without(runner, passed, withheld, steps))
            needed |= assumption;
    }
    return needed;
}
