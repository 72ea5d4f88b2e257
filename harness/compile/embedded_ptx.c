#include "compile/embedded_ptx.h"

#include <string.h>

// Just after the next directive of this name, or NULL.
static char *after_next(const char *directive, const char *from, const char *end)
{
    char *found = memmem(from, (size_t)(end - from), directive, strlen(directive));
    return found ? found + strlen(directive) : NULL;
}

bool ptx_calls_another_file(const char *object, size_t bytes)
{
    for (const char *at = object; (at = after_next("\n.extern .func", at, object + bytes));) {
        AUTO_FREE char *declaration = text_format("%.*s", (int)strcspn(at, "\n"), at);
        if (!text_matches(declaration, " (__[^ ]*|cuda[A-Z][^ ]*|vprintf|malloc|free)$"))
            return true;
    }
    return false;
}

// The fat binary records the text's length, so a name can only shrink, and spaces fill its place.
static void map_name(char *name, struct words maps)
{
    const size_t length = strcspn(name, "\"\n");
    for (size_t i = maps.count; i-- > 0 && name[length] == '"';) {
        const char *new_start = strrchr(maps.items[i], '=') + 1;
        const size_t old_length = (size_t)(new_start - 1 - maps.items[i]);
        if (old_length > length || strncmp(name, maps.items[i], old_length) != 0 ||
            strlen(new_start) > old_length)
            continue;
        AUTO_FREE char *mapped =
            text_format("%s%.*s\"", new_start, (int)(length - old_length), name + old_length);
        memset(name, ' ', length + 1);
        memcpy(name, mapped, strlen(mapped)); // NOLINT(bugprone-not-null-terminated-result)
        return;
    }
}

void ptx_map_file_names(char *object, size_t bytes, struct words maps)
{
    for (char *at = object; (at = after_next(".file\t", at, object + bytes));) {
        at += strspn(at, "0123456789 ");
        if (*at == '"')
            map_name(at + 1, maps);
    }
}
