#include "compile/for_simulator.h"

#include "base/base.h"
#include "base/files.h"
#include "compile/rewrite.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NAME "[A-Za-z0-9_]+"
#define CUDA_NAME                                                                                  \
    "((cuda|cu[A-Z]|CU|__|atomic[A-Z]|tex[123t]|surf[123a]|nvcuda|half|make_)[A-Za-z0-9_]*)"

// The name from CUDA that the compiler missed in its first error, in gcc's words or in clang's.
static char *missing_feature(const char *log)
{
    static const struct {
        const char *pattern;
        size_t group;
    } forms[] = {
        {"^error: '?((cu(da|[a-z]+[._/])|thrust/|cooperative_groups/|mma\\.|nv)[^:' ]*)(: No "
         "such|' file not)",
         1},
        {"'" CUDA_NAME "' (was not declared|has not been declared|does not name|that depend)", 1},
        {"(undeclared identifier|unknown type name|no template named) '" CUDA_NAME "'", 2},
        {"'(" NAME ")' (is not a member of|in namespace|in) '(cuda|cooperative_groups|cg)", 1},
        {"'[a-z ]*(cuda|cooperative_groups::).* has no member named '(" NAME ")'", 2},
        {"the simulator does not support ([^\"]*)", 1},
    };
    const char *error = strstr(log, "error: ");
    if (!error)
        return NULL;
    AUTO_FREE char *line = text_format("%.*s", (int)strcspn(error, "\n"), error);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        regex_t pattern;
        regmatch_t groups[3];
        regcomp(&pattern, forms[i].pattern, REG_EXTENDED);
        bool found = regexec(&pattern, line, COUNT_OF(groups), groups, 0) == 0;
        regfree(&pattern);
        const regmatch_t *name = &groups[forms[i].group];
        if (found)
            return text_format("%.*s", name->rm_eo - name->rm_so, line + name->rm_so);
    }
    return NULL;
}

static enum build_outcome preprocess(struct compiler *compiler, struct simulator_build build)
{
    AUTO_FREE char *stand_ins = text_format("%s/source/simulator/source/include", build.home);
    AUTO_FREE char *primitives = text_format("%s/source/include", build.home);
    AUTO_FREE char *runtime = text_format("%s/cuda_runtime.h", stand_ins);
    AUTO_FREE char *input =
        text_format("%s%s", strchr("-@", *build.source) ? "./" : "", build.source);
    AUTO_FREE char *output = text_format("%s/preprocessed.ii", build.folder);
    AUTO_FREE char *rule = text_format("%s/program.d", build.folder);
    enum build_outcome outcome =
        compiler_run(compiler,
                     (const char *[]){"-std=c++20",
                                      "-w",
                                      "-E",
                                      "-U_FORTIFY_SOURCE",
                                      "-DSIM_REWRITTEN",
                                      "-MMD",
                                      "-MT",
                                      "program",
                                      "-MF",
                                      rule,
                                      "-I",
                                      stand_ins,
                                      "-I",
                                      build.runs_in_folder ? "include" : primitives,
                                      "-include",
                                      runtime,
                                      "-x",
                                      "c++",
                                      input,
                                      "-o",
                                      output,
                                      NULL},
                     build.flags);
    if (outcome != BUILT)
        return outcome;

    size_t bytes = 0;
    AUTO_FREE char *text = read_file(output, MOST_COMPILER_TEXT_BYTES, &bytes);
    struct replacement rewritten;
    if (!text || !replacement_open(&rewritten, build.folder, "rewritten.ii"))
        return BUILD_IMPOSSIBLE;
    bool supported = rewrite_cuda(text, rewritten.file);
    return replacement_commit(&rewritten) && supported ? BUILT : BUILD_IMPOSSIBLE;
}

static enum build_outcome compile_and_link(struct compiler *compiler, struct simulator_build build,
                                           bool is_clang)
{
    AUTO_FREE char *flag_files = text_format("%s/source/simulator/source", build.home);
    AUTO_FREE char *instrumentation =
        text_format("@%s/%s.flags", flag_files, is_clang ? "clang" : "gcc");
    AUTO_FREE char *wrapping = text_format("@%s/link.flags", flag_files);
    AUTO_FREE char *here = realpath(build.runs_in_folder ? build.folder : ".", NULL);
    AUTO_FREE char *relative_names = text_format("-fdebug-prefix-map=%s=.", here);
    AUTO_FREE char *our_names = text_format("-fdebug-prefix-map=%s/source/=", build.home);
    AUTO_FREE char *simulator_names =
        text_format("-fdebug-prefix-map=%s/source/simulator=<simulator>", build.home);
    AUTO_FREE char *input = text_format("%s/rewritten.ii", build.folder);
    AUTO_FREE char *object = text_format("%s/program.o", build.folder);
    AUTO_FREE char *program = text_format("%s/program", build.folder);
    AUTO_FREE char *simulator = text_format("%s/libgpusync-sim.a", build.home);
    // The last map that fits a path is the one that counts, and a user's folder may hold ours.
    struct words flags = {0};
    for (size_t i = 0; i < build.flags.count; i++)
        words_add(&flags, build.flags.items[i]);
    // It alone sees a misaligned float4, but would add half to a worker's long compilation.
    if (!build.runs_in_folder)
        words_add(&flags, "-fsanitize=alignment");
    words_add(&flags, relative_names);
    words_add(&flags, our_names);
    words_add(&flags, simulator_names);
    // gcc does not instrument a struct's copy that it elides.
    enum build_outcome outcome =
        compiler_run(compiler,
                     (const char *[]){"-std=c++20", "-w", "-fno-elide-constructors",
                                      instrumentation, "-c", input, "-o", object, NULL},
                     flags);
    free(flags.items);
    if (outcome != BUILT)
        return outcome;
    struct words libraries = {0};
    for (const char *const *word = build.libraries; *word; word++)
        words_add(&libraries, *word);
    words_add(&libraries, simulator);
    outcome =
        compiler_run(compiler, (const char *[]){"-o", program, wrapping, object, NULL}, libraries);
    free(libraries.items);
    return outcome;
}

const char *simulator_compiler(void)
{
    return getenv("CXX") ? getenv("CXX") : "c++";
}

enum build_outcome build_for_simulator(struct simulator_build build)
{
    setenv("LC_ALL", "C", 1); // the compiler's messages are read above
    struct compiler compiler = {simulator_compiler(), "install g++, or name a C++ compiler in CXX",
                                build.folder, build.runs_in_folder};
    enum build_outcome outcome =
        compiler_run(&compiler, (const char *[]){"--version", NULL}, (struct words){0});
    bool is_clang = outcome == BUILT && strstr(compiler.log, "clang");
    if (outcome == BUILT)
        outcome = preprocess(&compiler, build);
    if (outcome == BUILT)
        outcome = compile_and_link(&compiler, build, is_clang);
    AUTO_FREE char *feature = outcome == BUILD_REJECTED ? missing_feature(compiler.log) : NULL;
    if (feature)
        complain("the simulator does not support %s", feature);
    free(compiler.log);
    return feature ? BUILD_IMPOSSIBLE : outcome;
}
