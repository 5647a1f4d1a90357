"""The overhead, memory and trace size that the layer is held to."""

import json
import statistics
import subprocess
import tempfile
from dataclasses import replace

import measure
from cases import ratios, workload_case
from measure import DEFAULT, FLOOR, FLOOR_STATISTICS, NO_LAYER, layer
from simulation import gpu_variables, script_text
from small_buffers import resets_and_copies, small_batch
from tables import print_table, target_row
from vklap_test import VKLAP, Process, driver, program

RATIO = "{:.2f}x"
TIMES_ONLY, EACH_DRAW = layer("pipeline", False), layer("draw", False)

# Title: the workload, the layer's variant, what it is held against, and the must and the goal.
OVERHEADS = {
    "Draws at default settings, against no layer": ("draws", DEFAULT, NO_LAYER, 1.35, 1.15),
    "Draws timed alone, against the floor": ("draws", EACH_DRAW, FLOOR, 1.4, 1.15),
    "Labelled draws, against the floor": ("labels", TIMES_ONLY, FLOOR, 2, 1.4),
    "Dispatches, against the floor": ("dispatches", TIMES_ONLY, FLOOR, 1.6, 1.25),
    "Tiny submits, against the floor": ("submits", TIMES_ONLY, FLOOR, 4, 2),
    "A pipeline change every draw, with statistics, against the floor": (
        "switches",
        DEFAULT,
        FLOOR_STATISTICS,
        2,
        1.25,
    ),
}


def collector_figure(case, options):
    try:
        if options.quick:
            raise measure.Unavailable("callgrind is slow")
        return [measure.collector_instructions(replace(case, frames=1))]
    except measure.Unavailable as reason:
        return str(reason)


def verified(check, line_start, choose):
    """One figure from those lines of `vklap verify`, or the reason that there is none."""
    if driver().software:
        return "needs a GPU"
    command = [VKLAP, "verify", "--device=0", f"--only={check}", "--format=json"]
    lines = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    medians = [line["median"] for line in lines if line["line"].startswith(line_start)]
    found = [median for median in medians if median is not None]
    return [choose(found)] if found else "see vklap verify"


def simulated_batch():
    """The resets or the copies, whichever are more. Only the simulated GPU can count them."""
    with tempfile.TemporaryDirectory(prefix="vklap-bench-") as root:
        files = {"script": script_text(small_batch(range(12)))}
        command, env = program("sim_player", "script"), gpu_variables(log_stream=1)
        return [max(resets_and_copies(Process(command, root, files=files, env=env).finish()))]


def overhead_row(title, cases, values, limits, options):
    """Where the must lies within the spread of the times, instruction counts decide."""
    row = target_row(title, values, RATIO, *limits)
    low, _, high = statistics.quantiles(values, n=4) if len(values) >= 4 else (0, 0, 0)
    is_close = low <= limits[0] <= high
    if is_close or options.instructions:
        try:
            ours, theirs = map(measure.recording_instructions, cases)
        except measure.Unavailable:
            return row
        row[1] += f"; {RATIO.format(ours / theirs)} in instructions"
        if is_close:
            row[-1] = target_row(title, [ours / theirs], RATIO, *limits)[-1]
    return row


def targets(options):
    def pair(name, variant, base, scale=1):
        return [workload_case(name, each, scale * options.scale) for each in (variant, base)]

    overheads = {title: pair(*row[:3]) for title, row in OVERHEADS.items()}
    first = default, plain = pair("draws", DEFAULT, NO_LAYER)
    threads, larger = pair("threads", DEFAULT, NO_LAYER), pair("draws", DEFAULT, NO_LAYER, 10)
    timed_draws, submits = pair("draws", EACH_DRAW, FLOOR)[0], pair("submits", TIMES_ONLY, FLOOR)[0]
    cases = [case for both in (*overheads.values(), threads, larger) for case in both]
    rounds = measure.interleave(cases, options.rounds)

    def growth(cases):
        return [a / b for a, b in zip(ratios(rounds, *cases), ratios(rounds, *first))]

    draws = timed_draws.items * (timed_draws.frames + measure.WARM_UP_FRAMES)
    trace_bytes = [each[timed_draws].trace_bytes / draws for each in rounds]
    memory_mib = [(each[default].peak_kib - each[plain].peak_kib) / 1024 for each in rounds]
    added_calls = [max(int(each[submits].facts["added_submits"]) for each in rounds)]
    slowdown = verified("cost", "cost, game, default", lambda found: found[0])
    error = verified("timers", "by hand", lambda found: max(map(abs, found)))
    # fmt: off
    others = [
        ("Submit calls that the layer adds", added_calls, "{:.0f}", 0, 0),
        ("Resets, and copies, for a batch of 12 small buffers", simulated_batch(), "{:.0f}", 6, 3),
        ("Collector instructions per timed draw",
         collector_figure(timed_draws, options), "{:,.0f}", 400, 200),
        ("Trace bytes per timed draw, without statistics", trace_bytes, "{:.1f}", 60, 45),
        ("Growth of the first ratio on two threads", growth(threads), RATIO, 1.2, 1.05),
        ("Growth of the first ratio at ten times the draws", growth(larger), RATIO, 1.2, 1),
        ("The layer's own memory, default settings", memory_mib, "{:.1f} MiB", 32, 8),
        ("Frame time at default settings", slowdown, "{:+.1%}", 0.03, 0.01),
        ("Difference from queries placed by hand", error, "{:.1%}", 0.05, 0.02),
    ]
    # fmt: on
    rows = [
        overhead_row(title, both, ratios(rounds, *both), OVERHEADS[title][3:], options)
        for title, both in overheads.items()
    ]
    rows += [target_row(*row) for row in others]
    print_table("Targets", ["", "Measured", "Must", "Goal", "Meets"], rows)
    return all(row[-1] != "MISSED" for row in rows)
