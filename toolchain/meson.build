# What every backend compiles, and how it finds the headers.
bench_host_sources = []
foreach name : bench_host_code
  bench_host_sources += 'bench' / name + '.c'
endforeach

# A scenario's .cu files, its controls included, are compiled as one unit, since most of the work is in
# the headers and templates that they share. A group's units are {name: [source, include flags]}.
unite = find_program('cuda/unite')
kernel_units = {}
foreach group, listed : {
  'bench': ['bench', bench_kernels],
  'plain': ['strategies', strategies],
  'dynamic': ['strategies', dynamic_strategies],
  'toolkit': ['strategies', toolkit_strategies],
  'planted': ['tests', ['gpu/planted']],
}
  scenarios = {}
  foreach name : listed[1]
    scenario = name.split('/')[0]
    scenarios += {scenario: scenarios.get(scenario, []) + [root / listed[0] / name + '.cu']}
  endforeach

  units = {}
  foreach scenario, sources : scenarios
    name = group + '_' + scenario
    united = custom_target(output: name + '.cu', command: [unite, sources], depend_files: sources, capture: true)
    folder = root / listed[0] / scenario
    units += {name: [united, ['-I' + folder, '-I' + folder / 'broken']]}
  endforeach
  kernel_units += {group: units}
endforeach

kernel_flags = []
foreach folder : ['include', 'strategies', 'bench', 'harness/include']
  kernel_flags += '-I' + root / folder
endforeach

# Results and findings name source files, and must not hold this machine's paths.
source_names_flag = '-ffile-prefix-map=@0@/='.format(root)
build_names_flag = '-fdebug-prefix-map=@0@=.'.format(meson.project_build_root())
