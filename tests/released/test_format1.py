"""Each command reads the captures of format version 1. README.md says what ran in them.

Expected values come from those scripts or from the captures' cells, and no wording is checked.
vklap_test.Capture is not used, as it holds a capture to the present docs.
"""

import csv
import hashlib
import io
import json
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

from vklap_test import VKLAP, LayerTest

ORIGINALS = Path(__file__).resolve().parent / "format1"
SHA256 = "b4ccbc3a9f445ede1c2fb7a59599c59b1db2bb4b5d8de7798bebb48f950faba4"

US, MS = 1_000, 1_000_000
POST = '=post,"é"/fx'
# The time of each run of each pipeline.
RUNS = {
    "complete": {"depth": [300 * US] * 12, "blur": [200 * US] * 11 + [60 * MS]},
    "killed": {"depth": [300 * US] * 6, "blur": [200 * US] * 6},
    "trace_limit": {"depth": [300 * US] * 40, "blur": [200 * US] * 39 + [60 * MS]},
    "frameless": {"blur": [100 * US, 200 * US, 300 * US], "sum": [50 * US] * 3},
    "two_queues": {"sum": [4 * MS] * 4, "blur": [3 * MS] * 4, "depth": [1 * MS] * 4},
    "occupancy": {"blur": [400 * US]},
}
TRACED = RUNS | {"trace_limit": {"depth": [300 * US] * 9, "blur": [200 * US] * 9}}
FRAMES = dict.fromkeys(RUNS, 0) | {"complete": 12, "killed": 6, "trace_limit": 40, "two_queues": 4}
HITCHES = {"complete": 7, "trace_limit": 35}

TIMER_FIGURES = (
    *("count", "gpu_total_ns", "gpu_self_ns", "gpu_min_ns", "gpu_max_ns", "gpu_p95_ns"),
    *("gpu_per_frame_ns", "gpu_overlap_ns", "cpu_total_ns", "draws", "dispatches"),
    *("vs_invocations", "fs_invocations", "cs_invocations"),
)
UNITS = {"ns": 1, "us": US, "µs": US, "ms": MS, "s": 1000 * MS}


def checksum(folder):
    """Of every file's name and bytes."""
    digest = hashlib.sha256()
    for name in sorted(f.relative_to(folder).as_posix() for f in folder.rglob("*") if f.is_file()):
        digest.update(name.encode() + b"\0" + hashlib.sha256((folder / name).read_bytes()).digest())
    return digest.hexdigest()


def parse(text):
    rows = csv.DictReader(io.StringIO(text, newline=""))
    return [{key: cell.removeprefix("'") for key, cell in row.items()} for row in rows]


def stored(capture, file):
    return parse((ORIGINALS / capture / f"{file}.csv").read_text("utf-8"))


def facts(capture):
    return {row["key"]: row["value"] for row in stored(capture, "capture")}


def number(cell):
    return None if cell in ("", None) else float(cell)


def figures(rows, keys, columns):
    """The same list for the same rows in any order, whether from CSV or JSON."""
    named = [({k: str(row[k]) for k in keys}, {c: number(row[c]) for c in columns}) for row in rows]
    return sorted(named, key=lambda pair: list(pair[0].values()))


def totals(rows, column="gpu_total_ns"):
    sums = Counter()
    for row in rows:
        sums[row["name"]] += int(row[column])
    return dict(sums)


def pipeline_totals(capture):
    return {name: sum(runs) for name, runs in RUNS[capture].items()}


def traced_runs(capture):
    return sorted((name, ns) for name, runs in TRACED[capture].items() for ns in runs)


def page_data(page, name):
    return json.loads(re.search(f'id="{name}">(.*?)</script>', page, re.S)[1])


class Originals(LayerTest):
    def test_they_have_not_changed(self):
        self.assertEqual(checksum(ORIGINALS), SHA256, "a released capture must never be edited")

    def test_each_is_tested_and_holds_what_its_script_ran(self):
        self.assertCountEqual([folder.name for folder in ORIGINALS.iterdir()], RUNS)
        for capture in RUNS:
            pipelines = [row for row in stored(capture, "timers") if row["kind"] == "pipeline"]
            self.assertEqual(totals(pipelines), pipeline_totals(capture))
            self.assertEqual(facts(capture)["format_version"], "1")


class ReaderTest(LayerTest):
    """The commands get copies, so that not even a faulty one can write to the originals."""

    def setUp(self):
        self.copies = shutil.copytree(ORIGINALS, self.temporary_folder() / "copies")
        self.root = self.temporary_folder()

    def tearDown(self):
        self.assertEqual(checksum(self.copies), checksum(ORIGINALS), "a command wrote to a capture")

    def vklap(self, *arguments, status=0):
        """Its output. A capture's name is its path."""
        result = subprocess.run(
            [VKLAP, *map(str, arguments)],
            cwd=self.copies,
            env={"HOME": str(self.root), "LC_ALL": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        self.assertEqual(result.returncode, status, f"{arguments}: {result.stderr}")
        self.assertNotRegex(result.stderr, "Sanitizer|runtime error")
        return result.stdout

    def json(self, *arguments):
        return json.loads(self.vklap(*arguments, "--format", "json"))

    def assert_rows(self, arguments, member, expected, keys, columns):
        """In CSV, and in that member of the JSON, or in all of it."""
        whole = self.json(*arguments)
        for rows in (
            parse(self.vklap(*arguments, "--format", "csv")),
            whole[member] if member else whole,
        ):
            self.assertEqual(figures(rows, keys, columns), figures(expected, keys, columns))

    def assert_shown(self, text, name, ns):
        """Some line has the name and then the time, to three digits."""
        cells = "\n".join(re.findall(rf"(?<!\S){re.escape(name)}[ *].*", text))
        times = re.findall(r"([\d.]+) ?(ns|us|µs|ms|s)\b", cells)
        near = [abs(float(value) * UNITS[unit] - ns) <= ns * 0.005 for value, unit in times]
        self.assertTrue(any(near), f"no {ns} ns for {name} in\n{text}")


def for_each(captures):
    """Runs a test once for each capture."""

    def decorate(test):
        def run(self):
            for capture in captures:
                with self.subTest(capture):
                    test(self, capture)

        return run

    return decorate


class List(ReaderTest):
    def test_figures(self):
        columns = ("duration_ns", "frames", "submits", "frame_p50_ns", "gpu_busy_ns")
        keys = ("capture_id", "run_id", "program", "device", "started_utc")
        self.assert_rows(("list", "."), None, [facts(capture) for capture in RUNS], keys, columns)

    def test_table(self):
        table = self.vklap("list", ".")
        for capture in RUNS:
            self.assert_shown(table, capture, int(facts(capture)["gpu_busy_ns"]))
        self.assertIn("scene=harbour", table)

    def test_only_the_killed_one_is_not_complete(self):
        rows = self.json("list", ".")
        unfinished = [row["capture_id"] for row in rows if row["state"] != "complete"]
        self.assertEqual(unfinished, [facts("killed")["capture_id"]])


class Report(ReaderTest):
    @for_each(RUNS)
    def test_by_tree(self, capture):
        arguments, timers = ("report", capture, "--by", "tree"), stored(capture, "timers")
        self.assert_rows(arguments, "timers", timers, ("path", "name", "kind"), TIMER_FIGURES)

    @for_each(RUNS)
    def test_by_name(self, capture):
        arguments, timers = ("report", capture, "--by", "name"), stored(capture, "timers")
        self.assert_rows(arguments, "timers", timers, ("name",), ("count", "gpu_total_ns"))

    @for_each(RUNS)
    def test_by_pipeline(self, capture):
        expected = []
        for row in stored(capture, "pipelines"):
            runs = RUNS[capture][row["name"]]
            expected.append(row | {"count": len(runs), "gpu_total_ns": sum(runs)})
        arguments = ("report", capture, "--by", "pipeline")
        columns = ("count", "gpu_total_ns", "compile_ns")
        self.assert_rows(arguments, "timers", expected, ("name", "hash", "stages"), columns)

    @for_each(RUNS)
    def test_tables(self, capture):
        for view in ("tree", "name", "pipeline"):
            table = self.vklap("report", capture, "--by", view)
            for name, ns in pipeline_totals(capture).items():
                self.assert_shown(table, name, ns)

    @for_each(RUNS)
    def test_by_frame(self, capture):
        arguments, frames = ("report", capture, "--by", "frame"), stored(capture, "frames")
        self.assertEqual(len(frames), FRAMES[capture])
        if not frames:
            self.vklap(*arguments, status=2)
            return
        columns = ("start_ns", "duration_ns", "gpu_busy_ns", "submits", "draws", "dispatches")
        self.assert_rows(arguments, "frames", frames, ("frame", "bound"), columns)
        table = self.vklap(*arguments)
        for row in frames:
            self.assert_shown(table, row["frame"], int(row["duration_ns"]))

    @for_each(RUNS)
    def test_summary(self, capture):
        report = self.json("report", capture)
        durations = [int(row["duration_ns"]) for row in stored(capture, "frames")]
        expected = {
            "frames": FRAMES[capture],
            "submits": int(facts(capture)["submits"]),
            "frame_max_ns": max(durations, default=None),
            "gpu_total_ns": sum(totals(stored(capture, "timers"), "gpu_self_ns").values()),
        }
        self.assertEqual({key: report["summary"][key] for key in expected}, expected)
        idle = stored(capture, "stalls")
        columns = ("queue", "cause"), ("idle_ns", "gaps")
        self.assertEqual(figures(report["idle"], *columns), figures(idle, *columns))

    @for_each(("complete", "killed", "trace_limit"))
    def test_a_range_from_the_trace(self, capture):
        timers = self.json("report", capture, "--frames", "2:4")["timers"]
        expected = dict.fromkeys(("shadows", "pass 8x8", "depth"), 900 * US)
        expected |= {POST: 600 * US, "blur": 600 * US, "graphics queue 0.0": 1500 * US}
        self.assertEqual(totals(timers), expected)

    @for_each(HITCHES)
    def test_the_hitch_and_its_cause(self, capture):
        """Past the trace limit, only the hitch's folder has these."""
        frame = HITCHES[capture]
        hitches = self.json("report", capture, "--by", "frame")["hitches"]
        (hitch,) = (row for row in hitches if row["frame"] == frame)
        self.assertRegex(hitch["culprit"], "/blur$")
        self.assertEqual(hitch["culprit_extra_ns"], 60 * MS - 200 * US)
        timers = self.json("report", capture, "--by", "pipeline", "--frames", frame)["timers"]
        self.assertEqual(totals(timers), {"blur": 60 * MS, "depth": 300 * US})

    def test_a_budget(self):
        self.vklap("report", "complete", "--budget", "depth:max<301us")
        self.vklap("report", "complete", "--budget", "depth:max<299us", status=1)


class Occupancy(ReaderTest):
    @for_each(RUNS)
    def test_shaders(self, capture):
        times = pipeline_totals(capture)
        shaders = [r | {"gpu_total_ns": times[r["name"]]} for r in stored(capture, "occupancy")]
        columns = ("gpu_total_ns", "workgroup_size", "shared_bytes", "registers", "occupancy_pct")
        self.assert_rows(("occupancy", capture), None, shaders, ("name", "stage"), columns)
        self.assert_shown(self.vklap("occupancy", capture), "blur", times["blur"])

    def test_the_model(self):
        # A quarter of an SM has 16,384 registers and 12 warps of 32: 6 fit at 80 each, 8 at 64.
        (row,) = self.json("occupancy", "occupancy")
        self.assertEqual((row["occupancy_pct"], row["limiter"]), (50, "registers"))
        (row,) = self.json("occupancy", "occupancy", "--registers", 64)
        self.assertAlmostEqual(row["occupancy_pct"], 100 * 8 / 12, delta=0.005)

    def test_the_file_in_rcps_format(self):
        table = self.vklap("occupancy", "occupancy/kernels.occupancy")
        self.assertRegex(table, r"blur .* 80 .* 50%")


class Diff(ReaderTest):
    @for_each(RUNS)
    def test_with_itself(self, capture):
        for view in ("tree", "name", "pipeline"):
            timers = self.json("diff", capture, capture, "--by", view)["timers"]
            self.assertEqual({row["change_pct"] for row in timers}, {0})
            pipelines = [row for row in timers if row["kind"] == "pipeline"]
            self.assertEqual(totals(pipelines, "new_total_ns"), pipeline_totals(capture))

    def test_a_change(self):
        arguments = ("diff", "killed", "trace_limit", "--by", "pipeline")
        blur_ns = sum(RUNS["trace_limit"]["blur"]) // 40
        expected = [
            {"name": "blur", "base_ns": 200 * US, "new_ns": blur_ns},
            {"name": "depth", "base_ns": 300 * US, "new_ns": 300 * US},
        ]
        columns = ("name",), ("base_ns", "new_ns")
        for rows in (
            parse(self.vklap(*arguments, "--format", "csv")),
            self.json(*arguments)["timers"],
        ):
            pipelines = [row for row in rows if row["kind"] == "pipeline"]
            self.assertEqual(figures(pipelines, *columns), figures(expected, *columns))
        for form in ("table", "markdown"):
            self.assert_shown(self.vklap(*arguments, "--format", form), "blur", blur_ns)


class Html(ReaderTest):
    @for_each(RUNS)
    def test_page(self, capture):
        page = self.vklap("html", capture, "-o", "-")
        data = page_data(page, "page")["report"]
        self.assertEqual(data["summary"]["frames"], FRAMES[capture])
        self.assertEqual(totals(data["timers"]), totals(stored(capture, "timers")))
        batches = page_data(page, "detail")["batches"]
        self.assertGreaterEqual(len(batches), len(stored(capture, "submits")))

    @for_each(RUNS)
    def test_page_of_a_diff(self, capture):
        page = self.vklap("html", capture, capture, "-o", "-")
        shown = {row["new_total_ns"] for row in page_data(page, "page")["diff"]["timers"]}
        self.assertLessEqual({int(r["gpu_total_ns"]) for r in stored(capture, "timers")}, shown)


class Top(ReaderTest):
    @for_each(RUNS)
    def test_printed_once(self, capture):
        view = self.vklap("top", capture)
        for name, runs in RUNS[capture].items():
            for ns in (min(runs), sum(runs) / len(runs), max(runs)):
                self.assert_shown(view, name, ns)


class Export(ReaderTest):
    @for_each(RUNS)
    def test_perfetto(self, capture):
        trace = json.loads(self.vklap("export", capture, "--to", "perfetto", "-o", "-"))
        slices = [
            (event["name"], round(event["ts"] * US), round(event["dur"] * US))
            for event in trace["traceEvents"]
            if event["ph"] == "X" and "timer_id" in event.get("args", {})
        ]
        names = {row["id"]: row["name"] for row in stored(capture, "timers")}
        expected = [
            (names[row["timer_id"]], int(row["start_ns"]), int(row["duration_ns"]))
            for row in stored(capture, "trace")
        ]
        self.assertCountEqual(slices, expected)

    @for_each(RUNS)
    def test_kanata(self, capture):
        log = self.vklap("export", capture, "--to", "kanata", "-o", "-")
        lines, submits = [line.split("\t") for line in log.splitlines()], stored(capture, "submits")
        batches = [line[2] for line in lines if line[0] == "I"]
        self.assertCountEqual(batches, [row["submit"] for row in submits])
        arrows = sum(line[0] == "W" for line in lines)
        self.assertEqual(arrows, 4 if capture == "two_queues" else 0)

    @for_each(RUNS)
    def test_rocprof(self, capture):
        for columns in ("current", "6.2"):
            folder = self.root / f"{capture}-{columns}"
            self.vklap("export", capture, "--to", "rocprof", "--columns", columns, "-o", folder)
            (file,) = folder.glob("*_kernel_trace.csv")
            runs = [
                (row["Kernel_Name"], int(row["End_Timestamp"]) - int(row["Start_Timestamp"]))
                for row in parse(file.read_text("utf-8"))
            ]
            self.assertEqual(sorted(runs), traced_runs(capture))

    @for_each(RUNS)
    def test_rcp_and_its_rows(self, capture):
        """`rows` reads no capture, but it does read an export of one."""
        file = self.root / f"{capture}.csv"
        self.vklap("export", capture, "--to", "rcp", "-o", file)
        lines = [line for line in file.read_text("utf-8").splitlines() if not line.startswith("#")]
        written = [(r["Method"], r["Time"]) for r in csv.DictReader(lines, skipinitialspace=True)]
        listed = [(r["kernel"], r["value"]) for r in self.json("rows", file, "--value", "Time")]
        for runs in (written, listed):
            runs_ns = sorted((name, round(float(ms) * MS)) for name, ms in runs)
            self.assertEqual(runs_ns, traced_runs(capture))
