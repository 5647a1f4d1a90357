"""The benchmark runs, and loses no sample. Its times are not judged here."""

import re
import subprocess
import sys
import unittest
from pathlib import Path

from vklap_test import SANITIZE, driver

OWN_WORKLOADS = ["draws", "switches", "dispatches", "submits", "labels", "threads", "reuse"]
OWN_WORKLOADS += ["pipelines", "varied_submits", "batches", "kernels"]


class Benchmark(unittest.TestCase):
    def benchmark(self, *parts):
        if SANITIZE or not driver().statistics:
            self.skipTest("the benchmark needs a plain build, and a driver with statistics")
        command = [sys.executable, "-B", Path(__file__).with_name("run.py"), "--quick", *parts]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(run.stderr, "")
        self.assertEqual(run.returncode, "MISSED" in run.stdout)
        return run.stdout

    def test_each_target_that_needs_no_gpu_or_callgrind_has_a_figure(self):
        verdicts = re.findall(r"\| (goal|must|MISSED) +\|$", self.benchmark("targets"), re.M)
        self.assertEqual(len(verdicts), 12 if driver().software else 14)

    def test_new_labels_lose_no_count(self):
        output = self.benchmark("endless")
        self.assertRegex(output, r"Counts lost.*\| 0 +\| 0 +\| must")
        self.assertRegex(output, r"Timers.*\| must")

    def test_overload_counts_every_frame(self):
        self.assertEqual(len(re.findall(r"MiB +\| 12 +\|", self.benchmark("overload"))), 4)

    def test_counting_is_measured_in_ffmpeg(self):
        output = self.benchmark("counting")
        self.assertRegex(output, r"ffmpeg: GPU time.*\| [\d.]+x +\| 8.0x")
        self.assertRegex(output, r"ffmpeg: Rewriting.*\| \d+ MB/s +\| 50 MB/s")

    def test_the_overlay_adds_one_draw_and_no_wait(self):
        output = self.benchmark("overlay")
        self.assertRegex(output, r"Draws +\| 1.00 .*\| must")
        self.assertRegex(output, r"Waits for the GPU +\| 0.00 .*\| must")

    def test_each_workload_runs_at_each_detail(self):
        output = self.benchmark(*OWN_WORKLOADS)
        for variant in ("no layer", "submit", "pass", "pipeline", "draw, statistics"):
            rows = re.findall(rf"^\| {variant} +\|.*\dx", output, re.M)
            self.assertEqual(len(rows), len(OWN_WORKLOADS), output)
