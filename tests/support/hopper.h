// The faults in tests/programs/toolkit, each of which has a mended form.
#pragma once

#include "checking.h"

static const struct {
    const char *program;
    const struct expectation *faults;
} hopper_programs[] = {
    {"toolkit/asynchronous",
     (const struct expectation[]){
         {"wrong-parity", "wrong:", "a new mbarrier lets that parity through"},
         {"too-few-arrivals",
          "hang:", "full in shared memory, whose phase 0 has had 64 of 65 arrivals"},
         {"too-many-arrivals", "error:", "more arrivals than it expects"},
         {"invalidated", "error:", "has since been invalidated"},
         {"relaxed-arrival", "race:", "no release"},
         {"relaxed-wait", "race:", "no acquire"},
         {"leaves-without-dropping", "hang:", "phase 1 has had 32 of 64 arrivals"},
         {"completes-against-its-word", "error:", ".noComplete"},
         {"copy-not-committed", "race:", "no wait for the cp.async"},
         {"copy-of-another-thread", "race:", "other threads need a barrier"},
         {"copy-not-tracked", "race:", "by a cp.async of"},
         {"too-few-bytes", "race:", "the phase of its mbarrier that expects its bytes"},
         {"too-many-bytes", "hang:", "1 of 1 arrival, and 256 of 512 expected bytes"},
         {"refilled-too-soon",
          "wrong:", "this thread last waited for parity 0 of the mbarrier at full"},
         {"fenced-too-soon", "race:", "put fence.proxy.async.shared::cta"},
         {"fenced-for-wrong-memory", "race:", "put fence.proxy.async.global"},
         {"source-reused", "race:", "read by a bulk store"},
         {"result-read", "race:", "write by a bulk store"},
         {"ends-while-storing", "race:", "a block ends while its shared memory"},
         {"two-blocks-store", "race:", "write by a bulk store of block 1"},
         {"misaligned", "error:", "multiples of 16 bytes"},
         {0}}},
    {"toolkit/clusters",
     (const struct expectation[]){
         {"before-peer-starts", "race:", "may not have started"},
         {"after-peer-ends", "race:", "cluster.sync() before they end"},
         {"relaxed-barrier", "race:", "no release"},
         {"barrier-skipped", "hang:", "cluster's barrier, where 63 of 64 threads"},
         {"rank-too-high", "error:", "rank 2, in a cluster of 2"},
         {"scope-too-narrow", "race:", "at cluster scope"},
         {"remote-arrival", "pass:", "relies on an mbarrier at .cta scope"},
         {"remote-store-not-awaited", "race:", "by an asynchronous store"},
         {"multicast-too-soon", "race:", "by a bulk copy"},
         {"sender-ends", "race:", "a block ends while its shared memory"},
         {"grid-not-a-multiple", "wrong:", "a multiple of the cluster"},
         {0}}},
    {"toolkit/tensors",
     (const struct expectation[]){{"load-not-awaited", "race:", "by a bulk copy"},
                                  {"store-not-fenced", "race:", "no proxy fence"},
                                  {0}}},
    {"toolkit/matrices",
     (const struct expectation[]){{"products", "pass:", .schedules = 2},
                                  {"rows-not-synchronized", "race:", "__syncwarp"},
                                  {"no-proxy-fence", "race:", "no proxy fence"},
                                  {"no-fence", "error:", "after a wgmma.fence"},
                                  {"sums-read", "race:", "a wgmma may still be accumulating"},
                                  {"factor-overwritten", "race:", "no wait for the wgmma"},
                                  {0}}},
};
