// The parts of libc that would act behind the simulator's back. link.flags sends calls here.
#include "simulator/machine/entry.h"
#include "simulator/machine/findings.h"
#include "simulator/machine/scheduler.h"
#include "simulator/runtime/host_buffers.h"
#include "simulator/runtime/program_end.h"
#include "simulator/source/front_end.h"
#include "simulator/source/include/sim/abi.h"

#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/types.h>
#include <time.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
// NOLINTBEGIN(bugprone-reserved-identifier)

void *__real_memmove(void *to, const void *from, size_t bytes);
void *__real_memset(void *to, int byte, size_t bytes);
void *__libc_calloc(size_t count, size_t bytes);
void *__libc_malloc(size_t bytes);
void *__libc_realloc(void *memory, size_t bytes);
void __libc_free(void *memory);

static void check_access(const void *address, size_t bytes, enum access_kind kind)
{
    struct span span;
    if (bytes && source_span(address, bytes, &span))
        access_plain(span, kind);
}

void *__wrap_memmove(void *to, const void *from, size_t bytes)
{
    if (machine.program_runs) {
        SIM_ENTRY;
        check_access(from, bytes, ACCESS_READ);
        check_access(to, bytes, ACCESS_WRITE);
    }
    return __real_memmove(to, from, bytes);
}

void *__wrap_memset(void *to, int byte, size_t bytes)
{
    if (machine.program_runs) {
        SIM_ENTRY;
        check_access(to, bytes, ACCESS_WRITE);
    }
    return __real_memset(to, byte, bytes);
}

typeof(__wrap_memmove) __wrap_memcpy __attribute__((alias("__wrap_memmove")));
typeof(__wrap_memmove) __tsan_memcpy __attribute__((alias("__wrap_memmove")));
typeof(__wrap_memmove) __tsan_memmove __attribute__((alias("__wrap_memmove")));
typeof(__wrap_memset) __tsan_memset __attribute__((alias("__wrap_memset")));

static inline __attribute__((always_inline)) void *noted(void *memory, size_t bytes)
{
    if (machine.program_runs) {
        SIM_ENTRY;
        if (machine.current->block)
            sim_refuse("malloc or new in device code");
        host_buffer_allocated(memory, bytes);
    }
    return memory;
}

void *__wrap_malloc(size_t bytes)
{
    return noted(__libc_malloc(bytes), bytes);
}

void *__wrap_calloc(size_t count, size_t bytes)
{
    return noted(__libc_calloc(count, bytes), count * bytes);
}

static void forget(void *memory)
{
    if (machine.program_runs) {
        SIM_ENTRY;
        host_buffer_freed(memory);
    }
}

// These two are defined and not wrapped, since a library may free what the program allocated.
void free(void *memory)
{
    forget(memory);
    __libc_free(memory);
}

void *realloc(void *memory, size_t bytes)
{
    forget(memory);
    return __libc_realloc(memory, bytes);
}

// operator new and new[], which take their memory from malloc too.
typeof(__wrap_malloc) __wrap__Znwm __attribute__((alias("__wrap_malloc")));
typeof(__wrap_malloc) __wrap__Znam __attribute__((alias("__wrap_malloc")));

// Defined and not wrapped, to catch the call that std::thread makes inside its own library.
// NOLINTNEXTLINE(readability-non-const-parameter)
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                   void *argument)
{
    (void)thread, (void)attributes, (void)start, (void)argument;
    sim_refuse("a second host thread");
}

// The wall clock is virtual too, or a schedule would not replay. std::chrono comes here.
int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    if (!machine.program_runs)
        return (int)syscall(SYS_clock_gettime, clock_id, tp);
    const uint64_t ns = sim_clock_ns();
    const uint64_t epoch = clock_id == CLOCK_REALTIME ? machine.settings.seed % INT32_MAX : 0;
    *tp = (struct timespec){(time_t)(epoch + ns / 1000000000), (long)(ns % 1000000000)};
    return 0;
}

int __wrap_gettimeofday(struct timeval *now, void *zone)
{
    (void)zone;
    struct timespec exact;
    clock_gettime(CLOCK_REALTIME, &exact);
    *now = (struct timeval){exact.tv_sec, exact.tv_nsec / 1000};
    return 0;
}

int __wrap_sched_yield(void)
{
    SIM_ENTRY;
    thread_give_way();
    return 0;
}

int __wrap_nanosleep(const struct timespec *length, struct timespec *left)
{
    (void)left;
    sim_sleep_ns((uint64_t)length->tv_sec * 1000000000U + (uint64_t)length->tv_nsec);
    return 0;
}

int __wrap_usleep(unsigned us)
{
    sim_sleep_ns(us * UINT64_C(1000));
    return 0;
}

unsigned __wrap_sleep(unsigned seconds)
{
    sim_sleep_ns(seconds * UINT64_C(1000000000));
    return 0;
}

// In device code it counts cycles.
clock_t __wrap_clock(void)
{
    return (clock_t)(sim_clock_ns() / (machine.current->block ? 1 : 1000000000 / CLOCKS_PER_SEC));
}

// So that srand(time(NULL)) varies between schedules, and still replays.
time_t __wrap_time(time_t *copy)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return copy ? (*copy = now.tv_sec) : now.tv_sec;
}

// It runs no destructors, but the kernels that are still queued must be checked.
void __wrap__exit(int status)
{
    if (!machine.program_runs)
        syscall(SYS_exit_group, status);
    SIM_ENTRY;
    program_end(status);
}

typeof(__wrap__exit) __wrap__Exit __attribute__((alias("__wrap__exit")));
typeof(__wrap__exit) __wrap_quick_exit __attribute__((alias("__wrap__exit")));

void __wrap___assert_fail(const char *condition, const char *file, unsigned line,
                          const char *function)
{
    SIM_ENTRY;
    (void)file, (void)line, (void)function;
    program_check_launches();
    CONCLUDE(FINDING_ASSERT, .text = condition);
}

// NOLINTEND(bugprone-reserved-identifier)
