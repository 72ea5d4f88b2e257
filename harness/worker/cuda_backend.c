#include "base/base.h"
#include "base/members.h"
#include "worker/backend.h"
#include "worker/inventory.h"
#include "worker/nvml.h"

#include <gpusync/device.h>
#include <nvtx3/nvToolsExt.h>
#include <sched.h>

// The runtime knows only which CUDA version the driver supports; NVML knows its release.
static json_t *driver_version(void)
{
    int supported = 0;
    cudaDriverGetVersion(&supported);
    const char *release = nvml_driver_release();
    return json_sprintf("%s (CUDA %d.%d)", release ? release : "unknown", supported / 1000,
                        supported % 1000 / 10);
}

json_t *backend_describe(void)
{
    json_t *description = device_inventory();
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
    trial_run(trial);
    nvtxRangePop();
    if (trial->timed)
        nvml_observe(device, reply);
}

void backend_name_buffer(const void *buffer, const char *name)
{
    (void)buffer, (void)name;
}

uint64_t trial_now_ns(void)
{
    return monotonic_ns();
}
