#include "simulator/machine/state.h"

struct machine machine;
