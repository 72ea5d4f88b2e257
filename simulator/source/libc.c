// The parts of libc that would touch memory behind the hooks' back. link.flags sends calls here.
#include "simulator/host/pageable.h"
#include "simulator/machine/entry.h"
#include "simulator/runtime/host_buffers.h"
#include "simulator/source/front_end.h"
#include "simulator/source/include/sim/abi.h"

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
        pageable_forget(memory);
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

// NOLINTEND(bugprone-reserved-identifier)
