test_includes = ['support', '../bench', '../include', '../harness/sim/include']

testing = declare_dependency(
  include_directories: test_includes,
  dependencies: [cmocka, supervisor],
  link_with: static_library(
    'testing',
    'support/checking.c',
    '../bench/barrier/workloads.c',
    '../bench/feeding/arrivals.c',
    '../bench/feeding/feeds.c',
    vector_clock_sources,
    'support/testing.c',
    include_directories: test_includes,
    dependencies: [cmocka, base],
  ),
)

programs += executable('toy-worker', 'support/toy_worker.c', link_with: worker_library, dependencies: base)

if nvcc.found()
  programs += executable('planted-worker', cuda_objects['planted'], kwargs: cuda_worker)
endif

# With --setup TOOL, each scenario's GPU test becomes its sweep under that tool.
foreach tool : ['memcheck', 'racecheck', 'synccheck', 'initcheck']
  add_test_setup(tool, env: {'GPUSYNC_TOOL': tool}, exclude_suites: ['unit', 'command', 'sim'])
endforeach

suites = {
  'unit': [
    'advice', 'axis_values', 'barrier_workloads', 'clock', 'histogram', 'pacing', 'statistics', 'text', 'trace',
  ],
  'command': ['answer', 'compare', 'install', 'report', 'sanitize', 'supervisor', 'usage'],
  'sim': ['check', 'litmus', 'pipeline', 'primitives', 'runtime', 'strategies', 'user_code'],
  'gpu': ['barrier', 'examples', 'lock', 'pipeline', 'primitives', 'queue', 'sanitize', 'stream', 'stress'],
}

foreach suite, names : suites
  foreach name : names
    test(
      name,
      executable(suite + '-' + name, suite / name + '.c', dependencies: testing),
      suite: suite,
      depends: programs,
      env: {'GPUSYNC_BUILD': meson.project_build_root(), 'GPUSYNC_SOURCE': root},
      is_parallel: suite != 'gpu',
      timeout: 600,
    )
  endforeach
endforeach
