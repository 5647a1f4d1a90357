"""The lines that rest on times, on drivers that lie about them.

Noise may leave these open, so test_ratios.c gives the rule of 1:4:1 rounds that are made up."""

from verify_case import NOISE, VerifyTest, is_noisy
from vklap_test import BUILD, driver


class TimesTest(VerifyTest):
    def test_the_jobs_are_valid(self):
        lines = self.lines("timers", arguments=["--time=0"], validation=True)
        self.assert_unless_noisy(lines, {"by hand, dispatches": "ok", "by hand, passes": "ok"})

    def test_a_wrong_period(self):
        # After a long stall, the layer itself blanks the time as impossible.
        cases = [("long_period", 4, "long|Times are blank"), ("short_period", 0.5, "short")]
        for lie, factor, said in cases:
            with self.subTest(lie):
                line = self.lines("clock", lies=lie, status=None)["clock"]
                if line["median"] is not None:
                    self.assertLess(1 + line["median"], factor * 1.001)
                if not is_noisy(line):
                    self.assertEqual(line["verdict"], "wrong")
                    self.assertRegex(line["note"], f"period is too {said}")

    def test_a_period_too_long_for_noise_to_hide(self):
        self.assert_verdicts(self.lines("clock", lies="slow_clock", status=1), {"clock": "wrong"})

    def test_a_counter_that_wraps(self):
        lines = self.lines("clock", lies="few_bits", status=None)
        self.assert_unless_noisy(lines, {"clock": "wrong"})

    def test_late_timestamps_with_no_quirk(self):
        if not driver().lavapipe:
            self.skipTest("only lavapipe's timestamps are late")
        lines = self.lines("ratios", "quirks", lies="no_driver_id", status=None)
        self.assert_unless_noisy(lines, {"1:4:1 draws": "wrong", "quirk late_stamps": "wrong"})
        self.assertRegex(lines["quirk late_stamps"]["note"], f"the layer lacks it|{NOISE}")

    def test_timers_that_differ_from_queries_by_hand(self):
        lines = self.lines("timers", lies="long_reads compute_only", status=None)
        self.assert_unless_noisy(lines, {"by hand, dispatches": "wrong"})

    def test_a_tiling_gpu_has_only_its_passes_timed(self):
        lines = self.lines("ratios", lies="arm_vendor", status=None)
        self.assert_unless_noisy(lines, {"1:4:1 draws": "skipped", "1:4:1 passes": "ok"})
        self.assertIn("tiling GPU", lines["1:4:1 draws"]["note"])

    def test_families_for_transfers_and_video(self):
        env = {
            "VK_DRIVER_FILES": BUILD / "tests/sim/sim_driver.json",
            "SIM_GPU": "families=t:1:36,t:1:0,tv:1:64",
        }
        rows = self.verify("--only=clock", env=env, status=None).stdout
        self.assertRegex(rows, rf"clock, transfer 0 +(ok|open(.|\n)*{NOISE})")
        self.assertRegex(rows, r"clock, transfer 1 +skipped(.|\n)*gives no usable timestamps")
        self.assertRegex(rows, r"clock, transfer 2 +skipped(.|\n)*such as video")
