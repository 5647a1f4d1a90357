"""The `vsync` setting and the capture's `present_mode`. windows.c explains the arguments.

On X11, Mesa offers every mode, can switch between any two, and needs one more image for mailbox.
"""

import re
from pathlib import Path

from hazard_case import StandInTest
from vklap_test import driver, program

UNKNOWN_STRUCTURE = ("VUID-VkPresentInfoKHR-pNext-pNext",)


class PresentModes(StandInTest):
    beneath_validation = True

    def check(self, arguments, vsync, made, presented, name, display="", **options):
        """`made` and `presented` are the modes that reach the driver, written like the script."""
        command = program("hazard_windows", "modes", *arguments.split())
        if not Path(command[0]).exists() or "llvmpipe" not in driver().name:
            self.skipTest("it needs libxcb and lavapipe")
        options = {"validation": True} | options
        options["env"] = self.display() | {"STAND_IN_DISPLAY": display}
        run = self.launch(command, settings={"vsync": vsync}, **options)

        def said(call, text=run.stderr):
            return "/".join(re.findall(rf"^{call} (.*)", text, re.MULTILINE))

        self.assertEqual((said("made"), said("presented")), (made, presented))
        self.assertEqual(said("images"), said("asked for", run.stdout))
        self.assertEqual(run.capture.facts["present_mode"], name)
        return run

    def check_refused(self, arguments, made, presented, display="", **options):
        run = self.check(arguments, "off", made, presented, "fifo", display, **options)
        self.assertIn("vsync is left to the program", run.stderr)

    def test_the_capture_follows_the_presents(self):
        self.check("12 2/2", "app", "12", "2/2", "fifo")
        self.check("21 1/1", "app", "21", "1/1", "mailbox")

    def test_a_mode_lasts_until_another_is_asked_for(self):
        self.check("21 2/1/-", "app", "21", "2/1/-", "mailbox")

    def test_the_capture_has_the_mode_of_the_swapchain_that_ends_frames(self):
        self.check("21/20 10/-", "app", "21/20", "10/-", "mailbox")

    def test_a_forced_mode_joins_the_list(self):
        self.check("2 2/-", "off", "20", "0/0", "immediate")
        self.check("1 1/-", "on", "12", "2/2", "fifo")

    def test_a_forced_mode_that_is_listed(self):
        self.check("21 2/2", "off", "21", "1/1", "mailbox", "no_immediate")

    def test_a_swapchain_with_no_list(self):
        self.check("2 - no_list", "off", "0", "-", "immediate")

    def test_no_image_is_added(self):
        self.check_refused("2 2/2", "2", "2/2", "no_immediate")
        self.check_refused("2 - no_list", "2", "-", "no_immediate")

    def test_a_spare_image_stays_the_programs(self):
        self.check_refused("2 2 spare", "2", "2", "no_immediate")

    def test_an_incompatible_mode_is_not_forced(self):
        self.check_refused("2 2", "2", "2", "incompatible")

    def test_only_the_swapchain_that_suits_the_mode_is_forced(self):
        self.check("21/2 22/-", "off", "21/2", "12/12", "mailbox", "no_immediate")

    def test_scaling_that_the_mode_lacks(self):
        self.check_refused("2 2 scaled", "2", "2", "fifo_scales")

    def test_an_unknown_structure_leaves_the_programs_mode(self):
        self.check("2 -/2 unknown", "off", "20", "0/2", "fifo", allowed=UNKNOWN_STRUCTURE)

    def test_present_timing_ahead_of_the_mode(self):
        """The driver lacks the extension, so validation would object."""
        self.check("2 2/2 timing", "off", "20", "0/0", "immediate", validation=False)

    def test_a_target_time_needs_fifo(self):
        self.check("2 2/- timing target", "off", "20", "2/2", "fifo", validation=False)
        self.check_refused("2 - timing no_list", "2", "-", validation=False)
