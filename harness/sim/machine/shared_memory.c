#include "sim/machine/shared_memory.h"

#include "sim/machine/grids.h"
#include "sim/machine/memory.h"
#include "sim/model/arena.h"

#include <link.h>
#include <string.h>
#include <sys/param.h>

enum { PAGE_BYTES = 256 };

struct shared_page {
    const struct block *owner;
    struct shared_page *next;
    size_t index;
    char saved[PAGE_BYTES]; // while another's is in place
};

static char *start;
static size_t bytes;
static struct shared_page **in_place;
static struct shared_page *host_pages; // a program may have thread_local variables of its own
static _Thread_local _Alignas(16) char dynamic_shared[MOST_DYNAMIC_SHARED_BYTES];

static int find_thread_locals(struct dl_phdr_info *program, size_t size, void *unused)
{
    (void)size, (void)unused;
    start = program->dlpi_tls_data;
    for (int i = 0; i < program->dlpi_phnum; i++)
        if (program->dlpi_phdr[i].p_type == PT_TLS)
            bytes = program->dlpi_phdr[i].p_memsz;
    return 1; // the program itself comes first
}

void shared_begin(void)
{
    dl_iterate_phdr(find_thread_locals, NULL);
    in_place = arena_take(howmany(bytes, PAGE_BYTES) * sizeof(struct shared_page *));
}

void *sim_dynamic_shared(void)
{
    return dynamic_shared;
}

size_t shared_offset(uintptr_t address)
{
    return address - (uintptr_t)start;
}

bool shared_holds(uintptr_t address)
{
    return shared_offset(address) < bytes;
}

static void put_in_place(struct shared_page *page)
{
    size_t offset = page->index * PAGE_BYTES;
    size_t length = MIN(PAGE_BYTES, bytes - offset);
    memcpy(in_place[page->index]->saved, start + offset, length);
    memcpy(start + offset, page->saved, length);
    in_place[page->index] = page;
}

static struct shared_page *add_page(struct shared_page **list, const struct block *owner,
                                    size_t index)
{
    struct shared_page *page = ARENA_NEW(struct shared_page);
    *page = (struct shared_page){owner, *list, index};
    memset(page->saved, RUBBISH, PAGE_BYTES);
    return *list = page;
}

void shared_touch(uintptr_t address)
{
    size_t index = shared_offset(address) / PAGE_BYTES;
    if (!in_place[index])
        in_place[index] = add_page(&host_pages, NULL, index);
    if (in_place[index]->owner != current->block)
        put_in_place(add_page(&current->block->shared_pages, current->block, index));
}

void shared_restore(const struct block *block)
{
    for (struct shared_page *page = block ? block->shared_pages : host_pages; page;
         page = page->next)
        if (in_place[page->index] != page)
            put_in_place(page);
}
