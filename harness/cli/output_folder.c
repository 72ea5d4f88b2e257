#include "cli/output_folder.h"

#include "base/base.h"
#include "base/files.h"
#include "results/results_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static char *lock_path;
static pid_t lock_holder;

static char *new_folder(void)
{
    if (!make_writable_folder("runs"))
        return NULL;
    char stamp[32];
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%F-%H%M%S", localtime(&now));
    char *name = text_format("runs/%s", stamp);
    for (int copy = 2; mkdir(name, 0777) != 0 && errno == EEXIST; copy++) {
        free(name);
        name = text_format("runs/%s-%d", stamp, copy);
    }
    return name;
}

static void remove_lock(void)
{
    if (getpid() == lock_holder)
        unlink(lock_path);
}

// The lock goes with the process, so one that was killed keeps nobody out. It is on a file, since
// NFS cannot lock a folder.
static bool lock_folder(const char *folder)
{
    lock_path = text_format("%s/.lock", folder);
    const int file = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0)
        return complain("cannot make %s: %s", lock_path, strerror(errno));
    struct stat status;
    const bool is_taken = lockf(file, F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES);
    // With no link left, its holder removed it just now, and a third may have made another.
    if (is_taken || fstat(file, &status) != 0 || status.st_nlink == 0)
        return complain("another gpusync is writing to %s; choose another folder with -o", folder);
    lock_holder = getpid();
    atexit(remove_lock);
    return true;
}

char *claim_output_folder(const char *folder, bool overwrite)
{
    AUTO_FREE char *path = folder ? text_format("%s", folder) : new_folder();
    if (!path || !make_writable_folder(path) || !lock_folder(path))
        return NULL;
    AUTO_FREE char *earlier = text_format("%s/" RESULTS_NAME, path);
    if (overwrite || access(earlier, F_OK) != 0)
        return text_format("%s", path);
    complain("%s already exists; choose another folder with -o, or pass --overwrite", earlier);
    return NULL;
}
