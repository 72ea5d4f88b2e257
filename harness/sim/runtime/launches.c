// Kernel launches.
#include "sim/machine/memory.h"
#include "sim/machine/schedule.h"
#include "sim/model/arena.h"
#include "sim/runtime/runtime.h"

void *sim_keep(size_t bytes)
{
    SIM_ENTRY;
    enum { ALIGNMENT = 128 };
    char *memory = arena_take(bytes + ALIGNMENT);
    return memory + -(uintptr_t)memory % ALIGNMENT;
}

static uint64_t volume(struct sim_size size)
{
    return (uint64_t)size.x * size.y * size.z;
}

static cudaError_t refusal(const struct sim_launch *launch)
{
    if (volume(launch->blocks) == 0 || volume(launch->threads) == 0 ||
        volume(launch->threads) > MOST_BLOCK_THREADS)
        return cudaErrorInvalidConfiguration;
    if (launch->shared_bytes > MOST_DYNAMIC_SHARED_BYTES)
        return cudaErrorInvalidValue;
    if (launch->cooperative && volume(launch->blocks) > device_blocks)
        return cudaErrorCooperativeLaunchTooLarge;
    if (current->block && current->block->grid->launch.cooperative)
        return cudaErrorNotSupported;
    if (current->block && grids_pending_children() >= pending_launch_limit)
        return cudaErrorLaunchPendingCountExceeded;
    return cudaSuccess;
}

int sim_start(const struct sim_launch *launch)
{
    SIM_ENTRY;
    cudaError_t status = refusal(launch);
    if (status != cudaSuccess) {
        schedule->refused_launch = cudaGetErrorName(status);
        return (int)runtime_status(status);
    }
    schedule->counts.launches += !launch->stream || !launch->stream->capture;
    stream_enqueue(launch->stream, (struct work){.launch = *launch});
    thread_yield();
    return cudaSuccess;
}

void cudaTriggerProgrammaticLaunchCompletion(void)
{
    SIM_ENTRY;
    block_trigger(current->block);
}

void cudaGridDependencySynchronize(void)
{
    SIM_ENTRY;
    operation_wait(current->block->grid->primary, "the kernel before it");
}
