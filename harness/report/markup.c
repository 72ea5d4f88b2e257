#include "report/markup.h"

#include <ctype.h>
#include <string.h>

void write_escaped(FILE *out, const char *before, const char *text, const char *after)
{
    fputs(before, out);
    for (; *text; text++) {
        // XML has no way to write U+FFFE, U+FFFF, or most control characters.
        if (strncmp(text, "\xef\xbf\xbe", 3) == 0 || strncmp(text, "\xef\xbf\xbf", 3) == 0)
            text += 2;
        else if (strchr("<>&\"'", *text))
            fprintf(out, "&#%d;", *text);
        else
            fputc(iscntrl((unsigned char)*text) && !strchr("\n\t", *text) ? ' ' : *text, out);
    }
    fputs(after, out);
}
