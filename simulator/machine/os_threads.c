#include "simulator/machine/os_threads.h"

#include "simulator/machine/entry.h"
#include "simulator/machine/real_libc.h"

#include <errno.h>
#include <limits.h>

static bool is_set_up;
static sem_t first_baton;
static pthread_key_t end_key;
// Looked up beforehand, since they are called without the baton.
static int (*real_wait)(sem_t *);
static int (*real_post)(sem_t *);

static void await_baton(sem_t *baton)
{
    const int programs_errno = errno;
    while (real_wait(baton) != 0)
        continue;
    errno = programs_errno;
}

void os_thread_pass_baton(struct os_thread *from, struct os_thread *to)
{
    real_post(to ? &to->baton : &first_baton);
    await_baton(from ? &from->baton : &first_baton);
}

// A key's destructor runs after pthread_exit too. By the last round, the program's own have run.
static void end_thread(void *argument)
{
    struct os_thread *self = argument;
    if (++self->destructor_rounds < PTHREAD_DESTRUCTOR_ITERATIONS) {
        pthread_setspecific(end_key, self);
        return;
    }
    machine_enter();
    machine.current->entry_frame = NULL;
    self->on_end();
}

static void *run_thread(void *argument)
{
    struct os_thread *self = argument;
    await_baton(&self->baton);
    pthread_setspecific(end_key, self);
    machine.current->outer_frame = machine.current->fiber.stack_top = __builtin_frame_address(0);
    machine.program_runs = true;
    return self->start(self->argument);
}

static void set_up(void)
{
    real_wait = REAL(sem_wait);
    real_post = REAL(sem_post);
    REAL(sem_init)(&first_baton, 0, 0);
    pthread_key_create(&end_key, end_thread);
    is_set_up = true;
}

int os_thread_start(struct thread *thread, struct os_thread *os_thread, size_t stack_bytes)
{
    if (!is_set_up)
        set_up();
    thread->os_thread = os_thread;
    REAL(sem_init)(&os_thread->baton, 0, 0);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    size_t usual_bytes = 0;
    pthread_attr_getstacksize(&attributes, &usual_bytes);
    // Never less, since the simulator's own calls take some.
    if (stack_bytes > usual_bytes)
        pthread_attr_setstacksize(&attributes, stack_bytes);
    const int error = REAL(pthread_create)(&os_thread->id, &attributes, run_thread, os_thread);
    pthread_attr_destroy(&attributes);
    return error;
}

void *os_thread_reap(struct os_thread *os_thread)
{
    int (*join)(pthread_t, void **) = REAL(pthread_join);
    void *result = NULL;
    real_post(&os_thread->baton);
    join(os_thread->id, &result);
    return result;
}
