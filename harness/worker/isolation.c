// Streams that keep one job's kernels apart from another's, on a real GPU.
#include "worker/trial_state.h"

#include <cudaTypedefs.h>
#include <gpusync/device.h>
#include <inttypes.h>

cudaStream_t device_urgent_stream(struct trial *trial)
{
    static cudaStream_t stream;
    int least = 0;
    int greatest = 0;
    if (!stream && CUDA_OK(trial, cudaDeviceGetStreamPriorityRange(&least, &greatest)))
        CUDA_OK(trial, cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, greatest));
    return stream;
}

#if CUDART_VERSION >= 12050

// The runtime has no green contexts, and this way nothing has to link the driver.
static void *driver_entry(struct trial *trial, const char *name)
{
    void *entry = NULL;
    if (cudaGetDriverEntryPointByVersion(name, &entry, 12050, cudaEnableDefault, NULL) !=
        cudaSuccess)
        cudaGetLastError();
    if (!entry)
        trial_fail(trial, VERDICT_SKIPPED,
                   "this driver lacks green contexts, which need CUDA 12.5: it has no %s", name);
    return entry;
}

#define DRIVER(name, version) ((PFN_##name##_v##version)driver_entry(trial, #name))

static bool split(struct trial *trial, uint32_t multiprocessors, struct partition parts[2])
{
    PFN_cuDeviceGetDevResource_v12040 get_resource = DRIVER(cuDeviceGetDevResource, 12040);
    PFN_cuDevSmResourceSplitByCount_v12040 split_by_count =
        DRIVER(cuDevSmResourceSplitByCount, 12040);
    PFN_cuDevResourceGenerateDesc_v12040 describe = DRIVER(cuDevResourceGenerateDesc, 12040);
    PFN_cuGreenCtxCreate_v12040 create = DRIVER(cuGreenCtxCreate, 12040);
    PFN_cuGreenCtxStreamCreate_v12050 create_stream = DRIVER(cuGreenCtxStreamCreate, 12050);
    int device = 0;
    if (!CUDA_OK(trial, cudaGetDevice(&device)))
        return false;

    CUdevResource whole = {0};
    CUdevResource sides[2] = {0};
    unsigned groups = 1;
    CUresult status = get_resource(device, &whole, CU_DEV_RESOURCE_TYPE_SM);
    if (status == CUDA_SUCCESS)
        status = split_by_count(&sides[0], &groups, &whole, &sides[1], 0, multiprocessors);
    if (status == CUDA_SUCCESS && (groups == 0 || sides[1].sm.smCount == 0))
        status = CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION;
    for (int side = 0; side < 2 && status == CUDA_SUCCESS; side++) {
        CUdevResourceDesc description = NULL;
        CUgreenCtx context = NULL;
        status = describe(&description, &sides[side], 1);
        if (status == CUDA_SUCCESS)
            status = create(&context, description, device, CU_GREEN_CTX_DEFAULT_STREAM);
        if (status == CUDA_SUCCESS)
            status = create_stream(&parts[side].stream, context, CU_STREAM_NON_BLOCKING, 0);
        parts[side].multiprocessors = sides[side].sm.smCount;
    }
    // The two APIs share their error numbers.
    return status == CUDA_SUCCESS || trial_fail(trial, VERDICT_SKIPPED,
                                                "the driver cannot give %" PRIu32 " of %" PRIu32
                                                " SMs a green context, and the rest another: %s",
                                                multiprocessors, device_multiprocessors(trial),
                                                cudaGetErrorString((cudaError_t)status));
}

#else

static bool split(struct trial *trial, uint32_t multiprocessors, struct partition parts[2])
{
    (void)multiprocessors, (void)parts;
    return trial_fail(trial, VERDICT_SKIPPED, "green contexts need CUDA Toolkit 12.5 or later");
}

#endif

bool device_partition(struct trial *trial, uint32_t multiprocessors, struct partition parts[2])
{
    // Making one is slow, so each size lasts as long as the process.
    enum { MOST_SIZES = 256 };
    static struct made {
        uint32_t asked;
        struct partition parts[2];
    } made[MOST_SIZES];
    struct made *found = made;
    while (found < made + MOST_SIZES - 1 && found->asked && found->asked != multiprocessors)
        found++;
    if (!trial_ok(trial) ||
        (found->asked != multiprocessors && !split(trial, multiprocessors, found->parts)))
        return false;
    found->asked = multiprocessors;
    parts[0] = found->parts[0];
    parts[1] = found->parts[1];
    trial->own_multiprocessors = parts[0].multiprocessors;
    return true;
}
