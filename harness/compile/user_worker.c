// nvcc hands its arguments to a shell, so no text of the user's goes on its command line: it runs
// in the cache's folder beside links to our sources, with -D in the unit and -I in CPATH.
#include "compile/user_worker.h"

#include "base/files.h"
#include "base/process.h"
#include "compile/cache.h"
#include "compile/for_simulator.h"
#include "compile/libraries.h"
#include "compile/macros.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#define UNIT "unit.cu"
#define WORKLOAD "gpusync_workload.cuh"

static const char *const our_headers[] = {"-I.", "-Iinclude", "-Istrategies", "-Ibench",
                                          "-Iharness/include"};

static const char *library_for(const struct worker_recipe *recipe)
{
    return recipe->simulated ? "libgpusync-worker-sim.a" : "libgpusync-worker-cuda.a";
}

static bool append_folder(char **search_path, const char *folder)
{
    AUTO_FREE char *absolute = realpath(folder, NULL);
    if (!absolute || strchr(absolute, ':'))
        return complain("cannot look for headers in %s: %s", folder,
                        absolute ? "its path has a colon" : strerror(errno));
    text_append(search_path, ":", "%s", absolute);
    return true;
}

// Findings then name the user's files as they were typed, and hold no absolute path.
static void add_name_map(struct words *flags, const char *typed, bool is_folder)
{
    AUTO_FREE char *absolute = realpath(typed, NULL);
    AUTO_FREE char *shown = text_format("%s", publishable_path(typed));
    words_add(flags,
              text_format("-fdebug-prefix-map=%s/=%s/", is_folder ? absolute : dirname(absolute),
                          is_folder ? shown : dirname(shown)));
}

static struct words flags_for(const struct worker_recipe *recipe)
{
    struct words flags = {0};
    for (size_t i = 0; i < COUNT_OF(our_headers); i++)
        words_add(&flags, text_format("%s", our_headers[i]));
    for (size_t i = 0; i < recipe->sources.count; i++) {
        AUTO_FREE char *source = text_format("%s", recipe->sources.items[i]);
        words_add(&flags, text_format("-I%s", dirname(source)));
    }
    for (size_t i = 0; recipe->simulated && i < recipe->flags.count; i++)
        if (recipe->flags.items[i][1] == 'I')
            add_name_map(&flags, recipe->flags.items[i] + 2, true);
    for (size_t i = 0; recipe->simulated && i < recipe->files.count; i++)
        add_name_map(&flags, recipe->files.items[i], false);
    for (size_t i = 0; recipe->simulated && i < recipe->flags.count; i++)
        if (recipe->flags.items[i][1] == 'l')
            words_add(&flags, text_format("%s", recipe->flags.items[i]));
    return flags;
}

static void link_to(const struct cache_entry *entry, const char *ours, const char *name)
{
    AUTO_FREE char *target = beside_program(ours);
    if (symlinkat(target, entry->lock, name) != 0 && errno != EEXIST)
        complain("cannot make %s/%s: %s", entry->folder, name, strerror(errno));
}

static bool write_unit(const struct worker_recipe *recipe, const struct cache_entry *entry,
                       const char *opening)
{
    AUTO_FREE char *unite = beside_program("source/toolchain/cuda/unite");
    struct compiler uniter = {unite, "install gpusync again", entry->folder, entry->folder};
    bool united = !recipe->sources.count ||
                  compiler_run(&uniter, (const char *[]){NULL}, recipe->sources) == BUILT;
    AUTO_FREE char *unit = text_format("%s%s", opening, uniter.log ? uniter.log : "");
    free(uniter.log);
    AUTO_FREE char *workload =
        with_user_macros(recipe->workload ? recipe->workload : "", recipe->flags, true);
    return united && write_text_file(entry->folder, UNIT, unit) &&
           write_text_file(entry->folder, WORKLOAD, workload);
}

// Ours, and then those that the user named with -l.
static struct words libraries_for(const struct worker_recipe *recipe)
{
    struct words libraries = {0};
    words_add(&libraries, library_for(recipe));
    words_add(&libraries, "-ljansson");
    for (size_t i = 0; i < recipe->flags.count; i++)
        if (recipe->flags.items[i][1] == 'l')
            words_add(&libraries, recipe->flags.items[i]);
    return libraries;
}

static enum build_outcome build_for_gpu(const struct worker_recipe *recipe, const char *folder,
                                        struct words flags)
{
    struct words libraries = libraries_for(recipe);
    struct compiler compiler = {
        nvcc_path(),
        "install the CUDA Toolkit that gpusync was built with, or name its nvcc in NVCC", folder,
        folder};
    AUTO_FREE char *target =
        text_format("-gencode=arch=compute_%d,code=sm_%d", recipe->sm, recipe->sm);
    const char *separately = recipe->launches_from_device ? "-rdc=true" : "-rdc=false";
    enum build_outcome outcome =
        compiler_run(&compiler,
                     (const char *[]){target, separately, "-std=c++20", "-O3", "-lineinfo", "-MD",
                                      "-MF", "program.d", "-c", UNIT, NULL},
                     flags);
    if (outcome == BUILT)
        outcome = compiler_run(&compiler,
                               (const char *[]){target, separately, "unit.o", "-o", "program",
                                                ("-Xlinker=--dependency-file=" LINK_INPUTS), NULL},
                               libraries);
    free(libraries.items);
    free(compiler.log);
    return outcome;
}

static void remember(const struct worker_recipe *recipe, const struct cache_entry *entry)
{
    struct words linked = libraries_linked(entry->folder, recipe->flags);
    words_add(&linked, text_format("program"));
    words_add(&linked, text_format("%s", library_for(recipe)));
    if (recipe->simulated)
        words_add(&linked, beside_program("libgpusync-sim.a"));
    words_add(&linked, NULL);
    cache_remember(entry, recipe->simulated ? "0/program.d" : "program.d", linked.items);
    words_free(linked);
}

static enum build_outcome build_in(const struct worker_recipe *recipe,
                                   const struct cache_entry *entry, const char *opening)
{
    fprintf(stderr, "Compiling %s\n", recipe->title);
    link_to(entry, "source/include", "include");
    link_to(entry, "source/bench", "bench");
    link_to(entry, "source/strategies", "strategies");
    link_to(entry, "source/harness", "harness");
    link_to(entry, library_for(recipe), library_for(recipe));
    if (!write_unit(recipe, entry, opening))
        return BUILD_IMPOSSIBLE;

    AUTO_FREE char *home = beside_program(".");
    struct words flags = flags_for(recipe);
    enum build_outcome outcome =
        recipe->simulated ? build_for_simulator((struct simulator_build){
                                recipe->front_end, .is_relocatable = recipe->launches_from_device,
                                .files = {(const char *[]){UNIT}, 1}, .flags = flags,
                                .is_worker = true, .home = home, .folder = entry->folder})
                          : build_for_gpu(recipe, entry->folder, flags);
    words_free(flags);

    if (outcome == BUILT)
        remember(recipe, entry);
    if (outcome == BUILD_REJECTED)
        complain("%s does not compile", recipe->title);
    return outcome;
}

static void put_first(const char *variable, const char *folders)
{
    const char *rest = getenv(variable);
    if (rest && strncmp(rest, folders, strlen(folders)) == 0 && strchr(":", rest[strlen(folders)]))
        return;
    AUTO_FREE char *both =
        text_format("%s%s%s", folders, rest && *rest ? ":" : "", rest ? rest : "");
    setenv(variable, both, true);
}

// The user's macros hold only within the user's files, since ours share the unit.
static char *opening_of(const struct worker_recipe *recipe)
{
    char *opening = NULL;
    append_definitions(&opening, recipe->flags, MACROS_OF_LIBRARIES);
    if (recipe->workload)
        text_append(&opening, "", "#define GPUSYNC_USER_WORKLOAD \"" WORKLOAD "\"\n");
    AUTO_FREE char *strategy =
        with_user_macros(recipe->strategy ? recipe->strategy : "", recipe->flags, true);
    text_append(&opening, "", "%s%s", recipe->prologue, strategy);
    return opening;
}

static char *key_of(const struct worker_recipe *recipe, const char *opening)
{
    char *key = beside_program(library_for(recipe));
    text_append(&key, "\n", "%s\n%s %s %d %d %d\n%s\n%s%s", recipe->title,
                host_compiler(NULL).program, nvcc_path(), recipe->front_end, recipe->sm,
                recipe->launches_from_device, getenv("CPATH") ? getenv("CPATH") : "", opening,
                recipe->workload ? recipe->workload : "");
    text_append(&key, "\n", "%s", getenv("LIBRARY_PATH"));
    for (size_t i = 0; i < recipe->sources.count; i++)
        text_append(&key, "\n", "%s", recipe->sources.items[i]);
    for (size_t i = 0; i < recipe->flags.count; i++)
        text_append(&key, "\n", "%s", recipe->flags.items[i]);
    return key;
}

enum build_outcome build_user_worker(const struct worker_recipe *recipe, char **program)
{
    AUTO_FREE char *opening = opening_of(recipe);
    AUTO_FREE char *search_path = NULL;
    for (size_t i = 0; i < recipe->flags.count; i++)
        if (recipe->flags.items[i][1] == 'I' &&
            !append_folder(&search_path, recipe->flags.items[i] + 2))
            return BUILD_REJECTED;
    if (search_path)
        put_first("CPATH", search_path);
    put_first("LIBRARY_PATH", GPUSYNC_JANSSON_FOLDER);
    put_first("LD_RUN_PATH", GPUSYNC_JANSSON_FOLDER);

    AUTO_FREE char *key = key_of(recipe, opening);
    struct cache_entry entry = {.lock = -1};
    enum build_outcome outcome = BUILD_IMPOSSIBLE;
    if (cache_open(&entry, key, NULL)) {
        outcome = cache_is_fresh(&entry) ? BUILT : build_in(recipe, &entry, opening);
        *program = text_format("%s/program", entry.folder);
    }
    cache_close(&entry);
    return outcome;
}

pid_t start_building_ahead(const struct worker_recipe *recipe)
{
    const pid_t builder = fork();
    if (builder != 0)
        return builder;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
    char *program = NULL;
    _exit(build_user_worker(recipe, &program) != BUILT);
}

void stop_building_ahead(pid_t builder)
{
    if (builder > 0 && kill(builder, SIGTERM) == 0)
        process_wait(builder);
}
