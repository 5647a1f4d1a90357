"""Lists the differences between a capture and the model of its program."""

import re
from collections import defaultdict
from itertools import zip_longest

from model import REQUIRED, SUBMIT, UNNAMED_COMPUTE
from vklap_test import STATISTICS
from vklap_test.table import Row as TableRow

TIME_NOTES = {"simultaneous_use", "no_legal_timestamp"}
STATISTICS_NOTES = TIME_NOTES | {"program_query", "driver_quirk"}
RECENT_FRAMES = 128


def shown(path):
    return "/".join(name for _, name in path)


class Comparison:
    def __init__(self, model, capture):
        self.model = model
        self.differences = []
        self.facts = capture.facts
        self.paths = {None: ()}  # By timer id
        self.timers = {}  # By path
        for row in capture.timers:
            name = re.sub(r"^comp [0-9a-f]{8}$", UNNAMED_COMPUTE, row.name)
            path = self.paths[row.id] = (*self.paths[row.parent_id], (row.kind, name))
            self.require(path not in self.timers, shown(path), "has two timers")
            self.timers[path] = row
        self.queue_rows = [row for row in capture.trace if len(self.paths[row.timer_id]) == 1]
        self.frames_run_in = {path: set(t.runs_by_frame) for path, t in model.timers.items()}

        self.check_tree()
        pairs = list(self.pair_rows(capture.trace))
        if self.differences:
            return
        for path, row in self.timers.items():
            self.check_timer(path, row, model.timers[path])
        self.check_trace(pairs)
        self.check_nesting(capture.trace)
        self.check_submits(capture.submits)
        self.check_frames(capture.frames)
        self.check_recent(capture.recent)
        self.check_facts(capture)

    def require(self, condition, where, problem):
        if not condition:
            self.differences.append(f"{where}: {problem}")
        return condition

    def expect(self, where, row, **expected):
        for column, value in expected.items():
            self.require(row[column] == value, where, f"{column} is {row[column]}, not {value}")

    def expect_between(self, where, row, column, low, high):
        value = row[column] or 0
        self.require(low <= value <= high, where, f"{column} is {row[column]}, not {low} to {high}")

    def check_tree(self):
        for path in self.model.timers:
            self.require(path in self.timers, shown(path), f"this {path[-1][0]} is missing")
        for path in self.timers:
            self.require(path in self.model.timers, shown(path), f"this {path[-1][0]} is extra")

    def check_statistics(self, where, row, tally, notes):
        for column in STATISTICS:
            whole = tally.statistics.get(column)
            if whole is None:
                self.require(row.get(column) is None, where, f"{column} should be blank")
                continue
            least = tally.countable[column] if notes & STATISTICS_NOTES else whole
            if column == "fs_invocations" and "Mesa 22" in self.facts["driver_info"]:
                whole *= 64 * 64  # It rounds up to tiles
            self.expect_between(where, row, column, least, whole)
            self.require(row[column] != 0, where, f"{column} is 0 for unknown")

    def check_timer(self, path, row, timer):
        where, notes = f"timer {shown(path)}", row.notes
        self.require(notes <= timer.notes, where, f"has no reason for {notes - timer.notes}")
        if len(path) > 1:
            lost = (notes & STATISTICS_NOTES) - self.timers[path[:-1]].notes
            self.require(not lost, where, f"its parent lacks {lost}")
        counts_commands = self.model.detail > SUBMIT
        ended_frames = len(self.model.frames) - 1
        frames = sum(frame < ended_frames for frame in self.frames_run_in[path])
        self.expect(
            where,
            row,
            count=timer.count,
            draws=timer.commands["draws"] if counts_commands else None,
            dispatches=timer.commands["dispatches"] if counts_commands else None,
            frames=frames,
            scope="frame" if frames > 1 or frames == ended_frames == 1 else "once",
        )
        if timer.areas:
            mean = sum(timer.areas) / len(timer.areas)
            self.expect_between(where, row, "area_pixels", mean - 1, mean + 1)
        else:
            self.expect(where, row, area_pixels=None)
        self.check_statistics(where, row, timer, notes)
        self.check_gpu_times(where, path, row, timer)
        self.check_cpu_times(where, row, timer)

    def check_gpu_times(self, where, path, row, timer):
        excused = timer.blind_runs if row.notes & TIME_NOTES else 0
        self.expect_between(where, row, "timed_count", timer.ended - excused, timer.ended)
        children = [child for key, child in self.timers.items() if key[:-1] == path]
        parts = [row.gpu_self_ns] + [child["gpu_total_ns"] for child in children]
        total = sum(filter(None, parts))
        self.expect_between(where, row, "gpu_total_ns", total, total)
        ranks = [row[f"gpu_{rank}_ns"] for rank in ("min", "p50", "p95", "p99", "max")]
        if row.timed_count:
            in_order = None not in ranks and ranks == sorted(ranks) and ranks[-1] <= total
            self.require(in_order, where, f"min to max are {ranks}, of {total}")
        else:
            self.require(set(ranks) == {None}, where, f"no run was timed, yet it has {ranks}")

    def check_cpu_times(self, where, row, timer):
        if timer.kind in ("queue", "label", "pass") and self.model.detail > SUBMIT:
            self.expect_between(
                where, row, "cpu_count", timer.runs_with_cpu, timer.ended - timer.runs_without_cpu
            )
        else:
            self.expect(where, row, cpu_total_ns=None)

    def whole_rows(self, trace):
        """Joins the rows that were split where a batch runs a command buffer again."""
        rows, latest = [], {}
        for row in map(TableRow, trace):
            key = (row.timer_id, row.submit, row.frame)
            if row.continued and key in latest and row.submit in self.model.repeating_batches:
                start = latest[key]
                rows = [other for other in rows if other is not start]
                for column in STATISTICS:
                    parts = [part[column] for part in (start, row) if part.get(column) is not None]
                    row[column] = sum(parts) if parts else None
                times = (start.duration_ns, row.duration_ns)
                row.update(continued=start.continued, start_ns=start.start_ns)
                row.update(duration_ns=None if None in times else sum(times))
            latest[key] = row
            rows.append(row)
        return rows

    def pair_rows(self, trace):
        """Each row with the model's. Their order is checked outside repeating batches."""

        def key(path, row):
            return (
                f"{shown(path)} in batch {row.submit}, frame {row.frame}"
                + ", continued" * row.continued
            )

        found = [(key(self.paths[row.timer_id], row), row) for row in self.whole_rows(trace)]
        present = {name for name, _ in found}
        expected = [(key(row.path, row), row) for row in self.model.trace]
        expected = [(n, row) for n, row in expected if row.presence == REQUIRED or n in present]
        for rows in (found, expected):
            rows.sort(
                key=lambda r: (r[1].submit, r[0] * (r[1].submit in self.model.repeating_batches))
            )
        for (name, row), (wanted_name, wanted) in zip_longest(
            found, expected, fillvalue=(None,) * 2
        ):
            if not self.require(name == wanted_name, "trace", f"has {name}, not {wanted_name}"):
                return
            self.frames_run_in[wanted.path].add(row.frame)
            yield row, wanted

    def check_trace(self, pairs):
        durations = defaultdict(list)
        for row, wanted in pairs:
            where = f"trace of {shown(wanted.path)} in batch {wanted.submit}"
            self.expect(where, row, **{f"launch_{a}": n for a, n in zip("xyz", wanted.launch)})
            notes = wanted.notes & self.timers[wanted.path].notes
            # A row has no note, so it is whole or blank. A joined one may have been half blank.
            blank = all(row.get(column) is None for column in STATISTICS)
            joined = wanted.submit in self.model.repeating_batches
            if not (notes & STATISTICS_NOTES and (blank or joined)):
                self.check_statistics(where, row, wanted, set())
            timed = row.start_ns is not None and row.duration_ns is not None
            excused = wanted.blind and self.timers[wanted.path[:1]].notes & TIME_NOTES
            self.require(timed or excused, where, "has no time, and no reason")
            durations[wanted.path].append(row.duration_ns)
        for path, values in durations.items():
            if None not in values:
                self.expect(f"timer {shown(path)}", self.timers[path], gpu_total_ns=sum(values))

    def check_nesting(self, trace):
        """Timed rows lie inside their parents, and after their elder siblings."""
        waiting = []  # (path, start, end) of rows whose parent is yet to come
        for row in trace:
            path, start = self.paths[row.timer_id], row.start_ns
            if start is None or row.duration_ns is None:
                continue
            end = start + row.duration_ns
            where = f"trace of {shown(path)} in batch {row.submit}"
            while waiting and waiting[-1][1] >= start and waiting[-1][0][: len(path)] == path:
                self.require(waiting.pop()[2] <= end, where, "a child ends after it")
            self.require(not waiting or waiting[-1][2] <= start, where, "starts too early")
            waiting = [*waiting, (path, start, end)] if len(path) > 1 else []

    def check_submits(self, submits):
        numbers = [row.submit for row in submits]
        wanted = list(range(1, len(self.model.batches) + 1))
        self.require(numbers == wanted, "submits.csv", f"has batches {numbers}, not {wanted}")
        for row, (frame, op) in zip(submits, self.model.batches):
            where = f"batch {row.submit}"
            self.expect(
                where,
                row,
                frame=frame,
                queue=self.model.queue,
                command_buffers=len(op.numbers("buffers")),
                wait_semaphores=int(bool(op.wait)),
                signal_semaphores=int(bool(op.signal)),
            )
            if op.numbers("buffers"):
                parts = [part.duration_ns for part in self.queue_rows if part.submit == row.submit]
                self.expect(where, row, gpu_ns=None if None in parts else sum(parts))
                self.require(bool(row.note) == (None in parts), where, f"its note is {row.note}")

    def check_frames(self, frames):
        ended = self.model.frames[:-1]
        self.require(
            len(frames) == len(ended), "frames.csv", f"{len(frames)}, not {len(ended)} rows"
        )
        for number, (row, counts) in enumerate(zip(frames, ended)):
            where = f"frame {number}"
            self.expect(where, row, frame=number, submits=counts["submits"])
            parts = [part.duration_ns for part in self.queue_rows if part.frame == number]
            self.expect(where, row, gpu_busy_ns=None if None in parts else sum(parts))
            for column in ("draws", "dispatches"):
                wanted = counts[column] if self.model.detail > SUBMIT else None
                self.expect(where, row, **{column: wanted})

    def check_recent(self, recent):
        ended = len(self.model.frames) - 1
        found = {(row.frame, shown(self.paths[row.timer_id])): row.count for row in recent}
        expected = {
            (frame, shown(path)): timer.runs_by_frame[frame]
            for path, timer in self.model.timers.items()
            for frame in self.frames_run_in[path]
            if ended - RECENT_FRAMES <= frame < ended
        }
        for key in sorted(found.keys() | expected.keys()):
            self.expect(f"recent {key}", {"count": found.get(key)}, count=expected.get(key))

    def check_facts(self, capture):
        frames, submits = len(self.model.frames) - 1, len(self.model.batches)
        self.expect(
            "capture.csv", self.facts, state="complete", frames=str(frames), submits=str(submits)
        )
        noted = set().union(*(timer.notes for timer in capture.timers))
        counted = set(capture.unmeasured)
        self.require(counted == noted, "capture.csv", f"counts {counted}, but notes are {noted}")


def differences(model, capture):
    return Comparison(model, capture).differences
