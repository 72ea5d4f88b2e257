// The limits of one schedule.
#pragma once

#include "simulator/machine/state.h"

// Concludes with this finding, unless a thread has been starved all along, which says more.
_Noreturn void budget_exceeded(enum finding_kind limit);
// After a block has started or ended, so that a long run can say how far it is.
void budget_note_progress(const struct grid *grid);

// Counts work: a word or a page accessed, or a switch of threads.
static inline void budget_step(void)
{
    if (++machine.steps > machine.settings.most_steps)
        budget_exceeded(FINDING_TOO_MANY_STEPS);
}
