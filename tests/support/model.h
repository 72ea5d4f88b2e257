// Faults under the finer rules of the memory model, of fences and of the runtime.
#pragma once

#include "checking.h"

static const struct faulty_program model_programs[] = {
    {"toolkit/model",
     (const struct expectation[]){
         {"store-after-releases", "race:", "the thread that passes the signal on"},
         {"late-float-sum", "wrong:", "landed late"},
         {"late-maximum", "wrong:", "landed late"},
         {"stale-update", "wrong:", "at a scope that holds both threads"},
         {"early-restricted", "race:", "ptxas may move ld.global.nc above"},
         {"early-one-role", "race:", "this thread had not waited"},
         {"early-write", "race:", "before writes as well as reads"},
         {"early-compiled-out", "race:", "its PTX has no wait"},
         {"early-after-default-stream", "race:", "no event orders"},
         {"zero-times-rubbish", "error:", "0xff, other results come back"},
         {"rubbish-in-atomic-sum", "error:", "other results come back"},
         {"counter-not-cleared", "error:", "byte 0 of the 4 allocated"},
         {"index-not-written", "error:", "a read of byte 0 of the 16 allocated"},
         {"discarded-in-use", "race:", "__syncwarp"},
         {"stream-after-reset", "error:", "a stream from before cudaDeviceReset"},
         {"event-after-reset", "error:", "an event from before cudaDeviceReset"},
         {"escapes-capture", "wrong:", "is not in the graph"},
         {"kernels-that-signal", "race:", "signal each other", .lacks = "one stream"},
         {0}}},
    {"toolkit/fences",
     (const struct expectation[]){
         {"init-fence", "race:", "to word in shared memory", .lacks = "to full"},
         {"shared-only-fence", "race:", "to beyond_shared", .lacks = "to word"},
         {"other-kernels-write", "race:", "fence.proxy.async.global"},
         {"async-store-not-fenced", "race:", "fence.proxy.async.shared::cta"},
         {"async-store-astray", "error:", "in one block's shared memory"},
         {"one-lane-arrives", "race:", "Put __syncwarp before that arrival", .lacks = "to full"},
         {"map-not-fenced", "race:", "fence.proxy.tensormap"},
         {"map-rewritten", "race:", "it reads its map until"},
         {"store-before-start", "error:", "negative coordinate"},
         {"copied-factor", "pass:", "no proxy fence after a cp.async", .schedules = 8},
         {"copied-factor", "race:", "by a cp.async of", .strict = true},
         {"sums-rescaled", "race:", "since the last wgmma.fence"},
         {"factor-reloaded", "race:", "reading it as its first factor"},
         {0}}},
};
