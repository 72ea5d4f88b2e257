#include "simulator/ptx/modules.h"

void ptx_load_modules(void) {}
