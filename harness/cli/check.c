#include "base/files.h"
#include "base/names.h"
#include "base/process.h"
#include "cli/commands.h"
#include "compile/binary.h"
#include "compile/for_simulator.h"
#include "supervisor/simulate.h"

#include <inttypes.h>
#include <stdlib.h>

enum { USUAL_SCHEDULES = 1000, MOST_OUTPUT_SHOWN = 16 << 10 };
static const double usual_seconds = 4;

static void print_output(const char *folder)
{
    AUTO_FREE char *path = text_format("%s/output", folder);
    FILE *file = fopen(path, "rb");
    if (!file)
        return;
    bool is_long = fseek(file, -MOST_OUTPUT_SHOWN, SEEK_END) == 0;
    char text[MOST_OUTPUT_SHOWN];
    size_t bytes = fread(text, 1, sizeof text, file);
    fclose(file);
    if (bytes)
        printf("\n%s in this schedule:\n%.*s%s", is_long ? "The end of its output" : "Its output",
               (int)bytes, text, text[bytes - 1] == '\n' ? "" : "\n");
}

// The first operand is a file, and so are the next while they look like it, up to any --.
static struct words files_of(const struct options *options)
{
    struct words files = {options->operands.items, 1};
    while (!is_binary(*files.items) && files.count < options->unquoted_operands &&
           is_compiler_input(files.items[files.count]))
        files.count++;
    return files;
}

static void print_replay(const struct options *options, uint64_t seed)
{
    AUTO_FREE char *command = text_format(
        "gpusync check --seed %" PRIu64 " --schedules 1 --resident %" PRId64 " --front-end %s",
        seed, options->resident, front_end_names[options->front_end]);
    if (options->devices > 1)
        text_append(&command, " ", "--devices %" PRId64, options->devices);
    if (options->strict)
        text_append_word(&command, "--strict");
    if (options->duration_seconds > 0)
        text_append(&command, " ", "--duration %.15g", options->duration_seconds);
    if (options->standard)
        text_append(&command, " ", "-std=%s", options->standard);
    if (options->is_relocatable)
        text_append_word(&command, "-rdc=true");
    for (size_t i = 0; i < options->compiler_flags.count; i++)
        text_append_word(&command, options->compiler_flags.items[i]);
    const size_t file_count = files_of(options).count;
    for (size_t i = 0; i < options->operands.count; i++) {
        if (i == (*options->operands.items[0] == '-' ? 0 : file_count))
            text_append_word(&command, "--");
        text_append_word(&command, options->operands.items[i]);
    }
    printf("\nReplay: %s\n", command);
}

static enum exit_code print_verdict(const struct options *options, const char *folder,
                                    const struct exploration_result *result)
{
    enum verdict verdict = VERDICT_INCONCLUSIVE;
    verdict_from_name(result->verdict, &verdict);
    printf("%s: ", verdict_name(verdict));
    if (verdict == VERDICT_PASS) {
        printf("no fault in %" PRIu64 " schedule%s (%.1f s of simulating)%s\n", result->schedules,
               result->schedules == 1 ? "" : "s", result->seconds, result->message);
        return EXIT_ALL_WELL;
    }
    puts(result->message);
    if (!verdict_is_finding(verdict))
        return EXIT_NO_ANSWER;
    print_output(folder);
    print_replay(options, result->last_seed);
    return EXIT_FINDING;
}

static enum build_outcome adopt(const struct options *options, const char *folder, char **preloads)
{
    const char *path = options->operands.items[0];
    if (!options->compiler_flags.count && !options->standard && !options->is_relocatable &&
        options->front_end == FRONT_END_PTX)
        return adopt_binary(path, folder, preloads);
    complain("%s is already built, so it takes no compiler options and only the PTX front end; put "
             "its own arguments after --",
             path);
    return BUILD_REJECTED;
}

static enum build_outcome build(const struct options *options, const char *folder)
{
    const struct words files = files_of(options);
    for (size_t i = 0; i < files.count; i++) {
        if (is_compiled(files.items[i]))
            continue;
        AUTO_FREE char *text = read_text(files.items[i], MOST_SOURCE_BYTES);
        if (!text)
            return BUILD_REJECTED;
    }
    AUTO_FREE char *home = beside_program(".");
    const enum build_outcome built = build_for_simulator((struct simulator_build){
        options->front_end, files, options->compiler_flags, options->standard,
        options->is_relocatable, .home = home, .folder = folder});
    if (built == BUILD_REJECTED)
        complain("the program does not compile");
    return built;
}

// The program's name, which is its first file's, and its arguments.
static struct words arguments_of(const struct options *options)
{
    struct words arguments = {0};
    words_add(&arguments, options->operands.items[0]);
    for (size_t i = files_of(options).count; i < options->operands.count; i++)
        words_add(&arguments, options->operands.items[i]);
    return arguments;
}

static enum exit_code check_in(const struct options *options, const char *folder)
{
    AUTO_FREE char *preloads = NULL;
    const enum build_outcome built = is_binary(options->operands.items[0])
                                         ? adopt(options, folder, &preloads)
                                         : build(options, folder);
    if (built != BUILT)
        return built == BUILD_REJECTED ? EXIT_BAD_INPUT : EXIT_NO_ANSWER;
    AUTO_FREE struct exploration_result *result = allocate(1, sizeof *result);
    struct simulation simulation = {arguments_of(options), options->seed,     USUAL_SCHEDULES,
                                    usual_seconds,         options->resident, options->strict,
                                    options->devices,      preloads};
    if (options->schedules || options->duration_seconds > 0) {
        simulation.schedules = options->schedules ? options->schedules : INT64_MAX;
        simulation.seconds = options->duration_seconds;
    }
    const enum exit_code ended = simulate(&simulation, folder, result);
    free(simulation.arguments.items);
    return ended == EXIT_ALL_WELL ? print_verdict(options, folder, result) : ended;
}

static enum exit_code check(const struct options *options)
{
    if (options->operands.count == 0) {
        complain("check needs a CUDA source file that has a main function, or a built program");
        return EXIT_BAD_INPUT;
    }
    catch_interrupts();
    struct options resolved = *options;
    resolved.front_end = options->front_end == FRONT_END_AUTO && is_binary(*options->operands.items)
                             ? FRONT_END_PTX
                             : front_end_resolve(options->front_end);
    if (options->devices > 1 && resolved.front_end != FRONT_END_PTX) {
        complain("--devices needs the PTX front end, and so the CUDA Toolkit");
        return EXIT_NO_ANSWER;
    }
    if (options->keep)
        return make_writable_folder(options->keep) ? check_in(&resolved, options->keep)
                                                   : EXIT_BAD_INPUT;
    AUTO_FREE char *folder = make_scratch_folder();
    if (!folder)
        return EXIT_NO_ANSWER;
    enum exit_code code = check_in(&resolved, folder);
    remove_folder(folder);
    return code;
}

const struct command check_command = {
    .name = "check",
    .operands = "FILE... [-- ARGUMENT...]",
    .summary = "Search for races and hangs in a whole CUDA program, with no GPU",
    .details =
        "The program runs unchanged on the simulator, for 1000 schedules or 4 s unless told "
        "otherwise. A failed assert or an exit status other than 0 is 'wrong'. Give its .cu, "
        ".cpp and .c files, or one binary that carries PTX and links the shared CUDA "
        "runtime.\n\n"
        "Examples:\n"
        "  gpusync check barrier.cu\n"
        "  gpusync check barrier.cu -DBLOCKS=9 --resident 8 -- 10\n"
        "  gpusync check main.cpp sort.cu -Iinclude -std=c++17\n"
        "  gpusync check ./app -- --size 4096",
    .options = (const int[]){OPTION_DEFINE, OPTION_INCLUDE, OPTION_LIBRARY_DIR, OPTION_LIBRARY,
                             OPTION_STANDARD, OPTION_RDC, OPTION_FRONT_END, OPTION_KEEP,
                             OPTION_RESIDENT, OPTION_DEVICES, OPTION_STRICT, OPTION_SEED,
                             OPTION_SCHEDULES, OPTION_DURATION, 0},
    .run = check,
};
