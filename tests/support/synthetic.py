"""Writes captures of scripted work, for testing what reads them. No Vulkan is involved.

    capture = Synthetic(program="game")
    for _ in range(100):
        capture.submit(label("shadows", pipeline("depth", 2000, vs_invocations=36), cpu_ns=50))
        capture.end_frame(16_000)
    folder = capture.write(parent)

A capture is a counted one if any of its pipelines has shaders:

    main = Shader("comp", [block(1, executions=64, line=7, flops=128)])
    capture.submit(pipeline("blur", 2000, shaders=[main]))
    folder = capture.write(parent)           # the counted capture alone
    timed, counted = capture.write_pair(parent)  # or both, as from vklap run --annotate

Every summary is worked out here from the runs, by docs/capture.md, and percentiles are exact.
"""

from __future__ import annotations

import csv
import hashlib
import math
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parents[2] / "scripts"))
import capture_schema

Row = dict[str, Any]

STATISTICS = [entry.name for entry in capture_schema.SECTIONS["STATISTICS"].entries]
COSTS = [entry.name for entry in capture_schema.SECTIONS["COSTS"].entries]
COLUMNS = {
    file.name.removesuffix(".csv"): [entry.name for entry in capture_schema.columns(file, heaps=0)]
    for file in capture_schema.FILES
}
GROWING = ("frames", "trace", "submits", "host")
QUEUE = "graphics queue 0.0"
THREAD = 1000
RECENT_FRAMES = 128


def block(number: int, executions: int, **cells: Any) -> Row:
    """A row of shader_counts.csv, by its column names. Costs that are not given are 0."""
    return dict.fromkeys(COSTS, 0) | {"block": number, "executions": executions} | cells


@dataclass
class Shader:
    """A stage, with its counts for the whole capture: they are not multiplied by its calls."""

    stage: str
    rows: Sequence[Row] = ()
    count_note: str = ""  # if set, it was not counted
    library: str = ""  # holds its counts, which the pipelines that name it share
    late_depth: bool = False
    arithmetic: str = ""
    entry_point: str = "main"
    source_file: str = ""
    spirv: bytes | None = None  # saved, as by shaders = both


@dataclass
class Work:
    """One run of a timer. `ns` is its own time, or None if it could not be timed."""

    kind: str
    name: str
    ns: int | None = 0
    children: Sequence[Work] = ()
    cpu_ns: int | None = None
    area_pixels: int | None = None
    note: str = ""
    continued: bool = False  # the rest of a run that began in an earlier batch
    code: str = ""  # pipelines with one name and different code have different hashes
    title: str = ""
    stages: str = "comp"
    launch: tuple[int, int, int] | None = None
    counts: dict[str, int] = field(default_factory=dict)
    shaders: Sequence[Shader] = ()


def _work(kind: str, name: str, **options: Any) -> Work:
    counts = {
        key: options.pop(key) for key in [*STATISTICS, "draws", "dispatches"] if key in options
    }
    return Work(kind, name, counts=counts, **options)


def label(name: str, *children: Work, **options: Any) -> Work:
    """Options are the fields of Work, and statistics by their column names."""
    return _work("label", name, children=children, **options)


def render_pass(name: str, *children: Work, **options: Any) -> Work:
    return _work("pass", name, children=children, **options)


def pipeline(name: str, ns: int | None, **options: Any) -> Work:
    """One dispatch, or one draw if it is given vertex or fragment invocations."""
    if {"vs_invocations", "fs_invocations", "draws"} & options.keys():
        return _work("pipeline", name, ns=ns, **{"stages": "vert+frag", "draws": 1, **options})
    return _work("pipeline", name, ns=ns, **{"dispatches": 1, **options})


def transfer(name: str, ns: int | None, **options: Any) -> Work:
    return _work("transfer", name, ns=ns, **options)


def percentile(values: Sequence[int], percent: int) -> int:
    """By nearest rank."""
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]


def _spread(prefix: str, values: Sequence[int]) -> Row:
    if not values:
        return {}
    mean = sum(values) / len(values)
    figures = {"min": min(values), "mean": round(mean), "max": max(values), "last": values[-1]}
    figures.update({f"p{percent}": percentile(values, percent) for percent in (50, 95, 99)})
    if len(values) > 1:
        squares = sum((value - mean) ** 2 for value in values)
        figures["stddev"] = round(math.sqrt(squares / (len(values) - 1)))
    return {f"{prefix}_{name}_ns": value for name, value in figures.items()}


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    def cell(value: Any) -> str:
        if not isinstance(value, str):
            return "" if value is None else str(value)
        text = "'" + value if value.startswith(tuple("=+-@'\t\r")) else value
        is_quoted = text != value.strip(" ") or set(',"\r\n;\t') & set(value)
        return '"' + text.replace('"', '""') + '"' if is_quoted else text

    def line(cells: Iterable[Any]) -> str:
        return ",".join(map(cell, cells)) + "\n"

    with path.open("w", encoding="utf-8", errors="surrogateescape", newline="") as file:
        file.write(line(columns))
        file.writelines(line(row.get(column) for column in columns) for row in rows)


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


class _Timer:
    def __init__(self, row: Row) -> None:
        self.row = row
        self.children: dict[tuple[str, str, str], _Timer] = {}
        self.runs: list[int | None] = []
        self.cpu_runs: list[int] = []
        self.areas: list[int] = []
        self.notes: set[str] = set()
        self.counts: dict[str, int] = defaultdict(int, draws=0, dispatches=0)
        self.by_frame: dict[int, Row] = {}


class Synthetic:
    """Keyword arguments are rows of capture.csv, such as run_id="a" or tag_commit="abc"."""

    def __init__(self, first_frame: int = 0, **facts: Any) -> None:
        self.facts = facts
        self.frame = first_frame
        self.now_ns = 0
        self.rows: dict[str, list[Row]] = {name: [] for name in GROWING}
        self.pipelines: dict[tuple[str, str], Row] = {}
        self.shaders: dict[int, Sequence[Shader]] = {}  # by pipeline_id
        self._root = _Timer({})
        self._timer_count = 0
        self._unmeasured: dict[str, int] = defaultdict(int)
        self._begin_frame()

    def _begin_frame(self) -> None:
        self._open_frame = defaultdict(int, frame=self.frame, start_ns=self.now_ns)
        self._open_frame.update(gpu_busy_ns=0, submits=0, draws=0, dispatches=0)

    def submit(self, *work: Work, queue: str = QUEUE, **options: Any) -> None:
        """One batch, which starts when the one before it has ended. Options are the queue's."""
        number, start_ns = len(self.rows["submits"]) + 1, self.now_ns
        counts = self._run(self._root, _work("queue", queue, children=work, **options), number)
        gpu_ns = self.now_ns - start_ns
        common = {"submit": number, "frame": self.frame, "thread": THREAD, "start_ns": start_ns}
        self.rows["submits"].append(
            {"queue": queue, "command_buffers": 1, "wait_semaphores": 0, "signal_semaphores": 0}
            | {"submit_ns": start_ns, "end_ns": self.now_ns, "gpu_ns": gpu_ns}
            | common
        )
        self.rows["host"].append(
            {"kind": "submit", "call": "vkQueueSubmit", "duration_ns": 0, "count": 1} | common
        )
        for key, value in {"submits": 1, "gpu_busy_ns": gpu_ns, **counts}.items():
            self._open_frame[key] += value

    def idle(self, ns: int) -> None:
        self.now_ns += ns

    def end_frame(self, duration_ns: int = 0) -> None:
        """The frame lasts at least as long as its work."""
        start_ns = self._open_frame["start_ns"]
        self.now_ns = max(self.now_ns, start_ns + duration_ns)
        self._open_frame["gpu_active_ns"] = self._open_frame["gpu_busy_ns"]
        self.rows["frames"].append({**self._open_frame, "duration_ns": self.now_ns - start_ns})
        self.frame += 1
        self._begin_frame()

    def _pipeline_row(self, work: Work) -> Row:
        digest = hashlib.sha256((work.code or work.name).encode(errors="replace")).hexdigest()
        row = {"pipeline_id": len(self.pipelines) + 1, "name": work.name, "hash": "h" + digest[:16]}
        row |= {"kind": "compute" if work.stages == "comp" else "graphics", "stages": work.stages}
        row |= {"compiles": 1, "compile_ns": 1_000_000}
        row["title"] = work.title or work.name
        row = self.pipelines.setdefault((work.name, work.code), row)
        if work.shaders:
            self.shaders.setdefault(row["pipeline_id"], work.shaders)
        return row

    def create(self, work: Work) -> None:
        """A pipeline with no timer: one that never ran, or any at detail = submit."""
        self._pipeline_row(work)

    def _count_files(self, folder: Path) -> dict[str, list[Row]]:
        pipelines = list(self.pipelines.values())
        libraries: dict[str, int] = {}
        stages: list[Row] = []
        counts: list[Row] = []
        for pipeline_id, shaders in self.shaders.items():
            for number, shader in enumerate(shaders, 1):
                row: Row = {"kind": "spirv", "stage": shader.stage, "count_note": shader.count_note}
                row |= {"entry_point": shader.entry_point, "source_file": shader.source_file}
                row |= {"late_depth": int(shader.late_depth), "arithmetic": shader.arithmetic}
                if shader.spirv is not None:
                    row["file"] = f"shaders/{hashlib.sha256(shader.spirv).hexdigest()[:16]}.spv"
                    (folder / "shaders").mkdir(exist_ok=True)
                    (folder / row["file"]).write_bytes(shader.spirv)
                is_new = shader.library not in libraries
                key = {"pipeline_id": pipeline_id, "shader": number, "stage": shader.stage}
                if shader.library:
                    holder = libraries.setdefault(shader.library, len(pipelines) + 1)
                    key |= {"pipeline_id": holder, "shader": 1}
                if not shader.count_note:
                    row |= {"counted_in": key["pipeline_id"], "counted_as": key["shader"]}
                stages.append(row | {"pipeline_id": pipeline_id})
                if shader.library and is_new:
                    stages.append(row | {"pipeline_id": holder})
                    pipelines.append(
                        {"pipeline_id": holder, "name": shader.library, "hash": f"h{holder:016x}"}
                        | {"kind": "library", "stages": shader.stage}
                    )
                counts += [key | each for each in shader.rows if is_new]
        return {"pipelines": pipelines, "shaders": stages, "shader_counts": counts}

    def _timer(self, parent: _Timer, work: Work) -> _Timer:
        key = (work.kind, work.name, work.code)
        if key not in parent.children:
            self._timer_count += 1
            segment = work.name.replace("\\", "\\\\").replace("/", "\\/")
            if any(name == work.name for _, name, _ in parent.children):
                segment += f" #{self._timer_count}"
            row: Row = {"id": self._timer_count, "kind": work.kind, "name": work.name}
            row["title"] = work.title or work.name
            row["parent_id"] = parent.row.get("id")
            row["queue"] = parent.row.get("queue", work.name)
            row["path"] = f"{parent.row['path']}/{segment}" if parent.row else segment
            row["pipeline_id"] = parent.row.get("pipeline_id")
            if work.kind == "pipeline":
                row["pipeline_id"] = self._pipeline_row(work)["pipeline_id"]
            parent.children[key] = _Timer(row)
        return parent.children[key]

    def _run(self, parent: _Timer, work: Work, submit: int) -> dict[str, int]:
        timer, start_ns = self._timer(parent, work), self.now_ns
        counts = defaultdict(int, work.counts)
        for child in work.children:
            for key, value in self._run(timer, child, submit).items():
                counts[key] += value
        self.now_ns += work.ns or 0
        ns = None if work.ns is None else self.now_ns - start_ns

        if work.continued:
            earlier = timer.runs.pop()
            timer.runs.append(None if ns is None or earlier is None else earlier + ns)
        else:
            timer.runs.append(ns)
        timer.cpu_runs += [] if work.cpu_ns is None else [work.cpu_ns]
        timer.areas += [] if work.area_pixels is None else [work.area_pixels]
        for key, value in counts.items():
            timer.counts[key] += value
        for note in work.note.split():
            self._unmeasured[f"unmeasured_{note}"] += 1
            timer.notes.add(note)
        parent.notes |= timer.notes - {"indirect", "conditional"}

        row = {"frame": self.frame, "timer_id": timer.row["id"]}
        in_frame = timer.by_frame.setdefault(self.frame, dict(row))
        for key, part in {
            "count": int(not work.continued),
            "gpu_ns": ns,
            "cpu_ns": work.cpu_ns,
        }.items():
            if part is not None:
                in_frame[key] = in_frame.get(key, 0) + part
        row |= {"submit": submit, "start_ns": None if ns is None else start_ns, "duration_ns": ns}
        row |= dict(zip(("launch_x", "launch_y", "launch_z"), work.launch or ()))
        self.rows["trace"].append(row | {"continued": int(work.continued)} | counts)
        return counts

    def _timers(self, parent: _Timer) -> Iterable[_Timer]:
        for timer in parent.children.values():
            yield timer
            yield from self._timers(timer)

    @staticmethod
    def _total_ns(timer: _Timer) -> int | None:
        times = [row["gpu_ns"] for row in timer.by_frame.values() if "gpu_ns" in row]
        return sum(times) if times else None

    def _timer_row(self, timer: _Timer) -> Row:
        frames = len(self.rows["frames"])
        timed = [ns for ns in timer.runs if ns is not None]
        framed = [row for frame, row in timer.by_frame.items() if frames and frame < self.frame]
        total_ns = self._total_ns(timer)
        row = timer.row | timer.counts | _spread("gpu", timed) | _spread("cpu", timer.cpu_runs)
        row |= _spread("gpu_frame", [each["gpu_ns"] for each in framed if "gpu_ns" in each])
        row |= {"count": len(timer.runs), "timed_count": len(timed), "frames": len(framed)}
        row["scope"] = "frame" if frames and len(framed) >= min(frames, 2) else "once"
        row["note"] = " ".join(sorted(timer.notes))
        row["cpu_count"] = len(timer.cpu_runs)
        if total_ns is not None:
            below_ns = sum(self._total_ns(child) or 0 for child in timer.children.values())
            row |= {"gpu_total_ns": total_ns, "gpu_self_ns": total_ns - below_ns}
        if timed:
            row["gpu_first_ns"] = timed[0]
        if timer.cpu_runs:
            row["cpu_total_ns"] = sum(timer.cpu_runs)
        if timer.areas:
            row["area_pixels"] = round(sum(timer.areas) / len(timer.areas))
        for side in ("gpu", "cpu"):
            if frames and f"{side}_total_ns" in row:
                in_frames_ns = sum(each.get(f"{side}_ns", 0) for each in framed)
                row[f"{side}_per_frame_ns"] = round(in_frames_ns / frames)
        return row

    def _facts(self, capture_id: str) -> Row:
        frames, submits = self.rows["frames"], self.rows["submits"]
        facts: Row = {"format_version": 1, "state": "complete", "capture_id": capture_id}
        facts |= {"run_id": capture_id, "started_utc": "2026-01-31T12:00:00.000Z"}
        facts |= {"duration_ns": self.now_ns, "program": "game", "pid": THREAD, "engine": ""}
        facts |= {"device": "Scripted GPU", "driver": "script", "driver_info": "1.0"}
        facts |= {"setting_detail": "pipeline", "setting_statistics": "on", "setting_frame": "auto"}
        facts |= {"setting_isolate": "off", "clock": "calibrated", "clock_error_ns": 0}
        facts |= {"frame_source": "present" if frames else "none", "window": "open"}
        facts |= {"frames": len(frames), "submits": len(submits), "timers": self._timer_count}
        spread = _spread("frame", [frame["duration_ns"] for frame in frames])
        for figure in ("mean", "p50", "p95", "p99", "max"):
            facts[f"frame_{figure}_ns"] = spread.get(f"frame_{figure}_ns")
        for column in ("duration_ns", "gpu_busy_ns", "gpu_active_ns"):
            facts[f"frames_{column}"] = sum(frame[column] for frame in frames) if frames else None
        facts["gpu_busy_ns"] = sum(submit["gpu_ns"] for submit in submits)
        facts["gpu_span_ns"] = submits[-1]["end_ns"] - submits[0]["start_ns"] if submits else None
        facts |= {"trace_state": "whole", "frames_state": "whole"}
        facts |= {f"{name}_rows": len(rows) for name, rows in self.rows.items()}
        return facts | self._unmeasured | self.facts

    def write_pair(
        self, parent: Path, name: str = "game-1", counted: Synthetic | None = None
    ) -> tuple[Path, Path]:
        """The timed and the counted capture of one run. `counted` may script other work."""
        counted = counted or self
        for each in (self, counted):
            each.facts.setdefault("run_id", f"{name}-annotate")
        return self.write(parent, name, timed=True), counted.write(parent, f"{name}-counted")

    def write(
        self, parent: Path, name: str = "game-1", growing: bool = True, timed: bool = False
    ) -> Path:
        """Makes the folder parent/name. Without `growing` it holds summaries only, and with `timed`
        no shader counts."""
        folder = Path(parent) / name
        folder.mkdir(parents=True, exist_ok=True)
        timers = list(self._timers(self._root))
        recent = range(self.frame - min(RECENT_FRAMES, len(self.rows["frames"])), self.frame)
        files = {
            "timers": [self._timer_row(timer) | {"capture_id": name} for timer in timers],
            "recent": [t.by_frame[f] for f in recent for t in timers if f in t.by_frame],
            "pipelines": list(self.pipelines.values()),
            **(self.rows if growing else {}),
        }
        facts = self._facts(name)
        if self.shaders and not timed:
            files |= self._count_files(folder)
            saves = any("file" in row for row in files["shaders"])
            facts |= {"setting_shaders": "both" if saves else "count", "counts_state": "whole"}
            facts |= {"shader_counts_rows": len(files["shader_counts"])} | self.facts
        for file, rows in files.items():
            write_csv(folder / f"{file}.csv", COLUMNS[file], rows)

        if not growing:
            facts |= {"trace_state": "trace_limit", "frames_state": "trace_limit"}
            facts |= {f"{name}_rows": 0 for name in GROWING}
        rows = [{"key": key, "value": value} for key, value in facts.items()]
        write_csv(folder / "capture.csv", ["key", "value"], rows)
        return folder
