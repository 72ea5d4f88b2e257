// Warp primitives. Every live lane in a mask must make the same kind of call with the same mask.
#pragma once

#include "simulator/machine/state.h"

// `source` is the lane that a shuffle reads.
uint64_t warp_call(enum sim_warp_primitive primitive, uint32_t mask, uint64_t value,
                   uint32_t source);
// Some of the lanes that are at this same call. How many is the schedule's choice.
uint32_t warp_active_mask(void);
// The lane that shfl.sync reads with these operands, or -1 if that is out of range.
int warp_shuffle_source(enum sim_warp_primitive primitive, uint32_t lane, uint32_t operand,
                        uint32_t segment_and_clamp);
// The thread is no longer among its warp's live lanes.
void warp_thread_exited(struct thread *thread);
