// Faults in the use of CUDA's libraries, graphs and streams.
#pragma once

#include "checking.h"

static const struct faulty_program library_faults = {
    "toolkit/libraries",
    (const struct expectation[]){{"halves", "race:", "two unordered accesses"},
                                 {"semaphore", "race:", "at block scope"},
                                 {"split-barrier", "race:", "two unordered accesses"},
                                 {"groups", "race:", "__syncthreads does not reach other blocks"},
                                 {"scan-twice", "race:", "cub::BlockScan::InclusiveSum"},
                                 {"scan-in-stream", "race:", "no event orders", .schedules = 3},
                                 {"device-heap", "", "allocated at"},
                                 {"print", "wrong:", "assert(mended) failed"},
                                 {"function-pointers", "race:", "even the lanes"},
                                 {"empty-loop", "hang:", "an endless loop that reads nothing"},
                                 {0}}};

static const struct faulty_program stream_faults = {
    "toolkit/streams",
    (const struct expectation[]){
        {"captured-across-streams", "race:", "no edges of the graph lead"},
        {"built-by-node", "race:", "no edges of the graph lead"},
        {"while-node", "race:", "no edges of the graph lead"},
        {"used-before-allocation", "", "allocat"},
        {"freed-before-use", "", "free"},
        {"callback", "race:", "a host callback"},
        {"dependent-launches", "race:", "must call cudaGridDependencySynchronize"},
        {0}}};
