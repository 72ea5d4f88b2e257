#include "base/base.h"
#include "base/members.h"
#include "worker/backend.h"
#include "worker/inventory.h"
#include "worker/nvml.h"

#include <gpusync/device.h>
#include <gpusync/random.h>
#include <nvtx3/nvToolsExt.h>
#include <sched.h>
#include <stdlib.h>

// The runtime knows only which CUDA version the driver supports; NVML knows its release.
static json_t *driver_version(void)
{
    int supported = 0;
    cudaDriverGetVersion(&supported);
    const char *release = nvml_driver_release();
    return json_sprintf("%s (CUDA %d.%d)", release ? release : "unknown", supported / 1000,
                        supported % 1000 / 10);
}

// It tells GPUs of one model apart, and gives away no serial number.
static json_t *device_id(int device)
{
    struct cudaDeviceProp properties = {0};
    cudaGetDeviceProperties(&properties, device);
    AUTO_FREE char *digest = digest_of(&properties.uuid, sizeof properties.uuid);
    return json_sprintf("%.8s", digest);
}

json_t *backend_describe(void)
{
    json_t *description = device_inventory();
    size_t index = 0;
    json_t *device = NULL;
    json_array_foreach (json_object_get(description, "devices"), index, device)
        json_object_set_new(device, "id", device_id((int)index));
    json_object_set_new(description, "driver", driver_version());
    json_object_set_new(description, "toolkit",
                        json_sprintf("%d.%d", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10));
    return description;
}

static void pin_this_thread(void)
{
    cpu_set_t here;
    CPU_ZERO(&here);
    CPU_SET((size_t)sched_getcpu(), &here);
    sched_setaffinity(0, sizeof here, &here);
}

// A word's distance from an SM depends on its physical address, and so on whatever was allocated
// before. Each process begins with a gap of its own, so that this is chance and shows in the
// interval.
static void scatter_memory(struct trial *trial)
{
    enum { PAGE_BYTES = 2 << 20, MOST_PAGES = 32, GRAIN_BYTES = 512, MOST_GRAINS = 1024 };
    static bool scattered;
    if (scattered)
        return;
    scattered = true;
    uint64_t random = monotonic_ns();
    void *gap = NULL; // lasts as long as the process
    CUDA_OK(trial, cudaMalloc(&gap, (size_t)PAGE_BYTES * (1 + random_below(&random, MOST_PAGES))));
    CUDA_OK(trial,
            cudaMalloc(&gap, (size_t)GRAIN_BYTES * (1 + random_below(&random, MOST_GRAINS))));
    CUDA_OK(trial,
            cudaHostAlloc(&gap, (size_t)GRAIN_BYTES * (1 + random_below(&random, MOST_GRAINS)),
                          cudaHostAllocMapped));
}

void backend_run(struct trial *trial, const json_t *request, json_t *reply)
{
    int device = (int)member_integer(request, "device");
    if (!CUDA_OK(trial, cudaSetDevice(device)))
        return;
    // Only now: the driver's own threads, started above, must not inherit this one core.
    pin_this_thread();

    AUTO_FREE char *range = text_format("%s/%s", trial->scenario->name,
                                        trial->strategy ? trial->strategy->name : "floor");
    nvtxRangePushA(range);
    if (trial->timed)
        scatter_memory(trial);
    trial_run(trial);
    nvtxRangePop();
    if (trial->timed || trial->verdict == VERDICT_HANG)
        nvml_observe(device, reply);
}

bool backend_launches_block(void)
{
    const char *setting = getenv("CUDA_LAUNCH_BLOCKING");
    return setting && strtol(setting, NULL, 0) != 0;
}

void backend_name_buffer(const void *buffer, const char *name)
{
    (void)buffer, (void)name;
}

uint64_t trial_now_ns(void)
{
    return monotonic_ns();
}
