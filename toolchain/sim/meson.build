# The same sources as for the GPU, compiled for the host with every access instrumented.
sim_folder = root / 'simulator/source'
sim_link_flags = '@' + sim_folder / 'link.flags'

instrumented = [
  '-I' + sim_folder / 'include',
  kernel_flags,
  source_names_flag,
  simulator_names_flag,
  '-fdebug-prefix-map=@0@=.'.format(meson.project_build_root()),
  ['-Wall', '-Wextra', warnings, '-Wno-unknown-pragmas', get_option('werror') ? '-Werror' : []],
]

groups = {
  'bench': bench_host_sources + kernel_sources['bench'],
  'strategies': kernel_sources['plain'] + kernel_sources['dynamic'],
}

sim_objects = {}
foreach group, sources : groups
  compiled = []
  foreach source : sources
    is_cuda = source.endswith('.cu')
    compiler = is_cuda ? cxx : cc
    flags_file = sim_folder / compiler.get_id() + '.flags'
    compiled += custom_target(
      input: root / source,
      output: source.underscorify() + '.o',
      depfile: source.underscorify() + '.d',
      depend_files: flags_file,
      command: [
        compiler.cmd_array(),
        is_cuda ? ['-x', 'c++', '-std=c++20', '-fno-elide-constructors', '-include', 'cuda_runtime.h'] : '-std=gnu11',
        instrumented,
        ['@' + flags_file, '-c', root / source, '-MD', '-MF', '@DEPFILE@', '-o', '@OUTPUT@'],
      ],
    )
  endforeach
  sim_objects += {group: compiled}
endforeach
