"""Runs a workload in one variant, and many such cases in interleaved rounds."""

import contextlib
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

import tiny_model
from vklap_test import BUILD, LIBRARY, Process, driver, program
from vklap_test.table import read_table

WARM_UP_FRAMES = 2  # As in main.c
TIMEOUT_S = 3600

# Lavapipe allocates for each command that it records, and page faults would swamp that cost.
STEADY = {"MALLOC_TRIM_THRESHOLD_": 2_000_000_000, "MALLOC_TOP_PAD_": 64 << 20, "LP_NUM_THREADS": 0}


class Unavailable(Exception):
    """This machine lacks what a figure needs."""


@dataclass(frozen=True)
class Variant:
    name: str
    floor: str = "none"
    detail: str = None  # None runs without the layer
    statistics: bool = False


NO_LAYER = Variant("no layer")
FLOOR = Variant("floor", floor="times")
FLOOR_STATISTICS = Variant("floor, statistics", floor="statistics", statistics=True)


def layer(detail, statistics):
    return Variant(f"{detail}, statistics" if statistics else detail, "none", detail, statistics)


DEFAULT = layer("pipeline", True)


@dataclass(frozen=True)
class Case:
    workload: str
    items: int  # In a frame; for a real program, the submits to time
    variant: Variant
    threads: int = 1
    frames: int = 5


@dataclass
class Result:
    cpu_ns: int
    frame_ns: int
    peak_kib: int = 0
    trace_bytes: int = 0
    facts: dict = field(default_factory=dict)
    timers: list = field(default_factory=list)


def installed(name):
    path = shutil.which(name)
    if not path:
        raise Unavailable(f"{name} is not installed")
    return path


@contextlib.contextmanager
def gears(case, root):
    command = [installed("vkd3d-gears")]
    if not driver().software and os.environ.get("DISPLAY"):
        yield command, {}
        return
    xvfb = [installed("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(xvfb, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield command, {"DISPLAY": f":{int(server.stdout.readline())}"}
        finally:
            server.terminate()


@contextlib.contextmanager
def llama(case, root):
    if not os.environ.get("VKLAP_TEST_LLAMA"):
        raise Unavailable("VKLAP_TEST_LLAMA does not name a llama-simple")
    model = BUILD / "tests" / "bench" / "tiny.gguf"
    if not model.exists():
        tiny_model.write(model)
    tokens = 2 * case.items  # Each takes a submit or more
    command = [os.environ["VKLAP_TEST_LLAMA"], "-m", model, "-n", tokens, "-ngl", 99, "hello"]
    yield command, {"GGML_VK_VISIBLE_DEVICES": 0}


CLIENTS = {"vkd3d-gears": gears, "llama.cpp": llama}


def launch(case, root, command, env):
    variant = case.variant
    if variant.statistics and not driver().statistics:
        raise Unavailable("the driver has no pipeline statistics")
    settings = {
        "detail": variant.detail,
        "statistics": "auto" if variant.statistics else "off",
        "log": "quiet",
    }
    if case.workload not in CLIENTS:
        settings["frame"] = "auto" if case.workload.endswith(("submits", "batches")) else "submit"
    options = {"layer": bool(variant.detail), "settings": settings if variant.detail else {}}
    run = Process(command, root, env=STEADY | env, **options).finish(TIMEOUT_S)
    figures = re.findall(r"^(\w+_ns|peak_kib) (\d+)$", run.stdout, re.M)
    if run.status != 0 or not figures:
        raise RuntimeError(f"{case} failed: {run}")
    return run, Result(**{key: int(value) for key, value in figures})


def launch_client(case, root):
    with CLIENTS[case.workload](case, root) as (command, env):
        env |= {"VK_LAYER_PATH": BUILD / "tests" / "bench" / "meter", "METER_SUBMITS": case.items}
        return launch(case, root, command, env | {"VK_INSTANCE_LAYERS": "VK_LAYER_VKLAP_meter"})[1]


def launch_workload(case, root, prefix=()):
    arguments = (case.workload, case.items, case.frames, case.threads, case.variant.floor)
    run, result = launch(case, root, [*prefix, *program("bench_workload", *arguments)], {})
    if case.variant.detail:
        (folder,) = run.output.iterdir()
        result.facts = {row.key: row.value for row in read_table(folder / "capture.csv", False)[1]}
        result.timers = read_table(folder / "timers.csv")[1]
        result.trace_bytes = (folder / "trace.csv").stat().st_size
        # Dropping samples would be a cheap way to a good ratio.
        lost = [timer for timer in result.timers if timer.timed_count != timer.count]
        if lost and not any("tiler" in timer.notes for timer in lost):
            raise RuntimeError(f"{case} lost samples of {lost[0].path}: {lost[0].note}")
    return result


def measure(case):
    with tempfile.TemporaryDirectory(prefix="vklap-bench-") as root:
        return (launch_client if case.workload in CLIENTS else launch_workload)(case, root)


def flood(with_layer, **words):
    """The figures that the scenario `flood` of tests/rough/load.c prints, and capture.csv."""
    command = program("rough_load", "flood", *(f"{key}={int(n)}" for key, n in words.items()))
    with tempfile.TemporaryDirectory(prefix="vklap-bench-") as root:
        run = Process(command, root, layer=with_layer, settings={"frame": "submit"}).finish(
            TIMEOUT_S
        )
        if run.status != 0:
            raise RuntimeError(str(run))
        figures = {
            key: int(n) for key, n in re.findall(r"^(\w+_ns|peak_kib) (\d+)$", run.stdout, re.M)
        }
        for path in run.output.glob("*/capture.csv"):
            figures |= {row.key: row.value for row in read_table(path, False)[1]}
        return figures


def interleave(cases, rounds):
    """For each round, {case: Result}. Each round has an order of its own."""
    cases, results = list(dict.fromkeys(cases)), []
    for number in range(rounds):
        if sys.stderr.isatty():
            print(f"round {number + 1} of {rounds}", end="\r", file=sys.stderr)
        order = random.Random(number).sample(cases, len(cases))
        results.append({case: measure(case) for case in order})
    if sys.stderr.isatty():
        print("\033[K", end="", file=sys.stderr)
    return results


def callgrind(case, *options):
    """Yields the instruction count and the text of each profile."""
    with tempfile.TemporaryDirectory(prefix="vklap-bench-") as root:
        tool = [installed("valgrind"), "--tool=callgrind", f"--callgrind-out-file={root}/profile"]
        launch_workload(case, root, [*tool, *options])
        for path in sorted(Path(root).glob("profile*")):
            text = path.read_text(errors="replace")
            if totals := re.search(r"^totals: (\d+)", text, re.M):
                yield int(totals[1]), text


def recording_instructions(case):
    """For one item, in recording and submitting, in the median frame of a shorter run."""
    case = replace(case, frames=3 if case.items > 1000 else 25)
    profiles = callgrind(case, "--toggle-collect=measured_frame", "--dump-after=measured_frame")
    return statistics.median(count for count, _ in profiles if count) / case.items


def collector_instructions(case):
    """For one item, on the layer's own threads, from their start to their end."""
    profiles = list(callgrind(case, "--separate-threads=yes"))[1:]
    total = sum(count for count, text in profiles if LIBRARY.name in text)
    assert total, "no thread ran the layer's code"
    return total / (case.items * (case.frames + WARM_UP_FRAMES))
