project(
  'gpusync',
  ['c', 'cpp'],
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['c_std=gnu11', 'buildtype=debugoptimized', 'warning_level=2'],
)

cc = meson.get_compiler('c')
cxx = meson.get_compiler('cpp')
fs = import('fs')
root = meson.project_source_root()

warnings = ['-Wshadow', '-Wno-missing-field-initializers']
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGPUSYNC_VERSION="@0@"'.format(meson.project_version()),
  '-Wconversion',
  '-Wmissing-prototypes',
  warnings,
  language: 'c',
)

jansson = dependency('jansson', version: '>=2.13')
libm = cc.find_library('m')
nvcc = find_program('nvcc', required: get_option('cuda'))

# The program finds all of its parts beside itself, in the build folder as here.
home = get_option('libexecdir') / 'gpusync'
at_home = {'install': true, 'install_dir': home}

subdir('ptx')
subdir('recording')
subdir('simulator')
subdir('harness')
subdir('bench')
subdir('strategies')
subdir('scripts/gnuplot')
subdir('toolchain')

programs = [executable('gpusync', supervisor_main, dependencies: supervisor, kwargs: at_home), gnuplot_scripts]

# A worker is a backend's library and some strategies: ours here, and a user's at run time.
subdir('toolchain/sim')
simulator = static_library(
  'gpusync-sim',
  link_whole: [simulator_core, simulator_libc, simulator_hooks],
  kwargs: at_home,
)
libc = run_command(cc.cmd_array(), '-print-file-name=libc.so.6', check: true).stdout().strip()
seal = [find_program('toolchain/sim/seal'), '@OUTPUT@', libc, '@INPUT@']
programs += custom_target(
  input: [simulator_exports, simulator_core, simulator_libc, simulator_hooks, check_main],
  output: 'gpusync-check.o',
  command: seal,
  kwargs: at_home,
)
programs += shared_library(
  'gpusync-runtime',
  custom_target(
    input: [simulator_exports, simulator_core, simulator_libc, binary_main],
    output: 'runtime.o',
    command: seal,
  ),
  dependencies: libm,
  link_args: ['-Wl,-Bsymbolic-functions', '-Wl,--no-undefined'],
  link_language: 'c',
  kwargs: at_home,
)
programs += executable(
  'gpusync-replay',
  replay_sources + recording_sources,
  link_whole: [simulator_core, simulator_libc],
  dependencies: libm,
  kwargs: simulator_options + at_home,
)
sim_library = static_library(
  'gpusync-worker-sim',
  sim_objects['bench'] + sim_backend_sources + worker_device_sources,
  link_whole: [worker_library, base_library],
  dependencies: jansson,
  c_args: simulator_flags,
  include_directories: [harness_includes, simulator_includes],
  kwargs: at_home,
)
programs += simulator
# Nothing refers to the driver's calls that are looked up by name.
sim_worker = {'link_with': sim_library, 'link_whole': simulator, 'link_args': sim_link_flags, 'link_language': 'cpp'}
programs += executable('gpusync-worker-sim', sim_objects['strategies'], kwargs: sim_worker + at_home)

if nvcc.found()
  subdir('toolchain/ptx')
  foreach name, objects : {'ptx': ptx_objects['plain'] + ptx_objects['dynamic'], 'toolkit': ptx_objects['toolkit']}
    programs += executable('gpusync-worker-sim-' + name, objects, kwargs: sim_worker + at_home)
  endforeach

  subdir('toolchain/cuda')
  cuda_library = static_library(
    'gpusync-worker-cuda',
    cuda_objects['bench'],
    link_whole: [cuda_host_code, worker_library, base_library],
    kwargs: at_home,
  )
  cuda_worker = {'link_with': cuda_library, 'dependencies': [cudart, jansson, libm], 'link_language': 'c'}
  foreach group : ['cuda', 'cuda-dynamic', 'stress', 'stress-dynamic']
    programs += executable('gpusync-worker-' + group, cuda_objects[group], kwargs: cuda_worker + at_home)
  endforeach
  subdir('toolchain/quickstart')

  subdir('interposer')
  subdir('pdl')
  subdir('bench/program')
  preloaded = {'link_args': ['-Wl,-Bsymbolic-functions', '-Wl,-z,nodelete']}
  programs += shared_library(
    'gpusync-graph',
    link_whole: [interposer, pdl],
    soversion: 0,
    install: true,
    kwargs: preloaded,
  )
  programs += shared_library(
    'gpusync-program',
    link_whole: [interposer, observed_calls, pdl, program_scenario],
    kwargs: preloaded + at_home,
  )
  foreach name, own : {'check': checking, 'stress': stressing}
    programs += shared_library('gpusync-' + name, link_whole: [interposer, observed_calls, own], kwargs: preloaded + at_home)
  endforeach
endif

alias_target('programs', programs)

subdir('packaging')

cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  subdir('tests')
endif
