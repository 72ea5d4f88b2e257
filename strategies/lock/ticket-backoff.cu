// A ticket lock whose waiters pause in proportion to their place in line, as Mellor-Crummey and
// Scott propose: see gpusync/locks.cuh. The unlock then queues behind few polls, however many wait.
//
// Ordering and progress: as in ticket.
#include "backoff_axes.cuh"
#include "lock/contend.cuh"

#include <gpusync/locks.cuh>

using namespace gpusync;

static const axis axes[] = {pause_axis(200), timer_axis, {}};

static enqueuer start(trial *trial, const lock_job *job, cudaStream_t stream)
{
    proportional_ticket_lock mutex = {{on_device<uint32_t>(trial, 1, "the tickets drawn"),
                                       on_device<uint32_t>(trial, 1, "the ticket being served")},
                                      backoff_from_axes(trial)};
    return contend_on_grid(trial, job, stream, mutex);
}

static const lock_strategy table = {
    .about = {.name = "ticket-backoff",
              .summary = "First come, first served, pausing once for each waiter ahead",
              .progress = PROGRESS_GUARANTEED,
              .needs = FEATURE_COOPERATIVE_LAUNCH,
              .axes = axes},
    .open = start,
};
REGISTER_STRATEGY(lock_scenario, table)
