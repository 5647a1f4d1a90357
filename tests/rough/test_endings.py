"""However a program ends, it ends as it would have, and its capture holds its finished work."""

import signal
import time

from rough_case import RoughTest
from vklap_test import program

SECOND_NS = 1_000_000_000


class Exit(RoughTest):
    def check(self, scenario, status=0):
        for capture in self.profile(program("rough_endings", scenario), status=status):
            self.assertEqual(capture.facts["state"], "complete")
            self.assert_dispatches(capture, 5)

    def test_return_from_main(self):
        self.check("return")

    def test_exit_status_is_kept(self):
        self.check("status", 42)

    def test_exit_on_another_thread(self):
        self.check("thread")

    def test_exit_in_a_signal_handler(self):
        self.check("handler", signal.SIGINT)

    def test_the_layer_is_done_before_hooks_that_were_added_after_the_device(self):
        self.check("late_hook")

    def test_device_is_used_and_destroyed_after_the_exit_hook(self):
        command = program("rough_endings", "destructor")
        alone = self.launch(command, layer=False)
        run = self.launch(command)  # validation does not survive its own destructors
        self.assertEqual(run.stdout, alone.stdout)
        self.assertEqual(run.capture.facts["state"], "complete")
        self.assert_dispatches(run.capture, 5)

    def test_instance_is_destroyed_and_its_device_is_not(self):
        captures = self.launch(program("rough_endings", "orphan")).captures
        self.assertEqual([capture.facts["state"] for capture in captures], ["complete"] * 2)
        for capture in captures:
            self.assert_dispatches(capture, 5)

    def test_exit_while_another_thread_submits(self):
        for _ in range(5):
            capture = self.launch(program("rough_endings", "beside_thread"), timeout_s=60).capture
            self.assertEqual(capture.facts["state"], "complete")
            self.assertGreaterEqual(capture.timer("k").timed_count, 5)

    def test_work_that_cannot_finish_is_counted_and_not_timed(self):
        capture = self.launch(program("rough_endings", "blocked"), timeout_s=60).capture
        timer = capture.timer("k")
        self.assertEqual((timer.count, timer.timed_count), (6, 5))
        self.assertIn("unfinished", timer.notes)
        self.assertEqual([row.note for row in capture.submits], [""] * 5 + ["unfinished"])
        self.assertIn("unfinished", self.vklap("report", capture.folder).stdout)

    def test_work_in_flight_is_waited_for(self):
        for capture in self.profile(program("rough_endings", "in_flight")):
            self.assertEqual(capture.facts["state"], "complete")
            self.assert_dispatches(capture, 8)


class Death(RoughTest):
    def kill(self, process):
        process.popen.kill()
        capture = self.finish(process, status=-signal.SIGKILL).capture
        self.assertEqual(capture.facts["state"], "running")
        return capture

    def test_kill_after_two_idle_seconds_loses_nothing(self):
        process = self.start(program("rough_endings", "idle"))
        self.until(lambda: process.read("stdout"), process)
        time.sleep(2)
        capture = self.kill(process)
        self.assert_dispatches(capture, 5, "open/k")
        self.assertEqual(len(capture.runs(capture.timer("open/k"))), 5)
        self.assertEqual(len(capture.submits), 5)
        self.assertEqual([row.name for row in capture.pipelines], ["k"])
        counts = {row["name"]: row["count"] for row in self.reported_rows(capture.folder)}
        self.assertEqual(counts["k"], "5")

    def test_kill_while_busy_loses_at_most_two_seconds(self):
        process = self.start(program("rough_endings", "busy"), settings={"frame": "submit"})
        self.until(lambda: process.read("stdout"), process)
        time.sleep(3.5)
        cutoff_ns = time.monotonic_ns() - 2 * SECOND_NS
        capture = self.kill(process)
        finished = sum(int(line) < cutoff_ns for line in process.read("stdout").split())
        self.assertGreater(finished, 0)
        timer = capture.timer("k")
        for rows in (capture.runs(timer), capture.submits, capture.frames):
            self.assertGreaterEqual(len(rows), finished)
        self.assertGreaterEqual(timer.timed_count, finished)
        self.assertIn("k", [row["name"] for row in self.reported_rows(capture.folder)])

    def test_crash(self):
        for number in (signal.SIGSEGV, signal.SIGABRT):
            capture = self.launch(
                program("rough_endings", "crash", int(number)), status=-number
            ).capture
            self.assertEqual(capture.facts["state"], "running")
            self.assert_dispatches(capture, 5)
