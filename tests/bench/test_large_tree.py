"""The benchmark of a large tree runs, and loses no sample. Its figures are not judged here."""

import re
import subprocess
import sys
import unittest
from pathlib import Path

from vklap_test import SANITIZE, driver


class LargeTree(unittest.TestCase):
    def test_each_target_has_a_row(self):
        if SANITIZE or not driver().statistics:
            self.skipTest("the benchmark needs a plain build, and a driver with statistics")
        command = [sys.executable, "-B", Path(__file__).with_name("large_tree.py"), "--quick"]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(run.stderr, "")
        self.assertEqual(run.returncode, "MISSED" in run.stdout)
        self.assertEqual(len(re.findall(r"\| (goal|must|MISSED) +\|$", run.stdout, re.M)), 3)
        self.assertRegex(run.stdout, r"heap.*marks did not fill their memory")
