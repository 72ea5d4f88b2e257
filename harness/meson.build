harness_includes = include_directories('.', 'include', '..')

base_library = static_library(
  'base',
  'base/base.c',
  'base/channel.c',
  'base/deadline.c',
  'base/files.c',
  'base/histogram.c',
  'base/names.c',
  'base/process.c',
  include_directories: harness_includes,
  dependencies: jansson,
)
base = declare_dependency(
  include_directories: harness_includes,
  dependencies: [jansson, libm],
  link_with: base_library,
)

supervisor_main = files('cli/main.c')
supervisor = declare_dependency(
  dependencies: [base, dependency('threads')],
  link_with: static_library(
    'supervisor',
    'cli/campaign.c',
    'cli/check.c',
    'cli/compare.c',
    'cli/info.c',
    'cli/list.c',
    'cli/options.c',
    'cli/report.c',
    'cli/run.c',
    'cli/sanitize.c',
    'cli/stress.c',
    'cli/user_code.c',
    'compile/cache.c',
    'compile/call_sites.c',
    'compile/compiler.c',
    'compile/embedded_ptx.c',
    'compile/for_simulator.c',
    'compile/link.c',
    'compile/macros.c',
    'compile/missing_features.c',
    'compile/ptx_front_end.c',
    'compile/qualifiers.c',
    'compile/refusals.c',
    'compile/rewrite.c',
    'compile/source_front_end.c',
    'compile/syntax.c',
    'compile/tokens.c',
    'compile/user_worker.c',
    'plan/axis_values.c',
    'plan/catalog.c',
    'plan/plan.c',
    'plan/selection.c',
    'plan/trace.c',
    'report/answer.c',
    'report/csv.c',
    'report/gbench.c',
    'report/gnuplot.c',
    'report/html.c',
    'report/markdown.c',
    'report/missed_deadlines.c',
    'report/plots.c',
    'report/section.c',
    'report/side_by_side.c',
    'report/summary.c',
    'report/table.c',
    'report/take_home.c',
    'report/terminal.c',
    'report/winners.c',
    'results/comparison.c',
    'results/measurements.c',
    'results/record.c',
    'results/results_file.c',
    'results/statistics.c',
    'supervisor/backend.c',
    'supervisor/hunt.c',
    'supervisor/progress.c',
    'supervisor/rounds.c',
    'supervisor/sanitizer.c',
    'supervisor/simulate.c',
    'supervisor/sweep.c',
    'supervisor/worker.c',
    c_args: [
      '-DGPUSYNC_NVCC="@0@"'.format(nvcc.found() ? nvcc.full_path() : 'nvcc'),
      '-DGPUSYNC_JANSSON_FOLDER="@0@"'.format(jansson.get_variable('libdir')),
    ],
    dependencies: base,
  ),
)

worker_library = static_library('worker', 'worker/main.c', 'worker/registry.c', 'worker/trial.c', dependencies: base)

# These call the CUDA runtime, so each backend compiles them against its own.
worker_device_sources = files('worker/device.c', 'worker/inventory.c')
cuda_backend_sources = files('worker/cuda_backend.c', 'worker/isolation.c', 'worker/nvml.c')
sim_backend_sources = files('worker/sim_backend.c')
