explore_sources = files(
  'check_main.c',
  'diagnosis.c',
  'explore.c',
  'hang_wording.c',
  'phrases.c',
  'progress.c',
  'race_advice.c',
  'runner.c',
  'symbols.c',
  'wording.c',
)
