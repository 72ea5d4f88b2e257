#include "interposer/stressing/kernels.h"

#include "interposer/edited_kernels.h"
#include "interposer/hashes.h"
#include "interposer/shared_folder.h"
#include "interposer/stressing/chosen_delays.h"
#include "interposer/stressing/streams.h"
#include "interposer/support.h"
#include "ptx/delays.h"
#include "ptx/image.h"

#include <search.h>

enum { MOST_SIBLINGS = 64 }; // a library has more, and they would take long

struct known_kernel {
    const struct kernel *kernel;
    bool has_ptx;
    uint64_t launches;
};

static bool wants_site(void *kernel, const struct delay_site *site)
{
    const char *slash = memrchr(site->file.start, '/', site->file.length);
    const char *name = slash ? slash + 1 : site->file.start;
    struct delay delay = {.kind = site->number ? DELAY_IN_KERNEL : DELAY_IS_NANS,
                          .site.line = site->line};
    SET_TEXT(delay.at, "%.*s", (int)site->opcode.length, site->opcode.start);
    SET_TEXT(delay.kernel, "%s", (const char *)kernel);
    SET_TEXT(delay.site.file, "%.*s", (int)(site->file.start + site->file.length - name), name);
    // Like instructions on one line are one place.
    return delay_reach(&delay, mix_bytes(site->line ? 0 : site->number, kernel, strlen(kernel)));
}

static bool is_new(CUmodule module)
{
    static CUmodule *met;
    static size_t count;
    for (size_t i = 0; i < count; i++)
        if (met[i] == module)
            return false;
    APPEND(met, count, module);
    return true;
}

void load_siblings(const struct operation *launch)
{
    const struct kernel *kernel = kernel_of(launch->kernel.function);
    CUfunction siblings[MOST_SIBLINGS];
    unsigned count = 0;
    if (!kernel || !is_new(kernel->module) ||
        DRIVER(cuModuleGetFunctionCount)(&count, kernel->module) != CUDA_SUCCESS ||
        count > MOST_SIBLINGS || count == 1 ||
        DRIVER(cuModuleEnumerateFunctions)(siblings, count, kernel->module) != CUDA_SUCCESS ||
        !streams_await_rest())
        return;
    for (unsigned i = 0; i < count; i++)
        DRIVER(cuFuncLoad)(siblings[i]);
}

static enum edit_refusal add_chosen_delays(struct edit_request edit, char **text)
{
    return add_delays(edit, (struct delay_choice){wants_site, (void *)edit.kernel}, text);
}

static int compare_kernels(const void *one, const void *other)
{
    return memcmp(one, other, sizeof(const struct kernel *));
}

static struct known_kernel *get_to_know(const struct kernel *kernel)
{
    static void *kernels; // a tree for tsearch
    struct known_kernel known = {kernel};
    struct known_kernel **found = tfind(&known, &kernels, compare_kernels);
    if (found)
        return *found;
    const void *image = image_of(kernel->module);
    char *ptx = image ? image_ptx(image, driver_architecture()).start : NULL;
    known.has_ptx = ptx;
    free(ptx);
    report->unedited_kernels++;
    found = tsearch(copy_memory(&known, sizeof known), &kernels, compare_kernels);
    return *found;
}

// Loading a module waits for running kernels, and one of those may be waiting for this launch.
static CUfunction function_with_delays(const struct known_kernel *known,
                                       const CUlaunchConfig *config)
{
    const struct block_shape shape = {config->blockDimX * config->blockDimY * config->blockDimZ,
                                      config->sharedMemBytes};
    CUfunction function = NULL;
    return known->has_ptx &&
                   (is_edit_known(known->kernel, add_chosen_delays) || streams_await_rest()) &&
                   edited_kernel(known->kernel, add_chosen_delays, shape, &function) ==
                       KERNEL_EDITED
               ? function
               : NULL;
}

bool launch_with_delays(const struct operation *operation)
{
    const struct kernel *kernel = kernel_of(operation->kernel.function);
    struct known_kernel *known = kernel ? get_to_know(kernel) : NULL;
    CUlaunchConfig config = operation->kernel.config;
    CUfunction function = known ? function_with_delays(known, &config) : NULL;
    if (!function)
        return false;
    uint64_t seed = random_for(0, known->launches);
    char *packed =
        kernel_pack_arguments(kernel, operation->kernel.arguments, operation->kernel.extra);
    void **arguments = kernel_point_at_arguments(kernel, packed);
    arguments[kernel->parameter_count] = &seed;
    config.hStream = operation->stream;
    const bool is_launched =
        DRIVER(cuLaunchKernelEx)(&config, function, arguments, NULL) == CUDA_SUCCESS;
    free(arguments);
    free(packed);
    if (is_launched && !known->launches++) {
        report->unedited_kernels--;
        report->edited_kernels++;
    }
    return is_launched;
}
