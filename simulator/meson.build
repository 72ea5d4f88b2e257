# It needs no library but libc, since `gpusync check` links it into users' programs.
simulator_includes = include_directories('..', 'source/include')

# Findings walk the frame pointers, and leave out the lines of files that are named so.
simulator_names_flag = '-fdebug-prefix-map=@0@=<simulator>'.format(meson.current_source_dir())
way_to_simulator = run_command(
  'realpath', '-ms', '--relative-to', meson.project_build_root(), meson.current_source_dir(),
  check: true,
)
simulator_flags = [
  '-fno-omit-frame-pointer',
  '-fno-optimize-sibling-calls',
  '-fno-pie',
  '-U_FORTIFY_SOURCE',
  '-fdebug-prefix-map=@0@=<simulator>'.format(way_to_simulator.stdout().strip()),
]

model_sources = files(
  'model/access_set.c',
  'model/arena.c',
  'model/clock.c',
  'model/fence_order.c',
  'model/order.c',
  'model/races.c',
  'model/shadow.c',
  'model/values.c',
)

simulator_sources = model_sources + files(
  'machine/accesses.c',
  'machine/atomics.c',
  'machine/barriers.c',
  'machine/budget.c',
  'machine/copies.c',
  'machine/dispatcher.c',
  'machine/entry.c',
  'machine/fiber.c',
  'machine/findings.c',
  'machine/grids.c',
  'machine/hangs.c',
  'machine/memory.c',
  'machine/mixed_sizes.c',
  'machine/operations.c',
  'machine/schedule.c',
  'machine/scheduler.c',
  'machine/sites.c',
  'machine/spinning.c',
  'machine/state.c',
  'machine/warps.c',
  'runtime/allocations.c',
  'runtime/captures.c',
  'runtime/device.c',
  'runtime/errors.c',
  'runtime/events.c',
  'runtime/graphs.c',
  'runtime/host_buffers.c',
  'runtime/kernels.c',
  'runtime/program_end.c',
  'runtime/state.c',
  'runtime/streams.c',
  'runtime/transfers.c',
  'source/abi.c',
  'source/executable.c',
  'source/front_end.c',
  'source/hooks.c',
  'source/libc.c',
  'source/shared_memory.c',
  'explore/check_main.c',
  'explore/diagnosis.c',
  'explore/explore.c',
  'explore/hang_wording.c',
  'explore/phrases.c',
  'explore/race_advice.c',
  'explore/runner.c',
  'explore/symbols.c',
  'explore/wording.c',
)
