#!/usr/bin/env python3
"""Times each export on captures of several shapes, at two sizes, and on two that the layer made.

    tests/bench/export_speed.py [--quick]

A speed is the size of the files that the export needs, over its CPU time with the system's share:
the best of three runs. VKLAP_TEST_BUILD names the build tree, as for the tests. The exit status is
1 if a target is missed.
"""

import argparse
import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

sys.dont_write_bytecode = True
import long_captures  # noqa: E402
from tables import print_table, target_row  # noqa: E402
from vklap_test import VKLAP, Process, program  # noqa: E402

MUST_MB_S, GOAL_MB_S = 100, 200
USUAL_BYTES = 20_000_000
# Ten times this has nearly the 200,000 batches that a Kanata log may have.
KANATA_BYTES = 4_000_000
MUST_GROWTH_MIB, GOAL_GROWTH_MIB = 2, 1
CALLS = ("submits", "host", "trace")
NEEDS = {"perfetto": ("frames", *CALLS), "rocprof": CALLS, "rcp": CALLS, "kanata": ("submits",)}
STREAMING = ("perfetto", "rocprof", "rcp")
SHAPES = {
    "labels and draws": long_captures.tree,
    "small batches": long_captures.small_batches,
    "dispatches": long_captures.dispatches,
}
# The items in each frame of the benchmark's workloads, and the formats.
WORKLOADS = {"labels": (1000, STREAMING), "submits": (500, tuple(NEEDS))}


@dataclass
class Run:
    read_mb: float
    written_mb: float
    user_s: float
    system_s: float
    peak_mib: float

    @property
    def speed(self):
        return self.read_mb / (self.user_s + self.system_s)

    @property
    def system_share(self):
        return self.system_s / (self.user_s + self.system_s)


def run_once(folder, form):
    """The peak is watched, as the command's resource usage would include this process's."""
    out = Path(tempfile.mkdtemp(dir=folder.parent))
    command = [VKLAP, "export", folder, "--to", form, "-o", out / "export"]
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    peak_kib = 0
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
        peak_kib = int(found[1]) if found else peak_kib
        time.sleep(0.005)
    _, status, usage = ended
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    written = sum(file.stat().st_size for file in out.rglob("*") if file.is_file())
    shutil.rmtree(out)
    read = long_captures.size_of(folder, NEEDS[form])
    return Run(read / 1e6, written / 1e6, usage.ru_utime, usage.ru_stime, peak_kib / 1024)


def best_run(folder, form, attempts):
    return max((run_once(folder, form) for _ in range(attempts)), key=lambda run: run.speed)


@contextlib.contextmanager
def scratch():
    with tempfile.TemporaryDirectory(prefix="vklap-bench-") as parent:
        yield Path(parent)


def measure_shape(make, forms, usual_bytes, attempts):
    """For each format, a run at the usual size and one at ten times that."""
    capture = make()
    with scratch() as parent:
        folders = [
            long_captures.write_repeated(capture, parent, str(size), size)
            for size in (usual_bytes, 10 * usual_bytes)
        ]
        return {form: [best_run(folder, form, attempts) for folder in folders] for form in forms}


def measure_workload(name, frames, attempts):
    items, forms = WORKLOADS[name]
    settings = {"frame": "submit" if name == "labels" else "auto", "log": "quiet"}
    with scratch() as parent:
        command = program("bench_workload", name, items, frames, 1, "none")
        run = Process(command, parent, settings=settings).finish(600)
        if run.status != 0:
            raise RuntimeError(f"{name} failed: {run}")
        (folder,) = run.output.iterdir()
        return {form: [best_run(folder, form, attempts)] for form in forms}


def measure_all(is_quick):
    """Yields a format, a capture's name and its runs."""
    shrink, attempts = (50, 1) if is_quick else (1, 3)
    cases = [(shape, STREAMING, USUAL_BYTES) for shape in SHAPES]
    for shape, forms, size in [*cases, ("small batches", ["kanata"], KANATA_BYTES)]:
        for form, runs in measure_shape(SHAPES[shape], forms, size // shrink, attempts).items():
            yield form, shape, runs
    for name in WORKLOADS:
        for form, runs in measure_workload(name, 200 // shrink, attempts).items():
            yield form, f"real {name}", runs


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quick", action="store_true", help="only show that it runs")
    results = sorted(measure_all(parser.parse_args().quick), key=lambda each: each[0])

    cells = {"Read, MB": "{0.read_mb:.0f}", "Written, MB": "{0.written_mb:.0f}"}
    cells |= {"MB/s": "{0.speed:.0f}", "System's share": "{0.system_share:.0%}"}
    cells |= {"Peak, MiB": "{0.peak_mib:.1f}"}
    rows = [
        [form, name, *(", ".join(map(cell.format, runs)) for cell in cells.values())]
        for form, name, runs in results
    ]
    print_table("Exports", ["Format", "Capture", *cells], rows)

    targets = []
    for form in NEEDS:
        least = min(run.speed for each, _, runs in results if each == form for run in runs)
        targets.append(target_row(f"{form}, slowest", [least], "{:.0f} MB/s", MUST_MB_S, GOAL_MB_S))
    growth = max(r[-1].peak_mib - r[0].peak_mib for form, _, r in results if form in STREAMING)
    name = "More memory for ten times the rows, but for kanata"
    targets.append(target_row(name, [growth], "{:.1f} MiB", MUST_GROWTH_MIB, GOAL_GROWTH_MIB))
    print_table("Targets for exports", ["Figure", "Measured", "Must", "Goal", "Meets"], targets)
    return int(any(row[-1] == "MISSED" for row in targets))


if __name__ == "__main__":
    sys.exit(main())
