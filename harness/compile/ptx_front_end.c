// nvcc hands its arguments to a shell, so no text of the user's goes on its command line. It runs
// in the cache's folder, on a file that includes the user's, and the host compiler reads the rest.
#include "compile/ptx_front_end.h"

#include "base/files.h"
#include "compile/cache.h"

#include <stdlib.h>
#include <string.h>

enum { OLDEST_TOOLKIT = 12, MOST_OBJECT_BYTES = 1 << 30 };

static const char *const unit_names[] = {
    [LANGUAGE_CUDA] = "unit.cu", [LANGUAGE_CXX] = "unit.cpp", [LANGUAGE_C] = "unit.c"};

char *toolkit_version(void)
{
    AUTO_FREE char *folder = make_scratch_folder();
    struct compiler nvcc = {nvcc_path(), .folder = folder, .is_quiet = true};
    if (!folder)
        return NULL;
    const bool answers =
        compiler_run(&nvcc, (const char *[]){"--version", NULL}, (struct words){0}) == BUILT;
    remove_folder(folder);
    const char *release = answers ? strstr(nvcc.log, "release ") : NULL;
    if (release && strtol(release + strlen("release "), NULL, 10) >= OLDEST_TOOLKIT)
        return nvcc.log;
    free(nvcc.log);
    return NULL;
}

static char *absolute(const struct unit *unit, const char *path)
{
    return *path == '/' ? text_format("%s", path) : text_format("%s/%s", unit->base, path);
}

// A word of a response file, in which a backslash quotes any character.
static void append_flag(char **flags, const char *option, const char *value)
{
    text_append(flags, "\n", "%s", option);
    for (; *value; value++)
        text_append(flags, "", strchr(" \t\n\r\f\v'\"\\", *value) ? "\\%c" : "%c", *value);
}

static char *host_flags(const struct unit *unit)
{
    const struct simulator_build *build = unit->build;
    AUTO_FREE char *hooks = text_format("%s/source/simulator/source/gcc.flags", build->home);
    AUTO_FREE char *primitives = text_format("%s/source/include", build->home);
    AUTO_FREE char *relative_names = text_format("%s/=", unit->base);
    AUTO_FREE char *our_names = text_format("%s/source/=", build->home);
    char *flags = text_format("-include definitions.h -w");
    append_flag(&flags, "@", hooks);
    if (unit->language != LANGUAGE_C)
        append_flag(&flags, "-fno-elide-constructors", "");
    for (const char **flag = build->flags.items; flag < build->flags.items + build->flags.count;
         flag++) {
        AUTO_FREE char *folder = absolute(unit, *flag + 2);
        if ((*flag)[1] == 'I')
            append_flag(&flags, "-I", folder);
        else if ((*flag)[1] == 'f')
            append_flag(&flags, "", *flag);
    }
    append_flag(&flags, "-I", primitives);
    append_flag(&flags, "-ffile-prefix-map=", relative_names);
    append_flag(&flags, "-ffile-prefix-map=", our_names);
    return flags;
}

// The host compiler's last pass reads text that is already expanded, and does not define __NVCC__.
static char *definitions(const struct simulator_build *build)
{
    char *text = text_format("#ifdef __NVCC__\n");
    for (size_t i = 0; i < build->flags.count; i++)
        if (build->flags.items[i][1] == 'D')
            append_definition(&text, build->flags.items[i] + 2);
    text_append(&text, "", "#endif\n");
    return text;
}

static bool write_text(const char *folder, const char *name, const char *text)
{
    return write_file(folder, name, text, strlen(text));
}

// Whether the object's PTX calls a function that is neither its own nor the device runtime's.
static bool calls_another_file(const char *object, size_t bytes)
{
    static const char declaration[] = "\n.extern .func";
    static const char *const built_in[] = {"__", "cuda", "vprintf\n", "malloc\n", "free\n"};
    for (const char *at = object;
         (at = memmem(at, bytes - (size_t)(at - object), declaration, strlen(declaration)));) {
        at += strlen(declaration);
        at += strspn(at, " ");
        if (*at == '(')
            at += strcspn(at, ")");
        at += strspn(at, ") ");
        bool is_built_in = false;
        for (size_t i = 0; i < COUNT_OF(built_in); i++)
            is_built_in |= strncmp(at, built_in[i], strlen(built_in[i])) == 0;
        if (!is_built_in)
            return true;
    }
    return false;
}

// Code that compiles only with -rdc leaves an empty object, so that the cache remembers that too.
static enum build_outcome run_nvcc(const struct unit *unit, const char *folder,
                                   struct words options)
{
    struct compiler nvcc = {nvcc_path(), .folder = folder, .runs_in = folder, .is_quiet = true};
    enum build_outcome outcome =
        compiler_run(&nvcc,
                     (const char *[]){"-arch=compute_90a", "-code=compute_90a", "-lineinfo",
                                      "-Xfatbin=-compress=false", "--extended-lambda",
                                      "--expt-relaxed-constexpr", "-Xcompiler=@host.flags", "-MMD",
                                      "-MF", "program.d", "-o", "unit.o", NULL},
                     options);
    AUTO_FREE char *log = nvcc.log;
    if (outcome != BUILD_IMPOSSIBLE && !unit->build->is_relocatable &&
        (strstr(log, "separate compilation") || strstr(log, "treated as a static definition")))
        return write_text(folder, "unit.o", "") ? BUILT : BUILD_IMPOSSIBLE;
    if (outcome == BUILD_REJECTED)
        fputs(log, stderr);
    return outcome;
}

static enum build_outcome fetch_object(struct unit *unit, const char *folder)
{
    AUTO_FREE char *path = text_format("%s/unit.o", folder);
    size_t bytes = 0;
    AUTO_FREE char *object = read_file(path, MOST_OBJECT_BYTES, &bytes);
    if (!object || !write_file(unit->folder, "unit.o", object, bytes))
        return BUILD_IMPOSSIBLE;
    unit->needs_relocation = bytes == 0 || calls_another_file(object, bytes);
    return BUILT;
}

static void append_environment(char **recipe)
{
    static const char *const variables[] = {"CPATH", "CPLUS_INCLUDE_PATH", "NVCC_CCBIN",
                                            "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        text_append(recipe, "\n", "%s", getenv(variables[i]) ? getenv(variables[i]) : "");
}

enum build_outcome compile_to_ptx(struct unit *unit)
{
    const struct simulator_build *build = unit->build;
    AUTO_FREE char *recipe = toolkit_version();
    if (!recipe) {
        complain("the PTX front end needs nvcc from CUDA %d or later, and %s is not that; name one "
                 "in NVCC, or use --front-end source",
                 OLDEST_TOOLKIT, nvcc_path());
        return BUILD_IMPOSSIBLE;
    }
    AUTO_FREE char *source = absolute(unit, unit->source);
    AUTO_FREE char *text =
        text_format(strchr(source, '"') ? "#include <%s>\n" : "#include \"%s\"\n", source);
    AUTO_FREE char *flags = host_flags(unit);
    AUTO_FREE char *macros = definitions(build);
    AUTO_FREE char *standard = text_format("-std=%s", build->standard);
    const char *name = unit_names[unit->language];
    const char *options[] = {name, build->is_relocatable ? "-dc" : "-c", standard};
    text_append(&recipe, "\n", GPUSYNC_VERSION " %s %s %s %s\n%s%s%s", nvcc_path(), name,
                options[1], standard, text, macros, flags);
    append_environment(&recipe);

    struct cache_entry entry = {.lock = -1};
    enum build_outcome outcome =
        cache_open(&entry, recipe, unit->folder) ? BUILT : BUILD_IMPOSSIBLE;
    if (outcome == BUILT && !cache_is_fresh(&entry)) {
        AUTO_FREE char *hooks = text_format("%s/source/simulator/source/gcc.flags", build->home);
        outcome = write_text(entry.folder, name, text) &&
                          write_text(entry.folder, "host.flags", flags) &&
                          write_text(entry.folder, "definitions.h", macros)
                      ? run_nvcc(unit, entry.folder,
                                 (struct words){options, unit->language == LANGUAGE_C ? 2 : 3})
                      : BUILD_IMPOSSIBLE;
        if (outcome == BUILT)
            cache_remember(&entry, "program.d", (const char *[]){"unit.o", hooks, NULL});
    }
    if (outcome == BUILT)
        outcome = fetch_object(unit, entry.folder);
    cache_close(&entry);
    return outcome;
}
