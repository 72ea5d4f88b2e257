// Where native code has called the simulator. A frame is an address in the program's own file;
// calls from its libraries are left out.
#pragma once

#include "simulator/machine/parts.h"

void call_stacks_begin(void);
// These are for a struct front_end.
void call_stack_trace(const struct thread *thread, struct site *site);
uint64_t call_stack_fingerprint(const struct thread *thread);
// In the code of its own file, and not a library's.
bool is_in_program(const void *address);
