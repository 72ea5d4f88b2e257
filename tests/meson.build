test_includes = ['support', '../bench', '../include', '../simulator/source/include']

testing = declare_dependency(
  include_directories: test_includes,
  dependencies: [cmocka, supervisor],
  link_with: static_library(
    'testing',
    'oracle/forms.c',
    'oracle/inputs.c',
    'oracle/program.c',
    'oracle/record.c',
    'support/checking.c',
    '../bench/program/loops.c',
    '../interposer/support.c',
    ptx_edit_sources,
    ptx_text_sources,
    '../bench/barrier/workloads.c',
    '../bench/feeding/arrivals.c',
    '../bench/feeding/feeds.c',
    '../bench/pipeline/take_home.c',
    model_sources,
    'support/testing.c',
    include_directories: test_includes,
    dependencies: [cmocka, base],
  ),
)

programs += executable('toy-worker', 'support/toy_worker.c', link_with: worker_library, dependencies: base)

if nvcc.found()
  subdir('gpu_stand_in')
  programs += executable('planted-worker', cuda_objects['planted'], kwargs: cuda_worker)
endif

# With --setup TOOL, each scenario's GPU test becomes its sweep under that tool.
foreach tool : ['memcheck', 'racecheck', 'synccheck', 'initcheck']
  add_test_setup(tool, env: {'GPUSYNC_TOOL': tool}, exclude_suites: ['unit', 'command', 'sim', 'ptx', 'browser', 'slurm'])
endforeach

suites = {
  'unit': [
    'advice', 'agreement', 'axis_values', 'barrier_workloads', 'clock', 'histogram', 'launch_choice', 'loops',
    'machine', 'order', 'pacing', 'pipeline_code', 'prologue', 'races', 'stage_plan', 'statistics', 'text', 'trace',
  ],
  'command': [
    'answer', 'caveats', 'compare', 'install', 'losses', 'program', 'report', 'sanitize', 'shards', 'supervisor', 'usage',
  ],
  'sim': [
    'check', 'controls', 'guides', 'host', 'jobs', 'litmus', 'mended', 'pipeline', 'pipeline_rules', 'primitives',
    'recordings', 'rules', 'runtime', 'sandbox', 'serving', 'shapes', 'situations', 'sound', 'stage_graphs',
    'strategies', 'user_code',
  ],
  'browser': ['page'],
  'slurm': ['job_array'],
  'gpu': [
    'barrier', 'commands', 'examples', 'instructions', 'lock', 'mended', 'pipeline', 'primitives', 'program', 'queue',
    'rules', 'sanitize', 'serving', 'stream', 'stress',
  ],
}
if nvcc.found()
  suites += {
    'ptx': [
      'binaries', 'code', 'commands', 'driver', 'hopper', 'instructions', 'libraries', 'model', 'parser', 'programs',
      'projects', 'stage_graphs', 'workers',
    ],
  }
endif

places = {'GPUSYNC_BUILD': meson.project_build_root(), 'GPUSYNC_SOURCE': root}
foreach suite, names : suites
  foreach name : names
    program = executable(
      suite + '-' + name,
      suite / name + '.c',
      dependencies: testing,
      link_with: name in ['machine', 'parser'] ? simulator_core : [],
    )
    # The long ones start first, and those that run alone come last, so that no core is left idle.
    priority = suite == 'gpu' ? -1 : (suite in ['sim', 'ptx']).to_int()
    common = {'depends': programs, 'is_parallel': suite != 'gpu', 'priority': priority, 'timeout': 600}
    # Meson has malloc fill every block, which slows the compilers that these tests run by a tenth.
    env = places + (suite in ['sim', 'ptx'] ? {'MALLOC_PERTURB_': '0'} : {})
    test(name, program, suite: suite, env: env, kwargs: common)
    # Both front ends must agree on these.
    if suite == 'sim' and name in ['host', 'litmus', 'mended', 'rules', 'serving', 'situations', 'sound'] and nvcc.found()
      test(name, program, suite: 'ptx', env: env + {'GPUSYNC_TEST_FRONT_END': 'ptx'}, kwargs: common)
    endif
  endforeach
endforeach

benchmark(
  'simulator',
  executable('benchmark-simulator', 'benchmarks/simulator.c', dependencies: testing),
  depends: programs,
  env: places,
  timeout: 1200,
  verbose: true,
)
