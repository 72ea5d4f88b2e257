// The border between a program's native code and the simulator.
#pragma once

#include "simulator/machine/state.h"

// Returns whether the program was running, and so whether this is the outermost call.
bool machine_enter(void);

static inline void machine_leave(const bool *program_ran)
{
    machine.program_runs = *program_ran;
}

// Begins each function that the program can call.
#define SIM_ENTRY                                                                                  \
    __attribute__((cleanup(machine_leave), unused)) const bool from_program = machine_enter()
