#include "worker/nvml.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>

// The power cap, the two thermal limits, the hardware slowdown and the power brake; not idling.
static const unsigned long long throttling = 0x4 | 0x8 | 0x20 | 0x40 | 0x80;

static void *entry_point(const char *name)
{
    static void *library;
    static bool started;
    if (!library && (library = dlopen("libnvidia-ml.so.1", RTLD_NOW))) {
        int (*start)(void) = dlsym(library, "nvmlInit_v2");
        started = start() == 0;
    }
    return started ? dlsym(library, name) : NULL;
}

const char *nvml_driver_release(void)
{
    static char release[80];
    int (*get)(char *, unsigned) = entry_point("nvmlSystemGetDriverVersion");
    return get && get(release, sizeof release) == 0 ? release : NULL;
}

void nvml_observe(int device, json_t *reply)
{
    int (*find)(const char *, void **) = entry_point("nvmlDeviceGetHandleByPciBusId_v2");
    int (*get_reasons)(void *, unsigned long long *) =
        entry_point("nvmlDeviceGetCurrentClocksEventReasons");
    int (*get_processes)(void *, unsigned *, void *) =
        entry_point("nvmlDeviceGetComputeRunningProcesses_v3");
    char bus[32];
    void *handle = NULL;
    if (!find || cudaDeviceGetPCIBusId(bus, sizeof bus, device) != cudaSuccess ||
        find(bus, &handle) != 0)
        return;

    unsigned long long reasons = 0;
    if (get_reasons && get_reasons(handle, &reasons) == 0)
        json_object_set_new(reply, "throttled", json_boolean(reasons & throttling));
    enum { MOST_PROCESSES = 256, WORDS_EACH = 4 };
    uint64_t processes[MOST_PROCESSES][WORDS_EACH];
    unsigned count = MOST_PROCESSES;
    if (get_processes && get_processes(handle, &count, processes) == 0)
        json_object_set_new(reply, "processes", json_integer(count));
}
