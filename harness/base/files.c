#include "base/files.h"

#include "base/base.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *beside_program(const char *name)
{
    AUTO_FREE char *program = realpath("/proc/self/exe", NULL);
    return text_format("%s/%s", dirname(program), name);
}

const char *publishable_path(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash || (*path != '/' && !strstr(path, "..")))
        return path;
    return slash[1] ? slash + 1 : ".";
}

char *without_absolute_paths(const char *text)
{
    static const char openers[] = "=\"'<(,: ";
    char *copy = text_format("%s", text);
    for (char *slash = copy; (slash = strchr(slash, '/')); slash++) {
        const int opener = slash == copy ? '=' : slash[-1];
        if (!strchr(openers, opener))
            continue;
        const size_t length = strcspn(slash, opener == ' ' ? " \n,:" : "\"'>),:\n");
        const char *last = memrchr(slash, '/', length);
        if (last > slash || opener != ' ')
            memmove(slash, last + 1, strlen(last + 1) + 1);
        if (!*slash)
            break;
    }
    return copy;
}

bool make_writable_folder(const char *path)
{
    AUTO_FREE char *probe = text_format("%s/.gpusync-XXXXXX", path);
    for (char *slash = strchr(probe + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(probe, 0777) != 0 && errno != EEXIST)
            return complain("cannot make the folder %s: %s", path, strerror(errno));
        *slash = '/';
    }
    int file = mkstemp(probe);
    if (file < 0)
        return complain("cannot write in the folder %s: %s", path, strerror(errno));
    close(file);
    unlink(probe);
    return true;
}

char *make_scratch_folder(void)
{
    const char *parent = getenv("TMPDIR");
    char *path = text_format("%s/gpusync-XXXXXX", parent ? parent : P_tmpdir);
    if (mkdtemp(path)) {
        janitor_watch_path(path, true);
        return path;
    }
    complain("cannot make the folder %s: %s", path, strerror(errno));
    free(path);
    return NULL;
}

char *read_file(const char *path, size_t most_bytes, size_t *bytes)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        complain("cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    char *content = NULL;
    FILE *copy = open_memstream(&content, bytes);
    char chunk[BUFSIZ];
    for (size_t got = 0;
         (size_t)ftell(copy) <= most_bytes && (got = fread(chunk, 1, sizeof chunk, file));)
        fwrite(chunk, 1, got, copy);
    fclose(copy);
    bool whole = true;
    if (ferror(file))
        whole = complain("cannot read %s: %s", path, strerror(errno));
    else if (*bytes > most_bytes)
        whole = complain("%s is over the limit of %zu MiB", path, most_bytes >> 20);
    fclose(file);
    if (whole)
        return content;
    free(content);
    return NULL;
}

char *read_text(const char *path, size_t most_bytes)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t bytes = 0;
    AUTO_FREE char *text = read_file(path, most_bytes, &bytes);
    if (!text)
        return NULL;
    if (memchr(text, '\0', bytes)) {
        complain("%s is not UTF-8 text; if it is UTF-16, save it again as UTF-8", path);
        return NULL;
    }
    bool marked = strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0;
    return text_format("%s", text + (marked ? strlen(byte_order_mark) : 0));
}

char *digest_of_file(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || access(path, R_OK) != 0)
        return NULL;
    size_t bytes = 0;
    AUTO_FREE char *content = read_file(path, SIZE_MAX, &bytes);
    return content ? digest_of(content, bytes) : NULL;
}

static bool replacement_end(struct replacement *replacement, bool succeeded)
{
    if (!succeeded) {
        complain("cannot write %s: %s", replacement->path, strerror(errno));
        unlink(replacement->partial_path);
    }
    janitor_watch_path(replacement->partial_path, false);
    free(replacement->path);
    free(replacement->partial_path);
    return succeeded;
}

bool replacement_open(struct replacement *replacement, const char *folder, const char *name)
{
    replacement->path = text_format("%s/%s", folder, name);
    replacement->partial_path = text_format("%s/.%s.%d", folder, name, getpid());
    janitor_watch_path(replacement->partial_path, true);
    replacement->file = fopen(replacement->partial_path, "we");
    return replacement->file || replacement_end(replacement, false);
}

bool replacement_commit(struct replacement *replacement)
{
    bool written = !ferror(replacement->file);
    written &= fclose(replacement->file) == 0;
    return replacement_end(replacement,
                           written && rename(replacement->partial_path, replacement->path) == 0);
}

bool write_file(const char *folder, const char *name, const void *content, size_t bytes)
{
    struct replacement output;
    if (!replacement_open(&output, folder, name))
        return false;
    fwrite(content, 1, bytes, output.file);
    return replacement_commit(&output);
}

bool write_text_file(const char *folder, const char *name, const char *text)
{
    return write_file(folder, name, text, strlen(text));
}
