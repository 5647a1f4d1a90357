"""The live head, which top and the overlay share. Its hitch has the cause that the report gives."""

import re
import shutil
import unittest

from marks_case import FRAME, MS, TICKS, MarksTest, busy, flowed, frame, read_csv

# isort: split
import test_top

GPU = {"compile_ms": 60, "allocate_ms": 45}
STUTTERS = {
    "on the GPU in scene > lit": (frame(46), 40),
    "in vkCreateComputePipelines (water)": ("begin b; dispatch water 1; end;" + FRAME, 60),
    "in vkAllocateMemory": ("allocate 4096;" + FRAME, 45),
    "in vkWaitSemaphores": ("await_for never:1 30;" + FRAME, 30),
    "in the program's own code": ("sleep 25;" + FRAME, 25),
}


class Head(MarksTest):
    def capture(self, script, **settings):
        script = f"device extensions=VK_KHR_swapchain; {script}; close_window 0"
        return self.measure(script, GPU, validate=False, **settings)

    def assert_last_hitch(self, capture, number, cause, extra_ms):
        self.assertEqual(capture.number("last_hitch_frame"), number)
        self.assertEqual(capture.facts["last_hitch_cause"], cause)
        self.assertAlmostEqual(capture.number("last_hitch_cause_ns"), extra_ms * MS, delta=TICKS)
        hitches = self.json(capture.folder, "--by", "frame")["hitches"]
        reported = max(hitches, key=lambda hitch: hitch["frame"])
        self.assertEqual(reported["causes"][0]["extra_ns"], capture.number("last_hitch_cause_ns"))
        words = f"+{extra_ms}.0 ms {cause}"
        self.assertIn(words, flowed(self.report(capture.folder, "--by", "frame")))
        self.assertIn(words, self.vklap("top", capture.folder).stdout)

    def test_each_cause_fresh_and_long_ago(self):
        for cause, (stutter, extra_ms) in STUTTERS.items():
            for after in (0, 70, 200):
                with self.subTest(cause, after=after):
                    script = FRAME * 20 + "sleep 90;" + FRAME * 20 + stutter + FRAME * after
                    self.assert_last_hitch(self.capture(script), 40, cause, extra_ms)

    def test_numbered_labels_are_gathered(self):
        script = "".join(frame(46 if n == 30 else 6, f"step{n}") for n in range(60))
        self.assert_last_hitch(self.capture(script), 30, "on the GPU in step# > lit", 40)

    def test_work_of_an_earlier_frame(self):
        script = ""
        for n in range(40):
            script += f"await done:{n - 1};" if n > 1 else ""
            work = f"dispatch lit {(58 if n == 20 else 8) * MS}"
            script += busy(work, f"b{n}", f"signal=done:{n + 1}") + "present 0;"
        capture = self.capture(script + "idle")
        self.assert_last_hitch(capture, 22, "on the GPU in lit, 2 frames before", 50)

    def test_the_figures_are_of_the_recent_frames_also_past_the_limit(self):
        """Frames of 20 ms with 18 of work come first, and then 10 ms with 8."""
        capture = self.capture(frame(16) * 200 + FRAME * 200, trace_limit_mb=0)
        lines = self.vklap("top", capture.folder).stdout.splitlines()
        self.assertRegex(
            lines[1], r"^(99.9|100.0) fps, 10.0 ms a frame; GPU busy 80%; bound by the CPU"
        )
        self.assertEqual(lines[2:4], ["#" * 128 + "  max 10.0 ms", "No hitch so far"])

    def test_top_says_when_frames_lack_gpu_times(self):
        """The GPU's clock goes back in work of 7 ms, which one frame in four has."""
        script = f"device extensions=VK_KHR_swapchain; {(FRAME * 3 + frame(7)) * 40} close_window 0"
        folder = self.measure(script, {"rewind_ticks": 7 * MS}, validate=False).folder
        self.assertIn("GPU busy 80% in 96 of 128 frames;", self.vklap("top", folder).stdout)

    def test_a_narrow_sparkline_keeps_the_stutter(self):
        folder = self.capture(FRAME * 111 + frame(96) + FRAME * 26).folder
        output = self.vklap("top", folder, env={"COLUMNS": "80", "LANG": "C.UTF-8"}).stdout
        self.assertEqual(output.splitlines()[2], "▁" * 50 + "█" + "▁" * 13 + "  max 100 ms")


@unittest.skipUnless(shutil.which("tmux"), "tmux is not installed")
class Keys(MarksTest):
    tmux, open = test_top.InTmux.tmux, test_top.InTmux.open
    press, expect = test_top.InTmux.press, test_top.InTmux.expect

    def test_the_filter_and_the_mark(self):
        game = self.game()
        game.play(FRAME * 50)
        folder = game.folder
        game.idle_until(lambda: len(read_csv(folder / "recent_frames.csv")) == 50)
        self.open(str(folder))
        self.expect(r"(?s)fps.*\n +ui .*q quit  m mark")
        self.press("/", "q$", "(")
        self.expect("not a pattern yet")
        self.press("BSpace", "Enter")
        self.assertNotRegex(self.expect(r"(?s)filtered by q\$\n.*\n +q .*q quit"), r"\n +lit ")
        self.press("Escape")
        self.expect(r"\n +lit ")

        self.press("m")
        self.expect("Marking")
        game.idle_until(lambda: re.search("mark 1 holds 0.5", self.tmux("capture-pane", "-p")))
        game.end()
        self.expect("ended")
        self.press("m")
        self.expect("no mark: the program has ended")
