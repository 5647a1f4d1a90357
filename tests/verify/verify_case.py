"""Runs vklap verify, and reads its lines."""

import json
import sys
from pathlib import Path

from vklap_test import VKLAP, LayerTest

sys.path.append(str(Path(__file__).resolve().parents[1] / "peaks"))

from lies import lying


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
        found = {}
        for line in json.loads(run.stdout):
            name, _, last = line["line"].rpartition(", ")
            has_family = name and last[-1].isdigit()
            found.setdefault(name if has_family else line["line"], line)
        return found

    def assert_verdicts(self, lines, expected):
        found = {name: lines[name]["verdict"] for name in expected}
        self.assertEqual(found, expected, json.dumps(lines, indent=1))
