"""What must hold in every capture, whatever the program did."""

import re

from .table import STATISTICS, documented

KINDS = {"queue", "label", "pass", "pipeline", "draw", "dispatch", "trace_rays", "build"}
KINDS |= {"transfer", "barrier", "generated", "video", "other"}


def check(capture):
    try:
        check_columns(capture)
        check_tree(capture)
        check_times(capture)
        check_notes(capture)
        # While a program runs, its files are of different moments.
        if capture.facts["state"] == "complete":
            check_references(capture)
    except AssertionError as error:
        raise AssertionError(f"capture {capture.folder.name}: {error}") from error


def check_columns(capture):
    assert capture.headers["capture"] == ["key", "value"]
    assert capture.facts["format_version"] == "1"
    assert capture.facts["state"] in ("running", "complete")
    facts = re.sub(r"<\w+>", ".+", "|".join(documented("capture.csv")))
    for key in capture.facts:
        assert re.fullmatch(facts, key, re.S), f"docs/capture.md lacks the fact {key}"
    for name, header in capture.headers.items():
        if name == "capture":
            continue
        expected = documented(f"{name}.csv")
        if name == "trace" and set(header) & set(STATISTICS):
            expected |= set(STATISTICS)
        found = {re.sub(r"^heap\d+", "heap<N>", column) for column in header}
        if not any(column.startswith("heap") for column in header):  # RADV's null device has none
            expected = {column for column in expected if not column.startswith("heap")}
        assert found == expected, f"{name}.csv and the docs differ: {found ^ expected}"


def check_tree(capture):
    seen, paths = set(), set()
    for timer in capture.timers:
        assert timer.id >= 1 and timer.id not in seen, f"id {timer.id} is not unique"
        assert timer.path not in paths, f"path {timer.path} is not unique"
        assert timer.kind in KINDS and timer.scope in ("frame", "once"), timer
        assert timer.name and timer.capture_id == capture.facts["capture_id"], timer
        assert (timer.kind == "queue") == (timer.parent_id is None), timer
        if timer.kind != "queue":
            assert timer.parent_id in seen, f"{timer.path} comes before its parent"
            assert timer.path.startswith(timer.parent.path + "/"), timer
            assert timer.queue == timer.parent.queue, timer
        seen.add(timer.id)
        paths.add(timer.path)


def check_times(capture):
    for timer in capture.timers:
        assert all(v >= 0 for v in timer.values() if isinstance(v, int)), timer
        children_ns = sum(child.gpu_total_ns or 0 for child in timer.children)
        assert (timer.gpu_total_ns or 0) == (timer.gpu_self_ns or 0) + children_ns, (
            f"{timer.path}: total {timer.gpu_total_ns} is not "
            f"self {timer.gpu_self_ns} + children {children_ns}"
        )
        for column in (*STATISTICS, "draws", "dispatches"):
            below = sum(child[column] or 0 for child in timer.children)
            assert timer[column] is None or timer[column] >= below, f"{timer.path}: {column}"
        assert (timer.timed_count or 0) <= timer.count, timer
        for side in ("gpu", "cpu"):
            ranked = [timer[f"{side}_{rank}_ns"] for rank in ("min", "p50", "p95", "p99", "max")]
            if "out_of_resources" in timer.notes and ranked[1:4] == [None] * 3:
                del ranked[1:4]
            if any(value is not None for value in ranked):
                assert None not in ranked and ranked == sorted(ranked), timer
                assert ranked[0] <= timer[f"{side}_mean_ns"] <= ranked[-1], timer
                assert ranked[0] <= timer[f"{side}_last_ns"] <= ranked[-1], timer
    for row in capture.trace + capture.frames + capture.host:
        assert (row.duration_ns or 0) >= 0, row


def check_notes(capture):
    timed = {"timers": "gpu_total_ns", "frames": "gpu_busy_ns", "submits": "gpu_ns"}
    for name, column in timed.items():
        for row in getattr(capture, name):
            explained = row.note or row.get("command_buffers") == 0
            assert row[column] is not None or explained, f"{name}.csv: blank with no note: {row}"
            for note in row.notes:
                assert f"unmeasured_{note}" in capture.facts, f"{name}.csv: unknown note {note}"
    for row in capture.pipelines:
        assert row.compile_ns is not None or row.note or not row.compiles, row


def check_references(capture):
    pipelines = {row.pipeline_id for row in capture.pipelines}
    submits = {row.submit for row in capture.submits}
    assert len(pipelines) == len(capture.pipelines), "pipelines.csv repeats an id"
    assert len(submits) == len(capture.submits), "submits.csv repeats a submit"
    assert len({row.frame for row in capture.frames}) == len(capture.frames), "a frame repeats"
    for row in capture.timers + capture.host:
        assert row.pipeline_id is None or row.pipeline_id in pipelines, f"no such pipeline: {row}"
    for row in capture.trace + capture.recent:
        assert row.timer_id in capture.by_id, f"no such timer: {row}"
    assert capture.number("timers") == len(capture.timers), "capture.csv miscounts timers"
    for name in ("trace", "submits", "host", "frames"):
        rows = len(getattr(capture, name))
        assert capture.number(f"{name}_rows") == rows, f"capture.csv miscounts {name}.csv's {rows}"
    if capture.facts["trace_state"] == "whole":
        assert capture.number("submits") == len(capture.submits), "capture.csv miscounts submits"
        runs = sum(timer.timed_count for timer in capture.timers if timer.gpu_min_ns)
        assert len(capture.trace) >= runs, "a run that took time has no row"
        for row in capture.trace:
            assert row.submit in submits, f"no such submit: {row}"
    if capture.facts["frames_state"] == "whole":
        assert capture.number("frames") == len(capture.frames), "capture.csv miscounts frames"
