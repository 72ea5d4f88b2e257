#include "pipeline/adapter.cuh"
#include "pipeline/built_in.cuh"

extern "C" const pipeline_workload_host *pipeline_built_in(const pipeline_job *job)
{
    return with_any_built_in(job, []<class Workload>(Workload *) {
        static constexpr pipeline_workload_host table = pipeline_adapter<Workload>::table();
        return &table;
    });
}

extern "C" bool pipeline_check(trial *trial, gpusync_status status, const char *message)
{
    return status == GPUSYNC_OK || trial_fail(trial, verdict_for(status), "%s", message);
}
