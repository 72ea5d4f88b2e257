#include "program/batches.h"

#include "interposer/support.h"
#include "program/reporting.h"

#include <float.h>
#include <stdlib.h>
#include <sys/param.h>

#define TRY(call) (bench->replay.status = bench_status(bench) ? bench_status(bench) : (call))

CUresult bench_status(const struct test_bench *bench)
{
    return bench->replay.status ? bench->replay.status : bench->memory->device.status;
}

void bench_open(struct test_bench *bench, const struct step *step, struct saved_memory *memory)
{
    *bench = (struct test_bench){.memory = memory};
    replay_open(&bench->replay, step, memory->device.stream);
    for (size_t i = 0; i < 2 * (size_t)MOST_BATCH_STEPS; i++)
        TRY(DRIVER(cuEventCreate)(&bench->events[i / 2][i % 2], CU_EVENT_DEFAULT));
}

// Their first launch uploads them. Destroying one that had been uploaded and never launched made
// all of the process's graphs slower, by a tenth for small kernels.
CUgraphExec *bench_instantiate(struct test_bench *bench, CUgraph *graphs)
{
    const size_t count = bench->replay.step->segment_count;
    CUgraphExec *executables = take_memory(count, sizeof(CUgraphExec));
    for (size_t i = 0; i < count && graphs[i]; i++) {
        TRY(DRIVER(cuGraphInstantiateWithFlags)(&executables[i], graphs[i], 0));
        DRIVER(cuGraphDestroy)(graphs[i]);
    }
    if (!bench_status(bench))
        return executables;
    bench_destroy(bench, executables);
    return NULL;
}

void bench_destroy(const struct test_bench *bench, CUgraphExec *executables)
{
    for (size_t i = 0; executables && i < bench->replay.step->segment_count && executables[i]; i++)
        DRIVER(cuGraphExecDestroy)(executables[i]);
    free(executables);
}

static void wait(struct test_bench *bench)
{
    TRY(DRIVER(cuStreamSynchronize)(bench->replay.lanes[0]));
    report->heartbeat.progress++;
}

static void rewind_memory(struct test_bench *bench)
{
    if (bench->memory->pinned.word_count) {
        wait(bench);
        pinned_rewind(&bench->memory->pinned);
    }
    snapshot_rewind(&bench->memory->device);
}

// With the host's waits, but for the one at its end.
static void enqueue_step(struct test_bench *bench, CUgraphExec *executables)
{
    const struct step *step = bench->replay.step;
    for (size_t i = 0; i < step->segment_count && !bench_status(bench); i++) {
        if (i > 0)
            wait(bench);
        if (executables)
            TRY(DRIVER(cuGraphLaunch)(executables[i], bench->replay.lanes[0]));
        else
            replay_enqueue(&bench->replay, step->segments[i]);
    }
}

static double time_awaited_steps(struct test_bench *bench, CUgraphExec *executables, size_t steps)
{
    double total_us = 0;
    for (size_t i = 0; i < steps; i++) {
        rewind_memory(bench);
        wait(bench);
        const double start = now_us();
        enqueue_step(bench, executables);
        wait(bench);
        total_us += now_us() - start;
    }
    return total_us / (double)steps;
}

// A program that never waits queues one step behind another, and goes at the pace of the slower of
// the host and the GPU. Events leave the rewinding out of the GPU's time.
static double time_queued_steps(struct test_bench *bench, CUgraphExec *executables, size_t steps)
{
    double host_us = DBL_MAX, device_us = 0;
    for (size_t i = 0; i < steps; i++) {
        rewind_memory(bench);
        TRY(DRIVER(cuEventRecord)(bench->events[i][0], bench->replay.lanes[0]));
        const double start = now_us();
        enqueue_step(bench, executables);
        const double took_us = now_us() - start;
        host_us = MIN(host_us, took_us); // the others may have met a full queue
        TRY(DRIVER(cuEventRecord)(bench->events[i][1], bench->replay.lanes[0]));
    }
    wait(bench);
    for (size_t i = 0; i < steps && !bench_status(bench); i++)
        device_us += driver_elapsed_us(bench->events[i][0], bench->events[i][1]) / (double)steps;
    return MAX(host_us, device_us);
}

double bench_run(struct test_bench *bench, CUgraphExec *executables, size_t steps)
{
    return bench->replay.step->ends_with_wait ? time_awaited_steps(bench, executables, steps)
                                              : time_queued_steps(bench, executables, steps);
}

struct difference bench_difference(struct test_bench *bench)
{
    const struct difference device = snapshot_difference(&bench->memory->device);
    const struct difference pinned = pinned_difference(&bench->memory->pinned);
    return (struct difference){device.bits + pinned.bits, device.words + pinned.words};
}

// A replay that failed part of the way may have left work in any lane.
void bench_restore(struct test_bench *bench)
{
    DRIVER(cuCtxSynchronize)();
    snapshot_restore(&bench->memory->device);
    DRIVER(cuStreamSynchronize)(bench->memory->device.stream);
    pinned_restore(&bench->memory->pinned);
}

void bench_close(struct test_bench *bench)
{
    for (size_t i = 0; i < 2 * (size_t)MOST_BATCH_STEPS && bench->events[i / 2][i % 2]; i++)
        DRIVER(cuEventDestroy)(bench->events[i / 2][i % 2]);
    replay_close(&bench->replay);
}
