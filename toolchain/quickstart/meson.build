# A worker with only the stream scenario, so that scripts/quickstart need not wait for the others.
executable(
  'gpusync-worker-cuda',
  cuda_units['bench_common'],
  cuda_units['bench_feeding'],
  cuda_units['plain_stream'],
  link_with: [cuda_host_code, worker_library, base_library],
  dependencies: [cudart, jansson, libm],
  link_language: 'c',
)
