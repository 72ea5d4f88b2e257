// Many runs of one program from tests/programs on the simulator, for the price of one build.
#pragma once

#include "testing.h"

struct expectation {
    const char *arguments; // with spaces between them; NULL ends a list
    const char *verdict;   // with its colon
    const char *detail;    // also in the message, unless NULL
    int schedules;         // 0 for the usual number
    bool strict;
    const char *lacks; // not in the message, unless NULL
};

void expect_verdicts(const char *program, const struct expectation *expectations);
