// The floor of any wait between blocks: one word from a block to another that polls, with no fence.
#include "common/block_to_block.h"

#include "common/launch.cuh"

#include <gpusync/wait.cuh>

using namespace gpusync;

// A word's distance from the two SMs depends on its address, so the ball lands on many.
constexpr uint32_t places = 64;
constexpr uint32_t words_apart = 1056;
constexpr uint32_t passes = 8192;

static __global__ void rally(uint32_t *court, gpusync_watchdog watchdog)
{
    auto place = [=](uint32_t pass) { return &court[(size_t)(pass % places) * words_apart]; };
    for (uint32_t pass = blockIdx.x; pass < passes; pass += 2) {
        if (!wait_until(watchdog, "pass", pass,
                        [&] { return load_relaxed<device_scope>(place(pass)) == pass; }))
            return;
        store_relaxed<device_scope>(place(pass + 1), pass + 1);
    }
}

extern "C" bool measure_block_to_block(trial *trial)
{
    trial_explain(trial, "block_to_block", "one word passing from one block to another");
    watch watch = watch_open(trial);
    timing timing = {};
    for (int warm_up_then_timed = 0; warm_up_then_timed < 2; warm_up_then_timed++) {
        uint32_t *court = on_device<uint32_t>(trial, (size_t)places * words_apart, "the court");
        if (!watch_timed(
                &watch,
                one_resident_grid(trial, rally, {2, 1, watch.stream}, court, watch.watchdog), 0,
                &timing))
            return false;
    }
    timing_record(trial, timing, passes);
    return true;
}
