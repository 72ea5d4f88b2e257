#include "report/plot_styles.h"

#include "base/base.h"
#include "base/files.h"
#include "base/members.h"

#include <stdlib.h>
#include <string.h>

enum { COLOUR_BITS = 24, MOST_TABLE_BYTES = 1 << 20 };

static size_t colour_of(const char *strategy)
{
    // For strategies that the table does not list, and unlike any there.
    static const size_t spares[] = {0xff2d55, 0x00c2a0, 0x8a2be2, 0x9acd32,
                                    0x4a4a00, 0xff66ff, 0x00424d};
    static char *table;
    AUTO_FREE char *path = beside_program("scripts/gnuplot/colours.tsv");
    if (!table)
        table = read_text(path, MOST_TABLE_BYTES);
    AUTO_FREE char *line = text_format("\n%s\t", strategy);
    const char *listed = table ? strstr(table, line) : NULL;
    AUTO_FREE char *digest = digest_of(strategy, strlen(strategy));
    return listed ? strtoul(listed + strlen(line), NULL, 16) % (1 << COLOUR_BITS)
                  : spares[strtoull(digest, NULL, 16) % COUNT_OF(spares)];
}

size_t style_of(const struct row *row)
{
    static const char *const families[] = {"", "launched", "graph", "persistent"};
    size_t family = COUNT_OF(families) - 1;
    while (family && strcmp(member_text_or(row->result, "family", ""), families[family]) != 0)
        family--;
    return colour_of(row->strategy) | (family + 1) << COLOUR_BITS;
}
