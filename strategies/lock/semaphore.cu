// libcu++'s binary semaphore at device scope. Its wait has its own backoff, and no deadline.
//
// Ordering: acquire and release are what they say.
// Progress: the holder is resident, but nothing stops one contender from losing for ever.
#include "lock/contend.cuh"

#include <cuda/semaphore>

using semaphore = cuda::binary_semaphore<cuda::thread_scope_device>;

struct semaphore_lock {
    semaphore *shared;

    __device__ __forceinline__ bool lock(const gpusync_watchdog &) const
    {
        shared->acquire();
        return true;
    }

    __device__ __forceinline__ void unlock() const { shared->release(); }
};

static enqueuer start(trial *trial, const lock_job *job, cudaStream_t stream)
{
    const semaphore unlocked(1);
    auto *shared =
        static_cast<semaphore *>(device_upload(trial, &unlocked, sizeof unlocked, "the semaphore"));
    return contend_on_grid(trial, job, stream, semaphore_lock{shared});
}

static const lock_strategy table = {
    .about = {.name = "semaphore",
              .summary = "libcu++'s binary semaphore",
              .progress = PROGRESS_IN_PRACTICE,
              .needs = FEATURE_COOPERATIVE_LAUNCH},
    .open = start,
};
REGISTER_STRATEGY(lock_scenario, table)
