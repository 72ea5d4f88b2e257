// The pipeline scenario's axes, and what one repetition consists of.
#include "common/stress.h"
#include "feeding/axes.h"
#include "feeding/floor.h"
#include "feeding/repetition.h"
#include "pipeline/session.h"
#include "pipeline/take_home.h"

#include <gpusync/random.h>
#include <math.h>

static const char *const workloads[] = {"optics", "decode", "decode-small", "transformer", "solver",
                                        "user",   NULL};
static const char *const sizes[] = {"full", "shrunk", NULL};
static const char *const sources[] = {"pinned", "pageable", NULL};
// In the order of gpusync_transport, after its first.
static const char *const transports[] = {"mapped", "copy", "in-place", NULL};

static const struct axis axes[] = {
    {"workload", "the chain of stages; auto is optics", AXIS_AUTOMATIC, AXIS_AUTOMATIC,
     .choices = workloads},
    {"size", "of a built-in workload", 0, 1, .choices = sizes, .optional = true},
    {"frames", "frames in a repetition", AXIS_AUTOMATIC, 5, 1, 1000000000},
    {"depth", "frames in flight", 2, 2, 1, GPUSYNC_MOST_DEPTH},
    {"transport", "how a frame reaches the first stage", AXIS_AUTOMATIC, AXIS_AUTOMATIC,
     .choices = transports},
    {"source", "the memory that frames come in", .choices = sources, .optional = true},
    FEEDING_AXES("frame"),
    {0},
};

// Roughly how many times longer than a small packet a frame takes. It only sizes the run.
static int64_t heaviness(const struct expected_outputs *expected)
{
    return 2 + (int64_t)((expected->input_bytes + expected->output_bytes) / (256 << 10) +
                         expected->bytes_read / (32 << 20));
}

void pipeline_read_lease(struct trial *trial, struct gpusync_pipeline_options *options)
{
    const int64_t ms = trial_axis(trial, "lease");
    options->lease_seconds = ms == AXIS_UNLIMITED   ? INFINITY
                             : ms == AXIS_AUTOMATIC ? 0
                                                    : 1e-3 * (double)ms;
    trial_explain(
        trial, "handovers",
        "A waiting kernel hands over when its lease ends, so that other CUDA calls can finish. "
        "If nothing else in your process uses the GPU, -a lease=unlimited avoids that; in "
        "code it is the option lease_seconds = INFINITY.");
}

// The GPU learns of a frame and then reads it: two round trips. All but the solver, at full size,
// are known to hide their arithmetic, and to read weights that no cache can hold.
static void record_limits(struct trial *trial, const struct pipeline_session *session)
{
    const size_t bytes_read = session->expected->bytes_read;
    const double reading_ns = bytes_read ? ns_a_plain_read(trial, bytes_read) : 0;
    const bool is_known = session->job.workload <= PIPELINE_TRANSFORMER && !session->job.shrunk;
    trial_record_floor(trial, (struct job_floor){2, session->expected->input_bytes,
                                                 is_known ? reading_ns : 0, is_known});
    trial_explain(
        trial, "% of bandwidth",
        "The speed at which a frame reads its weights, against that of a kernel that only reads.");
    if (bytes_read)
        trial_record_metric(trial, "% of bandwidth", 100 * reading_ns / session->fed.ns_a_datum);
}

static void record_take_home(struct trial *trial, const struct pipeline_session *session)
{
    if (!session->strategy->take_home)
        return;
    char code[PIPELINE_CODE_BYTES];
    pipeline_code(code, session->strategy->take_home, &session->job.options,
                  trial_axis(trial, "isolation") == ISOLATION_PRIORITY);
    trial_record_take_home(trial, "%s", code);
}

static bool run(struct trial *trial, const struct strategy *about)
{
    const struct pipeline_strategy *strategy = (const struct pipeline_strategy *)about;
    const bool has_one_workload = strategy->has_one_built_in && !&pipeline_user_workload;
    if (has_one_workload)
        trial_prefer_axis(trial, "workload", strategy->built_in);
    struct pipeline_job job = {
        (enum pipeline_workload)trial_settle_axis(
            trial, "workload", &pipeline_user_workload ? PIPELINE_USER : PIPELINE_OPTICS),
        trial_axis(trial, "size"),
        {.depth = (uint32_t)trial_axis(trial, "depth"),
         .transport = (enum gpusync_transport)(trial_axis(trial, "transport") + 1)}};
    if ((job.workload == PIPELINE_USER) != (&pipeline_user_workload != NULL))
        return trial_fail(trial, VERDICT_SKIPPED,
                          "--workload and -a workload=user go only together");
    if (has_one_workload && job.workload != strategy->built_in)
        return trial_fail(trial, VERDICT_SKIPPED, "of the built-in workloads it runs only %s",
                          workloads[strategy->built_in]);
    if (strategy->read_axes)
        strategy->read_axes(trial, &job.options);
    struct feeding feeding = feeding_from_axes(trial);
    const struct expected_outputs *sized =
        trial_ok(trial) ? expected_outputs(trial, &job, 1) : NULL;
    if (!sized || (sized->has_loop && about->uses_graphs && !trial_can_loop_in_graph(trial)))
        return false;
    feeding_settle_count(trial, &feeding, "frames", heaviness(sized));

    struct pipeline_session session =
        pipeline_session_for(strategy, job, trial_axis(trial, "source") == 0);
    if (!feed_repetition(trial, &session.fed, feeding, device_multiprocessors(trial) / 2))
        return false;
    trial_settle_axis(trial, "transport", session.job.options.transport - 1);
    if (!trial_is_timed(trial))
        return true;
    record_take_home(trial, &session);
    record_limits(trial, &session);
    return trial_ok(trial) && pipeline_record_timeline(&session);
}

static void draw_shape(struct trial *trial, uint64_t *random)
{
    // The CPU takes too long over the large models.
    static const enum pipeline_workload quick[] = {PIPELINE_OPTICS, PIPELINE_OPTICS,
                                                   PIPELINE_DECODE_SMALL, PIPELINE_SOLVER,
                                                   PIPELINE_TRANSFORMER};
    const enum pipeline_workload drawn = quick[random_below(random, sizeof quick / sizeof *quick)];
    if (!&pipeline_user_workload) {
        trial_prefer_axis(trial, "workload", drawn);
        trial_prefer_axis(trial, "size", drawn == PIPELINE_TRANSFORMER || random_below(random, 2));
    }
    trial_prefer_axis(trial, "depth", awkward_number(random, 1, 5));
    trial_prefer_axis(trial, "frames", awkward_number(random, 1, 60));
    trial_prefer_axis(trial, "source", random_below(random, 2));
    if (random_below(random, 2))
        trial_prefer_axis(trial, "transport", random_below(random, 3));
}

const struct scenario pipeline_scenario = {
    .name = "pipeline",
    .summary = "The host feeds frames through a chain of stages, and gets an output for each",
    .datum = "frame",
    .baseline = "graph",
    .axes = axes,
    .floor = {"host_round_trip", .bounds_latency = true, measure_host_floors},
    .transfer = {MEBIBYTE_FLOOR},
    .most_traced_bytes = 16 << 20,
    .run = run,
    .draw_shape = draw_shape,
};
