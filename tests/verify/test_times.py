"""The lines that rest on times, on drivers that lie about them."""

from verify_case import VerifyTest
from vklap_test import BUILD, driver


class TimesTest(VerifyTest):
    def test_a_wrong_period(self):
        for lie, factor, said in [("long_period", 1.25, "long"), ("short_period", 0.5, "short")]:
            with self.subTest(lie):
                line = self.lines("clock", lies=lie, status=1)["clock"]
                self.assertEqual(line["verdict"], "wrong")
                self.assertIn(f"period is too {said}", line["note"])
                self.assertLess(1 + line["median"], factor * 1.001)

    def test_a_counter_that_wraps(self):
        self.assert_verdicts(self.lines("clock", lies="few_bits", status=1), {"clock": "wrong"})

    def test_late_timestamps_with_no_quirk(self):
        if not driver().lavapipe:
            self.skipTest("only lavapipe's timestamps are late")
        lines = self.lines("ratios", "quirks", lies="no_driver_id", status=1)
        self.assert_verdicts(lines, {"1:4:1 draws": "wrong", "quirk late_stamps": "wrong"})
        self.assertIn("the layer lacks it", lines["quirk late_stamps"]["note"])

    def test_timers_that_differ_from_queries_by_hand(self):
        lines = self.lines("timers", lies="long_reads compute_only", status=1)
        self.assert_verdicts(lines, {"by hand, dispatches": "wrong"})

    def test_a_tiling_gpu_has_only_its_passes_timed(self):
        lines = self.lines("ratios", lies="arm_vendor")
        self.assert_verdicts(lines, {"1:4:1 draws": "skipped", "1:4:1 passes": "ok"})
        self.assertIn("tiling GPU", lines["1:4:1 draws"]["note"])

    def test_families_for_transfers_and_video(self):
        env = {
            "VK_DRIVER_FILES": BUILD / "tests/sim/sim_driver.json",
            "SIM_GPU": "families=t:1:36,t:1:0,tv:1:64",
        }
        rows = self.verify("--only=clock", env=env).stdout
        self.assertRegex(rows, r"clock, transfer 0 +ok")
        self.assertRegex(rows, r"clock, transfer 1 +skipped(.|\n)*gives no usable timestamps")
        self.assertRegex(rows, r"clock, transfer 2 +skipped(.|\n)*such as video")
