#include "compile/source_front_end.h"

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

// The stand-ins need C++20, whatever -std the user gave.
static const char *const dialects[][2] = {[LANGUAGE_CUDA] = {"c++", "-std=c++20"},
                                          [LANGUAGE_CXX] = {"c++", "-std=c++20"},
                                          [LANGUAGE_C] = {"c", "-std=gnu17"}};

static void add_flags(struct words *words, struct words flags, const char *letters)
{
    for (size_t i = 0; i < flags.count; i++)
        if (strchr(letters, flags.items[i][1]))
            words_add(words, flags.items[i]);
}

static enum build_outcome preprocess(struct compiler *compiler, const struct unit *unit,
                                     const char *output)
{
    const struct simulator_build *build = unit->build;
    AUTO_FREE char *stand_ins = text_format("%s/source/simulator/source/include", build->home);
    AUTO_FREE char *primitives = text_format("%s/source/include", build->home);
    AUTO_FREE char *runtime = text_format("%s/cuda_runtime.h", stand_ins);
    AUTO_FREE char *input = path_as_operand(unit->source);
    AUTO_FREE char *rule = text_format("%s/program.d", unit->folder);
    struct words flags = {0};
    words_add_all(&flags, (const char *[]){"-I", stand_ins, "-I",
                                           build->is_worker ? "include" : primitives, NULL});
    if (unit->language == LANGUAGE_CUDA)
        words_add_all(&flags, (const char *[]){"-include", runtime, NULL});
    add_flags(&flags, build->flags, "DI");
    const char *const *dialect = dialects[unit->language];
    const enum build_outcome outcome =
        compiler_run(compiler,
                     (const char *[]){dialect[1], "-w", "-E", "-U_FORTIFY_SOURCE",
                                      "-DSIM_REWRITTEN", "-MMD", "-MT", "program", "-MF", rule,
                                      "-x", dialect[0], input, "-o", output, NULL},
                     flags);
    free(flags.items);
    return outcome;
}

static enum build_outcome rewrite(const struct unit *unit, const char *path)
{
    size_t bytes = 0;
    AUTO_FREE char *text = read_file(path, MOST_COMPILER_TEXT_BYTES, &bytes);
    struct replacement rewritten;
    if (!text || !replacement_open(&rewritten, unit->folder, "unit.ii"))
        return BUILD_IMPOSSIBLE;
    bool supported = rewrite_cuda(text, rewritten.file);
    return replacement_commit(&rewritten) && supported ? BUILT : BUILD_IMPOSSIBLE;
}

static enum build_outcome compile(struct compiler *compiler, const struct unit *unit,
                                  const char *input, bool is_clang)
{
    const struct simulator_build *build = unit->build;
    AUTO_FREE char *hooks = text_format("@%s/source/simulator/source/%s.flags", build->home,
                                        is_clang ? "clang" : "gcc");
    AUTO_FREE char *relative_names = text_format("-fdebug-prefix-map=%s=.", unit->base);
    AUTO_FREE char *our_names = text_format("-fdebug-prefix-map=%s/source/=", build->home);
    AUTO_FREE char *simulator_names =
        text_format("-fdebug-prefix-map=%s/source/simulator=<simulator>", build->home);
    AUTO_FREE char *object = text_format("%s/unit.o", unit->folder);
    struct words flags = {0};
    add_flags(&flags, build->flags, "f");
    // It alone sees a misaligned float4, but would add half to a worker's long compilation.
    if (!build->is_worker)
        words_add(&flags, "-fsanitize=alignment");
    // The last map that fits a path is the one that counts, and a user's folder may hold ours.
    words_add_all(&flags, (const char *[]){relative_names, our_names, simulator_names, NULL});
    // gcc does not instrument a struct's copy that it elides.
    const enum build_outcome outcome = compiler_run(
        compiler,
        (const char *[]){dialects[unit->language][1], "-w", "-fno-elide-constructors", hooks, "-x",
                         unit->language == LANGUAGE_C ? "cpp-output" : "c++-cpp-output", "-c",
                         input, "-o", object, NULL},
        flags);
    free(flags.items);
    return outcome;
}

enum build_outcome compile_with_stand_ins(const struct unit *unit)
{
    AUTO_FREE char *expanded = text_format("%s/unit.ii", unit->folder);
    struct compiler compiler = host_compiler(unit->folder);
    compiler.runs_in = unit->base;
    enum build_outcome outcome =
        compiler_run(&compiler, (const char *[]){"--version", NULL}, (struct words){0});
    bool is_clang = outcome == BUILT && strstr(compiler.log, "clang");
    if (outcome == BUILT)
        outcome = preprocess(&compiler, unit, expanded);
    if (outcome == BUILT && unit->language != LANGUAGE_C)
        outcome = rewrite(unit, expanded);
    if (outcome == BUILT)
        outcome = compile(&compiler, unit, expanded, is_clang);
    AUTO_FREE char *feature = outcome == BUILD_REJECTED ? missing_feature(compiler.log) : NULL;
    if (feature)
        complain("the simulator does not support %s", feature);
    free(compiler.log);
    return feature ? BUILD_IMPOSSIBLE : outcome;
}
