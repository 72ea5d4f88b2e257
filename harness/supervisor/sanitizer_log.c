#include "supervisor/sanitizer_log.h"

#include "base/base.h"
#include "base/files.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LOG_BYTES = 16 << 20, LINES_QUOTED = 4 };

static const char races[] = "Race reported|hazard detected";
// Only what is known to be about the program counts against it.
static const char errors[] =
    "^((Error|Warning|Fatal): )?(Invalid (__|PC|shared|global|local|generic|address|atomic)|"
    "Uninitialized|Barrier error|Program hit|Leaked|Malloc/Free|Host API|Out-of-range|Misaligned|"
    "Illegal|Hardware exception|Trace/breakpoint|Stack overflow|Use-(after|before)|Cluster target|"
    "Warpgroup|Potential invalid)";
static const char asides[] = "^$|COMPUTE-SANITIZER| SUMMARY|rocess didn't terminate|"
                             "Target application returned";

static char *next_line(char **rest)
{
    char *line = strsep(rest, "\n");
    return line + strspn(line, "= ");
}

static char *quote(const char *first, char *rest)
{
    char *text = text_format("%s", first);
    for (int lines = 1; rest && lines < LINES_QUOTED; lines++) {
        rest += strspn(rest, "= ");
        AUTO_FREE char *line = text_format("%.*s", (int)strcspn(rest, "\n"), rest);
        if (text_matches(line, asides))
            break;
        text_append(&text, "\n  ", "%s", line);
        strsep(&rest, "\n");
    }
    return text;
}

struct sanitizer_report sanitizer_log_read(const char *path)
{
    size_t bytes = 0;
    AUTO_FREE char *log = access(path, F_OK) == 0 ? read_file(path, MOST_LOG_BYTES, &bytes) : NULL;
    struct sanitizer_report report = {0};
    for (char *rest = log; rest;) {
        const char *line = next_line(&rest);
        const bool is_race = text_matches(line, races);
        // Once the tool has failed, so may any call that the program makes.
        const bool is_aftermath = report.text && strstr(line, "Program hit");
        if (is_race || (text_matches(line, errors) && !is_aftermath)) {
            free(report.text);
            return (struct sanitizer_report){is_race ? REPORTS_RACE : REPORTS_ERROR,
                                             quote(line, rest)};
        }
        if (!report.text && !text_matches(line, asides)) {
            AUTO_FREE char *copy = rest ? text_format("%s", rest) : NULL;
            report.text = quote(line, copy);
            report.kind =
                strstr(report.text, "not supported") ? REPORTS_UNSUPPORTED : REPORTS_OWN_FAILURE;
        }
    }
    return report;
}

bool tool_mishandles_loops(const char *tool)
{
    return tool && (strcmp(tool, "racecheck") == 0 || strcmp(tool, "synccheck") == 0);
}
