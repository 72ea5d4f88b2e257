# It needs no library but libc, since `gpusync check` links it into users' programs.
simulator_includes = include_directories('..', 'source/include')

# Findings walk the frame pointers, and leave out the lines of files that are named so.
simulator_names_flag = '-fdebug-prefix-map=@0@=<simulator>'.format(meson.current_source_dir())
way_to_simulator = run_command(
  'realpath', '-ms', '--relative-to', meson.project_build_root(), meson.current_source_dir(),
  check: true,
)
simulator_flags = [
  # Lines alone: each check links this code, and reads its debug information.
  get_option('optimization') == '0' ? [] : '-g1',
  '-fno-omit-frame-pointer',
  '-fno-optimize-sibling-calls',
  '-fno-semantic-interposition',
  '-U_FORTIFY_SOURCE',
  '-fdebug-prefix-map=@0@=<simulator>'.format(way_to_simulator.stdout().strip()),
]

foreach layer : ['model', 'machine', 'cuda', 'host', 'source', 'ptx', 'libraries', 'findings', 'explore', 'replay']
  subdir(layer)
endforeach

simulator_options = {'c_args': simulator_flags, 'include_directories': simulator_includes}
simulator_core = static_library(
  'simulator-core',
  model_sources + machine_sources + cuda_sources + host_sources + ptx_sources + ptx_text_sources
  + libraries_sources + findings_sources + explore_sources,
  kwargs: simulator_options,
)

simulator_libc = static_library('simulator-libc', libc_sources, kwargs: simulator_options)

# A program meets the core through compiler hooks, or else only through its calls.
simulator_hooks = static_library(
  'simulator-hooks',
  hook_sources + source_sources + files('explore/linked_program.c'),
  kwargs: simulator_options,
)
check_main = static_library('check-main', 'explore/check_main.c', kwargs: simulator_options)
binary_main = static_library('binary-main', 'explore/binary_main.c', kwargs: simulator_options)
simulator_exports = files('exports')
