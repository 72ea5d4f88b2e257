subdir('instructions/arithmetic')

ptx_sources = arithmetic_sources + files(
  'modules.c',
)
