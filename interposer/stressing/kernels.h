// Launches a kernel of the program's with ptx/delays.h put into it.
#pragma once

#include "interposer/operation.h"

// False if it has not been launched, and the program's own must be.
bool launch_with_delays(const struct operation *operation);
// A kernel's first launch loads it, which waits for every stream and so undoes their delays. This
// loads the rest of a module along with its first kernel.
void load_siblings(const struct operation *launch);
