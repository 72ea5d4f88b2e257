#include "compile/rival_headers.h"

#include <dirent.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Each way to spell the path in an #include, under its first part.
static void add_spellings(json_t *spellings, const char *path)
{
    for (const char *rest = path; *rest; rest += strspn(rest, "/")) {
        AUTO_FREE char *first = text_format("%.*s", (int)strcspn(rest, "/"), rest);
        if (!json_object_get(spellings, first))
            json_object_set_new(spellings, first, json_object());
        json_object_set_new(json_object_get(spellings, first), rest, json_true());
        rest += strlen(first);
    }
}

// __has_include may have asked for any of these.
static bool is_named_like_a_header(const char *name)
{
    const char *ending = strrchr(name, '.');
    AUTO_FREE char *word = text_format("%s ", ending ? ending : "none");
    return *name != '.' && strstr(".h .hh .hpp .hxx .cuh .inc .inl ", word);
}

static void add_if_present(json_t *rivals, const char *folder, const char *name, int base)
{
    AUTO_FREE char *path = text_format("%s/%s", folder, name);
    if (faccessat(base, path, F_OK, 0) == 0)
        json_object_set_new(rivals, path, json_true());
}

static void search_folder(json_t *rivals, const char *folder, json_t *spellings, int base)
{
    const int descriptor = openat(base, folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *listing = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!listing)
        return;
    for (const struct dirent *entry = NULL; (entry = readdir(listing));) {
        const char *spelling = NULL;
        json_t *unused = NULL;
        json_object_foreach (json_object_get(spellings, entry->d_name), spelling, unused)
            if (*spelling != '.')
                add_if_present(rivals, folder, spelling, base);
        if (is_named_like_a_header(entry->d_name))
            add_if_present(rivals, folder, entry->d_name, base);
    }
    closedir(listing);
}

static void add_search_path(json_t *folders, const char *variable)
{
    AUTO_FREE char *copy = getenv(variable) ? text_format("%s", getenv(variable)) : NULL;
    for (char *rest = copy; rest;)
        json_object_set_new(folders, strsep(&rest, ":"), json_true());
}

json_t *rival_headers(json_t *read, struct words include_folders, int base)
{
    json_auto_t *spellings = json_object();
    json_auto_t *folders = json_object();
    const char *path = NULL;
    json_t *unused = NULL;
    json_object_foreach (read, path, unused) {
        add_spellings(spellings, path);
        // An #include in quotes looks beside its own file first.
        AUTO_FREE char *copy = text_format("%s", path);
        json_object_set_new(folders, dirname(copy), json_true());
    }
    for (size_t i = 0; i < include_folders.count; i++)
        json_object_set_new(folders, include_folders.items[i], json_true());
    add_search_path(folders, "CPATH");
    add_search_path(folders, "CPLUS_INCLUDE_PATH");

    json_t *rivals = json_object();
    json_object_foreach (folders, path, unused)
        search_folder(rivals, path, spellings, base);
    return rivals;
}
