# What every backend compiles, and how it finds the headers.
bench_host_sources = []
foreach name : bench_host_code
  bench_host_sources += 'bench' / name + '.c'
endforeach

kernel_sources = {}
foreach group, listed : {
  'bench': ['bench', bench_kernels],
  'plain': ['strategies', strategies],
  'dynamic': ['strategies', dynamic_strategies],
}
  sources = []
  foreach name : listed[1]
    sources += listed[0] / name + '.cu'
  endforeach
  kernel_sources += {group: sources}
endforeach

kernel_flags = []
foreach folder : ['include', 'strategies', 'bench', 'harness/include']
  kernel_flags += '-I' + root / folder
endforeach

# Results and findings name source files, and must not hold this machine's paths.
source_names_flag = '-ffile-prefix-map=@0@/='.format(root)
