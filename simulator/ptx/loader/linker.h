// Makes modules ready to run.
#pragma once

#include "simulator/ptx/code.h"

// What one of these modules only declares, or defines again, becomes the first definition in any.
void link_modules(struct module *const *modules, size_t count);
// Gives the functions that have been parsed since the last call their builtins, and their layouts.
void load_functions(void);
