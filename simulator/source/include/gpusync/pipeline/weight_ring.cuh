// The simulator's stand-in for include/gpusync/pipeline/weight_ring.cuh. Weights are read in
// place, as on a GPU that has no bulk copies.
#pragma once

#include <gpusync/pipeline/step.cuh>

namespace gpusync::pipeline
{

using weight_ring = no_ring;

} // namespace gpusync::pipeline
