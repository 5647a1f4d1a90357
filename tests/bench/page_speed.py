#!/usr/bin/env python3
"""Measures the page of captures at the default size limit: its size, and how soon it shows.
Then it measures the table with as many timers as a page can have.

    tests/bench/page_speed.py [BUILD_DIR]

Times are CPU time, which a busy machine changes little. The browser's is the sum over all of its
processes, and the least of three. The exit status is 1 if a target is missed.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
from report_speed import SOURCE, TRACE_BYTES, synthetic, write_capture  # noqa: E402

sys.path.insert(0, str(SOURCE / "tests" / "html"))
from browser import Browser  # noqa: E402

MOST_BYTES = 20_000_000
MOST_OPEN_S = 3
MOST_ANSWER_S = 1
TABLE_TIMERS = 5000
ATTEMPTS = 3
BLOCK_FRAMES = 10
FRAME_NS = 2_000_000
LINE = "{:14}" + "{:>12}" * 6


def write_small_frames(parent):
    """The other extreme: frames of three batches with one dispatch each."""
    capture = synthetic.Synthetic()
    for _ in range(BLOCK_FRAMES):
        for name in ("simulate", "draw", "post"):
            capture.submit(synthetic.pipeline(name, 400_000, cs_invocations=65_536))
        capture.end_frame(FRAME_NS)
    steps = {"frame": BLOCK_FRAMES, "submit": 3 * BLOCK_FRAMES}
    steps |= dict.fromkeys(("start_ns", "submit_ns", "end_ns"), BLOCK_FRAMES * FRAME_NS)
    folder = capture.write(parent, "small")

    for file in synthetic.GROWING:
        columns = synthetic.COLUMNS[file]
        cells = [(row.get(key), steps.get(key)) for row in capture.rows[file] for key in columns]
        moving = [(value, step) for value, step in cells if step]
        line = ",".join(["{}"] * len(columns)) + "\n"
        block = (line * len(capture.rows[file])).format(
            *("%d" if step else "" if value is None else value for value, step in cells)
        )
        with (folder / f"{file}.csv").open("a") as out:
            # With times of 12 digits, the files take about 800 bytes for a frame.
            for repeat in range(1, TRACE_BYTES // (800 * BLOCK_FRAMES)):
                out.write(block % tuple(value + repeat * step for value, step in moving))
    return folder


def seconds(browser, action, *arguments):
    before = browser.cpu_seconds()
    action(*arguments)
    return sum(now - before.get(process, 0) for process, now in browser.cpu_seconds().items())


def measure(vklap, browser, name, folder):
    """Prints a line, and returns the targets that were missed."""
    page = folder / "page.html"
    before = os.times()
    subprocess.run([vklap, "html", folder, "-o", page], check=True, stderr=subprocess.DEVNULL)
    after = os.times()
    write_s = after.children_user + after.children_system
    write_s -= before.children_user + before.children_system
    attempts = []
    for _ in range(ATTEMPTS):
        attempts.append(
            (
                seconds(browser, browser.open, page),
                seconds(browser, browser.click, "[data-tab=timeline]"),
                seconds(browser, browser.click, "button", "All"),
            )
        )
        browser.run("localStorage.clear()")  # or the page would next open on its timeline
    open_s, timeline_s, all_s = map(min, zip(*attempts))
    sizes = sum(file.stat().st_size for file in folder.glob("*.csv")), page.stat().st_size
    times = (f"{each:.2f}" for each in (write_s, open_s, timeline_s, all_s))
    print(LINE.format(name, *(f"{size / 1e6:.1f}" for size in sizes), *times), flush=True)
    targets = {
        "is too large": sizes[1] < MOST_BYTES,
        "opens too slowly": open_s < MOST_OPEN_S,
        "shows its timeline too slowly": timeline_s < MOST_OPEN_S,
        "does not say what it left out": "frames that were traced" in browser.text("#timeline"),
        "has errors": not browser.complaints,
    }
    return [f"the page of {name} {miss}" for miss, is_met in targets.items() if not is_met]


def measure_table(vklap, browser, parent):
    """Prints a line for each thing that a reader does, and returns the targets that were missed."""
    capture = synthetic.Synthetic()
    for _ in range(3):
        kernels = [
            synthetic.pipeline(f"kernel {i}", 1000 + i, cs_invocations=64) for i in range(49)
        ]
        layers = (synthetic.label(f"layer {i}", *kernels) for i in range(TABLE_TIMERS // 50))
        capture.submit(*layers)
        capture.end_frame()
    page = Path(parent) / "page.html"
    command = [vklap, "html", capture.write(parent), "-o", page]
    subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
    actions = {
        "open": (browser.open, page),
        "sort": (browser.click, "th button", "p95"),
        "scroll": (browser.wheel, 600, 800, 40_000),
        "search": (browser.search, "layer 42 > kernel 7"),
        "end the search": (browser.press, "Escape"),
        "fold": (browser.click, ".twisty[aria-label^=layer]"),
        "add details": (browser.click, "label", "Detailed"),
    }
    attempts = []
    for _ in range(ATTEMPTS):
        browser.run("localStorage.clear()")
        attempts.append([seconds(browser, *action) for action in actions.values()])
    misses = []
    print(f"\nA table of {TABLE_TIMERS:,} timers")
    for name, least_s in zip(actions, map(min, zip(*attempts))):
        print(f"{name:14}{least_s:12.2f} s")
        if least_s > (MOST_OPEN_S if name == "open" else MOST_ANSWER_S):
            misses.append(f"the table takes too long to {name}")
    return misses


def main():
    vklap = Path(sys.argv[1] if len(sys.argv) > 1 else SOURCE / "build") / "bin" / "vklap"
    writers = {
        "large frames": lambda parent: write_capture(parent, "large", TRACE_BYTES)[0],
        "small frames": write_small_frames,
    }
    titles = "capture MB", "page MB", "write s", "open s", "timeline s", "zoom out s"
    print(LINE.format("", *titles))
    misses = []
    browser = Browser()
    try:
        for name, write in writers.items():
            with tempfile.TemporaryDirectory(prefix="vklap-bench-") as parent:
                misses += measure(vklap, browser, name, write(parent))
        with tempfile.TemporaryDirectory(prefix="vklap-bench-") as parent:
            misses += measure_table(vklap, browser, parent)
    finally:
        browser.close()
    for miss in misses:
        print(f"MISSED: {miss}")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
