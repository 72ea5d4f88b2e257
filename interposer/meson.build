way_to_root = run_command('realpath', '-ms', '--relative-to', meson.project_build_root(), root, check: true).stdout().strip()

# What is loaded into users' processes links only libc, and shows only the calls that it takes over.
# lookup.c needs its tail call, so it is optimized in any build.
in_process = {
  'include_directories': include_directories('..', '../bench', '../harness/include', '../include'),
  'c_args': [toolkit_headers, '-fmacro-prefix-map=@0@/='.format(way_to_root), '-Wno-format-truncation'],
  'gnu_symbol_visibility': 'hidden',
  'override_options': ['optimization=2'],
}

interposer = static_library(
  'interposer',
  'driver.c',
  'edited_kernels.c',
  'graph_nodes.c',
  'instances.c',
  'lookup.c',
  'modules.c',
  'nvrtc.c',
  'observation.c',
  'support.c',
  ptx_edit_sources,
  ptx_text_sources,
  kwargs: in_process,
)

# Only for a library that observes the program's work.
observed_calls = static_library(
  'observed-calls',
  'allocations.c',
  'call_sites.c',
  'calls/copies.c',
  'calls/launches.c',
  'calls/marks.c',
  'calls/memory.c',
  'calls/streams.c',
  'calls/unreplayable.c',
  'shared_folder.c',
  kwargs: in_process,
)

checking = static_library(
  'checking',
  'checking/agreement.c',
  'checking/offers.c',
  'checking/recorder.c',
  'checking/tensor_maps.c',
  'checking/watching.c',
  recording_sources,
  kwargs: in_process,
)
stressing = static_library(
  'stressing',
  'stressing/chosen_delays.c',
  'stressing/kernels.c',
  'stressing/streams.c',
  'stressing/watching.c',
  kwargs: in_process,
)
