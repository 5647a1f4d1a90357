"""A calibration that disagrees with the timestamps that commands write."""

from simulation import MS, SimulationTest, busy

SECOND = 1000 * MS
BATCHES = 5
SCRIPT = busy(f"dispatch p {MS}") + "idle;" + "sleep 10; submit work; idle;" * (BATCHES - 1)


class OffsetClock(SimulationTest):
    def check(self, clock, **gpu):
        capture = self.play(SCRIPT, gpu | {"first_tick": 2**62}).capture
        self.assertEqual(capture.facts["clock"], clock)
        self.assertEqual([batch.gpu_ns for batch in capture.submits], [MS] * BATCHES)
        self.assertEqual(capture.number("gpu_busy_ns"), BATCHES * MS)

        # Every offset is larger than this, so the error cannot excuse one.
        error_ns = capture.number("clock_error_ns")
        self.assertLess(error_ns, SECOND)
        waits = [row for row in capture.host if row.kind == "wait"]
        for batch, wait in zip(capture.submits, waits):
            self.assertGreaterEqual(batch.start_ns, batch.submit_ns - error_ns)
            self.assertLessEqual(batch.end_ns, wait.start_ns + wait.duration_ns + error_ns)

    def test_any_offset_makes_the_clock_rough(self):
        for ticks in (2 * SECOND, 3600 * SECOND, 2**61):
            for offset in (ticks, -ticks):
                with self.subTest(offset=offset):
                    self.check("rough", offset_ticks=offset)

    def test_an_offset_shorter_than_the_collectors_sleep(self):
        """Each batch then seems to end after the program's wait for it. A stall of the machine can
        hide that for some batches, but not for all."""
        script = busy(f"dispatch p {MS}") + "idle;" + "sleep 2; submit work; idle;" * 30
        capture = self.play(script, {"offset_ticks": -MS, "first_tick": 2**62}).capture
        self.assertEqual(capture.facts["clock"], "rough")

    def test_with_a_counter_that_wraps(self):
        for offset in (2 * SECOND, -2 * SECOND, 2**35):
            with self.subTest(offset=offset):
                self.check("rough", offset_ticks=offset, families="gct:1:36")

    def test_a_true_calibration_is_kept(self):
        self.check("calibrated")
        self.check("calibrated", families="gct:1:36")
