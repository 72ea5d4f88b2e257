runtime_sources = files(
  'allocations.c',
  'captures.c',
  'device.c',
  'errors.c',
  'events.c',
  'graphs.c',
  'host_buffers.c',
  'kernels.c',
  'program_end.c',
  'state.c',
  'streams.c',
  'transfers.c',
)
