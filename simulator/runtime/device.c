// The simulated device's description and settings.
#include "simulator/runtime/errors.h"
#include "simulator/runtime/kernels.h"
#include "simulator/runtime/streams.h"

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
    RUNTIME_CALL;
    return outcome(device == 0 ? cudaSuccess : cudaErrorInvalidDevice);
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    RUNTIME_CALL;
    return outcome(flags <= UINT8_MAX ? cudaSuccess : cudaErrorInvalidValue);
}

// This and the next may be called outside a schedule too.
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device)
{
    if (device != 0)
        return cudaSetDevice(device);
    *properties = (struct cudaDeviceProp){
        .name = "gpusync simulator",
        .totalGlobalMem = (size_t)MOST_ALLOCATED_MIB << 20,
        .sharedMemPerBlock = USUAL_SHARED_BYTES,
        .sharedMemPerBlockOptin = MOST_SHARED_BYTES,
        .major = 9,
        .warpSize = WARP_LANES,
        .clockRate = 1000000,
        .multiProcessorCount = (int)machine.settings.resident_blocks,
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
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    struct cudaDeviceProp has = {0};
    cudaError_t status = cudaGetDeviceProperties(&has, device);
    const int values[] = {
        [cudaDevAttrMaxThreadsPerBlock] = has.maxThreadsPerBlock,
        [cudaDevAttrMaxSharedMemoryPerBlock] = (int)has.sharedMemPerBlock,
        [cudaDevAttrMaxSharedMemoryPerBlockOptin] = (int)has.sharedMemPerBlockOptin,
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
    *value = attribute < sizeof values / sizeof *values ? values[attribute] : 0;
    return status;
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    RUNTIME_CALL;
    streams_wait_for_all(WAIT_DEVICE);
    if (limit == cudaLimitDevRuntimePendingLaunchCount)
        machine.settings.pending_launches = (uint32_t)value;
    return cudaSuccess;
}
