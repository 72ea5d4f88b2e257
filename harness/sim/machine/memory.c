#include "sim/machine/memory.h"

#include "sim/machine/entry.h"
#include "sim/machine/parking.h"
#include "sim/machine/schedule.h"
#include "sim/model/arena.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

// Allocations have a gap between them.
enum { ALIGNMENT = 256 };

extern char __executable_start[], data_start[], end[]; // NOLINT(bugprone-reserved-identifier)

static char *heap;
static size_t heap_used = ALIGNMENT;
static struct allocation **allocations;
static size_t allocation_count;

static struct map words;

void memory_begin(void)
{
    shared_begin();
    heap = mmap(NULL, HEAP_BYTES, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (heap == MAP_FAILED)
        schedule_out_of_memory();
}

struct allocation *memory_allocate(size_t bytes, enum space space)
{
    if (bytes > HEAP_BYTES || heap_used + bytes > HEAP_BYTES)
        schedule_too_large("it allocates over 256 MiB");
    struct allocation *allocation = ARENA_NEW(struct allocation);
    *allocation = (struct allocation){.start = memset(heap + heap_used, RUBBISH, bytes),
                                      .bytes = bytes,
                                      .space = space,
                                      .site = thread_site(current)};
    heap_used += (howmany(bytes, ALIGNMENT) + 1) * ALIGNMENT;
    allocations = arena_grow(allocations, allocation_count, sizeof(struct allocation *));
    return allocations[allocation_count++] = allocation;
}

struct allocation *memory_allocation_at(uintptr_t address)
{
    if (address - (uintptr_t)heap >= HEAP_BYTES || allocation_count == 0)
        return NULL;
    size_t low = 0;
    for (size_t high = allocation_count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        if ((uintptr_t)allocations[middle]->start <= address)
            low = middle;
        else
            high = middle;
    }
    return allocations[low];
}

enum space memory_space_of(uintptr_t address, size_t bytes)
{
    if (address - (uintptr_t)current->fiber.stack < FIBER_STACK_BYTES && current->fiber.stack)
        return SPACE_PRIVATE;
    const struct allocation *allocation = memory_allocation_at(address);
    if (allocation) {
        size_t offset = address - (uintptr_t)allocation->start;
        bool inside = offset <= allocation->bytes && bytes <= allocation->bytes - offset;
        return inside && !allocation->freed ? allocation->space : SPACE_STRAY;
    }
    if (shared_holds(address))
        return current->block ? SPACE_SHARED : SPACE_PRIVATE;
    if (address >= (uintptr_t)__executable_start && address < (uintptr_t)end)
        return address >= (uintptr_t)data_start ? SPACE_VARIABLE : SPACE_PRIVATE;
    return arena_holds(address) ? SPACE_PRIVATE : SPACE_PAGEABLE;
}

struct word *memory_word(uintptr_t address, enum space space)
{
    size_t shared_index = shared_offset(address) / 4;
    uint64_t key = space == SPACE_SHARED
                       ? UINT64_C(1) << 63 | (uint64_t)current->actor.block << 32 | shared_index
                       : address / 4;
    void **place = map_place(&words, key);
    if (!*place) {
        struct word *word = *place = ARENA_NEW(struct word);
        word->subject = FIRST_WORD_SUBJECT + (uint32_t)words.count;
    }
    if (space == SPACE_SHARED)
        shared_touch(address);
    return *place;
}
