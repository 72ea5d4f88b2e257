#pragma once

enum exit_code {
    EXIT_ALL_WELL = 0,
    EXIT_FINDING = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_NO_ANSWER = 3,
    EXIT_INTERRUPTED = 130,
};
