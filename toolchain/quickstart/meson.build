# A worker with only the stream scenario, so that scripts/quickstart need not wait for the others.
executable(
  'gpusync-worker-cuda',
  cuda_units['bench_rest'],
  cuda_units['static_stream'],
  link_with: [cuda_host_code, worker_library, base_library],
  dependencies: [cudart, jansson, libm],
  link_language: 'c',
)
