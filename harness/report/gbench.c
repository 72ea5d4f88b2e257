#include "base/base.h"
#include "base/members.h"
#include "base/names.h"
#include "report/exports.h"
#include "report/section.h"
#include "results/several_gpus.h"

// Tools match benchmarks by name, so none may come twice.
static void make_unique(char **name, json_t *uses)
{
    const json_int_t use = member_integer(uses, *name) + 1;
    json_object_set_new(uses, *name, json_integer(use));
    if (use > 1)
        text_append(name, "/", "copy:%lld", use);
}

static json_t *benchmark_for(const json_t *result, const char *prefix, json_t *uses)
{
    struct row row = row_of(result, 0);
    if (!row_is_timed(&row) && !verdict_is_finding(row.verdict))
        return NULL;
    AUTO_FREE char *name =
        text_format("%s%s/%s", prefix, member_text(result, "scenario"), row.strategy);
    const char *axis = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)row.axes, axis, value) {
        AUTO_FREE char *text = axis_value_text(value);
        text_append(&name, "/", "%s:%s", axis, text);
    }
    if (member_text(result, "tool"))
        text_append(&name, "/", "tool:%s", member_text(result, "tool"));
    make_unique(&name, uses);
    // The format demands a cpu_time. Where the host's share is unknown, all of its spinning counts.
    json_t *benchmark = json_pack(
        "{s:s, s:s, s:s, s:I, s:f, s:f, s:s}", "name", name, "run_name", name, "run_type",
        "iteration", "iterations", member_integer(result, "checked"), "real_time", row.time.median,
        "cpu_time", row.host_us > 0 ? row.host_us : row.time.median, "time_unit", "us");
    if (row.latency.median > 0)
        json_object_set_new(benchmark, "latency_p50_us", json_real(row.latency.median));
    if (row.p99 > 0)
        json_object_set_new(benchmark, "latency_p99_us", json_real(row.p99));
    json_object_set(benchmark, "deadline_misses",
                    json_object_get(json_object_get(result, "deadline"), "misses"));
    if (verdict_is_finding(row.verdict))
        json_object_update_new(
            benchmark, json_pack("{s:b, s:s}", "error_occurred", true, "error_message",
                                 member_text_or(result, "message", verdict_name(row.verdict))));
    return benchmark;
}

void export_gbench(const json_t *runs, FILE *out)
{
    json_t *benchmarks = json_array();
    json_auto_t *uses = json_object();
    for (size_t run = 0; run < json_array_size(runs); run++) {
        const json_t *results = json_array_get(runs, run);
        AUTO_FREE char *gpu = gpu_title(results);
        AUTO_FREE char *prefix =
            json_array_size(runs) > 1 ? text_format("%s/", gpu) : text_format("%s", "");
        size_t index = 0;
        json_t *result = NULL;
        json_array_foreach (json_object_get(results, "cases"), index, result)
            json_array_append_new(benchmarks, benchmark_for(result, prefix, uses));
    }
    json_t *context = json_pack("{s:s}", "executable", "gpusync");
    json_object_update(context, json_object_get(json_array_get(runs, 0), "environment"));
    json_auto_t *document = json_pack("{s:o, s:o}", "context", context, "benchmarks", benchmarks);
    json_dumpf(document, out, JSON_INDENT(1) | JSON_REAL_PRECISION(6));
    fputc('\n', out);
}
