// What makes `gpusync stress` hostile on a GPU. Only the stress workers compile stress.cuh in, so
// elsewhere none of this is active.
#pragma once

#include <gpusync/device.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { STRESS_SCRATCH_WORDS = 1 << 20 };

// Drawn from the trial's seed. A mask of m means one time in m + 1.
struct stress_settings {
    uint32_t seed;
    uint32_t delay_mask;
    uint32_t starved_mask; // of blocks, which are delayed at every point
    uint32_t longest_delay_ns;
    uint32_t thrash_words; // a delay hammers this much scratch memory; 0 only waits
    uint32_t flood_stores; // into it, between a waiting block's polls
    uint32_t *scratch;
    bool shuffles_blocks;
    bool plants_stale_lines;
};

// Each .cu file has its own copy of the settings on the device.
void stress_enrol(const void *symbol);
bool stress_apply(struct trial *trial);

// From `least` to `most`, and often at one of them or just beside a whole warp.
int64_t awkward_number(uint64_t *random, int64_t least, int64_t most);
// One block, a few, one an SM, or exactly as many as fill the device.
int64_t awkward_grid(struct trial *trial, uint64_t *random, int64_t threads);
// Draws those two axes, unless the user set them, and returns the blocks.
int64_t draw_threads_and_blocks(struct trial *trial, uint64_t *random);
// A small grid may run several times over, side by side.
void draw_instances(struct trial *trial, uint64_t *random, int64_t blocks);

#ifdef __cplusplus
}
#endif
