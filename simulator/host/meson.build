host_sources = files(
  'call_stacks.c',
  'clocks.c',
  'conditions.c',
  'locks.c',
  'once.c',
  'pageable.c',
  'process.c',
  'threads.c',
  'unseen.c',
)
