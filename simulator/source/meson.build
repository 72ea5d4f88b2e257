source_sources = files(
  'abi.c',
  'executable.c',
  'front_end.c',
  'hooks.c',
  'libc.c',
  'shared_memory.c',
)
