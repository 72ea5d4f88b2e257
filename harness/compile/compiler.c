#include "compile/compiler.h"

#include "base/files.h"
#include "base/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const double compile_seconds = 600;

struct compiler host_compiler(const char *folder)
{
    return (struct compiler){getenv("CXX") ? getenv("CXX") : "c++",
                             "install g++, or name a C++ compiler in CXX", folder};
}

const char *nvcc_path(void)
{
    return getenv("NVCC") ? getenv("NVCC") : GPUSYNC_NVCC;
}

char *path_as_operand(const char *path)
{
    return text_format("%s%s", strchr("-@", *path) ? "./" : "", path);
}

enum build_outcome compiler_run(struct compiler *compiler, const char *const *arguments,
                                struct words more)
{
    struct words command = {0};
    words_add(&command, compiler->program);
    words_add_all(&command, arguments);
    for (size_t i = 0; i < more.count; i++)
        words_add(&command, more.items[i]);
    words_add(&command, NULL);

    AUTO_FREE char *log_path = text_format("%s/log", compiler->folder);
    pid_t process = process_start(command.items, (struct process_setup){.folder = compiler->runs_in,
                                                                        .output_path = log_path});
    free(command.items);
    if (process < 0) {
        if (!compiler->is_quiet)
            complain("cannot start the compiler %s: %s; %s", compiler->program, strerror(errno),
                     compiler->if_missing);
        return BUILD_IMPOSSIBLE;
    }
    int status = process_finish(process, compile_seconds);
    size_t bytes = 0;
    free(compiler->log);
    compiler->log = read_file(log_path, MOST_COMPILER_TEXT_BYTES, &bytes);
    if (!compiler->log || interrupted())
        return BUILD_IMPOSSIBLE;
    if (status != 0 && !compiler->is_quiet)
        fputs(compiler->log, stderr);
    return status == 0 ? BUILT : BUILD_REJECTED;
}
