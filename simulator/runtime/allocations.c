// Device, managed and pinned memory. Whatever gives memory back waits for the whole device.
#include "simulator/machine/findings.h"
#include "simulator/machine/memory.h"
#include "simulator/runtime/captures.h"
#include "simulator/runtime/errors.h"
#include "simulator/runtime/streams.h"

static cudaError_t allocate_in(enum space space, void **memory, size_t bytes)
{
    if (machine.current->block)
        CONCLUDE(FINDING_UNSUPPORTED, .text = "allocating in device code");
    cudaError_t status = memory ? capture_allows_unsafe_call() : cudaErrorInvalidValue;
    // No GPU has so much. Less than that, but too much to simulate, has no answer.
    if (status == cudaSuccess && bytes >> 40)
        status = cudaErrorMemoryAllocation;
    if (status == cudaSuccess)
        *memory = bytes ? at_address(memory_allocate(bytes, space)->start) : NULL;
    return outcome(status);
}

cudaError_t cudaMalloc(void **memory, size_t bytes)
{
    RUNTIME_CALL;
    return allocate_in(SPACE_DEVICE, memory, bytes);
}

cudaError_t cudaMallocManaged(void **memory, size_t bytes, unsigned flags)
{
    RUNTIME_CALL;
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
        return outcome(cudaErrorInvalidValue);
    return allocate_in(SPACE_MANAGED, memory, bytes);
}

cudaError_t cudaHostAlloc(void **memory, size_t bytes, unsigned flags)
{
    RUNTIME_CALL;
    if (flags > (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined))
        return outcome(cudaErrorInvalidValue);
    return allocate_in(SPACE_PINNED, memory, bytes);
}

cudaError_t cudaMallocHost(void **memory, size_t bytes)
{
    RUNTIME_CALL;
    return cudaHostAlloc(memory, bytes, cudaHostAllocDefault);
}

static struct region *live_region_at(const void *memory)
{
    struct region *region = memory_find((uintptr_t)memory);
    return region && !region->is_freed && region_holds(region, (uintptr_t)memory, 1) ? region
                                                                                     : NULL;
}

cudaError_t cudaHostGetDevicePointer(void **device, void *host, unsigned flags)
{
    RUNTIME_CALL;
    const struct region *region = live_region_at(host);
    if (flags || !region || region->space != SPACE_PINNED)
        return outcome(cudaErrorInvalidValue);
    *device = host;
    return cudaSuccess;
}

static cudaError_t free_allocation(void *memory, bool is_pinned)
{
    if (!memory)
        return cudaSuccess;
    struct region *region = memory_in_heap((uintptr_t)memory) ? live_region_at(memory) : NULL;
    if (!region || region->start != (uintptr_t)memory ||
        (region->space == SPACE_PINNED) != is_pinned)
        return outcome(cudaErrorInvalidValue);
    cudaError_t status = capture_allows_unsafe_call();
    if (status != cudaSuccess)
        return outcome(status);
    streams_wait_for_all(WAIT_DEVICE);
    memory_free(region);
    return cudaSuccess;
}

cudaError_t cudaFree(void *memory)
{
    RUNTIME_CALL;
    return free_allocation(memory, false);
}

cudaError_t cudaFreeHost(void *memory)
{
    RUNTIME_CALL;
    return free_allocation(memory, true);
}

cudaError_t cudaHostRegister(void *memory, size_t bytes, unsigned flags)
{
    RUNTIME_CALL;
    const uintptr_t start = (uintptr_t)memory;
    if (!memory || !bytes || flags > 15 || memory_in_heap(start))
        return outcome(cudaErrorInvalidValue);
    const struct region *last = regions_find(&machine.memory.registered, start + bytes - 1);
    if (last && last->start + last->bytes > start)
        return outcome(cudaErrorHostMemoryAlreadyRegistered);
    memory_register(start, bytes);
    return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *memory)
{
    RUNTIME_CALL;
    struct region *region = live_region_at(memory);
    if (!region || !region->is_registered || region->start != (uintptr_t)memory)
        return outcome(cudaErrorHostMemoryNotRegistered);
    streams_wait_for_all(WAIT_DEVICE);
    memory_unregister(region);
    return cudaSuccess;
}

cudaError_t cudaDeviceReset(void)
{
    RUNTIME_CALL;
    streams_wait_for_all(WAIT_DEVICE);
    const struct regions *allocations = &machine.memory.allocations;
    for (size_t i = 0; i < allocations->count; i++)
        if (!allocations->items[i]->is_freed)
            memory_free(allocations->items[i]);
    return cudaSuccess;
}
