"""What the rough runs share."""

import csv
import io
import subprocess
import time

from vklap_test import VKLAP, LayerTest, driver, program

WORKGROUP_SIZE = 64


def label(name, *inside):
    """Steps for labels.c."""
    return [("(", name), *steps(inside), (")", "")]


def steps(items):
    """Flattens lists of steps. In text, each letter is a step with no name."""
    for item in items:
        if isinstance(item, str):
            yield from ((letter, "") for letter in item)
        elif isinstance(item, tuple):
            yield item
        else:
            yield from steps(item)


class RoughTest(LayerTest):
    def play(self, *script, **options):
        return self.finish(self.start_playing(*script, **options))

    def start_playing(self, *script, arguments=(), **options):
        """Start labels.c. A name is text or bytes."""
        path = self.temporary_folder() / "script"
        path.write_bytes(
            b"".join(
                command.encode() + (name.encode() if isinstance(name, str) else name) + b"\0"
                for command, name in steps(script)
            )
        )
        with path.open("rb") as source:
            return self.start(program("rough_labels", "play", *arguments), stdin=source, **options)

    def until(self, condition, process):
        deadline = time.monotonic() + 120
        while not condition():
            if process.popen.poll() is not None or time.monotonic() > deadline:
                self.fail(f"waited in vain for {self.finish(process, status=None, timeout_s=1)}")
            time.sleep(0.02)

    def start_waiting(self, *arguments, **options):
        """Start a scenario of guest.c, up to where it waits for resume()."""
        process = self.start(program("rough_guest", *arguments), stdin=subprocess.PIPE, **options)
        self.addCleanup(process.popen.stdin.close)
        self.until(lambda: "waiting" in process.read("stdout"), process)
        return process

    def load(self, scenario, **words):
        """The command line of a scenario of load.c."""
        return program("rough_load", scenario, *(f"{key}={int(n)}" for key, n in words.items()))

    def facts(self, folder):
        """capture.csv alone, for a capture that is too large to check in full or is changing."""
        with (folder / "capture.csv").open(newline="") as file:
            return dict(csv.reader(file))

    def report(self, folder, *options, **more):
        """Its output, with single spaces between the words."""
        run = self.vklap("report", folder, *options, **more)
        return " ".join((run.stdout + run.stderr).split())

    def first_summary(self, process):
        """Wait for the capture, and return its folder."""
        self.until(lambda: list(process.output.glob("*/capture.csv")), process)
        return next(process.output.glob("*/capture.csv")).parent

    def resume(self, process, **options):
        process.popen.stdin.close()
        return self.finish(process, **options)

    def vklap(self, *arguments, **options):
        """The command's run, which must succeed."""
        return self.launch([VKLAP, *arguments], layer=False, **options)

    def reported_rows(self, folder):
        text = self.vklap("report", folder, "--format", "csv").stdout
        return list(csv.DictReader(io.StringIO(text)))

    def assert_dispatches(self, capture, count, route="k"):
        """All were timed and counted, once each."""
        timer = capture.timer(route)
        self.assertEqual((timer.count, timer.timed_count), (count, count))
        self.assertEqual(capture.queue.dispatches, count)
        self.assertGreater(timer.gpu_total_ns, 0)
        if driver().statistics:
            self.assertEqual(timer.cs_invocations, count * WORKGROUP_SIZE)

    def messages(self, run):
        return [line for line in run.stderr.splitlines() if line.startswith("vklap: ")]
