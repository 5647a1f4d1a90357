#!/usr/bin/env python3
"""Measures the page of captures at the default size limit: how long it takes to write, its size,
and how soon it shows. Then it measures the table with as many timers as a page can have.

    tests/bench/page_speed.py [--quick]

Times are CPU time, which a busy machine changes little. The browser's is the sum over all of its
processes, and the least of three. VKLAP_TEST_BUILD names the build tree, as for the tests. The exit
status is 1 if a target is missed.
"""

import argparse
import resource
import subprocess
import sys
import tempfile

sys.dont_write_bytecode = True
import long_captures  # noqa: E402
from long_captures import synthetic  # noqa: E402
from tables import print_table, target_row  # noqa: E402
from vklap_test import SOURCE, VKLAP  # noqa: E402

sys.path.insert(0, str(SOURCE / "tests" / "html"))
from browser import Browser  # noqa: E402

# The trace stops at three quarters of trace_limit_mb, and the other files go on.
CAPTURE_BYTES = 210_000_000
MUST_WRITE_S, GOAL_WRITE_S = 2, 1
MOST_BYTES = 20_000_000
MOST_OPEN_S = 3
MOST_ANSWER_S = 1
TABLE_TIMERS = 5000
ATTEMPTS = 3
SHAPES = {"large frames": long_captures.tree, "small frames": long_captures.small_batches}
LINE = "{:14}" + "{:>12}" * 5


def write_page(folder):
    """Writes page.html there, and returns the CPU time that it took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [VKLAP, "html", folder, "-o", folder / "page.html"]
    subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def seconds(browser, action, *arguments):
    before = browser.cpu_seconds()
    action(*arguments)
    return sum(now - before.get(process, 0) for process, now in browser.cpu_seconds().items())


def measure(browser, name, folder):
    """Prints a line, and returns the targets that were missed."""
    page = folder / "page.html"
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
    times = (f"{each:.2f}" for each in (open_s, timeline_s, all_s))
    print(LINE.format(name, *(f"{size / 1e6:.1f}" for size in sizes), *times), flush=True)
    targets = {
        "is too large": sizes[1] < MOST_BYTES,
        "opens too slowly": open_s < MOST_OPEN_S,
        "shows its timeline too slowly": timeline_s < MOST_OPEN_S,
        "does not say what it left out": "frames that were traced" in browser.text("#timeline"),
        "has errors": not browser.complaints,
    }
    return [f"the page of {name} {miss}" for miss, is_met in targets.items() if not is_met]


def measure_table(browser, parent):
    """Prints a line for each thing that a reader does, and returns the targets that were missed."""
    capture = synthetic.Synthetic()
    for _ in range(3):
        kernels = [
            synthetic.pipeline(f"kernel {i}", 1000 + i, cs_invocations=64) for i in range(49)
        ]
        layers = (synthetic.label(f"layer {i}", *kernels) for i in range(TABLE_TIMERS // 50))
        capture.submit(*layers)
        capture.end_frame()
    folder = capture.write(parent)
    write_page(folder)
    actions = {
        "open": (browser.open, folder / "page.html"),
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


def measure_in_browser(folders, parent):
    """Returns the targets that were missed."""
    print("\n" + LINE.format("", "capture MB", "page MB", "open s", "timeline s", "zoom out s"))
    browser = Browser()
    try:
        misses = [miss for name in folders for miss in measure(browser, name, folders[name])]
        return misses + measure_table(browser, parent)
    finally:
        browser.close()


def main():
    parser = argparse.ArgumentParser(description="Measures the page of long captures.")
    parser.add_argument("--quick", action="store_true", help="small captures, and no browser")
    is_quick = parser.parse_args().quick
    size = CAPTURE_BYTES // (100 if is_quick else 1)
    with tempfile.TemporaryDirectory(prefix="vklap-bench-") as parent:
        folders, targets = {}, []
        for name, make in SHAPES.items():
            folders[name] = long_captures.write_repeated(make(), parent, make.__name__, size)
            times = [write_page(folders[name]) for _ in range(5)]
            targets.append(target_row(name, times, "{:.2f} s", MUST_WRITE_S, GOAL_WRITE_S))
        print_table("Writing a page", ["Capture", "Measured", "Must", "Goal", "Meets"], targets)
        misses = [] if is_quick else measure_in_browser(folders, parent)
    for miss in misses:
        print(f"MISSED: {miss}")
    return int(bool(misses) or any(row[-1] == "MISSED" for row in targets))


if __name__ == "__main__":
    sys.exit(main())
