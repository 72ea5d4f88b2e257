def figure:
  if . == null then "" elif . == 0 then "0" else
    pow(10; [2 - (fabs | log10 | floor), 0] | max) as $scale | (. * $scale | round) / $scale | tostring
  end;
def line: "| " + join(" | ") + " |";
def table($head): ($head | line), ($head | map("---") | line), (.[] | line), "";
def card: .environment.gpu | split(" ")[1];
def origin: "`\(.environment.command)` on an \(card)";
def command: origin, "";
def passes($scenario): [.cases[] | select(.scenario == $scenario and .verdict == "pass")];
def fastest_first: sort_by([.other_contract, .us_per_datum.median]);
def us: .us_per_datum.median;
def name: (if .is_yardstick then .strategy else "`\(.strategy)`" end) + (if .other_contract then " (\(.other_contract))" else "" end);
def us_of($strategy; condition): first(.cases[] | select(.strategy == $strategy and (.axes | condition)) | us);

def p50: .latency_us.p50;
def case($scenario; $strategy; condition): first(passes($scenario)[] | select(.strategy == $strategy and (.axes | condition)));
def case($scenario; $strategy): case($scenario; $strategy; true);

# A row for each strategy, and a column for each value of the axis.
def along($scenario; $axis; heading; cell):
  passes($scenario) | (map(.axes[$axis]) | unique) as $values
  | group_by(.strategy) | sort_by(.[0] | [.other_contract, us])
  | map(. as $cases | [.[0] | name] + ($values | map(. as $value | first(($cases[] | select(.axes[$axis] == $value) | cell), ""))))
  | table(["Strategy"] + ($values | map(heading)));

def competitor_lost: .metrics["competitor lost %"] | if . then " (\(. * 10 | round / 10 + 0)%)" else "" end;
def by_isolation:
  command,
  (.cases |= map(.strategy += " isolation=" + (.axes.isolation // "none"))
   | along("stream"; "competitor"; . // "none"; "\(p50 | figure) / \(.latency_us.p99 | figure)" + competitor_lost));
def as_cublas($workload): .cases[] | .strategy = "cuBLAS in a graph" | .is_yardstick = true | .axes.workload = $workload;

def with_bandwidth: along("pipeline"; "workload"; "`\(.)`"; "\(us | figure) (\(.metrics["% of bandwidth"] | figure)%)");

def beside_torch:
  .folder as $in | [$torch | scan("\($in)/\\S+ ([0-9.]+)")[0] | tonumber | figure]
  | "The transformer's model under torch.compile, in a CUDA graph on that card, took \(.[0]) us with cuBLAS's products, and \(.[1]) us with Inductor's own, tuned: `python3 bench/pipeline/baselines/transformer.py`.", "";

def by_blocks($scenario): command, along($scenario; "blocks"; "\(.) blocks"; us | figure);
def bytes: if . >= 1048576 then "\(. / 1048576) MiB" elif . >= 1024 then "\(. / 1024) KiB" else "\(.) B" end;

def ns: us * 1000;
def with_latency($scenario; $datum):
  passes($scenario) | fastest_first
  | map([name, (if $scenario == "queue" then ns else us end | figure), (.latency_us.p50 | figure), (.latency_us.p99 | figure), (.host_us_per_datum | select($scenario != "queue") | figure), .progress])
  | table(["Strategy", "\(if $scenario == "queue" then "ns" else "us" end)/\($datum)", "p50 us", "p99 us", ("Host us" | select($scenario != "queue")), "Progress"]);

def verdict_of($control):
  any(.cases[]; .source == $control) as $has_run
  | [.cases[] | select(.source == $control and .verdict != "pass" and .verdict != "skipped")]
  | if length == 0 then (if $has_run then "missed" else "not run" end)
    elif .[0].tool then
      (map(select(.message | test("log: ")) | .tool) | join(", ")) as $tools
      | if $tools == "" then "missed; the run itself: \(.[0].verdict)" else "**\($tools)**" end
    else "**\(.[0].verdict)**" + (if .[0].seconds then " in \(.[0].seconds * 10 | ceil / 10) s" else "" end)
    end;

# The runs of each GPU by name. A run that the first GPU lacks comes from the next.
(reduce inputs as $file ({}; (input_filename | split("/")) as $path | .[$path[1]][if $path | length > 3 then $path[2] else "usual" end] = $file + {folder: ($path[:-1] | join("/"))}))
  as $gpus | [$folders | split(" ")[] | $gpus[ltrimstr("results/")]] as $measured | ($folders | split(" ")[0]) as $folder
| ($measured + [$gpus.simulator] | reverse | add) as $runs
| $runs.usual as $run | $runs["barrier-blocks"] as $blocks | $runs["barrier-applications"] as $applications
| def plot($name; $title): ($name | split("/")) as [$in, $file] | "![\($title)](../\($runs[$in].folder)/\($file).png)", "";
"# Results", "",
"<!-- scripts/tables writes this page from the files in results/. -->", "",
"`scripts/measure` made these, on \($measured | map(first(.[]).environment | "an \(.gpu) with driver \(.driver) and toolkit \(.toolkit)") | join(", and on ")).",
"Times are medians, in microseconds unless a table says otherwise; the intervals and plots are in [results/](../results), and [Method](method.md) says how they are taken.",
"A table with no command of its own comes from \($run | origin). Its floors were \($run.floors_us.host_round_trip | figure) us to the host and back, \($run.floors_us.host_mebibyte | figure) us for 1 MiB on the bus, and \($run.floors_us.block_to_block | figure) us from block to block.",
"",

"## program", "",
"The [example programs](../examples/programs), unchanged, in us/step. Each strategy left the memory as the program's own step did, bit for bit.", "",
([("solver", "decode", "decode-layer", "stencil", "resnet", "gpt2", "compiled-decode") as $name | $runs["program-" + $name]
  | def own($way): .folder as $in | [$own_times | scan("\($in)/own.txt:\($way) \\D*([0-9.]+)")[0] | tonumber] | sort | .[length / 2 | floor];
    {name: "`\($name)`", step: .scenarios.program.step, origin: origin, us: (INDEX(passes("program")[]; .strategy) | map_values(us)),
     plain: own("plain"), by_hand: own("graph"), launcher: own("launcher"), seconds: own("seconds")}]
 | def ratio($over; $under): if $over and $under then "\($over / $under | figure) x" else "" end;
   (if all(.step.spread_bits == 0) then empty else error("a step differs from replay to replay") end),
   (map([.name, (.step.kernels, .us["as-written", "relaunch", "graph", "graph-pdl"] | figure), ratio(.us["as-written"]; [.us[]] | min), ratio(.us.graph; .us["graph-pdl"])])
    | table(["Program", "Kernels", "`as-written`", "`relaunch`", "`graph`", "`graph-pdl`", "Best over `as-written`", "`graph-pdl` over `graph`"])),
   "What each program prints of its own time: with no gpusync; with its step captured by hand or by `torch.cuda.graph`; and with that graph under `gpusync pdl`.", "",
   (map([.name, (.plain | figure), ratio(.us["as-written"]; .plain), (.by_hand | figure), ratio(.us.graph; .by_hand), (.launcher | figure), ratio(.by_hand; .launcher)])
    | table(["Program", "Plain", "`as-written` over that", "Its own graph", "`graph` over that", "Under the launcher", "The launcher's gain"])),
   (.[] | "- \(.name): \(.origin), in \(.seconds) s"), ""),
plot("program-compiled-decode/program-comparison"; "A torch.compile decode under each strategy"),

"## The fast paths", "",
"Each ratio is within one run. Those of `stream` depend as much on the host's processor as on the GPU.", "",
([["`stream/tagged`: p50 latency over the floor", ($run | card, (case("stream"; "tagged") | p50) / .floors_us.host_round_trip)],
  ["`stream/tagged`: p99 latency over the floor", ($run | card, case("stream"; "tagged").latency_us.p99 / .floors_us.host_round_trip)],
  ["`stream/tagged` at depth 16: times as fast as `relaunch`", ($runs["stream-depth"] | card, (case("stream"; "relaunch") | us) / (case("stream"; "tagged") | us))],
  ["`stream/grid-sync`, 16 MiB pinned and read once: % of `cudaMemcpyAsync`", ($runs["stream-frames"] | card, case("stream"; "grid-sync"; .events == 1048576).metrics["% of memcpy"])],
  ((["one block an SM", 0], ["full occupancy", -1]) as [$size, $at]
   | def gain($strategy): ([.cases[].axes.blocks] | unique[$at]) as $count | us_of("grid-sync"; .blocks == $count) / us_of($strategy; .blocks == $count);
     ["`barrier/sharded` at \($size): times as fast as `grid-sync`", ($runs["barrier-blocks"] | card, gain("sharded"))],
     ["`barrier/cluster` at \($size): the same", ($runs["barrier-blocks"] | card, gain("cluster"))],
     ["`barrier/dataflow` at \($size): the same, on `stencil`", ($runs["barrier-stencil"] | card, gain("dataflow"))]),
  ["`queue/block-roles`: items a second, over those of `events-graph`", ($run | card, (case("queue"; "events-graph") | us) / (case("queue"; "block-roles") | us))],
  ["`queue/block-roles`: times lower latency than `events-graph`", ($run | card, (case("queue"; "events-graph") | p50) / (case("queue"; "block-roles") | p50))],
  ["`queue/cluster`: times lower latency than `block-roles`", ($run | card, (case("queue"; "block-roles") | p50) / (case("queue"; "cluster") | p50))],
  ["`lock/delegation` on `counter`: times as fast as `semaphore`", ($runs["lock-counter"] | card, us_of("semaphore"; true) / us_of("delegation"; true))],
  ["`lock/atomic-add`, which is no lock: the same", ($runs["lock-counter"] | card, us_of("semaphore"; true) / us_of("atomic-add"; true))]]
 | map(.[2] |= figure) | table(["", "GPU", "Ratio"])),
($runs["stream-depth"] | command),

"## stream", "", ($run | with_latency("stream"; "packet")),

"### Against packet size", "", "p50 latency of frames that arrive in pinned memory, a slice to each block. A bold figure was read in place.", "",
($runs["stream-frames"] | command, . as $frames | .floors_us as $floors
 | along("stream"; "events"; . * 16 | bytes; if .axes.transport == "in-place" then "**\(p50 | figure)**" else p50 | figure end)
   as $line | if $line == "" then
     (["Two round trips + the bytes"] + ([$frames.cases[].axes.events] | unique | map(2 * $floors.host_round_trip + . / 65536 * $floors.host_mebibyte | figure)) | line), ""
   else $line end),
plot("stream-frames/stream-latency-by-events"; "Latency against the size of pinned slices"),
"The same by transport:", "",
($runs["stream-transports"] | command, (.cases |= map(.strategy += " " + .axes.transport) | along("stream"; "events"; . * 16 | bytes; p50 | figure))),
"us/packet at 1 MiB, with each copy before its kernel or beside the kernel before it:", "",
($runs["stream-overlap"] | command, along("stream"; "copies"; .; us | figure)),
"p50 latency of pageable packets, which every block reads whole. From 256 KiB this is mostly the host's `memcpy`.", "",
($runs["stream-sizes"] | command, (.cases |= map(select(.axes.events | log2 % 4 == 0)) | along("stream"; "events"; . * 16 | bytes; p50 | figure))),
plot("stream-sizes/stream-latency-by-events"; "Latency against the size of pageable packets"),

"### Against work", "", "p50 latency:", "",
($runs["stream-work"] | command, along("stream"; "work"; "\(. / 1000) us"; p50 | figure)),
plot("stream-work/stream-latency-by-work"; "Latency against work"),

"### Against offered rate", "", "p50 latency, and the share of packets that missed the deadline. Past a strategy's capacity the backlog only grows.", "",
($runs["stream-rates"] | command, along("stream"; "rate"; "\(. / 1000) kHz"; "\(p50 | figure) (\(1000 * .deadline.misses / .deadline.count | round / 10)%)")),
plot("stream-rates/stream-latency-by-rate"; "Latency against offered rate"),
plot("stream-rates/stream-misses-by-rate"; "The share of misses against offered rate"),
($runs["stream-stall"] | "A stall of the host shows in every packet that it delays: in \(origin), the longest run of misses was \(case("stream"; "tagged").deadline.longest_run) packets for `tagged` and \(case("stream"; "relaunch").deadline.longest_run) for `relaunch`.", ""),

"### Sharing the GPU", "", "p50 latency beside a competitor, and the throughput that the competitor lost:", "",
($runs["stream-competitor"] | command,
 along("stream"; "competitor"; .; (p50 | figure) + competitor_lost)),
"p50 / p99 latency beside a stream of ordinary kernels, and the throughput that those lost:", "",
($runs["stream-isolation"] | by_isolation),
"The same with enough packets for a steady p99. In a partition, as with no competitor, most of the tail is the host being interrupted:", "",
($runs["stream-partition"] | by_isolation),
"The backoff trade-off:", "",
($runs["stream-backoff"] | command,
 (.cases | group_by(.axes.pause) | map((INDEX(.axes.pollers)) as $by
    | [(.[0].axes.pause / 1000 | tostring), ($by.one.metrics["pause achieved ns"] / 1000 | figure),
       ($by.one, $by.all | (p50 | figure), "\(.metrics["competitor lost %"] * 10 | round / 10)%")])
  | table(["Pause asked, us", "Achieved", "One block polls: p50", "Competitor lost", "All poll: p50", "Competitor lost"]))),
plot("stream-backoff/stream-competitor-lost-by-pause"; "The competitor's loss against the pause"),

"## pipeline", "", "On `optics`:", "",
($run | .cases += [$runs["pipeline-cublas-optics"] | as_cublas("optics")] | with_latency("pipeline"; "frame")),
"![One frame of optics under each strategy](../\($folder)/pipeline-timeline.png)", "",
"us/frame, and the share of the GPU's bandwidth:", "",
($runs["pipeline-decode"] | command,
 (.cases += [("decode", "decode-small") as $workload | $runs["pipeline-cublas-" + $workload] | as_cublas($workload)]
  | with_bandwidth)),
"The cuBLAS rows come from:", "",
($runs["pipeline-cublas-" + ("optics", "decode", "decode-small")] | "- \(origin)"), "",
($runs["pipeline-decode"] | beside_torch),
($measured[1:][]["pipeline-decode"] // empty | command, with_bandwidth, beside_torch),
"### The solver", "", "us for each solution. The yardstick is a graph of one lap, with the host testing for convergence.", "",
($runs["pipeline-solver", "pipeline-solver-host"] | command),
(($runs["pipeline-solver-host"].cases[0] | .strategy = "The host tests" | .is_yardstick = true) as $host
 | $runs["pipeline-solver"] | .cases += [$host] | passes("pipeline") | fastest_first
 | map([name, (us | figure), "\(($host | us) / us | figure) x"]) | table(["Strategy", "us/frame", "Over the yardstick"])),
"### The beamformer", "", "p50 latency of the example, as unchanged kernels and as device functions:", "",
($runs["pipeline-as-written", "pipeline-staged"] | command),
({cases: [("as-written", "staged") as $form | $runs["pipeline-" + $form].cases[] | .axes.form = $form]} | along("pipeline"; "form"; .; p50 | figure)),
([$served | scan("([0-9.]+) us p50")[0] | tonumber] | sort
 | "Its CMake project, built against an installed copy and running `tagged`, took \(.[length / 2 | floor] | figure) us: the median of \(length) runs."), "",

"### The lease", "",
"Latency with the default lease and with an unlimited one. The range is that of p99 from process to process.", "",
($runs["pipeline-lease-optics", "pipeline-lease-staged"] | command,
 (.cases |= map(.axes.lease = if .axes.lease == "unlimited" then "Unlimited" else "Default" end)
  | along("pipeline"; "lease"; "\(.): p50 / p99"; "\(p50 | figure) / \(.latency_us.p99 | figure) (\(.latency_us.process_p99s | "\(min | figure) to \(max | figure)"))"))),
($runs["pipeline-lease-long"] | . as $long | case("pipeline"; "tagged") // error("the long run did not pass")
 | "\($long | origin) checked every output of \(.checked / 1e6 | figure) million frames under the default lease, over \(.axes.frames * us / 1e6 | figure) s."), "",

"## barrier", "", "us/round on `exchange`:", "", ($blocks | by_blocks("barrier")),
plot("barrier-blocks/barrier-time-by-blocks"; "us/round against blocks"),
"us/round with 2 us of work in every block, one block that is 2 us late, or both:", "",
($runs["barrier-work"] | command,
 (.cases |= map(.axes.extras = (if .axes.work > 0 then 1 else 0 end) + (if .axes.straggle > 0 then 2 else 0 end))
  | along("barrier"; "extras"; ["Neither", "Work", "Straggler", "Both"][.]; us | figure))),
"us/round on `stencil`:", "", ($runs["barrier-stencil"] | by_blocks("barrier")),
"### Beside Xiao and Feng", "",
"Their lock-free barrier is `flag-array`, and their explicit and implicit CPU synchronization are `relaunch`, awaited and queued.",
"Their figures are from the abstract of the 2010 paper. Here the three applications have one element a thread, so a round is",
"nearly all synchronization, and `flag-array` has fences that the paper's version lacks.", "",
($applications | command),
($applications | [
  ["Times as fast as awaited launches", "8.4", (us_of("relaunch"; .workload == "exchange" and .launches == "awaited") / us_of("flag-array"; .workload == "exchange") | figure)],
  ["Times as fast as queued launches", "4.0", (us_of("relaunch"; .workload == "exchange" and .launches == "queued") / us_of("flag-array"; .workload == "exchange") | figure)],
  ((["fft", 10], ["smith-waterman", 26], ["bitonic", 40]) as [$workload, $gain]
   | ["Time saved on `\($workload)`, against queued launches", "\($gain)%",
      "\(100 - 100 * us_of("flag-array"; .workload == $workload) / us_of("relaunch"; .workload == $workload and .launches == "queued") | round)%"])
] | table(["The lock-free barrier", "2010", "Here"])),
"It was the paper's fastest barrier. On an \($run | card), with one block an SM, it is now number \($run | passes("barrier") | map(select(.other_contract | not)) | fastest_first | map(.strategy) | "\(index("flag-array") + 1) of \(length)").", "",

"## queue", "", ($run | with_latency("queue"; "item")),
"ns/item with 2 us of work for each:", "",
($runs["queue-uneven"] | command, along("queue"; "workload"; .; ns | figure)),

"## lock", "", "On `jobs`:", "",
($run | passes("lock") | map(select(.axes.workload == "jobs")) | fastest_first
 | map([name, (us | figure), (.metrics["longest wait us"] | figure), "\(.metrics["fewest jobs"]) to \(.metrics["most jobs"])"])
 | table(["Strategy", "us/job", "Longest wait us", "Jobs a block"])),
"ns/job on `counter`:", "", ($runs["lock-counter"] | command, along("lock"; "blocks"; "\(.) blocks"; ns | figure)),

"## Do the intervals hold?", "",
([$run, $runs["selection-" + ("1", "2")]] as $three
 | [$three[].cases[] | select(.verdict == "pass") | "\(.scenario)/\(.strategy)" as $case
    | (.us_per_datum | {key: $case, low, high}), (.latency_us // empty | {key: "\($case) p50", low: .p50_low, high: .p50_high})]
 | [group_by(.key)[] | . as $same | range(length) as $one | range($one) as $other
    | $same[$one].low <= $same[$other].high and $same[$other].low <= $same[$one].high]
 | "The same cases were timed among different neighbours on an \($three[0] | card), by \($three | map("`\(.environment.command)`") | join(", ")). Of \(length) pairs of one case's intervals, \(map(select(.)) | length) overlap."), "",

"## A soak, and forced hangs", "",
($runs.soak | select(.complete and .cases[0].verdict == "pass") // error("the soak did not pass")
 | "\(origin) checked \(.cases[0].checked / 1e9 | figure) billion items in \(.cases[0].trials) trials of random shapes, with no finding."),
([$memory | scan("\n\\d+ (\\S+) (\\S+)") | map(tonumber)] | transpose | map([min, max] | map(figure) | unique | join(" to "))
 | "Read every 20 seconds, the supervisor's resident memory was \(.[0]) MiB, and the worker's \(.[1]) MiB."), "",
($runs.hangs | select(.complete) // error("the run of hangs is incomplete")
 | "Meanwhile, on the same GPU, `\(.environment.command)` forced \(.cases | map(select(.verdict == "hang")) | length) hangs in a row."
   + " Its results hold every one, and the verdict of the sound case that followed them was `\(.cases[-1].verdict)`."),
($afterwards | capture("left: (?<workers>\\d+)(?s:.*), (?<used>\\d+ MiB)")
 | "Once both runs had ended, \(.workers) workers were left, and \(.used) of the GPU's memory was in use."), "",

"## Checking a running program", "",
(first($folders | split(" ")[] | select("\(.)/commands/" | inside($commands))) as $in
 | "From `scripts/measure-commands \($in)/commands`, on an \($in | ltrimstr("results/") | ascii_upcase). Up to eight programs shared the GPU, so the seconds are generous.", "",
 def rows($part): [$commands | scan("\($in)/commands/\($part).txt:(.*)")[0] | split(" ")][1:];
 def verdict: {"0": "pass", "1": "**caught**", "3": "no answer"}[.];
 "[PyTorch scripts](../tests/programs/python/sound.py) under `gpusync check --`, at a realistic size and at one where every block is simulated:", "",
 (rows("sound") | map(["`\(.[0])`", .[3], (.[1] | verdict), .[2], (.[4] | verdict)]) | table(["Script", "Kernels", "Verdict", "Seconds", "When small"])),
 "[Faults planted](../tests/programs/python/faults.py) in Triton, CuPy and extension kernels:", "",
 (rows("planted") | map(["`\(.[0])`", .[1], (.[2] | verdict), .[3], (.[4] | verdict)]) | table(["Fault", "At", "`check`", "Names that line", "Mended"])),
 "[A PyTorch script with two streams](../tests/programs/python/streams.py) under `gpusync stress --`:", "",
 (rows("streams") | map(["`\(.[0])`", (.[1] | verdict), .[2]]) | table(["Call left out", "Verdict", "Seconds"])),
 (rows("faulty") | def count(condition): map(select(condition)) | length;
  "Of \(length) faulty programs, built by nvcc with `-lineinfo`, \(count(.[1] != "0")) failed a plain run. compute-sanitizer objected to \(count(.[2] != "-")), and `check --` to \(count(.[3] == "1")).",
  "Four runs of `stress --` broke \(count(.[1] == "0" and .[4] == "1")) that a plain run had passed. Of the mended programs, \(count(.[5] == "1" or .[6] == "1")) failed either command, and `check --` had no answer for \(count(.[5] == "3")).",
  "`check --` also fails a program that fails or hangs on the GPU. One that hangs was not run under the sanitizer. `stress --` has no answer where its own plain run fails.", "",
  (map(["`\(.[0])`", ({"0": "pass", "124": "**hangs**"}[.[1]] // "**fails**"), (.[2] | if . == "-" then "" else gsub(","; ", ") end), (.[3], .[4] | verdict)])
   | table(["Program", "Plain run", "compute-sanitizer", "`check --`", "`stress --`"])))),

"## Which check catches what", "",
(if all($runs.stress.cases[], $runs.sanitize.cases[]; .verdict == "pass" or .verdict == "skipped") then empty else error("a sound strategy did not pass") end),
"Every sound strategy passed \($runs.stress | origin), with \([$runs.stress.cases[].checked] | add / 1e6 | floor) million data in all, and \($runs.sanitize | origin) under every tool that supports it.", "",
($runs["stress-models", "sanitize-models"]
 | "\(origin): \([.cases[] | select(.verdict == "pass")] | length) cases passed"
   + ([.cases[] | select(.verdict != "pass" and .verdict != "skipped") | "`\(.strategy)` on `\(.axes.workload)` under \(.tool)"]
      | if length > 0 then ". These [failed](finding-bugs.md#compute-sanitizer): \(join("; "))." else "." end), ""),
"Each control under a plain run, stress on the GPU, all four sanitizer tools, and the simulator. A sanitizer column that says",
"\"the run itself\" means that no tool objected, and the scenario's own check did.", "",
($runs["controls-run", "controls-stress", "controls-sanitize", "controls"] | "- `\(.environment.command)`: \(.environment.gpu), \(.environment.date[:10])"), "",
([$runs.controls.cases[] | .source as $control
  | ["`\(.scenario)/\(.strategy)`"] + [$runs["controls-run", "controls-stress", "controls-sanitize", "controls"] | verdict_of($control)]]
 | table(["Control", "Plain run", "GPU stress", "compute-sanitizer", "Simulator"]))
