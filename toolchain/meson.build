# What every backend compiles, and how it finds the headers.
bench_host_sources = []
foreach name : bench_host_code
  bench_host_sources += 'bench' / name + '.c'
endforeach

# nvcc spends most of its time on headers, so many .cu files are compiled as one unit. A file goes into
# the unit that is named for its first folder, or else into `rest`. A group's units are {name: [source, include flags]}.
unite = find_program('cuda/unite')
kernel_units = {}
foreach group, listed : {
  'bench': ['bench', bench_kernels, ['pipeline']],
  'plain': ['strategies', strategies, ['stream', 'pipeline']],
  'toolkit': ['strategies', toolkit_strategies, []],
  'static': ['strategies', strategies + toolkit_strategies, ['stream', 'pipeline']],
  'dynamic': ['strategies', dynamic_strategies, []],
  'planted': ['tests', ['gpu/planted'], []],
}
  members = {}
  foreach name : listed[1]
    unit = name.split('/')[0] in listed[2] ? name.split('/')[0] : 'rest'
    members += {unit: members.get(unit, []) + [root / listed[0] / name + '.cu']}
  endforeach

  units = {}
  foreach unit, sources : members
    name = group + '_' + unit
    folders = []
    foreach source : sources
      folders += '-I' + fs.parent(source) in folders ? [] : '-I' + fs.parent(source)
    endforeach
    united = custom_target(output: name + '.cu', command: [unite, sources], depend_files: sources, capture: true)
    units += {name: [united, folders]}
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
