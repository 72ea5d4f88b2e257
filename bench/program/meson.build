# The snapshot's kernels are bytes in the library, with PTX for later GPUs and for the simulator.
pieces_fatbin = custom_target(
  input: 'pieces.cu',
  output: 'pieces.fatbin',
  depend_files: 'pieces.h',
  command: [
    nvcc_compile, '-gencode=arch=compute_75,code=compute_75', '-Xfatbin=-compress=false', '-fatbin', '@INPUT@',
    '-o', '@OUTPUT@',
  ],
)
pieces_bytes = custom_target(
  input: pieces_fatbin,
  output: 'pieces.inc',
  command: ['sh', '-c', 'od -An -v -tu1 "$0" | sed -E "s/[0-9]+/&,/g"', '@INPUT@'],
  capture: true,
)

program_scenario = static_library(
  'program-scenario',
  'batches.c',
  'borrowed_stream.c',
  'copy_sides.c',
  'idle_gpu.c',
  'loops.c',
  'measuring.c',
  'obstacles.c',
  'ordering.c',
  'own_time.c',
  'pinned_snapshot.c',
  'program.c',
  'recording.c',
  'replay.c',
  'reporting.c',
  'saved_memory.c',
  'snapshot.c',
  'stages.c',
  'staging.c',
  'step.c',
  'watching.c',
  pieces_bytes,
  program_strategies,
  kwargs: in_process,
)
