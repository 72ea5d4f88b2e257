#include "simulator/host/call_stacks.h"

#include "simulator/machine/state.h"

#include <execinfo.h>
#include <link.h>

enum { MOST_FRAMES = sizeof(struct site) / sizeof(uint32_t), MOST_UNWOUND = 32 };

static struct {
    uintptr_t loaded_at;
    uintptr_t end; // in the file's addresses
} code;

static int find_code(struct dl_phdr_info *program, size_t size, void *unused)
{
    (void)size, (void)unused;
    code.loaded_at = program->dlpi_addr;
    for (int i = 0; i < program->dlpi_phnum; i++)
        if (program->dlpi_phdr[i].p_type == PT_LOAD && program->dlpi_phdr[i].p_flags & PF_X)
            code.end = program->dlpi_phdr[i].p_vaddr + program->dlpi_phdr[i].p_memsz;
    return 1; // the program itself comes first
}

void call_stacks_begin(void)
{
    dl_iterate_phdr(find_code, NULL);
}

static uint32_t in_program(const void *address)
{
    const uintptr_t in_file = (uintptr_t)address - code.loaded_at;
    return in_file < code.end ? (uint32_t)in_file : 0;
}

bool is_in_program(const void *address)
{
    return in_program(address) != 0;
}

// A frame record is the caller's record and then the return address, on both architectures.
static void *const *caller_of(const struct thread *thread, void *const *frame)
{
    void *const *caller = frame[0];
    return caller > frame && caller < (void *const *)thread->outer_frame ? caller : NULL;
}

static void follow_records(const struct thread *thread, struct site *site)
{
    size_t depth = 0;
    for (void *const *frame = thread->entry_frame; frame && depth < MOST_FRAMES;
         frame = caller_of(thread, frame))
        depth += (site->frames[depth] = in_program(frame[1])) != 0;
}

static void unwind(const void *innermost, struct site *site)
{
    void *calls[MOST_UNWOUND];
    const int count = backtrace(calls, MOST_UNWOUND);
    int at = 0;
    while (at < count && calls[at] != innermost)
        at++;
    for (size_t depth = 0; at < count && depth < MOST_FRAMES; at++)
        depth += (site->frames[depth] = in_program(calls[at])) != 0;
}

// Code that was built elsewhere keeps no frame records, and unwinding it is far slower.
void call_stack_trace(const struct thread *thread, struct site *site)
{
    void *const *entry = thread->entry_frame;
    if (entry && thread == machine.current &&
        (machine_report()->host_is_unseen || !in_program(entry[1])))
        unwind(entry[1], site);
    else
        follow_records(thread, site);
}

uint64_t call_stack_fingerprint(const struct thread *thread)
{
    struct site site = {0};
    call_stack_trace(thread, &site);
    uint64_t hash = 0;
    for (size_t i = 0; i < MOST_FRAMES && site.frames[i]; i++)
        hash = (hash ^ hash >> 29 ^ site.frames[i]) * 0x9e3779b97f4a7c15U;
    return hash;
}
