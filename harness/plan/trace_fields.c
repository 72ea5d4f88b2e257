#include "plan/trace_fields.h"

#include "base/base.h"

#include <ctype.h>
#include <string.h>

// Beside a semicolon or a tab, or in quotes, a comma belongs to a number.
static char separator_of(const char *line)
{
    bool quoted = false;
    const char *const by_rank = " ,\t;";
    const char *best = by_rank;
    for (; *line; line++) {
        const char *rank = strchr(by_rank, *line);
        quoted ^= *line == '"';
        if (rank && !quoted && rank > best)
            best = rank;
    }
    return *best;
}

struct fields fields_of(char *line)
{
    char separator = separator_of(line);
    struct fields fields = {.separator = separator};
    size_t index = 0;
    for (bool more = true; more && index < MOST_FIELDS;) {
        char *end = line;
        for (bool quoted = false; *end && (quoted || *end != separator); end++)
            quoted ^= *end == '"';
        more = *end;
        *end = '\0';
        const char *field = text_trim(line, " \t\"'");
        line = end + 1;
        if (*field || !isspace(separator))
            fields.items[index++] = field;
        if (*field)
            fields.count = index;
    }
    return fields;
}

// Such a cell is no comment. Any line may ask, which is too often for a regular expression.
static bool is_spreadsheet_error(const char *text)
{
    static const char *const errors[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"};
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (strncasecmp(text, errors[i], strlen(errors[i])) == 0)
            return true;
    return false;
}

char *comment_in(char *line)
{
    bool quoted = false;
    for (char *at = line; *at; at++) {
        quoted ^= *at == '"';
        const bool follows_a_word = at > line && (isalpha((unsigned char)at[-1]) || at[-1] == ':');
        const bool is_a_name = at[1] && strchr(",;", at[1]); // as in "Packet #,Time"
        if (!quoted && !follows_a_word &&
            ((*at == '#' && !is_a_name && !is_spreadsheet_error(at)) || strncmp(at, "//", 2) == 0))
            return at;
    }
    return NULL;
}
