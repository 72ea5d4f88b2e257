// libc's own version of a function that the simulator defines in its place.
#pragma once

#include <dlfcn.h>

#define REAL(function)                                                                             \
    __extension__({                                                                                \
        static void *real;                                                                         \
        (typeof(&(function)))(real ? real : (real = dlsym(RTLD_NEXT, #function)));                 \
    })
