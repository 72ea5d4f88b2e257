// The simulated device's description, and error codes.
#include "sim/machine/memory.h"
#include "sim/runtime/runtime.h"

uint32_t pending_launch_limit = 2048;

#define ERROR_ENTRY(name, number, text) {name, #name, text},
static const struct error {
    cudaError_t status;
    const char *name;
    const char *text;
} errors[] = {SIM_ERRORS(ERROR_ENTRY)};

static const struct error *error_for(cudaError_t status)
{
    const struct error *error = errors;
    while (error->status != status && error->status != cudaErrorUnknown)
        error++;
    return error;
}

const char *cudaGetErrorName(cudaError_t error)
{
    return error_for(error)->name;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return error_for(error)->text;
}

cudaError_t runtime_status(cudaError_t status)
{
    if (status != cudaSuccess && current)
        current->last_error = (int)status;
    return status;
}

cudaError_t check_handle(const void *handle)
{
    return runtime_status(handle ? cudaSuccess : cudaErrorInvalidValue);
}

cudaError_t cudaPeekAtLastError(void)
{
    SIM_ENTRY;
    return (cudaError_t)current->last_error;
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t status = cudaPeekAtLastError();
    current->last_error = cudaSuccess;
    return status;
}

cudaError_t cudaDriverGetVersion(int *version)
{
    *version = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    *count = 1;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device)
{
    *device = 0;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    return runtime_status(device == 0 ? cudaSuccess : cudaErrorInvalidDevice);
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    (void)flags;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device)
{
    *properties = (struct cudaDeviceProp){
        .name = "gpusync simulator",
        .totalGlobalMem = HEAP_BYTES,
        .sharedMemPerBlock = MOST_DYNAMIC_SHARED_BYTES,
        .major = 9,
        .warpSize = WARP_LANES,
        .clockRate = 1000000,
        .multiProcessorCount = (int)device_blocks,
        .maxThreadsPerBlock = MOST_BLOCK_THREADS,
        .maxThreadsPerMultiProcessor = MOST_BLOCK_THREADS,
        .maxBlocksPerMultiProcessor = 1,
        .canMapHostMemory = true,
        .unifiedAddressing = true,
        .managedMemory = true,
        .concurrentManagedAccess = true,
        .concurrentKernels = true,
        .cooperativeLaunch = true,
    };
    return cudaSetDevice(device);
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    struct cudaDeviceProp has;
    cudaError_t status = cudaGetDeviceProperties(&has, device);
    const int values[] = {
        [cudaDevAttrMaxThreadsPerBlock] = has.maxThreadsPerBlock,
        [cudaDevAttrMaxSharedMemoryPerBlock] = (int)has.sharedMemPerBlock,
        [cudaDevAttrMaxSharedMemoryPerBlockOptin] = (int)has.sharedMemPerBlock,
        [cudaDevAttrWarpSize] = has.warpSize,
        [cudaDevAttrClockRate] = has.clockRate,
        [cudaDevAttrMultiProcessorCount] = has.multiProcessorCount,
        [cudaDevAttrKernelExecTimeout] = false,
        [cudaDevAttrCanMapHostMemory] = has.canMapHostMemory,
        [cudaDevAttrConcurrentKernels] = has.concurrentKernels,
        [cudaDevAttrMaxThreadsPerMultiProcessor] = has.maxThreadsPerMultiProcessor,
        [cudaDevAttrMaxBlocksPerMultiprocessor] = has.maxBlocksPerMultiProcessor,
        [cudaDevAttrComputeCapabilityMajor] = has.major,
        [cudaDevAttrComputeCapabilityMinor] = has.minor,
        [cudaDevAttrManagedMemory] = has.managedMemory,
        [cudaDevAttrConcurrentManagedAccess] = has.concurrentManagedAccess,
        [cudaDevAttrHostNativeAtomicSupported] = has.hostNativeAtomicSupported,
        [cudaDevAttrCooperativeLaunch] = has.cooperativeLaunch,
        [cudaDevAttrMpsEnabled] = false,
    };
    *value = values[attribute];
    return status;
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    if (limit == cudaLimitDevRuntimePendingLaunchCount)
        pending_launch_limit = (uint32_t)value;
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel)
{
    (void)kernel;
    *attributes =
        (struct cudaFuncAttributes){.maxThreadsPerBlock = MOST_BLOCK_THREADS, .ptxVersion = 90};
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int threads, size_t shared_bytes)
{
    (void)kernel;
    *blocks = threads <= MOST_BLOCK_THREADS && shared_bytes <= MOST_DYNAMIC_SHARED_BYTES;
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value)
{
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize &&
        value > MOST_DYNAMIC_SHARED_BYTES)
        sim_refuse("more than 48 KiB of dynamic shared memory");
    return check_handle(kernel);
}
