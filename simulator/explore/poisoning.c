#include "simulator/explore/poisoning.h"

#include "simulator/explore/rerun.h"
#include "simulator/machine/unwritten.h"

#include <stdio.h>

enum { OTHER_SCHEDULES = 3 };

struct outcome {
    enum finding_kind kind;
    int64_t offset; // of a finding's place
    uint64_t steps, printed;
    struct output_digest digest;
    bool depends_on_schedule;
    struct unwritten_reads reads;
};

static struct outcome outcome_with(struct runners *runners, struct runner *runner,
                                   struct settings settings, uint32_t sites)
{
    settings.poisoned_sites = sites;
    const enum finding_kind kind = rerun(runners, runner, settings, (struct tape_file){0},
                                         "trying other bytes in unwritten memory");
    const struct report *report = &runner->schedule->report;
    return (struct outcome){kind,
                            report->finding.place.offset,
                            report->steps,
                            output_hash(&runner->output),
                            report->digest,
                            report->depends_on_schedule,
                            report->unwritten};
}

// NULL if there is none. A run that took other steps may have had another schedule, so then its
// output says nothing. Bytes that were only copied count if the program fails.
static const char *difference(const struct outcome *plain, const struct outcome *poisoned)
{
    if (poisoned->kind >= FINDING_UNSUPPORTED)
        return NULL;
    if (poisoned->kind != plain->kind || poisoned->offset != plain->offset)
        return !plain->kind ? "the program fails" : "the program ends differently";
    if (poisoned->steps != plain->steps && plain->depends_on_schedule)
        return NULL;
    if (poisoned->digest.computed != plain->digest.computed ||
        (plain->kind && poisoned->digest.whole != plain->digest.whole))
        return "other results come back from the device";
    return poisoned->printed != plain->printed && poisoned->steps == plain->steps
               ? "the program prints something else"
               : NULL;
}

// Such a run's output does count if other schedules show that only the poison changes it.
static bool differs_in_other_schedules(struct runners *runners, struct runner *runner,
                                       struct settings settings, const struct outcome *plain)
{
    for (int i = 0; i < OTHER_SCHEDULES; i++) {
        settings.seed++;
        const struct outcome other = outcome_with(runners, runner, settings, 0);
        if (other.kind != plain->kind || other.digest.computed != plain->digest.computed)
            return false;
        const struct outcome poisoned = outcome_with(runners, runner, settings, UINT32_MAX);
        if (poisoned.kind != plain->kind || poisoned.digest.computed == plain->digest.computed)
            return false;
    }
    return true;
}

// The fewest sites that make a difference end with one that matters.
static struct outcome first_that_matters(struct runners *runners, struct runner *runner,
                                         struct settings settings, const struct outcome *plain,
                                         struct outcome poisoned)
{
    for (uint32_t low = 1, high = poisoned.reads.sites; low < high;) {
        const uint32_t middle = (low + high) / 2;
        const struct outcome fewer = outcome_with(runners, runner, settings, middle);
        if (difference(plain, &fewer)) {
            poisoned = fewer;
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return poisoned;
}

bool diagnose_unwritten(struct runners *runners, struct runner *runner,
                        const struct schedule *ended, struct finding *finding)
{
    if (!ended->report.unwritten.sites || ended->report.finding.kind >= FINDING_UNSUPPORTED)
        return false;
    struct settings settings = ended->settings;
    settings.digests_output = true;
    settings.most_steps = steps_for_trial(settings, ended->report.steps);
    struct outcome plain = outcome_with(runners, runner, settings, 0);
    for (size_t i = 0; i < sizeof poisons && plain.kind == ended->report.finding.kind; i++) {
        settings.poison = poisons[i];
        struct outcome poisoned = outcome_with(runners, runner, settings, UINT32_MAX);
        if (!difference(&plain, &poisoned) && poisoned.digest.computed != plain.digest.computed &&
            differs_in_other_schedules(runners, runner, settings, &plain))
            plain.depends_on_schedule = false;
        if (!difference(&plain, &poisoned))
            continue;
        // A program that draws its own random numbers differs from itself.
        const struct outcome control = outcome_with(runners, runner, settings, 0);
        if (control.steps != plain.steps || difference(&plain, &control))
            return false;
        poisoned = first_that_matters(runners, runner, settings, &plain, poisoned);
        *finding = (struct finding){FINDING_UNWRITTEN, poisoned.reads.reader,
                                    .place = poisoned.reads.place};
        snprintf(finding->text, sizeof finding->text, "when it holds bytes of 0x%02x, %s",
                 poisons[i], difference(&plain, &poisoned));
        return true;
    }
    return false;
}
