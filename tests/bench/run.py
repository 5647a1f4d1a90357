#!/usr/bin/env python3
"""Measure the layer's overhead. The exit status is 1 if a figure misses its "must"."""

import argparse
import statistics
import sys
from pathlib import Path

SUITES = ("support", "clients", "overlay", "sim")
sys.path[:0] = [str(Path(__file__).resolve().parents[1] / name) for name in SUITES]

import counting  # noqa: E402
import measure  # noqa: E402
import overlay  # noqa: E402
from cases import WORKLOADS, ratios, workload_case  # noqa: E402
from measure import DEFAULT, FLOOR, FLOOR_STATISTICS, NO_LAYER, Case, layer  # noqa: E402
from tables import print_table, target_row, with_spread  # noqa: E402
from targets import targets  # noqa: E402
from vklap_test import driver  # noqa: E402

WITHOUT_FLOOR = {"pipelines", *measure.CLIENTS}
LAYER_VARIANTS = [layer("submit", False)] + [
    layer(detail, counts) for detail in ("pass", "pipeline", "draw") for counts in (False, True)
]
PARTS = ["targets", "defaults", "endless", "overload", "counting", "overlay", *WORKLOADS]


def endless(options):
    """A label that is new in every frame must cost neither counts nor memory."""
    frames = int(40_000 * options.scale)
    # The first run only fills the shader cache, as compiling would set the peak.
    _, short, long = (
        measure.measure(Case("new_labels", 1, DEFAULT, frames=count - measure.WARM_UP_FRAMES))
        for count in (frames // 10, frames // 10, frames)
    )
    counts = [int(long.facts["frames"])] + [
        sum(timer.count for timer in long.timers if timer.name.startswith(name))
        for name in ("frame ", "physics", "kernel")
    ]
    lost = max(abs(frames - count) for count in counts)
    growth_mib = (long.peak_kib - short.peak_kib) / 1024
    checks = [
        ("Counts lost, of frames, labels and dispatches", str(lost), "0", lost == 0),
        ("Timers", f"{len(long.timers):,}", "under 2,000", len(long.timers) < 2000),
        (
            f"Peak memory, against {frames // 10:,} frames",
            f"{growth_mib:+.1f} MiB",
            "8 MiB",
            growth_mib <= 8,
        ),
    ]
    rows = [[*cells, "must" if met else "MISSED"] for *cells, met in checks]
    print_table(f"{frames:,} frames with a new label each", ["", "Measured", "Must", "Meets"], rows)
    return all(met for *_, met in checks)


def overload(options):
    """More labels than the layer or the disk can take must cost neither memory nor frames."""
    labels, frames = int(50_000 * options.scale), int(1200 * options.scale**2)
    words = {"labels": labels, "distinct": True, "frames": frames, "fps": 60}
    # The first run only fills the shader cache, as compiling would set the peak.
    measure.flood(False, frames=1)
    bare = measure.flood(False, **words)
    rows = []
    for disk_mb_per_s, exits in ((0, False), (0, True), (5, False), (5, True)):
        found = measure.flood(True, disk_mb_per_s=disk_mb_per_s, exit=exits, **words)
        added_mib = (found["peak_kib"] - bare["peak_kib"]) / 1024
        end_s = (found["ended_ns"] - found["ending_ns"]) / 1e9
        met = added_mib <= 200 and int(found["frames"]) == frames and end_s <= 2
        rows.append(
            [
                f"{disk_mb_per_s} MB/s" if disk_mb_per_s else "Full speed",
                "`exit`" if exits else "`vkDestroyDevice`",
                f"{added_mib:+.0f} MiB",
                f"{int(found['frames']):,}",
                f"{int(found['timers_shed_frames']):,}",
                f"{end_s:.2f} s",
                found["stale_files"] or "none",
                "must" if met else "MISSED",
            ]
        )
    header = ["Disk", "Ends by", "Memory", "Frames", "Shed", "End", "Stale", "Meets"]
    print_table(f"{frames:,} frames of {labels:,} labels, 60 a second", header, rows)
    return all(row[-1] != "MISSED" for row in rows)


def counted(options):
    rows = []
    for name in counting.PROGRAMS:
        for title, figure, *limits in (
            ("GPU time with `shaders = count`", counting.slowdowns, "{:.1f}x", 8, 3),
            ("Rewriting its shaders", counting.rewriting_mb_per_s, "{:.0f} MB/s", 50, 50),
        ):
            try:
                values = figure(name, options.scale, options.rounds)
            except measure.Unavailable as reason:
                values = str(reason)
            rows.append(target_row(f"{name}: {title}", values, *limits))
    print_table("Counting inside shaders", ["", "Measured", "Must", "Goal", "Meets"], rows)
    return all(row[-1] != "MISSED" for row in rows)


def overlaid(options):
    ours, theirs = zip(*overlay.added(options.scale, options.rounds))
    rows = []
    for title, key, unit, form, must in (
        ("Draws", "draws", 1, "{:.2f}", 1),
        ("Waits for the GPU", "host_waits", 1, "{:.2f}", 0),
        ("CPU time of the present", "present_ns", 1000, "{:.0f} µs", None),
    ):
        values = [[each[key] / unit for each in side] for side in (ours, theirs)]
        verdict = "" if must is None else "must" if max(values[0]) <= must else "MISSED"
        rows.append([title, *(with_spread(each, form) for each in values), verdict])
    print_table("What an overlay adds to a frame", ["", "vklap", "MangoHud", "Meets"], rows)
    shares = [a["present_ns"] / b["present_ns"] for a, b in zip(ours, theirs)]
    share = target_row("That CPU time, against MangoHud's", shares, "{:.2f}x", 0.5, 0.25)
    print_table("The overlay's target", ["", "Measured", "Must", "Goal", "Meets"], [share])
    return all(row[-1] != "MISSED" for row in [*rows, share])


def workload(name, options, scale):
    floors = [] if name in WITHOUT_FLOOR else [FLOOR, FLOOR_STATISTICS]
    variants = [NO_LAYER, *floors, *LAYER_VARIANTS]
    cases = [
        workload_case(name, variant, scale)
        for variant in variants
        if driver().statistics or not variant.statistics
    ]
    rounds = measure.interleave(cases, options.rounds)
    in_callgrind = options.instructions and name not in measure.CLIENTS
    rows = []
    for case in cases:
        items = 1 if name in measure.CLIENTS else case.items
        item_ns = statistics.median(each[case].cpu_ns for each in rounds) / items
        row = [case.variant.name, f"{item_ns:,.1f}"]
        for figure in ("cpu_ns", "frame_ns"):
            row.append(with_spread(ratios(rounds, case, cases[0], figure), "{:.2f}x"))
        if in_callgrind:
            row.append(f"{measure.recording_instructions(case):,.0f}")
        rows.append(row)
    header = ["", "CPU ns each", "CPU time", "Frame time"] + ["Instructions each"] * in_callgrind
    print_table(f"{name}: {cases[0].items:,} {WORKLOADS[name][0]}", header, rows)


def defaults(options):
    def row(name):
        floors = [] if name in WITHOUT_FLOOR else [FLOOR_STATISTICS]
        cases = [workload_case(name, each, options.scale) for each in (NO_LAYER, DEFAULT, *floors)]
        larger = [workload_case(name, each, 10 * options.scale) for each in (NO_LAYER, DEFAULT)]
        rounds = measure.interleave(cases + larger, options.rounds)
        items = 1 if name in (*measure.CLIENTS, "reuse") else cases[0].items
        bare, ours, *floor = (
            f"{statistics.median(each[case].cpu_ns for each in rounds) / items:,.0f} ns"
            for case in cases
        )
        times = [statistics.median(ratios(rounds, both[1], both[0])) for both in (cases, larger)]
        return [f"`{name}`", bare, "".join(floor), ours, *(f"{each:.1f}x" for each in times)]

    rows = []
    for name in WORKLOADS:
        try:
            rows.append(row(name))
        except measure.Unavailable as reason:
            rows.append([f"`{name}`", "", "", f"not measured: {reason}", "", ""])
    header = ["Workload", "No layer", "Floor", "vklap", "Against no layer", "At ten times the size"]
    print_table("Each workload, at default settings", header, rows)
    return True


def run_part(part, options):
    if part in WORKLOADS:
        for scale in (1,) if options.quick else (1, 10):
            workload(part, options, scale * options.scale)
        return True
    parts = {"targets": targets, "endless": endless, "overload": overload, "counting": counted}
    return (parts | {"overlay": overlaid, "defaults": defaults})[part](options)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of: {', '.join(PARTS)} (all)")
    parser.add_argument("--rounds", type=int, help="interleaved runs of each case (15)")
    parser.add_argument("--instructions", action="store_true", help="add callgrind's counts: slow")
    parser.add_argument(
        "--quick", action="store_true", help="one small round, to see that it works"
    )
    options = parser.parse_args()
    if set(options.parts) - set(PARTS):
        parser.error(f"a PART is one of {', '.join(PARTS)}")
    options.rounds = max(1, options.rounds or (1 if options.quick else 15))
    options.scale = 0.1 if options.quick else 1

    print(f"# {driver().name}, {driver().info}\n")
    print(f"Rounds: {options.rounds}. A figure is their median, with the middle half in brackets.")
    met = True
    for part in options.parts or PARTS:
        try:
            met &= run_part(part, options)
        except measure.Unavailable as reason:
            print(f"\n## {part}\n\nNot measured: {reason}.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
