#include "cli/user_code.h"

#include "base/files.h"
#include "base/members.h"
#include "base/process.h"
#include "compile/for_simulator.h"
#include "compile/user_worker.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OLDEST_COMMON_SM = 75 };

// What every worker of this command is built from.
struct user_code {
    struct backend *backend;
    const struct options *options;
    char *prologue;
    char *workload; // the line that includes it, or NULL
    enum front_end_kind front_end;
};

// The line that includes a user's file, or NULL.
static char *inclusion_of(const char *path)
{
    AUTO_FREE char *text = read_text(path, MOST_SOURCE_BYTES);
    if (!text)
        return NULL;
    AUTO_FREE char *absolute = realpath(path, NULL);
    if (absolute && !strpbrk(absolute, "\"\\\n\r"))
        return text_format("#include \"%s\"", absolute);
    complain("%s cannot be compiled: it must be a file whose path has no quote, backslash or line "
             "break",
             path);
    return NULL;
}

static bool takes_workloads(const char *scenario)
{
    AUTO_FREE char *adapter = text_format("source/bench/%s/user_workload.cuh", scenario);
    AUTO_FREE char *path = beside_program(adapter);
    return access(path, F_OK) == 0;
}

// The one scenario that all selectors name.
static const struct scenario_entry *scenario_for_workload(const struct catalog *catalog,
                                                          struct words selectors)
{
    AUTO_FREE char *names = NULL;
    for (const struct scenario_entry *at = catalog->scenarios;
         at < catalog->scenarios + catalog->scenario_count; at++) {
        if (!takes_workloads(at->name))
            continue;
        size_t naming = 0;
        for (size_t i = 0; i < selectors.count; i++)
            naming += fnmatch(at->name, selectors.items[i], FNM_LEADING_DIR) == 0;
        if (naming && naming == selectors.count)
            return at;
        text_append(&names, " or ", "%s", at->name);
    }
    complain("--workload is for one scenario; select only %s", names);
    return NULL;
}

static struct worker_recipe completed(const struct user_code *code, struct worker_recipe recipe)
{
    const struct backend *backend = code->backend;
    recipe.flags = code->options->compiler_flags;
    recipe.prologue = code->prologue;
    recipe.workload = code->workload;
    recipe.front_end = code->front_end;
    recipe.simulated = backend->simulated;
    recipe.sm = backend->device ? (int)member_integer(backend->device, "sm") : OLDEST_COMMON_SM;
    return recipe;
}

static enum exit_code add_worker(const struct user_code *code, struct worker_recipe recipe,
                                 const char *source)
{
    AUTO_FREE char *program = NULL;
    enum build_outcome outcome = build_user_worker(&recipe, &program);
    if (outcome != BUILT)
        return outcome == BUILD_REJECTED ? EXIT_BAD_INPUT : EXIT_NO_ANSWER;
    AUTO_FREE char *failure = backend_add_worker(code->backend, program, source);
    if (failure)
        complain("%s compiled, but %s as it started; for a whole program with its own main, use "
                 "gpusync check",
                 recipe.title, failure);
    return failure ? EXIT_FINDING : EXIT_ALL_WELL;
}

// Each of our workers that holds strategies of the scenario is built again around the workload.
static enum exit_code rebuild_ours(const struct user_code *code,
                                   const struct scenario_entry *scenario, bool with_controls)
{
    const char *workload = code->options->workload;
    struct worker_recipe recipes[MOST_WORKERS] = {0};
    const struct catalog *catalog = &code->backend->catalog;
    for (const struct strategy_entry *at = catalog->strategies;
         at < catalog->strategies + catalog->strategy_count; at++) {
        if (at->scenario != scenario || (strategy_is_control(at) && !with_controls))
            continue;
        if (code->backend->simulated && code->front_end == FRONT_END_SOURCE &&
            at->worker == SIM_TOOLKIT_WORKER)
            continue;
        words_add(&recipes[at->worker].sources, at->source);
        recipes[at->worker].launches_from_device |= at->about.needs & FEATURE_DYNAMIC_PARALLELISM;
    }
    backend_drop_workers(code->backend);
    pid_t builders[MOST_WORKERS] = {0};
    for (size_t i = 0; i < MOST_WORKERS; i++) {
        recipes[i].title = workload;
        recipes[i].files = (struct words){&workload, 1};
        recipes[i] = completed(code, recipes[i]);
        if (i > 0 && recipes[i].sources.count)
            builders[i] = start_building_ahead(&recipes[i]);
    }
    enum exit_code result = EXIT_ALL_WELL;
    for (size_t i = 0; i < MOST_WORKERS; i++) {
        if (recipes[i].sources.count && result == EXIT_ALL_WELL)
            result = add_worker(code, recipes[i], NULL);
        stop_building_ahead(builders[i]);
        free(recipes[i].sources.items);
    }
    return result;
}

static enum exit_code add_workload(struct user_code *code)
{
    const struct options *options = code->options;
    const struct scenario_entry *scenario =
        scenario_for_workload(&code->backend->catalog, options->operands);
    code->workload = scenario ? inclusion_of(options->workload) : NULL;
    if (!code->workload)
        return EXIT_BAD_INPUT;
    text_append(&code->prologue, "", "#include \"%s/user_workload.cuh\"\n", scenario->name);
    bool with_controls = options->controls;
    for (size_t i = 0; i < options->operands.count; i++)
        with_controls |= strstr(options->operands.items[i], "broken") != NULL;
    return rebuild_ours(code, scenario, with_controls);
}

static bool has_new_names(const struct catalog *catalog, size_t worker, const char *path)
{
    const struct strategy_entry *end = catalog->strategies + catalog->strategy_count;
    bool any = false;
    for (const struct strategy_entry *own = catalog->strategies; own < end; own++) {
        any |= own->worker == worker;
        for (const struct strategy_entry *other = catalog->strategies;
             own->worker == worker && other < end; other++)
            if (other != own && strcmp(other->path, own->path) == 0)
                return complain("%s: there is already a strategy %s; give yours another .name",
                                path, own->path);
    }
    return any || complain("%s has no strategy; it needs a table, and REGISTER_STRATEGY", path);
}

static enum exit_code add_strategy(const struct user_code *code, const char *path)
{
    AUTO_FREE char *inclusion = inclusion_of(path);
    AUTO_FREE char *text = inclusion ? read_text(path, MOST_SOURCE_BYTES) : NULL;
    if (!text)
        return EXIT_BAD_INPUT;
    const char *files[] = {path, code->options->workload};
    const struct worker_recipe recipe = {.title = path,
                                         .strategy = inclusion,
                                         .files = {files, files[1] ? 2 : 1},
                                         .launches_from_device =
                                             strstr(text, "FEATURE_DYNAMIC_PARALLELISM")};
    enum exit_code result = add_worker(code, completed(code, recipe), publishable_path(path));
    return result != EXIT_ALL_WELL ||
                   has_new_names(&code->backend->catalog, code->backend->worker_count - 1, path)
               ? result
               : EXIT_BAD_INPUT;
}

static bool include_users(const struct catalog *catalog, size_t first_worker,
                          enum controls controls, struct selection *selection)
{
    for (const struct strategy_entry *own = catalog->strategies;
         own < catalog->strategies + catalog->strategy_count; own++) {
        bool selected = false;
        bool has_company = false;
        for (size_t i = 0; i < selection->count; i++) {
            selected |= selection->strategies[i] == own;
            has_company |= selection->strategies[i]->scenario == own->scenario;
        }
        if (own->worker < first_worker || selected || controls == CONTROLS_ONLY)
            continue;
        if (!has_company)
            return complain("%s is a strategy for %s, which is not selected", own->source,
                            own->scenario->name);
        selection->strategies[selection->count++] = own;
    }
    return true;
}

static bool names_user_code(const struct options *options)
{
    return options->workload || options->strategies.count;
}

// Our own strategies' PTX is built already, so it needs no toolkit now.
struct backend_request backend_asked_for(const struct options *options)
{
    const enum front_end_kind front_end =
        names_user_code(options) ? front_end_resolve(options->front_end) : options->front_end;
    return (struct backend_request){options->backend, (int)options->device,
                                    .from_source = front_end == FRONT_END_SOURCE};
}

static bool can_use_ptx(const struct backend *backend, const struct options *options)
{
    if (!backend->simulated)
        return complain("--front-end ptx is for --backend sim");
    return names_user_code(options) || strcmp(backend->front_end, "ptx") == 0 ||
           complain("--front-end ptx needs a gpusync that was built with the CUDA Toolkit");
}

enum exit_code select_with_user_code(struct backend *backend, const struct options *options,
                                     enum controls controls, struct selection *selection)
{
    const bool has_user_code = names_user_code(options);
    if (options->compiler_flags.count && !has_user_code) {
        complain("-D and -I are for the code that --workload or --strategy names, and so is -l");
        return EXIT_BAD_INPUT;
    }
    if (options->front_end == FRONT_END_PTX && !can_use_ptx(backend, options))
        return EXIT_BAD_INPUT;
    catch_interrupts();
    struct user_code code = {
        backend, options,
        text_format("%s", backend->stressed ? "#include \"common/stress.cuh\"\n" : "")};
    if (has_user_code && backend->simulated) {
        code.front_end = front_end_resolve(options->front_end);
        backend->front_end = front_end_names[code.front_end];
    }
    enum exit_code result = options->workload ? add_workload(&code) : EXIT_ALL_WELL;
    size_t first_user_worker = backend->worker_count;
    for (size_t i = 0; i < options->strategies.count && result == EXIT_ALL_WELL; i++)
        result = add_strategy(&code, options->strategies.items[i]);
    free(code.prologue);
    free(code.workload);
    if (result != EXIT_ALL_WELL)
        return result;
    return select_strategies(&backend->catalog, options->operands, controls, selection) &&
                   include_users(&backend->catalog, first_user_worker, controls, selection)
               ? EXIT_ALL_WELL
               : EXIT_BAD_INPUT;
}
