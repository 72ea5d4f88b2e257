// The parts of libc that would act behind the simulator's back. link.flags sends calls here.
#include "sim/machine/accesses.h"
#include "sim/machine/entry.h"
#include "sim/machine/parking.h"
#include "sim/machine/schedule.h"

#include <string.h>
#include <sys/types.h>
#include <time.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
// NOLINTBEGIN(bugprone-reserved-identifier)

void *__real_memmove(void *to, const void *from, size_t bytes);
void *__real_memset(void *to, int byte, size_t bytes);
void *__real_malloc(size_t bytes);
_Noreturn void __real_exit(int code);

void *__wrap_memmove(void *to, const void *from, size_t bytes)
{
    if (!inside_simulator) {
        SIM_ENTRY;
        plain_access(from, bytes, PLAIN_READ);
        plain_access(to, bytes, PLAIN_WRITE);
    }
    return __real_memmove(to, from, bytes);
}

void *__wrap_memset(void *to, int byte, size_t bytes)
{
    if (!inside_simulator) {
        SIM_ENTRY;
        plain_access(to, bytes, PLAIN_WRITE);
    }
    return __real_memset(to, byte, bytes);
}

typeof(__wrap_memmove) __wrap_memcpy __attribute__((alias("__wrap_memmove")));
typeof(__wrap_memmove) __tsan_memcpy __attribute__((alias("__wrap_memmove")));
typeof(__wrap_memmove) __tsan_memmove __attribute__((alias("__wrap_memmove")));
typeof(__wrap_memset) __tsan_memset __attribute__((alias("__wrap_memset")));

void *__wrap_malloc(size_t bytes)
{
    if (!inside_simulator && current->block)
        sim_refuse("malloc or new in device code");
    return __real_malloc(bytes);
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

uint64_t sim_clock_ns(void)
{
    SIM_ENTRY;
    parking_poll(SUBJECT_CLOCK, true);
    return virtual_ns();
}

void sim_sleep_ns(uint64_t ns)
{
    SIM_ENTRY;
    parking_sleep(ns);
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
    return (clock_t)(sim_clock_ns() / (current->block ? 1 : 1000000000 / CLOCKS_PER_SEC));
}

// So that srand(time(NULL)) varies between schedules, and still replays.
time_t __wrap_time(time_t *copy)
{
    time_t now = (time_t)(schedule->seed + sim_clock_ns() / 1000000000);
    return copy ? (*copy = now) : now;
}

void __wrap_exit(int code)
{
    if (inside_simulator)
        __real_exit(code);
    SIM_ENTRY;
    if (code == 0)
        schedule_conclude(VERDICT_PASS);
    schedule_fail(VERDICT_WRONG, "the program exited with %d", code);
}

void __wrap___assert_fail(const char *condition, const char *file, unsigned line,
                          const char *function)
{
    SIM_ENTRY;
    (void)file, (void)line, (void)function;
    schedule_fail(VERDICT_WRONG, "assert(%s) failed", condition);
}

// NOLINTEND(bugprone-reserved-identifier)

void sim_trap(const char *cause)
{
    SIM_ENTRY;
    schedule_fail(VERDICT_ERROR, "a trap: %s", cause);
}

void sim_refuse(const char *feature)
{
    SIM_ENTRY;
    schedule_fail(VERDICT_SKIPPED, "the simulator does not support %s", feature);
}
