#include "common/stress.h"

#include <assert.h>
#include <gpusync/random.h>
#include <sys/param.h>

enum { MOST_FILES = 256 };

static const void *symbols[MOST_FILES];
static size_t symbol_count;

void stress_enrol(const void *symbol)
{
    assert(symbol_count < MOST_FILES);
    symbols[symbol_count++] = symbol;
}

static uint32_t one_of(uint64_t *random, uint32_t first, uint32_t second, uint32_t third,
                       uint32_t fourth)
{
    return (const uint32_t[]){first, second, third, fourth}[random_below(random, 4)];
}

bool stress_apply(struct trial *trial)
{
    if (symbol_count == 0)
        return true;
    uint64_t random = ~trial_seed(trial);
    struct stress_settings settings = {.seed = (uint32_t)random_next(&random)};
    settings.delay_mask = one_of(&random, 1, 15, 255, UINT32_MAX);
    settings.starved_mask = one_of(&random, 1, 15, UINT32_MAX, UINT32_MAX);
    settings.longest_delay_ns = one_of(&random, 256, 2048, 4096, 16384);
    settings.thrash_words = one_of(&random, 0, 64, 4096, STRESS_SCRATCH_WORDS);
    settings.flood_stores = settings.thrash_words ? one_of(&random, 0, 0, 8, 32) : 0;
    settings.shuffles_blocks = random_below(&random, 2);
    settings.plants_stale_lines = random_below(&random, 4);
    settings.scratch =
        device_allocate(trial, settings.thrash_words * sizeof(uint32_t), "the scratch memory");
    for (size_t i = 0; i < symbol_count; i++) {
        void *copy = NULL;
        if (!CUDA_OK(trial, cudaGetSymbolAddress(&copy, symbols[i])) ||
            !device_copy(trial, copy, &settings, sizeof settings))
            return false;
    }
    return true;
}

int64_t awkward_number(uint64_t *random, int64_t least, int64_t most)
{
    int64_t any = least + random_below(random, (uint32_t)(most - least + 1));
    const int64_t choices[] = {least, most, 31 + random_below(random, 3), any, any, any};
    int64_t choice = choices[random_below(random, 6)];
    return MIN(MAX(choice, least), most);
}

int64_t awkward_grid(struct trial *trial, uint64_t *random, int64_t threads)
{
    int64_t full = device_full_grid(trial, (uint32_t)threads);
    const int64_t choices[] = {1, 2 + random_below(random, 8), device_multiprocessors(trial), full,
                               awkward_number(random, 1, MAX(full, 1))};
    return choices[random_below(random, 5)];
}

int64_t draw_threads_and_blocks(struct trial *trial, uint64_t *random)
{
    int64_t threads = trial_prefer_axis(trial, "threads", 32 * awkward_number(random, 1, 8));
    return trial_prefer_axis(trial, "blocks", awkward_grid(trial, random, threads));
}

void draw_instances(struct trial *trial, uint64_t *random, int64_t blocks)
{
    trial_multiply(trial,
                   blocks <= device_multiprocessors(trial) ? 1 + (int)random_below(random, 8) : 1);
}
