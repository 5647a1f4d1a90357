"""The base class of tests that run Vulkan programs."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from .build import EXIT_SKIPPED
from .driver import driver
from .process import Process

DETAILS = ("submit", "pass", "pipeline", "draw")
ATTEMPTS = 4
SANITIZER_REPORT = re.compile(r"(ERROR|WARNING): \w+Sanitizer|: runtime error: ")


class LayerTest(unittest.TestCase):
    """`options` are those of Process throughout."""

    maxDiff = None

    def temporary_folder(self):
        folder = tempfile.TemporaryDirectory(prefix="vklap-test-")
        self.addCleanup(folder.cleanup)
        return Path(folder.name)

    def display(self):
        """Variables for an X server: the user's for a real GPU, or else one for this test alone."""
        if not driver().software and os.environ.get("DISPLAY"):
            return {}
        if not shutil.which("Xvfb"):
            self.skipTest("Xvfb is not installed")
        command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
        server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.addCleanup(server.communicate)
        self.addCleanup(server.terminate)
        return {"DISPLAY": f":{int(server.stdout.readline())}"}

    def start(self, command, **options):
        """Start a program, for a test that acts while it runs. End with finish()."""
        process = Process(command, self.temporary_folder(), **options)
        self.addCleanup(process.kill)
        return process

    def finish(self, process, *, status=0, allowed=(), timeout_s=300):
        """Wait for a program, and skip the test if it exits with 77.

        The test fails on another exit status than `status` (None takes any), on a sanitizer's
        report, on a capture that breaks an invariant, and on any validation message whose id is
        not in `allowed` (None takes any).
        """
        run = process.finish(timeout_s)
        if run.status == EXIT_SKIPPED and status != EXIT_SKIPPED:
            self.skipTest(run.stderr.strip().rpartition("\n")[2])
        if allowed is not None:
            messages = [text for name, text in run.validation if name not in allowed]
            if messages:
                self.fail(f"validation objects to {run}\n" + "\n\n".join(messages[:5]))
        if SANITIZER_REPORT.search(run.stderr) or status not in (None, run.status):
            self.fail(str(run))
        run.captures  # noqa: B018 (loading checks them)
        return run

    def launch(self, command, *, status=0, allowed=(), timeout_s=300, **options):
        """Run a program once: start() and finish()."""
        process = self.start(command, **options)
        run = self.finish(process, status=status, allowed=allowed, timeout_s=timeout_s)
        if options.get("validation"):
            self.assertTrue(run.validation_active, f"validation did not start under {run}")
        return run

    def undisturbed(self, run, check):
        """What run() returns, once check() passes on it. A fault in run() gets no retry.

        Only for the times of a software driver, which a stall can spoil but cannot make right.
        """
        for attempts_left in reversed(range(ATTEMPTS)):
            result = run()
            try:
                check(result)
                return result
            except AssertionError as error:
                if not attempts_left:
                    raise
                print(f"again, after: {error}", end="; ", flush=True)

    def profile(self, command, *, baseline=None, **options):
        """Run a program without the layer, then with it, with and without validation beneath.

        Its output must be the same each time. Returns the two captures, unvalidated first. Pass
        `baseline`, an earlier Run, to spare the run without the layer.
        """
        baseline = baseline or self.launch(command, **(options | {"layer": False}))
        captures = []
        for validation in (False, True):
            try:
                run = self.launch(command, validation=validation, **options)
            except unittest.SkipTest as skip:
                self.fail(f"the program runs without the layer, but with it: {skip}")
            self.assertEqual(run.stdout, baseline.stdout, "the layer changed the output")
            captures.append(run.capture)
        return captures
