// What a schedule is asked. It is plain data, shared with the process that started the schedule.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// What today's GPUs do and CUDA does not promise.
enum assumption {
    ASSUMES_BLOCKS_TOGETHER = 1 << 0, // those of an ordinary launch, as far as they fit
    ASSUMES_BLOCK_ORDER = 1 << 1,
    ASSUMES_KERNELS_TOGETHER = 1 << 2,
    ASSUMES_CHILD_BESIDE_PARENT = 1 << 3,
    ASSUMES_START_UNASKED = 1 << 4,  // work starts though the host neither waits for it nor queries
    ASSUMES_MIXED_SIZES = 1 << 5,    // overlapping atomics of different sizes are indivisible
    ASSUMES_WHOLE_VECTORS = 1 << 6,  // so is an aligned vector that is volatile or atomic
    ASSUMES_MBARRIER_SCOPE = 1 << 7, // an mbarrier orders its whole cluster, even at block scope
    ASSUMES_WARP_TOGETHER = 1 << 8,  // no lane lags a phase behind the others at an mbarrier
    ASSUMES_SAME_STORES = 1 << 9,    // unordered stores of one value leave that value
    ASSUMES_READS_BEFORE_COPY = 1 << 10,  // a bulk copy needs no proxy fence after ordinary reads
    ASSUMES_COPY_BEFORE_MATRIX = 1 << 11, // nor does a wgmma after a cp.async
    EVERY_ASSUMPTION = (1 << 12) - 1,
    // Withholding one of these takes no order of execution away.
    ASSUMPTIONS_OF_RULES = ASSUMES_MIXED_SIZES | ASSUMES_WARP_TOGETHER | ASSUMES_SAME_STORES |
                           ASSUMES_READS_BEFORE_COPY | ASSUMES_COPY_BEFORE_MATRIX,
};

// Which launches from the host are checked. Zeroed, it takes all of them.
struct launch_filter {
    char kernel[256];        // an extended regular expression
    uint32_t skip, count;    // of the launches that match
    uint32_t sampled_blocks; // of each
    char omitted[256];       // an expression for the kernels that do not run at all
};

struct settings {
    uint64_t seed;
    uint32_t devices;
    uint32_t architecture; // such as 80; 0 for the newest
    uint32_t sms;          // on each
    bool shares_sms;       // among the blocks that fit; else each holds one
    struct launch_filter filter;
    bool logs_races;           // and goes on, where otherwise the first ends the schedule
    uint32_t pending_launches; // from the device
    unsigned withheld;         // assumptions
    uint64_t most_steps;
    uint32_t most_cpu_seconds;
    uint32_t most_history_mib;
    bool passes_at_limits; // having checked a part
    bool explains_hangs;
    // To look again at the races up to `most_steps`, with these repairs and the choices on the
    // tape.
    unsigned repairs;
    bool hides_refusals; // a launch that is refused returns cudaSuccess
    bool is_never_weak;  // no load is stale, and no write late
    bool tracks_flags;   // for report.repeated_passes
    bool digests_output;
    // Memory that nothing wrote holds this, where one of the first so many sites reads it.
    uint8_t poison;
    uint32_t poisoned_sites;
};
