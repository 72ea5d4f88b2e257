#include "supervisor/worker.h"

#include "base/base.h"
#include "base/channel.h"
#include "base/members.h"
#include "base/names.h"
#include "base/process.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { INTERRUPT_CHECK_MS = 50 };
static const double exit_grace_seconds = 20;

static bool worker_start(struct worker *worker)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    struct words command = {0};
    for (const char *const *word = worker->launcher; word && *word; word++)
        words_add(&command, *word);
    words_add(&command, worker->program);
    words_add(&command, NULL);
    pid_t process = process_start(command.items, (struct process_setup){.channel = ends[1]});
    free(command.items);
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        return false;
    }
    worker->process = process;
    worker->channel = ends[0];
    return true;
}

static int worker_end(struct worker *worker, double grace_seconds)
{
    close(worker->channel);
    int status = process_finish(worker->process, grace_seconds);
    worker->process = 0;
    worker->holds_device = false;
    return status;
}

int worker_stop(struct worker *worker)
{
    // With its channel closed a worker leaves by itself, which lets a profiler flush its trace.
    return worker->process ? worker_end(worker, exit_grace_seconds) : 0;
}

void worker_kill(struct worker *worker)
{
    if (worker->process)
        worker_end(worker, 0);
}

static json_t *failure(enum verdict verdict, json_t *message)
{
    return json_pack("{s:s, s:o}", "verdict", verdict_name(verdict), "message", message);
}

json_t *worker_ask(struct worker *worker, const json_t *request, double timeout_seconds)
{
    if (!worker->process && !worker_start(worker))
        return failure(VERDICT_ERROR, json_sprintf("cannot start %s: %s", basename(worker->program),
                                                   strerror(errno)));
    channel_send(worker->channel, request);

    json_auto_t *so_far = NULL;
    double allowed = timeout_seconds;
    double last_heard = monotonic_seconds();
    while (!interrupted() && monotonic_seconds() < last_heard + allowed) {
        struct pollfd waiting = {.fd = worker->channel, .events = POLLIN};
        if (poll(&waiting, 1, INTERRUPT_CHECK_MS) <= 0)
            continue;
        json_t *message = channel_receive(worker->channel);
        if (!message) {
            AUTO_FREE char *end = process_describe_end(worker_end(worker, exit_grace_seconds));
            return interrupted() ? json_incref(so_far)
                                 : failure(VERDICT_ERROR, json_sprintf("the worker %s", end));
        }
        if (!json_object_get(message, "allow_seconds"))
            return message;
        allowed = timeout_seconds + member_number(message, "allow_seconds");
        last_heard = monotonic_seconds();
        json_decref(so_far);
        so_far = json_incref(json_object_get(message, "so_far"));
        json_decref(message);
    }
    worker_kill(worker);
    if (interrupted())
        return json_incref(so_far);
    return failure(
        VERDICT_HANG,
        json_sprintf("no answer in %.3g s (--timeout), so the worker was killed", allowed));
}
