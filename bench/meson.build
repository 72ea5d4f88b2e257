bench_host_code = [
  'barrier/scenario',
  'barrier/workloads',
  'common/perturb',
  'common/watch',
  'lock/scenario',
  'queue/scenario',
  'stream/arrivals',
  'stream/axes',
  'stream/digest',
  'stream/feeds',
  'stream/pool',
  'stream/scenario',
  'stream/session',
]

bench_kernels = ['common/block_to_block', 'stream/competitor', 'stream/floor']
