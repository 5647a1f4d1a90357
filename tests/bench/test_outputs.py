"""The benchmarks of the page and the exports run. Their times are not judged here."""

import re
import subprocess
import sys
import unittest
from pathlib import Path


class Outputs(unittest.TestCase):
    def targets(self, script):
        """The names of the rows that have a verdict."""
        command = [sys.executable, "-B", Path(__file__).with_name(script), "--quick"]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(run.stderr, "")
        self.assertEqual(run.returncode, "MISSED" in run.stdout)
        return re.findall(r"^\| (.*?) +\|.*\| (?:goal|must|MISSED) +\|$", run.stdout, re.M)

    def test_each_export_has_a_speed(self):
        names = [f"{form}, slowest" for form in ("perfetto", "rocprof", "rcp", "kanata")]
        self.assertEqual(self.targets("export_speed.py")[:4], names)

    def test_each_shape_of_page_has_a_time(self):
        self.assertEqual(self.targets("page_speed.py"), ["large frames", "small frames"])
