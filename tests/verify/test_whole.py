"""Every check, from the tarball, with no checkout, compiler or display."""

import subprocess

from verify_case import MUST_SETTLE, VerifyTest, is_noisy
from vklap_test import BUILD, driver
from vklap_test.build import FACTS

WORK = ["dispatches", "draws", "passes"]
SETUPS = ["submit", "pass", "default", "draw"]
SETUPS += [f"{detail}+statistics" for detail in SETUPS[1:]]


class WholeTest(VerifyTest):
    def unpacked_command(self):
        folder = self.temporary_folder()
        pack = [FACTS["cpack"], "-G", "TGZ", "-B", folder, "--config", BUILD / "CPackConfig.cmake"]
        subprocess.run(pack, check=True, capture_output=True)
        subprocess.run(["tar", "-xf", *folder.glob("*.tar.gz"), "-C", folder], check=True)
        (command,) = folder.glob("vklap-*/bin/vklap")
        return command

    def test_it_passes(self):
        nothing = {"PATH": self.temporary_folder(), "DISPLAY": None}
        command = self.unpacked_command()
        lines = self.lines(arguments=["--time=10"], vklap=command, env=nothing, status=None)
        self.assert_verdicts(lines, {"results, default settings": "ok", "counts of commands": "ok"})
        timed = ["clock", "1:4:1 dispatches", "1:4:1 passes"]
        self.assert_unless_noisy(lines, dict.fromkeys(timed, "ok"))
        for line in lines.values():
            self.assertNotEqual(line["verdict"], "wrong", line)
            if line["verdict"] == "open" and line["check"] in MUST_SETTLE:
                self.assertTrue(is_noisy(line), line)
        for work in WORK:
            self.assertIn(f"by hand, {work}", lines)
        if driver().lavapipe:
            self.assertEqual(lines["quirk read_blocks"]["verdict"], "skipped")
            self.assertNotEqual(lines["quirk late_stamps"]["verdict"], "spare")

        costs = [
            f"{load}, {setup}" for load in ("game", "dispatches", "submits") for setup in SETUPS
        ]
        if "VK_KHR_swapchain" in driver().extensions and driver().mesa not in range(1, 24):
            costs.append("game, overlay")
        for name in costs:
            line = lines[f"cost, {name}"]
            self.assertLessEqual(line["low"], line["high"], line)
        for line in lines.values():
            self.assertTrue(line["verdict"] == "ok" or line["note"], line)
