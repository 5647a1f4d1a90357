"""Ticks, wrapping, calibration, and time across queues."""

import struct

from simulation import MS, UNCALIBRATED, SimulationTest, busy, logged

TWO_QUEUES = "device queues=0:2;"

# Queue 0 works from 0 to 5 ms and from 9 to 10; queue 1 from 2 to 9. All is known before it starts.
OVERLAPPING = f"""{TWO_QUEUES}
    {busy(f"dispatch a {2 * MS}", "a", "wait=gate:1 signal=first:1")}
    {busy(f"dispatch b {3 * MS}", "b")}
    {busy(f"dispatch d {1 * MS}", "d", "wait=second:1")}
    queue 0 1; {busy(f"dispatch c {7 * MS}", "c", "wait=first:1 signal=second:1")}
    signal gate:1; idle;"""


class Ticks(SimulationTest):
    def test_fractional_period(self):
        for period in (52.083333, 0.833, 10.0):
            with self.subTest(period=period):
                exact = struct.unpack("f", struct.pack("f", period))[0]
                gpu = {"period": period, "first_tick": 2**63 + 12345}
                script = busy("dispatch long 1000003; label many;" + "dispatch p 1;" * 1000)
                capture = self.measure(script + busy("end_label", "last"), gpu, validate=False)
                self.assertAlmostEqual(float(capture.facts["timestamp_period_ns"]), exact, 5)
                self.assertAlmostEqual(capture.timer("long").gpu_total_ns, 1000003 * exact, delta=1)
                # Rounding each lap by itself would be off by up to 500.
                self.assertAlmostEqual(capture.timer("many").gpu_total_ns, 1000 * exact, delta=1)

    def test_unusable_period(self):
        for period in ("0", "inf", "nan"):
            with self.subTest(period=period):
                capture = self.measure(busy("dispatch p 100"), {"period": period}, validate=False)
                self.assert_blank(capture, capture.timer("p"), "no_timestamps")

    def test_backward_pair_is_void(self):
        for bits in (36, 64):
            with self.subTest(bits=bits):
                gpu = {"families": f"gct:1:{bits}", "rewind_ticks": 5000}
                script = busy("dispatch before 100", "a") + busy("dispatch bad 5000", "b")
                capture = self.measure(script + busy("dispatch after 20", "c"), gpu)
                self.assert_blank(capture, capture.timer("bad"), "bad_timestamp")
                self.assert_times(capture, {"before": 100, "bad": None, "after": 20})
                self.assertEqual(capture.queue.gpu_total_ns, 120)

    def test_lap_longer_than_its_batch_can_have_taken_is_void(self):
        script = busy("dispatch before 100; dispatch bad 5000", "a") + "idle;"
        capture = self.measure(script + busy("dispatch after 20", "b"), {"leap_ticks": 5000})
        self.assert_blank(capture, capture.timer("bad"), "bad_timestamp")
        self.assert_times(capture, {"before": 100, "bad": None, "after": 20})
        self.assertLess(capture.submits[1].start_ns, capture.number("duration_ns"))


class Wrapping(SimulationTest):
    """36 bits of 1/64 ns wrap every 1.07 s."""

    PERIOD = 1 / 64
    WRAP_NS = 2**36 // 64

    def wrapped(self, script, **gpu):
        gpu |= {"families": "gct:1:36", "period": self.PERIOD, "log_stream": 1}
        run = self.play(script, gpu)
        return run.capture, [int(value) for value in logged(run, "counter")]

    def test_wrap_inside_a_lap(self):
        for without in ("", UNCALIBRATED):
            with self.subTest(without=without):
                script = busy(f"dispatch p {50 * MS * 64};" * 23)
                capture, counter = self.wrapped(script, without=without)
                self.assertNotEqual(counter, sorted(counter), "the counter did not wrap")
                rows = capture.runs(capture.timer("p"))
                self.assertEqual([row.duration_ns for row in rows], [50 * MS] * 23)
                starts = [row.start_ns - rows[0].start_ns for row in rows]
                self.assertEqual(starts, [50 * MS * i for i in range(23)])

    def test_idle_for_longer_than_a_wrap(self):
        for without in ("", UNCALIBRATED):
            with self.subTest(without=without):
                script = busy("dispatch p 6400") + "idle; sleep 2300; submit work"
                capture, _ = self.wrapped(script, without=without)
                self.assert_times(capture, {"p": 200})
                for batch in capture.submits:
                    self.assertLess(abs(batch.start_ns - batch.submit_ns), self.WRAP_NS / 2)

    def test_wait_for_longer_than_a_wrap(self):
        script = busy("dispatch p 6400", submit="wait=gate:1") + "sleep 1300; signal gate:1"
        capture, _ = self.wrapped(script)
        (batch,) = capture.submits
        self.assertEqual(batch.gpu_ns, 100)
        self.assertGreaterEqual(batch.start_ns - batch.submit_ns, 1300 * MS)


class Calibration(SimulationTest):
    SPACED = busy(f"dispatch p {MS}") + "idle; sleep 250; submit work;" * 6

    def check_causes(self, capture):
        """Work starts after its submit, and ends before the wait for it returns."""
        waits = [row for row in capture.host if row.kind == "wait"]
        error_ns = capture.number("clock_error_ns")
        self.assertEqual(len(waits), len(capture.submits))
        for batch, wait in zip(capture.submits, waits):
            self.assertGreaterEqual(batch.start_ns, batch.submit_ns - error_ns)
            self.assertLessEqual(batch.end_ns, wait.start_ns + wait.duration_ns + error_ns)

    def test_either_extension_serves(self):
        for without in UNCALIBRATED.split(","):
            with self.subTest(without=without):
                capture = self.measure(busy("dispatch p 9"), {"without": without}, validate=False)
                self.assertEqual(capture.facts["clock"], "calibrated")
                self.check_causes(capture)

    def test_families_with_different_counters(self):
        gpu = {"families": "gct:1:64,ct:1:36", "first_tick": 2**50 + 2**35}
        script = "device queues=0:1,1:1;" + busy("dispatch p 9", "a") + "idle; queue 1 0;"
        capture = self.measure(script + busy("dispatch q 70", "b"), gpu)
        self.assertLess(capture.number("clock_error_ns"), MS)
        self.check_causes(capture)

    def test_best_of_several_tries(self):
        capture = self.measure(self.SPACED, {"deviation_ns": 500 * MS}, validate=False)
        self.assertLess(capture.number("clock_error_ns"), MS)
        self.check_causes(capture)

    def test_drift_never_bends_durations(self):
        capture = self.measure(self.SPACED, {"drift_ppm": 2000}, validate=False)
        self.assertEqual([row.duration_ns for row in capture.runs(capture.timer("p"))], [MS] * 7)
        self.assertEqual([batch.end_ns - batch.start_ns for batch in capture.submits], [MS] * 7)
        self.check_causes(capture)

    def test_rough_clock_states_its_error(self):
        capture = self.measure(self.SPACED, {"without": UNCALIBRATED}, validate=False)
        self.assertEqual(capture.facts["clock"], "rough")
        self.assert_times(capture, {"p": 7 * MS})
        self.assertEqual(capture.number("gpu_busy_ns"), 7 * MS)
        self.check_causes(capture)


class AcrossQueues(SimulationTest):
    TIMES = {"a": 2 * MS, "b": 3 * MS, "c": 7 * MS, "d": MS}

    def test_busy_time_is_a_union(self):
        capture = self.measure(OVERLAPPING)
        self.assert_times(capture, self.TIMES)
        totals = {queue.name: queue.gpu_total_ns for queue in capture.queues}
        self.assertEqual(totals, {"graphics queue 0.0": 6 * MS, "graphics queue 0.1": 7 * MS})
        self.assertEqual(capture.number("gpu_busy_ns"), 10 * MS)
        self.assertEqual(capture.number("gpu_span_ns"), 10 * MS)
        first_ns = min(batch.start_ns for batch in capture.submits)
        starts = {batch.submit: batch.start_ns - first_ns for batch in capture.submits}
        self.assertEqual(starts, {1: 0, 2: 2 * MS, 3: 9 * MS, 4: 2 * MS})

    def test_union_when_the_earlier_start_finishes_much_later(self):
        script = f"""{TWO_QUEUES} {busy(f"dispatch long {400 * MS}", "a", "wait=gate:1")}
            queue 0 1; begin b simultaneous; dispatch short {MS}; end
            submit b wait=gate:1; signal gate:1; sleep 50; submit b wait=gate:1; idle"""
        capture = self.measure(script, validate=False)
        long, *shorts = sorted(capture.submits, key=lambda batch: batch.submit)
        outside_ns = sum(min(MS, max(0, short.end_ns - long.end_ns)) for short in shorts)
        self.assertEqual(capture.number("gpu_busy_ns"), 400 * MS + outside_ns)

    def test_busy_time_of_a_frame(self):
        script = OVERLAPPING + "queue_label tick; end_queue_label"
        capture = self.measure(script, frame="label:tick")
        (frame,) = capture.frames
        self.assertEqual((frame.gpu_busy_ns, frame.submits, frame.dispatches), (10 * MS, 4, 4))

    def test_a_long_batch_does_not_worsen_the_rough_clock(self):
        """The layer looks every 5 ms."""
        script = busy(f"dispatch p {2010 * MS}") + "sleep 2500"
        run = self.play(script, {"without": UNCALIBRATED}, env={"SIM_SCRIPTED_TIME": 1})
        self.assertLess(run.capture.number("clock_error_ns"), 6 * MS)

    def test_uncalibrated_queues_are_not_compared(self):
        script = OVERLAPPING + "queue_label tick; end_queue_label"
        capture = self.measure(script, {"without": UNCALIBRATED}, frame="label:tick")
        self.assert_times(capture, self.TIMES | {"tick": 0})
        (frame,) = capture.frames
        self.assertEqual((frame.gpu_busy_ns, frame.notes), (None, {"rough_clock"}))
        self.assertIsNone(capture.number("gpu_busy_ns"))
        self.assertIn("rough_clock", capture.unmeasured)
