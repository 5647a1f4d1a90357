"""The lines that have exact answers, on an honest driver and on lying ones."""

from pathlib import Path

from verify_case import VerifyTest
from vklap_test import driver

BARE = "results, without vklap"
LAYERED = ["results, default settings", "results, detail = submit", "results, detail = pass"]
RADV = Path("/usr/share/vulkan/icd.d/radeon_icd.x86_64.json")

# The scene: 3 batches, each with 2 dispatches of 4 x 3 groups of 64, and 2 draws of 2 triangles on
# 64 x 64 pixels.
INVOCATIONS, TRIANGLES = 3 * 2 * 4 * 3 * 64, 3 * 2 * 2
VALUES = 3 * (2 * 4 * 64 + 64 * 64)


class AnswersTest(VerifyTest):
    def test_the_jobs_are_valid_and_right(self):
        lines = self.lines("results", "counts", "shaders", "compiler", validation=True)
        self.assert_verdicts(lines, dict.fromkeys([BARE, *LAYERED, "counts of commands"], "ok"))
        counted = "ok" if driver().statistics else "skipped"
        self.assert_verdicts(lines, {"statistics of draws": counted})
        self.assert_verdicts(lines, {"results, shaders = count": "ok"})
        if driver().lavapipe:
            expected = {"counted compute shaders": "ok", "counted fragment shaders": "ok"}
            self.assert_verdicts(lines, expected | {"compiler statistics": "skipped"})
        for line in lines.values():
            self.assertTrue(line["verdict"] == "ok" or line["note"], line)

    def test_a_result_that_changes_under_the_layer(self):
        lines = self.lines("results", lies="wrong_sums under_vklap", status=1)
        self.assert_verdicts(lines, {BARE: "ok"} | dict.fromkeys(LAYERED, "wrong"))
        self.assertIn(f"of {VALUES:,} numbers and pixels", lines[LAYERED[0]]["note"])

    def test_a_result_that_is_always_wrong(self):
        self.assert_verdicts(self.lines("results", lies="lost_group", status=1), {BARE: "wrong"})

    def test_doubled_statistics(self):
        if not driver().statistics:
            self.skipTest("the driver has no pipeline statistics")
        lines = self.lines("results", "counts", lies="done_twice", status=1)
        wrong = {name for name, line in lines.items() if line["verdict"] != "ok"}
        self.assertEqual(wrong, {"statistics of dispatches", "statistics of draws"})
        self.assertIn(
            f"cs_invocations is {INVOCATIONS * 3 // 2:,}, and should be {INVOCATIONS:,}",
            lines["statistics of dispatches"]["note"],
        )
        note = lines["statistics of draws"]["note"]
        self.assertIn(f"ia_primitives is {2 * TRIANGLES}, and should be {TRIANGLES}", note)
        self.assertIn("fs_invocations is", note)

    def test_shaders_that_run_twice(self):
        if not driver().lavapipe:
            self.skipTest("the driver may not be able to count shaders")
        lines = self.lines("shaders", lies="done_twice", status=1)
        names = ["counted compute shaders", "counted fragment shaders"]
        self.assert_verdicts(lines, dict.fromkeys(names, "wrong"))

    def test_a_device_that_cannot_draw(self):
        lines = self.lines("results", "counts", "overlay", lies="compute_only")
        self.assert_verdicts(lines, {LAYERED[0]: "ok", "counts of commands": "ok"})
        for name in ("statistics of draws", "cost, game, overlay"):
            self.assertEqual(lines[name]["note"], "The device cannot draw")

    def test_an_overlay_that_is_not_drawn_has_no_cost(self):
        line = self.lines("overlay", lies="tiny_window")["cost, game, overlay"]
        self.assertEqual((line["verdict"], line["median"]), ("skipped", None))
        self.assertRegex(line["note"], "no overlay: the window is too small|lacks VK_EXT_headless")

    def test_a_real_compilers_statistics(self):
        if not RADV.exists():
            self.skipTest("RADV is not installed")
        env = {"VK_DRIVER_FILES": RADV, "RADV_FORCE_FAMILY": "polaris10", "NODEVICE_SELECT": 1}
        line = self.lines("compiler", env=env | {"LD_LIBRARY_PATH": None})["compiler statistics"]
        self.assertEqual(line["verdict"], "ok")
        # A loop on one number fits in the 24 registers that give all ten waves.
        self.assertIn(int(line["found"].split()[0]), range(1, 25))
        self.assertIn("occupancy is 100", line["note"])
