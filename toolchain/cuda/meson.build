# Meson's own CUDA support misses header changes and cannot device-link in version 1.0, and nvcc as
# a linker rejects conda's flags. So nvcc only compiles, and the C compiler links.
describe = [find_program('describe'), nvcc]
toolkit = {}
foreach question : ['version', 'includes', 'libraries', 'architectures']
  answer = run_command(describe, question, get_option('gpu_architectures'), check: true).stdout()
  toolkit += {question: answer.strip() == '' ? [] : answer.strip().split('\n')}
endforeach
if toolkit['version'][0].version_compare('<12.4')
  error('CUDA Toolkit 12.4 or later is needed, but nvcc is', toolkit['version'][0])
endif
summary('CUDA Toolkit', toolkit['version'][0])
summary('GPU code', toolkit['architectures'])

toolkit_headers = []
foreach folder : toolkit['includes']
  toolkit_headers += ['-isystem', folder]
endforeach
cudart = declare_dependency(
  compile_args: toolkit_headers,
  dependencies: [
    cc.find_library('cudadevrt', dirs: toolkit['libraries']),
    cc.find_library('cudart_static', dirs: toolkit['libraries']),
    dependency('threads'),
  ],
  link_args: ['-lstdc++', '-ldl', '-lrt'],
)

host_sources = worker_device_sources + cuda_backend_sources
foreach source : bench_host_sources
  host_sources += files(root / source)
endforeach
cuda_host_code = static_library(
  'cuda_host_code',
  host_sources,
  include_directories: include_directories('../../bench', '../../include'),
  dependencies: [base, cudart.partial_dependency(compile_args: true)],
)

nvcc_for_target = [nvcc, toolkit['architectures'], '-Wno-deprecated-gpu-targets']
nvcc_compile = nvcc_for_target + ['-std=c++20', '-DNDEBUG', kernel_flags]
# nvcc passes these through a shell, and the folder's name may have a space in it.
foreach flag : ['-Wall', '-Wextra'] + warnings + ['"@0@"'.format(source_names_flag)]
  nvcc_compile += ['-Xcompiler', flag]
endforeach
if get_option('werror')
  nvcc_compile += ['-Werror', 'all-warnings', '-Xcompiler', '-Werror']
endif

optimized = ['-O3', '-lineinfo']
unoptimized = ['-O0', toolkit['version'][0].version_compare('>=12.9') ? '-Ofc=max' : '-Xptxas=-O0']
whole = ['-c', get_option('gpu_optimization') ? optimized : unoptimized]
# Unoptimized device functions take more registers than the kernels' launch bounds allow, and so do not link.
relocatable = ['-dc', get_option('gpu_optimization') ? optimized : '-O0']
under_stress = ['-include', 'common/stress.cuh']
# A worker's kernels, as [units, flags]. Ninja starts them in this order, so the longest come early.
groups = {
  'bench': [kernel_units['bench'], whole],
  'cuda': [kernel_units['static'], whole],
  'stress': [kernel_units['static'], whole + under_stress],
  'cuda-dynamic': [kernel_units['dynamic'], relocatable],
  'stress-dynamic': [kernel_units['dynamic'], relocatable + under_stress],
  'planted': [kernel_units['planted'], whole],
}

cuda_objects = {}
cuda_units = {} # those of the timed worker, by name
foreach group, recipe : groups
  compiled = []
  foreach name, unit : recipe[0]
    compiled += custom_target(
      input: unit[0],
      output: f'@group@-@name@.o',
      depfile: f'@group@-@name@.d',
      command: [nvcc_compile, recipe[1], unit[1], '@INPUT@', '-MD', '-MF', '@DEPFILE@', '-o', '@OUTPUT@'],
    )
    if group in ['bench', 'cuda']
      cuda_units += {name: compiled[-1]}
    endif
  endforeach
  if recipe[1].contains('-dc')
    compiled += custom_target(
      input: compiled,
      output: group + '-link.o',
      command: nvcc_for_target + ['-dlink', '@INPUT@', '-lcudadevrt', '-o', '@OUTPUT@'],
    )
  endif
  cuda_objects += {group: compiled}
endforeach
