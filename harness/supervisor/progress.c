#include "supervisor/progress.h"

#include <stdarg.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool is_hidden;

void progress_hide(void)
{
    is_hidden = true;
}

void progress_show(const char *format, ...)
{
    struct winsize terminal = {0};
    if (is_hidden || ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0)
        return;
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    // A line that wrapped could not be rewritten.
    fprintf(stderr, "\r%.*s\033[K", terminal.ws_col ? terminal.ws_col - 1 : 79, line);
}

void progress_clear(void)
{
    progress_show("%s", "");
}
