// clang-tidy can read the real one, so it does not get the simulator's stand-in.
#include "../../../../include/gpusync/pipeline/weight_ring.cuh"
