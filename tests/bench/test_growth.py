"""The benchmarks of the commands run, and have each of them. Their times are not judged here."""

import re
import subprocess
import sys
import unittest
from pathlib import Path

import growth
import usage
from vklap_test import SANITIZE, VKLAP


class Growth(unittest.TestCase):
    def setUp(self):
        if SANITIZE:
            self.skipTest("the benchmark needs a plain build, and a driver with statistics")

    def benchmark(self, *parts, script="growth.py"):
        command = [sys.executable, "-B", Path(__file__).with_name(script), "--quick", *parts]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(run.stderr, "")
        self.assertEqual(run.returncode, "MISSED" in run.stdout)
        return run.stdout

    def test_each_case_has_a_figure(self):
        output = self.benchmark(*(write.__name__ for write in growth.AXES))
        verdicts = re.findall(r"\dx +\| (?:must|MISSED) +\|$", output, re.M)
        self.assertEqual(len(verdicts), sum(len(cases) for _, cases in growth.AXES.values()))

    def test_diff_has_a_peak_in_each_format(self):
        output = self.benchmark("memory")
        for form in growth.FORMATS:
            self.assertRegex(
                output, rf"same names, --format={form} .* \d+ MB +\| 500 MB +\| 200 MB"
            )

    def test_a_running_program_is_marked(self):
        self.assertRegex(self.benchmark("once"), r"\| mark +\| [\d.]+ s +\| \d+ MB")

    def test_each_view_of_a_report_has_a_speed(self):
        output = self.benchmark(script="report_speed.py")
        self.assertEqual(len(re.findall(r" MB +\| (?:must|MISSED) +\|$", output, re.M)), 5)

    def test_no_command_is_left_out(self):
        listing = subprocess.check_output([VKLAP, "--help"], text=True).split("\n\n")[2]
        cases = [growth.case_of(each)[0] for _, cases in growth.AXES.values() for each in cases]
        timed = {case.split()[0] for case in cases} | {*growth.WITHOUT_INPUT, "help"}
        self.assertEqual(timed, set(re.findall(r"^  (\w+)", listing, re.M)))

    def test_a_peak_is_the_commands_own(self):
        ballast = b"x" * 100_000_000
        used = usage.measure([sys.executable, "-c", "b'x' * 40_000_000"])
        self.assertTrue(40 < used.peak_mb < len(ballast) / 1e6, used)
