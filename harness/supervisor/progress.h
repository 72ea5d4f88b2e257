// One line on standard error that is rewritten in place. It appears only on a terminal.
#pragma once

#include "base/base.h"

void progress_show(const char *format, ...) PRINTF_LIKE(1);
void progress_clear(void);
// For good, where another process has the line.
void progress_hide(void);
