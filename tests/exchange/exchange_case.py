"""What the tests of export and import share."""

import csv
import io
import json
import sys
from collections import defaultdict
from decimal import Decimal

from synthetic import Synthetic, label, pipeline, read_csv, render_pass, transfer, write_csv
from vklap_test import SOURCE

sys.path += [str(SOURCE / "tests" / suite) for suite in ("report", "sim", "occupancy")]
from command import CommandTest

ORIGIN_NS = 8_819_330_200_000_001  # more digits than a double has


def small_game(frames=3, **facts):
    """Each frame blurs for 1,001 and 2,000 + frame ns, copies for 70 and draws for 40,000."""
    capture = Synthetic(monotonic_origin_ns=ORIGIN_NS, vendor_id=0x1002, **facts)
    for frame in range(frames):
        capture.idle(500)
        capture.submit(
            label("post", pipeline("blur", 1001, launch=(10, 3, 1), cs_invocations=30 * 256)),
            pipeline("blur", 2000 + frame, launch=(2, 1, 1), cs_invocations=2 * 256),
            transfer("vkCmdCopyBuffer", 70),
            render_pass("scene", pipeline("lit", 40_000, vs_invocations=36, ia_vertices=0), ns=9),
        )
        capture.end_frame(100_000)
    return capture


def add_shaders(folder):
    """Gives small_game's blur the figures of the Hawaii kernel in RCP's own occupancy file."""
    blur = {"pipeline_id": 1, "name": "blur", "stage": "comp", "workgroup_size": 256}
    blur |= {"workgroup_x": 32, "workgroup_y": 8, "workgroup_z": 1, "shared_bytes": 7040}
    blur |= {"subgroup_size": 64, "registers": 42, "scalar_registers": 70, "scratch_bytes": 16}
    blur |= {"occupancy_pct": 50, "gpu_model": "gcn2", "unit": "CU", "units": 44}
    write_csv(folder / "occupancy.csv", list(blur), [blur])
    return folder


def rocprof_text(columns, *rows):
    """A file as rocprofv3 writes it."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerows([columns.split(","), *rows])
    return text.getvalue()


def sums(pairs):
    """{name: (count, total)} from (name, value) pairs."""
    found = defaultdict(lambda: (0, 0))
    for name, value in pairs:
        found[name] = (found[name][0] + 1, found[name][1] + value)
    return dict(found)


def duration(row):
    return int(row["End_Timestamp"]) - int(row["Start_Timestamp"])


class Timeline:
    """A Perfetto file. `slices` have whole `start` and `end` in ns, a `track` and a `parent`.

    Reading one fails unless its events are in order of start, its slices the longest first, and
    those on each track nest. Like Perfetto, it takes the earlier in the file for the parent.
    """

    def __init__(self, text):
        self.whole = json.loads(text, parse_float=Decimal)
        self.events = self.whole["traceEvents"]
        self.tracks = {
            (event["pid"], event["tid"]): event["args"]["name"]
            for event in self.events
            if event["name"] == "thread_name" and event["ph"] == "M"
        }
        self.slices = self.of("X")
        for event in self.slices:
            start, end = event["ts"] * 1000, (event["ts"] + event["dur"]) * 1000
            assert start == int(start) and end == int(end) and start <= end, event
            event |= {"start": int(start), "end": int(end)}
            event["track"] = self.tracks[event["pid"], event["tid"]]
        times = [event["ts"] for event in self.events if "ts" in event]
        extents = [(event["start"], -event["end"]) for event in self.slices]
        assert times == sorted(times) and extents == sorted(extents), "events are out of order"
        stacks = defaultdict(list)
        for event in self.slices:
            stack = stacks[event["pid"], event["tid"]]
            while stack and stack[-1]["end"] <= event["start"]:
                stack.pop()
            assert not stack or event["end"] <= stack[-1]["end"], f"{event} overlaps {stack[-1]}"
            event["parent"] = stack[-1] if stack else None
            stack.append(event)

    def of(self, phase):
        return [event for event in self.events if event["ph"] == phase]

    def on(self, track):
        return [event for event in self.slices if event["track"] == track]


class ExchangeTest(CommandTest):
    def file(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def table(self, *arguments):
        text = self.vklap(*arguments, "--format", "csv").stdout
        return list(csv.DictReader(io.StringIO(text, newline="")))

    def totals(self, path, kind="pipeline", column="gpu_total_ns"):
        """{name: (count, total)} of the timers of that kind, as the report has them."""
        found = {}
        for timer in self.json(path)["timers"]:
            if timer["kind"] == kind:
                count, total = found.get(timer["name"], (0, None))
                if timer[column] is not None:
                    total = (total or 0) + timer[column]
                found[timer["name"]] = (count + timer["count"], total)
        return found

    def timeline(self, folder, *options):
        return Timeline(self.vklap("export", folder, "--to", "perfetto", "-o-", *options).stdout)

    def to_rocprof(self, folder, *options):
        """The folder that was written, and its files' rows by kind."""
        out = self.temporary_folder() / "out"
        self.vklap("export", folder, "--to", "rocprof", "-o", out, *options)
        prefix = f"{folder.name}_"
        return out, {file.stem.removeprefix(prefix): read_csv(file) for file in out.iterdir()}

    def to_rcp(self, folder, *options):
        path = self.temporary_folder() / "session.csv"
        self.vklap("export", folder, "--to", "rcp", "-o", path, *options)
        return path

    def assert_cells(self, row, **expected):
        wanted = {key: str(value) for key, value in expected.items()}
        self.assertEqual({key: row[key] for key in expected}, wanted)
