#include "simulator/findings/triage.h"

#include "simulator/findings/phrases.h"
#include "simulator/findings/stacks.h"
#include "simulator/findings/symbols.h"
#include "simulator/ptx/parser/names.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_NOTED = 8 };

static struct known_race identity_of(const struct race *race)
{
    const struct party *first = &race->finding.other, *second = &race->finding.who;
    return (struct known_race){race->finding.kind,
                               race->is_tolerated,
                               {first->site, second->site, first->launched, second->launched}};
}

static const struct known_race *find(const struct triage *triage, const struct race *race)
{
    const struct known_race sought = identity_of(race);
    for (const struct known_race *at = triage->known; at < triage->known + triage->count; at++)
        if (at->kind == sought.kind && at->is_tolerated == sought.is_tolerated &&
            memcmp(at->sites, sought.sites, sizeof at->sites) == 0)
            return at;
    return NULL;
}

// Code with no line table has only its functions to go by.
static uint64_t hash_of_line(const struct stack_record *stack)
{
    const struct frame_record *frame = stack->frames;
    if (!stack->frame_count)
        return 0;
    while (frame->is_library && frame + 1 < stack->frames + stack->frame_count)
        frame++;
    return (text_hash(text_of(*frame->file ? frame->file : frame->function)) + frame->line) *
           0x9e3779b97f4a7c15U;
}

// `marked` has its two stacks. Returns what follows them.
static const char *judge(struct known_race *race, const char *suppressions, const char *marked,
                         const struct code_lines *lookup)
{
    struct stack_record stacks[2];
    uint64_t lines[2];
    for (size_t i = 0; i < 2; i++, marked = strchr(marked, MARK_END) + 1) {
        stack_fill(&stacks[i], marked + 1, lookup);
        lines[i] = hash_of_line(&stacks[i]);
    }
    race->lines = MIN(lines[0], lines[1]) * 31 + (MAX(lines[0], lines[1]) >> 1);
    race->suppression = race->is_tolerated ? NOT_SUPPRESSED : suppression_for(suppressions, stacks);
    return marked;
}

static const struct race *end_of_races(const struct schedule *schedule)
{
    return schedule->races + MIN(schedule->race_count, MOST_RACES);
}

void triage_learn(struct triage *triage, const struct schedule *schedule)
{
    const size_t first_new = triage->count;
    char *marked = NULL;
    size_t bytes = 0;
    FILE *text = open_memstream(&marked, &bytes);
    for (const struct race *at = schedule->races; at < end_of_races(schedule); at++) {
        if (find(triage, at))
            continue;
        struct known_race *grown = reallocarray(triage->known, triage->count + 1, sizeof *grown);
        if (!grown)
            abort();
        triage->known = grown;
        triage->known[triage->count++] = identity_of(at);
        say_stack(text, &at->finding.other);
        say_stack(text, &at->finding.who);
    }
    fclose(text);
    if (triage->count > first_new) {
        struct code_lines lookup = symbols_look_up(marked, &schedule->code);
        const char *rest = marked;
        for (size_t i = first_new; i < triage->count; i++)
            rest = judge(&triage->known[i], triage->suppressions, rest, &lookup);
        code_lines_close(&lookup);
    }
    free(marked);
}

size_t triage_findings(const struct triage *triage, const struct schedule *schedule,
                       const struct race *races[MOST_RACES])
{
    uint64_t lines[MOST_RACES];
    size_t count = 0;
    for (const struct race *at = schedule->races; at < end_of_races(schedule); at++) {
        const struct known_race *known = find(triage, at);
        bool is_wanted = !known->is_tolerated && known->suppression == NOT_SUPPRESSED;
        for (size_t i = 0; i < count; i++)
            is_wanted &= lines[i] != known->lines;
        if (is_wanted) {
            lines[count] = known->lines;
            races[count++] = at;
        }
    }
    return count;
}

static bool is_first_like_it(const struct triage *triage, const struct known_race *race)
{
    const struct known_race *at = triage->known;
    while (at->lines != race->lines || at->is_tolerated != race->is_tolerated ||
           at->suppression != race->suppression)
        at++;
    return at == race;
}

static const char *reliance_of(enum finding_kind tolerated)
{
    if (tolerated == FINDING_RACE)
        return "unordered stores of one value doing no harm";
    return tolerated == FINDING_READ_BEFORE_COPY
               ? "a bulk copy needing no proxy fence after an ordinary read"
               : "a wgmma needing no proxy fence after a cp.async";
}

void say_tolerated(FILE *text, const struct triage *triage)
{
    size_t count = 0;
    for (const struct known_race *at = triage->known; at < triage->known + triage->count; at++) {
        if (!at->is_tolerated || !is_first_like_it(triage, at) || count++ >= MOST_NOTED)
            continue;
        fprintf(text, "\n  note: it relies on %s, at ", reliance_of(at->kind));
        say_line(text, &at->sites[0]);
        fputs(" and ", text);
        say_line(text, &at->sites[1]);
    }
    if (count > MOST_NOTED)
        fprintf(text, "\n  note: it does the like at %zu more pairs of lines", count - MOST_NOTED);
    if (count)
        fputs("\n  That holds on today's GPUs, but CUDA does not promise it. --strict makes it a "
              "race.",
              text);
}

void say_suppressed(FILE *text, const struct triage *triage, bool names_unused)
{
    int place = 0;
    for (const char *line = triage->suppressions; *line; line = strchr(line, '\n') + 1, place++) {
        const int length = (int)strcspn(line, "\n");
        size_t count = 0;
        for (const struct known_race *at = triage->known; at < triage->known + triage->count; at++)
            count += at->suppression == place && is_first_like_it(triage, at);
        if (count)
            fprintf(text, "\n  suppressed: %zu race%s, by %.*s", count, count == 1 ? "" : "s",
                    length, line);
        else if (names_unused)
            fprintf(text, "\n  note: the suppression %.*s matched nothing", length, line);
    }
}
