#include "simulator/machine/sites.h"

static uint32_t *slot_for(const struct sites *sites, uint64_t fingerprint)
{
    for (uint32_t index = (uint32_t)(fingerprint >> 40);; index++) {
        uint32_t *slot = &sites->table[index & (sites->table_size - 1)];
        if (!*slot || sites->entries[*slot - 1].fingerprint == fingerprint)
            return slot;
    }
}

static uint32_t add_site(struct sites *sites, const struct thread *thread, uint64_t fingerprint)
{
    MACHINE_APPEND(sites->entries, sites->count, (struct site_entry){fingerprint});
    thread->front_end->trace(thread, &sites->entries[sites->count - 1].site);
    uint32_t first = sites->count - 1;
    if (2 * sites->count >= sites->table_size) {
        sites->table_size = sites->table_size ? 4 * sites->table_size : 512;
        sites->table = machine_take(sites->table_size * sizeof *sites->table);
        first = 0;
    }
    for (uint32_t i = first; i < sites->count; i++)
        *slot_for(sites, sites->entries[i].fingerprint) = i + 1;
    return sites->count;
}

uint32_t site_of(const struct thread *thread)
{
    if (thread->actor.side == SIDE_COPY)
        return thread->task->origin.site;
    const uint64_t fingerprint = thread->front_end->fingerprint(thread);
    const uint32_t known = machine.sites.count ? *slot_for(&machine.sites, fingerprint) : 0;
    return known ? known : add_site(&machine.sites, thread, fingerprint);
}

struct site site_numbered(uint32_t number)
{
    return number ? machine.sites.entries[number - 1].site : (struct site){0};
}
