#include "compile/source_front_end.h"

#include "base/base.h"
#include "base/files.h"
#include "compile/macros.h"
#include "compile/missing_features.h"
#include "rewriter/rewrite.h"

#include <stdlib.h>
#include <string.h>

// The stand-ins need C++20, whatever -std the user gave.
static const char *const dialects[][2] = {[LANGUAGE_CUDA] = {"c++", "-std=c++20"},
                                          [LANGUAGE_CXX] = {"c++", "-std=c++20"},
                                          [LANGUAGE_C] = {"c", "-std=gnu17"}};

static void add_flags(struct words *words, struct words flags, const char *letters)
{
    for (size_t i = 0; i < flags.count; i++) {
        if (strchr(letters, flags.items[i][1]))
            words_add(words, flags.items[i]);
        if (flag_value(flags.items[i], HOST_FLAG))
            words_add(words, flag_value(flags.items[i], HOST_FLAG));
    }
}

static enum build_outcome refuse(const char *feature)
{
    complain("the source front end does not support %s; use --front-end ptx, which needs the CUDA "
             "Toolkit",
             feature);
    return BUILD_IMPOSSIBLE;
}

// A toolkit's header may lie on any search path, and means nothing to a host compiler. So a first
// pass lists the headers, and only the second shows any error.
static enum build_outcome run_preprocessor(struct compiler *compiler, const char *const *arguments,
                                           struct words flags)
{
    words_add(&flags, "-H");
    compiler->is_quiet = true;
    enum build_outcome outcome = compiler_run(compiler, arguments, flags);
    compiler->is_quiet = false;
    AUTO_FREE char *header = outcome == BUILD_IMPOSSIBLE ? NULL : toolkit_header_in(compiler->log);
    flags.count--;
    if (header)
        outcome = refuse(header);
    else if (outcome == BUILD_REJECTED)
        outcome = compiler_run(compiler, arguments, flags);
    free(flags.items);
    return outcome;
}

static enum build_outcome preprocess(struct compiler *compiler, const struct unit *unit,
                                     const char *output, bool is_clang)
{
    const struct simulator_build *build = unit->build;
    AUTO_FREE char *stand_ins = text_format("%s/source/simulator/source/include", build->home);
    AUTO_FREE char *primitives = text_format("%s/source/include", build->home);
    AUTO_FREE char *shield = text_format("%s/shield", unit->folder);
    AUTO_FREE char *input = path_as_operand(unit->source);
    AUTO_FREE char *rule = text_format("%s/program.d", unit->folder);
    AUTO_FREE char *prelude = text_format("%s/prelude.h", unit->folder);
    if (!shield_headers(shield, (const char *[]){stand_ins, primitives, NULL}, unit->flags) ||
        !write_text_file(unit->folder, "prelude.h",
                         unit->language == LANGUAGE_CUDA ? "#include <cuda_runtime.h>\n" : ""))
        return BUILD_IMPOSSIBLE;
    struct words flags = {0};
    words_add_all(&flags, (const char *[]){"-I", shield, "-I", stand_ins, "-I",
                                           build->is_worker ? "include" : primitives, "-include",
                                           prelude, NULL});
    add_flags(&flags, unit->flags, "DUI");
    for (const char **flag = unit->flags.items; flag < unit->flags.items + unit->flags.count;
         flag++) {
        if (flag_value(*flag, PRE_INCLUDE))
            words_add_all(&flags,
                          (const char *[]){"-include", flag_value(*flag, PRE_INCLUDE), NULL});
        if (strcmp(*flag, NVCC_FLAG "--default-stream=per-thread") == 0)
            words_add(&flags, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
    }
    if (!build->is_worker && !is_clang)
        words_add(&flags, "-fopenmp");
    const char *const *dialect = dialects[unit->language];
    return run_preprocessor(compiler,
                            (const char *[]){dialect[1], "-w", "-E", "-U_FORTIFY_SOURCE",
                                             "-DSIM_REWRITTEN", "-MD", "-MT", "program", "-MF",
                                             rule, "-x", dialect[0], input, "-o", output, NULL},
                            flags);
}

static enum build_outcome rewrite(const struct unit *unit, const char *path, bool is_clang)
{
    size_t bytes = 0;
    AUTO_FREE char *text = read_file(path, MOST_COMPILER_TEXT_BYTES, &bytes);
    if (text && is_clang && strstr(text, "\n#pragma omp parallel"))
        return refuse("OpenMP under clang");
    struct replacement rewritten;
    if (!text || !replacement_open(&rewritten, unit->folder, "unit.ii"))
        return BUILD_IMPOSSIBLE;
    AUTO_FREE char *unsupported = rewrite_cuda(text, rewritten.file);
    if (!replacement_commit(&rewritten))
        return BUILD_IMPOSSIBLE;
    return unsupported ? refuse(unsupported) : BUILT;
}

static enum build_outcome compile(struct compiler *compiler, const struct unit *unit,
                                  const char *input, bool is_clang)
{
    const struct simulator_build *build = unit->build;
    AUTO_FREE char *hooks = text_format("@%s/source/simulator/host/hooks/%s.flags", build->home,
                                        is_clang ? "clang" : "gcc");
    AUTO_FREE char *relative_names = text_format("-fdebug-prefix-map=%s=.", unit->base);
    AUTO_FREE char *our_names = text_format("-fdebug-prefix-map=%s/source/=", build->home);
    AUTO_FREE char *simulator_names =
        text_format("-fdebug-prefix-map=%s/source/simulator=<simulator>", build->home);
    AUTO_FREE char *object = text_format("%s/unit.o", unit->folder);
    struct words flags = {0};
    add_flags(&flags, unit->flags, "f");
    // It alone sees a misaligned float4, but would add half to a worker's long compilation.
    if (!build->is_worker)
        words_add(&flags, "-fsanitize=alignment");
    if (!build->is_worker && !is_clang)
        words_add(&flags, "-fopenmp");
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
        outcome = preprocess(&compiler, unit, expanded, is_clang);
    if (outcome == BUILT && unit->language != LANGUAGE_C)
        outcome = rewrite(unit, expanded, is_clang);
    if (outcome == BUILT)
        outcome = compile(&compiler, unit, expanded, is_clang);
    AUTO_FREE char *feature = outcome == BUILD_REJECTED ? missing_feature_in(compiler.log) : NULL;
    free(compiler.log);
    return feature ? refuse(feature) : outcome;
}
