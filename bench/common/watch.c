#include "common/watch.h"

#include "common/stress.h"

#include <inttypes.h>
#include <sys/param.h>

enum { POLLS_BETWEEN_CLOCK_READS = 256, NS_BETWEEN_LOOKS = 1000000 };

struct watch watch_open(struct trial *trial)
{
    struct watch watch = {.trial = trial, .stream = device_stream(trial)};
    watch.watchdog.patience_ns = trial_patience_ns(trial);
    watch.watchdog.gave_up = device_allocate(trial, sizeof(uint32_t), "the watchdog");
    watch.watchdog.alarm = device_allocate_mapped(trial, sizeof(struct gpusync_alarm), "the alarm");
    stress_apply(trial);
    return watch;
}

void watch_extend(struct watch *watch, uint64_t ns)
{
    watch->watchdog.patience_ns += MIN(ns, UINT64_MAX - watch->watchdog.patience_ns);
}

static bool alarm_is_quiet(const struct watch *watch)
{
    const struct gpusync_alarm *alarm = watch->watchdog.alarm;
    switch (__atomic_load_n(&alarm->kind, __ATOMIC_ACQUIRE)) {
    case GPUSYNC_WAIT_EXPIRED:
        return trial_fail(watch->trial, VERDICT_HANG,
                          "block %" PRIu32 " thread %" PRIu32 " waited %.3g s for %s %" PRIu32,
                          alarm->block, alarm->thread, (double)watch->watchdog.patience_ns * 1e-9,
                          alarm->what, alarm->detail);
    case GPUSYNC_LAUNCH_FAILED:
        return trial_fail(watch->trial, VERDICT_ERROR, "block %" PRIu32 " could not launch %s: %s",
                          alarm->block, alarm->what,
                          cudaGetErrorString((cudaError_t)alarm->detail));
    default:
        return true;
    }
}

bool watch_keep_waiting(const struct watch *watch, struct host_wait *wait)
{
    if (++wait->polls % POLLS_BETWEEN_CLOCK_READS != 0)
        return true;
    uint64_t now = trial_now_ns();
    if (wait->since_ns == 0)
        wait->since_ns = wait->last_look_ns = now;
    if (now - wait->last_look_ns < NS_BETWEEN_LOOKS)
        return true;
    wait->last_look_ns = now;

    if (!alarm_is_quiet(watch))
        return false;
    if (wait->saw_idle)
        return trial_fail(watch->trial, VERDICT_WRONG,
                          "the device finished while the host still waited for %s %" PRIu32,
                          wait->what, wait->number);
    // Asking again and again is also what obliges CUDA to start a kernel that the host spins for.
    cudaError_t status = cudaStreamQuery(watch->stream);
    if (status != cudaErrorNotReady && !device_check(watch->trial, status, "the kernel"))
        return false;
    wait->saw_idle = status == cudaSuccess && !watch->is_refilled;
    // The device's own waits go first: they can say which block is stuck.
    if ((now - wait->since_ns) / 2 > watch->watchdog.patience_ns)
        return trial_fail(watch->trial, VERDICT_HANG, "the host waited %.3g s for %s %" PRIu32,
                          (double)(now - wait->since_ns) * 1e-9, wait->what, wait->number);
    return true;
}

bool watch_finish(const struct watch *watch, double busy_seconds)
{
    double limit_ns = busy_seconds * 1e9 + 2 * (double)watch->watchdog.patience_ns;
    uint64_t start = trial_now_ns();
    cudaError_t status = cudaSuccess;
    while ((status = cudaStreamQuery(watch->stream)) == cudaErrorNotReady) {
        if (!alarm_is_quiet(watch))
            return false;
        if ((double)(trial_now_ns() - start) > limit_ns)
            return trial_fail(
                watch->trial, VERDICT_HANG,
                "the device had not finished after %.3g s; it is in a wait that has no "
                "deadline, such as grid.sync",
                limit_ns * 1e-9);
    }
    return device_check(watch->trial, status, "the kernel") && alarm_is_quiet(watch);
}

// Instances nest, so that the innermost can enqueue them all once none has anything left to
// allocate.
static bool enqueue_with_other_instances(struct trial *trial, struct enqueuer job)
{
    static const struct waiting {
        struct enqueuer job;
        const struct waiting *outer;
    } * innermost;
    const struct waiting own = {job, innermost};
    innermost = &own;
    if (!trial_nest_instance(trial))
        for (const struct waiting *at = &own; at && trial_ok(trial); at = at->outer)
            device_check(trial, at->job.enqueue(at->job.self), "a launch");
    innermost = own.outer;
    return trial_ok(trial);
}

bool watch_timed(const struct watch *watch, struct enqueuer job, double busy_seconds,
                 struct timing *timing)
{
    if (!trial_ok(watch->trial))
        return false;
    trial_allow_seconds(watch->trial, busy_seconds);
    uint64_t start = trial_now_ns();
    bool enqueued = enqueue_with_other_instances(watch->trial, job);
    timing->enqueuing_ns = trial_now_ns() - start;
    bool finished = enqueued && watch_finish(watch, busy_seconds);
    timing->elapsed_ns = trial_now_ns() - start;
    return finished;
}

void timing_record(struct trial *trial, struct timing timing, uint64_t data)
{
    trial_record_elapsed(trial, timing.elapsed_ns, data);
    trial_record_host_time(trial, timing.enqueuing_ns, data);
}
