"""What ends a frame, what is summed over frames, and the measuring window."""

from vklap_test import DETAILS, LayerTest, driver, program

WORKGROUP = 64
BY_LABEL = {"frame": "label:tick"}


class FramesTest(LayerTest):
    def captures(self, mark, frames, settings=None, pause_ms=0):
        # A driver may lack the frame boundaries that the layer offers.
        baseline = self.launch(program("frames", "unmarked", frames), layer=False)
        command = program("frames", mark, frames, pause_ms)
        return self.profile(command, baseline=baseline, settings=settings)

    def check_frames(self, capture, numbers):
        """The capture holds those frames of frames.c, whole, and no other work."""
        numbers = list(numbers)
        rows = [(row.frame, row.submits, row.draws, row.dispatches) for row in capture.frames]
        self.assertEqual(rows, [(number, 2, 0, 2) for number in numbers])
        early, late = capture.timer(name="early"), capture.timer(name="late")
        for timer in (early, late):
            self.assertEqual((timer.count, timer.timed_count, timer.frames), (len(numbers),) * 3)
            self.assertEqual(timer.scope, "frame")
        launches = [(row.frame, row.launch_x) for row in capture.runs(late)]
        self.assertEqual(launches, [(number, number + 1) for number in numbers])
        if driver().statistics:
            self.assertEqual(late.cs_invocations, WORKGROUP * sum(n + 1 for n in numbers))
        for before, after in zip(capture.frames, capture.frames[1:]):
            self.assertEqual(before.start_ns + before.duration_ns, after.start_ns)
        self.assertTrue(all(row.gpu_busy_ns > 0 for row in capture.frames))


class Frames(FramesTest):
    def check_mark(self, mark, source, settings=None):
        for capture in self.captures(mark, 5, settings):
            self.assertEqual(capture.facts["frame_source"], source)
            self.check_frames(capture, range(5))
            self.assertEqual(capture.timer(name="vkCmdFillBuffer").scope, "once")

    def test_boundary_in_submit(self):
        self.check_mark("boundary", "frame_boundary")

    def test_boundary_in_submit2(self):
        self.check_mark("boundary2", "frame_boundary")

    def test_end_of_a_label_that_spans_submits(self):
        self.check_mark("label", "label", BY_LABEL)

    def test_inserted_label(self):
        self.check_mark("inserted_label", "label", BY_LABEL)

    def test_end_of_a_queue_label(self):
        self.check_mark("queue_label", "label", BY_LABEL)

    def test_inserted_queue_label(self):
        self.check_mark("inserted_queue_label", "label", BY_LABEL)

    def test_each_submit(self):
        for capture in self.captures("unmarked", 5, {"frame": "submit"}):
            self.assertEqual(capture.facts["frame_source"], "submit")
            rows = [(row.frame, row.submits, row.dispatches) for row in capture.frames]
            self.assertEqual(rows, [(number, 1, 1) for number in range(10)])

    def test_boundaries_at_every_detail(self):
        for detail in DETAILS:
            for capture in self.captures("boundary", 5, {"detail": detail}):
                rows = [(row.submits, row.dispatches) for row in capture.frames]
                self.assertEqual(rows, [(2, None if detail == "submit" else 2)] * 5, detail)

    def test_labels_end_no_frame_unless_named(self):
        for settings in ({}, {"frame": "label:tock"}):
            for capture in self.captures("label", 5, settings):
                self.assertEqual((capture.frames, capture.recent), ([], []))
                late = capture.timer(name="late")
                self.assertEqual((late.count, late.scope, late.gpu_per_frame_ns), (5, "once", None))

    def test_boundaries_are_not_offered_with_announce_off(self):
        if "VK_EXT_frame_boundary" in driver().extensions:
            self.skipTest("the driver has VK_EXT_frame_boundary itself")
        run = self.launch(program("frames", "boundary"), settings={"announce": False}, status=77)
        self.assertIn("lacks VK_EXT_frame_boundary", run.stderr)

    def test_label_across_submits_is_one_run_in_two_rows(self):
        for mark in ("label", "queue_label"):
            for capture in self.captures(mark, 3):
                tick = capture.timer("tick")
                rows = capture.runs(tick)
                self.assertEqual((tick.count, tick.timed_count), (3, 3))
                self.assertEqual([row.continued for row in rows], [0, 1] * 3)
                self.assertEqual(tick.gpu_first_ns, rows[0].duration_ns + rows[1].duration_ns)
                self.assertEqual(capture.timer("tick/finish/late").count, 3)

    def test_sums_over_frames(self):
        for capture in self.captures("boundary", 10):
            for timer in capture.timers:
                self.assertAlmostEqual(timer.gpu_per_frame_ns, timer.gpu_total_ns / 10, delta=1)
                recent = [row for row in capture.recent if row.timer_id == timer.id]
                self.assertEqual(len(recent), timer.frames)
                self.assertEqual(sum(row.gpu_ns for row in recent), timer.gpu_total_ns)
                self.assertEqual(sum(row.count for row in recent), timer.count)
                self.assertEqual(sum(row.cpu_ns or 0 for row in recent), timer.cpu_total_ns or 0)
                self.assertEqual(max(row.gpu_ns for row in recent), timer.gpu_frame_max_ns)
            durations_ns = [row.duration_ns for row in capture.frames]
            self.assertEqual(capture.number("frames_duration_ns"), sum(durations_ns))
            self.assertEqual(capture.number("frame_max_ns"), max(durations_ns))
            busy_ns = sum(row.gpu_busy_ns for row in capture.frames)
            self.assertEqual(capture.number("frames_gpu_busy_ns"), busy_ns)

    def test_recent_holds_the_last_128_frames_even_with_no_trace(self):
        for limit in (256, 0):
            for capture in self.captures("boundary", 150, {"trace_limit_mb": limit}):
                late = capture.timer(name="late")
                rows = {row.frame: row for row in capture.recent if row.timer_id == late.id}
                self.assertEqual(sorted(rows), list(range(150 - 128, 150)))
                self.assertEqual(rows[149].gpu_ns, late.gpu_last_ns)
                self.assertEqual("trace" in capture.headers, limit > 0)
                self.assertEqual(capture.number("frames"), 150)


class Window(FramesTest):
    def check_window(self, settings, numbers, state):
        for mark, source in (("boundary", {}), ("queue_label", BY_LABEL), ("label", BY_LABEL)):
            with self.subTest(mark):
                for capture in self.captures(mark, 10, settings | source):
                    self.check_frames(capture, numbers)
                    self.assertEqual(capture.facts["window"], state)
                    self.assertEqual(capture.facts["state"], "complete")
                    self.assertEqual(bool(capture.find(name="vkCmdFillBuffer")), 0 in numbers)

    def test_skip_frames(self):
        self.check_window({"skip_frames": 3}, range(3, 10), "open")

    def test_frames(self):
        self.check_window({"frames": 4}, range(4), "closed")

    def test_skip_frames_then_frames(self):
        self.check_window({"skip_frames": 3, "frames": 4}, range(3, 7), "closed")

    def test_window_that_never_opens(self):
        for capture in self.captures("boundary", 3, {"skip_frames": 100}):
            self.assertEqual((capture.facts["window"], capture.timers), ("waiting", []))

    def test_delay_and_duration_hold_whole_frames(self):
        settings = {"delay": "500ms", "duration": "500ms"}
        for capture in self.captures("boundary", 80, settings, pause_ms=25):
            first, last = capture.frames[0], capture.frames[-1]
            self.check_frames(capture, range(first.frame, last.frame + 1))
            self.assertEqual(capture.facts["window"], "closed")
            self.assertGreaterEqual(first.start_ns, 500e6)
            self.assertLess(last.start_ns, first.start_ns + 500e6)
            self.assertGreaterEqual(last.start_ns + last.duration_ns, 1000e6)
            # No more than 21 frames of 25 ms start in half a second.
            self.assertLessEqual(first.frame, 22)

    def test_delay_and_duration_without_frames(self):
        settings = {"delay": "500ms", "duration": "500ms"}
        for capture in self.captures("unmarked", 80, settings, pause_ms=25):
            times_ns = [row.submit_ns for row in capture.submits]
            self.assertEqual(capture.facts["window"], "closed")
            # The window opens or closes at some moment in a submit, or just after it, and so
            # before the wait that follows.
            opened_by_ns = min(
                row.start_ns
                for row in capture.host
                if "Wait" in row.call and row.start_ns > times_ns[0]
            )
            self.assertGreaterEqual(opened_by_ns, 500e6)
            self.assertLessEqual(max(times_ns) - opened_by_ns, 500e6)
            self.assertEqual(capture.queue.dispatches, len(times_ns))
