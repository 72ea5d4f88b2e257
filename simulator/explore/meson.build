explore_sources = files(
  'binutils.c',
  'check.c',
  'diagnosis.c',
  'explore.c',
  'hang_wording.c',
  'phrases.c',
  'progress.c',
  'race_advice.c',
  'runner.c',
  'stacks.c',
  'symbols.c',
  'wording.c',
)
