"""Runs vklap verify, and reads its lines."""

import json
import sys
from pathlib import Path

from vklap_test import VKLAP, LayerTest

sys.path.append(str(Path(__file__).resolve().parents[1] / "peaks"))

from lies import lying

NOISE = "The rounds differ too much"
MUST_SETTLE = {"results", "counts", "clock", "ratios", "shaders"}


def is_noisy(line):
    return line["verdict"] == "open" and line["note"].startswith(NOISE)


def status_of(rows):
    """The exit status that the manual gives for these lines."""
    if any(row["verdict"] == "wrong" for row in rows):
        return 1
    return 2 * any(row["verdict"] == "open" and row["check"] in MUST_SETTLE for row in rows)


class VerifyTest(LayerTest):
    def verify(self, *arguments, lies=None, env=None, vklap=VKLAP, **options):
        env = (lying(self, lies) if lies else {}) | (env or {})
        command = [vklap, "verify", "--device=0", *arguments]
        return self.launch(command, layer=False, foreign=False, env=env, **options)

    def lines(self, *checks, arguments=(), **options):
        """The lines by name, without the family that a device with several adds to one. Of those
        that then share a name, the first is kept."""
        only = [f"--only={check}" for check in checks]
        run = self.verify("--format=json", *only, *arguments, **options)
        self.assertTrue(run.stdout, run)
        rows = json.loads(run.stdout)
        self.assertEqual(run.status, status_of(rows), run)
        found = {}
        for line in rows:
            name, _, last = line["line"].rpartition(", ")
            has_family = name and last[-1].isdigit()
            found.setdefault(name if has_family else line["line"], line)
        return found

    def assert_verdicts(self, lines, expected):
        found = {name: lines[name]["verdict"] for name in expected}
        self.assertEqual(found, expected, json.dumps(lines, indent=1))

    def assert_unless_noisy(self, lines, expected):
        """A busy machine may leave a line of times open. It must never give the other verdict."""
        settled = {name: want for name, want in expected.items() if not is_noisy(lines[name])}
        self.assert_verdicts(lines, settled)
