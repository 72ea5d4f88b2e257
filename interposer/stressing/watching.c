// Watches the program's calls for `gpusync stress`, and puts delays among them.
#include "interposer/observation.h"
#include "interposer/shared_folder.h"
#include "interposer/stressing/chosen_delays.h"
#include "interposer/stressing/kernels.h"
#include "interposer/stressing/streams.h"
#include "interposer/support.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_off;

static bool before(const struct operation *operation)
{
    HOLD(lock);
    if (!report && !is_off)
        is_off = !(report = shared_folder_new_report(sizeof *report));
    if (is_off)
        return true;
    heartbeat_enter(&report->heartbeat, operation);
    streams_note(operation);
    report->work += is_work(operation->kind);
    if (!is_work(operation->kind) || (request.is_narrowed && !request.key_count))
        return true;
    BESIDE_CAPTURES;
    if (operation->kind == OP_KERNEL)
        load_siblings(operation);
    stream_delay(operation);
    return operation->kind != OP_KERNEL ||
           (hostility() != DELAYS_KERNELS && hostility() != DELAYS_ANYWHERE) ||
           !launch_with_delays(operation);
}

static void after(const struct operation *operation, CUresult status)
{
    (void)operation;
    if (!is_off)
        heartbeat_leave(&report->heartbeat, status);
}

// A child that is only forked cannot use CUDA if its parent has.
static void in_child(void)
{
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    is_off |= report != NULL;
}

__attribute__((constructor)) static void begin_watching(void)
{
    static const struct observer watcher = {before, after};
    if (!shared_folder_read_request(&request, sizeof request))
        return;
    observer = &watcher;
    pthread_atfork(NULL, NULL, in_child);
}
