#!/usr/bin/env python3
"""Times each command at a usual size and at ten times that, along each axis that its input has.

    tests/bench/growth.py [--quick] [--instructions] [PART...]

A part is an axis, `memory` for diff of 200,000 kernel names, or `once` for the commands that have
no input to grow. With no PART, all but `once` run. VKLAP_TEST_BUILD names the build tree, as for
the tests. The exit status is 1 if a figure misses its limit.
"""

import argparse
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
import growing_inputs as inputs  # noqa: E402
import usage  # noqa: E402
from tables import print_table, target_row  # noqa: E402
from vklap_test import VKLAP, program  # noqa: E402
from vklap_test.environment import clean_environment  # noqa: E402

# Ten times the input may cost this many times as much. Sorting takes about 13 times the
# instructions, a large input also falls out of the caches, and anything quadratic takes about 100.
MOST_GROWTH = {"time": 20, "instructions": 14, "memory": 13}
# What start-up leaves of a small case is taken as at least this, since less is mostly noise.
LEAST = {"time": 0.004, "instructions": 1e6, "memory": 1}

KERNEL_NAMES = 200_000
MUST_MB, GOAL_MB = 500, 200
FORMATS = ["table", "markdown", "csv", "json"]
WITHOUT_INPUT = ["doctor", "peaks", "verify"]
WORKLOAD = shlex.join(program("bench_workload", "dispatches", 10, 1, 1, "none"))
EXPORTS = [f"export capture --to {to} -o {{out}}" for to in ("perfetto", "kanata", "rocprof")]
EXPORTS += ["export capture --to rcp -o {out}.csv"]
ON_ANY_CAPTURE = ["report capture", "report capture --by name", "diff capture capture"]
ON_ANY_CAPTURE += ["html capture -o -", "top capture"]

# What grows, its usual size, and the commands. One that should not end with 0 has its status too.
AXES = {
    inputs.timers: (
        2000,
        [
            *ON_ANY_CAPTURE,
            *(f"report capture --format {form}" for form in FORMATS[1:]),
            "report capture --by pipeline",
            "report capture --by draw",
            "report capture --by frame --filter material",
            "report capture --frames 1: --sort name",
            "report capture --mark late",
            r"report capture --group '(material) \d+'",
            "report capture --budget 'view 0:p95<1s'",
            "show capture --name 'material 1'",
            ("show capture --name material", 2),
            ("show capture --name misspelt", 2),
            "occupancy capture --top 0",
            "occupancy capture --gpu rdna3 --format json",
            "diff base new --fail-above 5",
            "diff capture edited --format csv",
            "html capture edited -o -",
            *EXPORTS,
        ],
    ),
    inputs.places: (
        2000,
        [
            *ON_ANY_CAPTURE,
            "report capture --keep-numbers",
            "report capture --by draw",
            "report capture --time 100us:",
            "show capture --name step",
            EXPORTS[0],
        ],
    ),
    inputs.depth: (
        25,
        [*ON_ANY_CAPTURE, "report capture --by draw", "show capture --name step", *EXPORTS],
    ),
    inputs.frames: (
        3000,
        [
            *ON_ANY_CAPTURE,
            *(f"report capture --by frame --format {form}" for form in FORMATS),
            "report capture --by frame --filter blur --sort duration",
            "report capture --by draw",
            "report capture --frames 1: --budget 'blur:p95<1s'",
            "report capture --last 1h",
            "report capture --mark late",
            "report capture --at 101s",
            "show capture --name blur",
            "diff capture capture --frames 1:",
            *EXPORTS,
        ],
    ),
    inputs.hitch_folders: (200, ["report capture --by frame", "html capture -o -"]),
    inputs.shaders: (
        500,
        [
            "annotate run --all",
            "annotate run --format json",
            "annotate run --name 'kernel 1'",
            "report run --sort flops --budget 'kernel 1:flops<1000000'",
            "diff run run --figure flops",
            "html run -o -",
        ],
    ),
    inputs.lines: (
        3000,
        [
            "annotate run --name blur --source source",
            "annotate run --name blur --source source --all",
            "annotate run --name blur --source source --format csv",
            "html run --source source -o -",
        ],
    ),
    inputs.runs: (
        100,
        [
            "list base",
            "list base --format json",
            "report base --budget 'blur:p95<1s'",
            "diff base new --fail-above 5",
            "top base",
            ("mark base", 2),
            f"run -o base -- {WORKLOAD}",
        ],
    ),
    inputs.processes: (100, ["list run", "annotate run"]),
    inputs.repeats: (10, ["run --repeat {size} -o {out} -- true"]),
    inputs.kernel_names: (
        2000,
        [
            "report base.csv",
            "occupancy base.csv",
            "diff base.csv new.csv",
            "diff base.csv half.csv --by name",
            "html base.csv -o -",
        ],
    ),
    inputs.kernel_rows: (
        10_000,
        ["report base.csv", "diff base.csv base.csv", "rows base.csv --filter ILi7E"],
    ),
    inputs.foreign_runs: (100, ["report base --budget 'blur:mean<1s'", "diff base base"]),
    inputs.counters: (50, ["report base.csv --group kernel_", "diff base.csv base.csv"]),
    inputs.other_formats: (
        4000,
        [
            *(
                f"report {file}"
                for file in ("rocprof", "counters.csv", "kernel_stats.csv", "rcp.csv")
            ),
            *(f"rows rcp.csv --format {form}" for form in ("table", "csv", "json")),
            "occupancy rcp.occupancy",
            "occupancy rcp.occupancy --format csv",
            "html kanata.log -o -",
        ],
    ),
}


def case_of(entry):
    return entry if isinstance(entry, tuple) else (entry, 0)


class Bench:
    def __init__(self, root, options):
        self.root, self.options = root, options
        self.env = clean_environment(root)
        self.start_up = self.cost("--version", root)

    def cost(self, arguments, folder, status=0, size=0):
        """By what is judged: time or instructions, and memory."""
        out = self.root / "out"
        command = [VKLAP, *shlex.split(arguments.format(size=size, out=out / "made"))]
        popen = {"cwd": folder, "env": self.env, "statuses": [status]}

        def afresh(measure):
            shutil.rmtree(out, ignore_errors=True)
            out.mkdir()
            return measure(command, **popen)

        cpu_s, peak_mb = map(
            min, zip(*(afresh(usage.measure) for _ in range(self.options.attempts)))
        )
        if self.options.instructions:
            return {"instructions": afresh(usage.instructions), "memory": peak_mb}
        return {"time": cpu_s, "memory": peak_mb}

    def write(self, write, size):
        folder = self.root / "inputs" / f"{write.__name__}-{size}"
        folder.mkdir(parents=True)
        write(folder, size)
        return folder

    def axis(self, write):
        usual, commands = AXES[write]
        sizes = (
            [max(usual // 10, 2) * 10**step for step in (0, 1)]
            if self.options.quick
            else [usual, 10 * usual]
        )
        folders = [self.write(write, size) for size in sizes]
        # Paths grow with the depth, so there ten times the levels is more than ten times the bytes.
        small_bytes, large_bytes = map(size_bytes, folders)
        tens = max(1, large_bytes / max(small_bytes, 1) / 10)
        rows = []
        for each in commands:
            arguments, status = case_of(each)
            small, large = (self.cost(arguments, at, status, n) for at, n in zip(folders, sizes))
            row, is_met = [arguments.replace(WORKLOAD, "PROGRAM").format(size="N", out="OUT")], True
            for figure, start_up in self.start_up.items():
                growth = (
                    (large[figure] - start_up) / max(small[figure] - start_up, LEAST[figure]) / tens
                )
                is_met &= growth <= MOST_GROWTH[figure]
                row += [show(figure, small), show(figure, large), f"{max(growth, 0):.1f}x"]
            rows.append([*row, "must" if is_met else "MISSED"])
        header = [
            word for figure in self.start_up for word in (figure.title(), "Ten times", "Growth")
        ]
        print_table(
            f"{write.__name__}: {sizes[0]:,} and {sizes[1]:,}", ["", *header, "Meets"], rows
        )
        return rows

    def memory(self):
        count = KERNEL_NAMES // (20 if self.options.quick else 1)
        folder = self.write(inputs.kernel_names, count)
        cases = [("The same names", "new", f"--format={form}") for form in FORMATS]
        cases += [("Half of them differ", "half", "--format=table")]
        cases += [("All differ", "other", each) for each in ("--format=json", "--by=pipeline")]
        rows = []
        for title, side, option in cases:
            command = [VKLAP, "diff", "base.csv", f"{side}.csv", option]
            used = usage.measure(command, cwd=folder, env=self.env)
            row = target_row(f"{title}, {option}", [used.peak_mb], "{:.0f} MB", MUST_MB, GOAL_MB)
            rows.append([row[0], f"{used.cpu_s:.1f} s", *row[1:]])
        header = ["", "CPU time", "Peak memory", "Must", "Goal", "Meets"]
        print_table(f"diff of two traces with {count:,} kernel names", header, rows)
        return rows

    def mark_of_running_program(self):
        endless = program("bench_workload", "dispatches", 100, 1_000_000, 1, "none")
        command = [
            VKLAP,
            "run",
            "--log",
            "quiet",
            "--frame",
            "submit",
            "-o",
            "live",
            "--",
            *endless,
        ]
        with subprocess.Popen(
            command, cwd=self.root, env=self.env, stdout=subprocess.DEVNULL
        ) as run:
            try:
                while run.poll() is None and not any(self.root.glob("live/*/recent.csv")):
                    time.sleep(0.1)
                return usage.measure([VKLAP, "mark", "live"], cwd=self.root, env=self.env)
            finally:
                run.terminate()

    def once(self):
        """These mostly wait for a device, or run its work. What they find is no matter here."""
        used = {"mark": self.mark_of_running_program()}
        for name in WITHOUT_INPUT[: 1 if self.options.quick else None]:
            used[name] = usage.measure([VKLAP, name], (0, 1), cwd=self.root, env=self.env)
        rows = [
            [name, f"{each.cpu_s:.3f} s", f"{each.peak_mb:.0f} MB"] for name, each in used.items()
        ]
        print_table("With no input to grow", ["", "CPU time", "Peak memory"], rows)
        return rows


def size_bytes(folder):
    return sum(file.lstat().st_size for file in folder.rglob("*") if not file.is_dir())


def show(figure, cost):
    value = cost[figure]
    if figure == "time":
        return f"{1000 * value:.0f} ms"
    return f"{value:.0f} MB" if figure == "memory" else f"{value / 1e6:.0f} M"


def main():
    axes = {write.__name__: write for write in AXES}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=", ".join([*axes, "memory", "once"])
    )
    parser.add_argument("--quick", action="store_true", help="small inputs, to see that it runs")
    parser.add_argument("--instructions", action="store_true", help="count these, with valgrind")
    options = parser.parse_args()
    options.attempts = 1 if options.quick or options.instructions else 2
    for part in set(options.parts) - {*axes, "memory", "once"}:
        parser.error(f"there is no part '{part}'")
    is_met = True
    with tempfile.TemporaryDirectory(prefix="vklap-bench-") as root:
        bench = Bench(Path(root), options)
        for part in options.parts or [*axes, "memory"]:
            rows = bench.axis(axes[part]) if part in axes else getattr(bench, part)()
            is_met &= all(row[-1] != "MISSED" for row in rows)
            shutil.rmtree(bench.root / "inputs", ignore_errors=True)
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
