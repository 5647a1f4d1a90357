#!/usr/bin/env python3
"""Measure what a large tree costs the layer's threads. The exit status is 1 if a figure misses its
"must"."""

import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

sys.dont_write_bytecode = True
sys.path[:0] = [str(Path(__file__).resolve().parents[1] / name) for name in ("support", "clients")]

from measure import STEADY  # noqa: E402
from tables import print_table, target_row  # noqa: E402
from vklap_test import VKLAP, Process, program  # noqa: E402
from vklap_test.table import read_table  # noqa: E402

FPS = 30
POLL_S = 0.05
GROWING_FILES = {"trace.csv", "submits.csv", "host.csv", "frames.csv"}
TOP_POLL_S = 0.25  # as in cli/commands/top/top.c


@dataclass
class Snapshot:
    """What had happened when capture.csv was replaced."""

    seconds: float
    frames: int
    cpu_s: float
    summary_bytes: int


def read_facts(folder):
    return {row.key: row.value for row in read_table(folder / "capture.csv", False)[1]}


def new_summaries(folder, seen):
    """{name: bytes} of the summaries that were replaced since the last call."""
    sizes = {}
    for entry in os.scandir(folder):
        if entry.is_file() and entry.name not in GROWING_FILES and entry.name[0] != ".":
            status = entry.stat()
            if seen.get(entry.name) != status.st_mtime_ns:
                seen[entry.name], sizes[entry.name] = status.st_mtime_ns, status.st_size
    return sizes


def watch(process):
    """Each snapshot, until the program has made its last frame. Returns them and the folder."""
    snapshots, seen, summary_bytes, folder = [], {}, 0, None
    while not (snapshots and "waiting" in process.read("stdout")):
        if process.popen.poll() is not None:
            raise RuntimeError(str(process.finish()))
        time.sleep(POLL_S)
        folder = folder or next(
            (path.parent for path in process.output.glob("*/capture.csv")), None
        )
        sizes = new_summaries(folder, seen) if folder else {}
        summary_bytes += sum(sizes.values())
        if "capture.csv" in sizes:
            facts = read_facts(folder)
            seconds, cpu_s = (
                int(facts[key]) / 1e9 for key in ("duration_ns", "layer_thread_cpu_ns")
            )
            snapshots.append(Snapshot(seconds, int(facts["frames"]), cpu_s, summary_bytes))
    return snapshots, folder


def measure(labels, frames):
    """The figures of one run, as rows for the table."""
    words = {"labels": labels, "frames": frames, "fps": FPS, "distinct": 1, "draws": 1, "wait": 1}
    command = program("rough_load", "flood", *(f"{key}={n}" for key, n in words.items()))
    with tempfile.TemporaryDirectory(prefix="vklap-bench-") as root:
        process = Process(
            command, root, settings={"frame": "submit"}, env=STEADY, stdin=subprocess.PIPE
        )
        with contextlib.closing(process.popen.stdin):
            snapshots, folder = watch(process)
            start_s = time.monotonic()
            subprocess.run([VKLAP, "top", folder], stdout=subprocess.DEVNULL, check=True)
            top_s = time.monotonic() - start_s
        run = process.finish()
        facts, timers = read_facts(folder), read_table(folder / "timers.csv")[1]
    # Dropping samples would be a cheap way to good figures.
    lost = [row.path for row in timers if (row.count, row.timed_count) != (frames, frames)]
    if run.status != 0 or lost or len(timers) < 2 * labels:
        raise RuntimeError(f"lost samples of {lost[:1]} in {run}")

    steady = snapshots[len(snapshots) // 4 :]
    first, last = steady[0], steady[-1]
    fps = (last.frames - first.frames) / (last.seconds - first.seconds)
    core_share = (last.cpu_s - first.cpu_s) / (last.frames - first.frames) * FPS
    written_mb_per_s = (
        (last.summary_bytes - first.summary_bytes) / 1e6 / (last.seconds - first.seconds)
    )
    heap_bytes = int(facts["layer_heap_bytes"] or 0) - int(facts["setting_mark_memory_mb"]) * 2**20
    heap_mb = [heap_bytes / 1e6] if heap_bytes > 0 else "marks did not fill their memory"
    gap_s = max(later.seconds - earlier.seconds for earlier, later in zip(steady, steady[1:]))
    return fps, [
        target_row("The layer's threads, of one core", [core_share], "{:.1%}", 0.06, 0.03),
        target_row("Summaries written", [written_mb_per_s], "{:.2f} MB/s", 1, 0.2),
        target_row("The layer's heap, less what marks hold", heap_mb, "{:.1f} MB", 20, 10),
        target_row("The longest that `top` lags", [gap_s + TOP_POLL_S + top_s], "{:.1f} s", 2, 1.5),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only check that it runs")
    labels, frames = (600, 4 * FPS) if parser.parse_args().quick else (5000, 60 * FPS)
    fps, rows = measure(labels, frames)
    title = f"{labels:,} labels, each with a draw, at {fps:.0f} frames a second"
    print_table(title, ["", "Measured", "Must", "Goal", ""], rows)
    return int(any(row[-1] == "MISSED" for row in rows))


if __name__ == "__main__":
    sys.exit(main())
