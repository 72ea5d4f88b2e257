// The functions that device code calls, and that the driver or the device runtime would supply.
#pragma once

#include "simulator/ptx/code.h"

// Each table ends with a NULL name.
struct builtin_function {
    const char *name;
    builtin *run;
    uint32_t arguments;
};

extern const struct builtin_function printf_builtins[], heap_builtins[], device_runtime_builtins[];

// In a builtin.
#define ARGUMENT(index, type) (*(type const *)arguments[index])

// Checks a write through a pointer that the program has passed, and returns where it goes.
void *builtin_output(uint64_t address, size_t bytes);
// NULL unless it is one of them, declared as they are.
builtin *builtin_for(const struct function *function);
