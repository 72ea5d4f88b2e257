#include "worker/inventory.h"

#include <cuda_runtime_api.h>
#include <gpusync/catalog.h>

static int attribute(enum cudaDeviceAttr name, int device)
{
    int value = 0;
    cudaDeviceGetAttribute(&value, name, device);
    return value;
}

static json_t *describe_device(int device)
{
    struct cudaDeviceProp properties = {0};
    cudaGetDeviceProperties(&properties, device);
    bool shared_by_mps = attribute(cudaDevAttrMpsEnabled, device);
    int driver = 0;
    cudaDriverGetVersion(&driver);
    int features = (driver >= 12040 ? FEATURE_CONDITIONAL_NODES : 0) |
                   (properties.cooperativeLaunch ? FEATURE_COOPERATIVE_LAUNCH : 0) |
                   (shared_by_mps ? 0 : FEATURE_DYNAMIC_PARALLELISM) |
                   (properties.major >= 9 ? FEATURE_DEPENDENT_LAUNCH | FEATURE_CLUSTERS : 0);
    return json_pack("{s:s, s:i, s:I, s:i, s:i, s:i, s:i, s:b, s:b, s:b}", "name", properties.name,
                     "sm", properties.major * 10 + properties.minor, "memory_mib",
                     (json_int_t)(properties.totalGlobalMem >> 20), "multiprocessors",
                     properties.multiProcessorCount, "threads_per_multiprocessor",
                     properties.maxThreadsPerMultiProcessor, "blocks_per_multiprocessor",
                     properties.maxBlocksPerMultiProcessor, "features", features, "host_atomics",
                     properties.hostNativeAtomicSupported, "display_watchdog",
                     attribute(cudaDevAttrKernelExecTimeout, device), "mps", shared_by_mps);
}

json_t *device_inventory(void)
{
    int count = 0;
    int driver = 0;
    cudaDriverGetVersion(&driver);
    cudaError_t status = cudaGetDeviceCount(&count);
    if (status != cudaSuccess)
        return json_pack("{s:s}", "unusable",
                         driver ? cudaGetErrorString(status) : "no NVIDIA driver is installed");
    json_t *devices = json_array();
    for (int device = 0; device < count; device++)
        json_array_append_new(devices, describe_device(device));
    return json_pack("{s:o}", "devices", devices);
}
