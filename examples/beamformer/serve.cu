// The workload that was measured, under the strategy that won.
#include "staged.cu" // NOLINT(bugprone-suspicious-include)

#include <gpusync/pipeline.cuh>

GPUSYNC_PIPELINE(start_beamformer, workload, tagged)
