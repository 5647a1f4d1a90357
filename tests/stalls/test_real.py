"""Idle time and a hitch on a real driver."""

from stalls_case import MS, StallsTest
from vklap_test import program


class Real(StallsTest):
    def check_causes(self, captures):
        for capture in captures:
            if capture.facts["clock"] != "calibrated":
                self.skipTest("a rough clock cannot place a gap's parts")
            for number, cause in ((2, "not_submitted"), (3, "host_signal"), (4, "host_compiling")):
                batch = self.batch(capture, number)
                self.assertEqual(batch.idle_cause, cause)
                self.assertGreaterEqual(batch.idle_ns, 199 * MS)
                self.assertGreaterEqual(self.idle_ns(capture, cause), 190 * MS)
            self.assertEqual([row.waited_on for row in capture.submits], ["", "", "host", ""])

    def test_a_sleep_a_late_signal_and_a_compile(self):
        self.undisturbed(lambda: self.profile(program("stalls", "causes")), self.check_causes)

    def test_a_slow_frame_long_after_the_trace_limit(self):
        settings = {"frame": "submit", "trace_limit_mb": 0.05}
        capture = self.launch(program("stalls", "stutter"), settings=settings).capture
        self.assertLess(capture.trace[-1].frame, 500)
        hitches = self.json(capture.folder, "--by", "frame")["hitches"]
        culprits = {hitch["frame"]: hitch["culprit"] for hitch in hitches}
        self.assertEqual(culprits[2000], capture.timer("rebuild").path)
