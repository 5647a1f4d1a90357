#!/usr/bin/env python3
"""Times vklap report on a capture at the default size limit, and on one a tenth as long.

    tests/bench/report_speed.py [--quick]

Each time is CPU time, the least of five runs, with the files in the page cache. VKLAP_TEST_BUILD
names the build tree, as for the tests. The exit status is 1 if a target is missed.
"""

import argparse
import json
import subprocess
import sys
import tempfile

sys.dont_write_bytecode = True
import long_captures  # noqa: E402
import usage  # noqa: E402
from long_captures import synthetic  # noqa: E402
from tables import print_table  # noqa: E402
from vklap_test import VKLAP  # noqa: E402

# The trace stops at three quarters of trace_limit_mb.
TRACE_BYTES = 192 << 20
LEAST_MB_S = 100
MOST_TREE_S = 0.2
RANGE = ["--frames", "1:"]
VIEWS = {
    "By tree": [],
    "By name": ["--by", "name"],
    "A range": RANGE,
    "A range, grouped, by name": [*RANGE, "--group", r"(layer) \d", "--by", "name"],
    "A range, with two budgets": [
        *RANGE,
        "--budget=material 9:p95<1s",
        "--budget=material 10:p95<1s",
    ],
}


def check_total(folder):
    """A speed counts only if every row was read."""
    report = json.loads(subprocess.check_output([VKLAP, "report", folder, *RANGE, "--format=json"]))
    total_ns = sum(int(row["gpu_busy_ns"]) for row in synthetic.read_csv(folder / "frames.csv"))
    if report["summary"]["gpu_total_ns"] != total_ns:
        raise RuntimeError("the total of the range is wrong")


def view_row(view, folders, attempts):
    commands = [[VKLAP, "report", folder, *VIEWS[view]] for folder in folders]
    short, full = usage.least(commands, attempts)
    speed = long_captures.size_of(folders[1], ["trace"]) / 1e6 / full.cpu_s
    is_fast = speed > LEAST_MB_S if VIEWS[view] else full.cpu_s < MOST_TREE_S
    return [
        view,
        *(f"{each.cpu_s:.3f} s" for each in (full, short)),
        f"{speed:.0f}" if VIEWS[view] else "",
        f"{full.peak_mb:.0f} MB, {short.peak_mb:.0f} MB",
        "must" if is_fast and full.peak_mb < short.peak_mb + 1 else "MISSED",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quick", action="store_true", help="only show that it runs")
    shrink, attempts = (50, 1) if parser.parse_args().quick else (1, 5)
    capture = long_captures.tree()
    with tempfile.TemporaryDirectory(prefix="vklap-bench-") as parent:
        folders = [
            long_captures.write_repeated(capture, parent, str(size), size // shrink)
            for size in (TRACE_BYTES // 10, TRACE_BYTES)
        ]
        check_total(folders[1])
        rows = [view_row(view, folders, attempts) for view in VIEWS]
        title = f"report of a trace of {long_captures.size_of(folders[1], ['trace']) / 1e6:.0f} MB"
    print_table(title, ["View", "Full", "A tenth", "MB/s", "Peak memory", "Meets"], rows)
    return int(any(row[-1] == "MISSED" for row in rows))


if __name__ == "__main__":
    sys.exit(main())
