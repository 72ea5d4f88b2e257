// Times every case of a sweep, with the repetitions of all cases interleaved.
#pragma once

#include "supervisor/sweep.h"

void sweep_measure(struct sweep *sweep);
