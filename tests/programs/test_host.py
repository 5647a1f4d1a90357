"""CPU times, host calls, batches, and the one clock that every file shares."""

import collections
import re
import subprocess
import time
from functools import partial

from vklap_test import DETAILS, Capture, LayerTest, program

PAUSE_NS = 20_000_000
SLOW_NS = 100_000
ALWAYS_TIMED = "AllocateMemory|Submit|Wait"


def marks(run):
    """{name: [values]} of the marks that host.c printed."""
    found = collections.defaultdict(list)
    for name, value in re.findall(r"^mark (\w+) (\d+)$", run.stderr, re.MULTILINE):
        found[name].append(int(value))
    return found


class Host(LayerTest):
    def runs(self, scenario, **settings):
        command = program("host", scenario)
        return [self.launch(command, validation=on, settings=settings) for on in (False, True)]

    def assert_in_order(self, *values):
        self.assertEqual(list(values), sorted(values))

    def test_cpu_time_is_recording_time_and_counts_once(self):
        for run in self.runs("recording"):
            at, capture = marks(run), run.capture
            timers = {name: capture.timer(name=name) for name in ("inner", "main", "outer")}
            # The pause before the first command is no recording.
            for pauses, (name, timer) in zip(
                (1, 2, 3, 3), (timers | {"queue": capture.queue}).items()
            ):
                around_ns = at[f"after_{name}"][0] - at[f"before_{name}"][0]
                self.assert_in_order(pauses * PAUSE_NS, timer.cpu_total_ns, around_ns)
                self.assertEqual((timer.count, timer.cpu_count), (3, 1))
                self.assertEqual({timer.cpu_min_ns, timer.cpu_max_ns}, {timer.cpu_total_ns})
                self.assertIsNone(timer.cpu_stddev_ns)
            self.assertIsNone(capture.timer(name="brush").cpu_total_ns)

    def test_idle_time_is_in_no_timer(self):
        for run in self.runs("idling"):
            at, label = marks(run), run.capture.timer("all")
            self.assertEqual((label.count, label.cpu_count), (1, 1))
            in_flight_ns = sum(at["after_wait"]) - sum(at["before_submit"])
            self.assert_in_order(1, label.gpu_total_ns, in_flight_ns)
            self.assert_in_order(
                label.gpu_total_ns, run.capture.number("gpu_busy_ns"), in_flight_ns
            )
            recording_ns = sum(at["before_submit"]) - sum(at["before_record"])
            self.assert_in_order(1, label.cpu_total_ns, recording_ns)

    def test_every_file_is_on_the_monotonic_clock(self):
        def tells_batches_apart(runs):
            """A rough clock's error is however late the first batch ran and was seen."""
            self.assertLess(max(run.capture.number("clock_error_ns") for run in runs), 5 * PAUSE_NS)

        for detail in DETAILS:
            for run in self.undisturbed(
                partial(self.runs, "idling", detail=detail), tells_batches_apart
            ):
                with self.subTest(detail=detail, validation=run.validation_active):
                    self.check_clock(run.capture, marks(run))

    def check_clock(self, capture, absolute):
        origin_ns, error_ns = (
            capture.number("monotonic_origin_ns"),
            capture.number("clock_error_ns"),
        )
        at = {name: [ns - origin_ns for ns in times] for name, times in absolute.items()}
        self.assert_in_order(at["before_device"][0], 0, at["after_device"][0])
        self.assertGreater(capture.number("duration_ns"), at["after_wait"][-1])
        calls = [row for row in capture.host if row.kind == "submit"]
        waits = [row for row in capture.host if row.call == "vkWaitForFences"]
        self.assertEqual((len(capture.submits), len(calls), len(waits)), (4, 4, 4))

        for i, (batch, call, wait) in enumerate(zip(capture.submits, calls, waits)):
            before, after, done = (
                at[m][i] for m in ("before_submit", "after_submit", "after_wait")
            )
            self.assertEqual((batch.submit, call.submit), (i + 1, i + 1))
            self.assert_in_order(before, batch.submit_ns, after)
            self.assert_in_order(before, call.start_ns, call.start_ns + call.duration_ns, after)
            self.assert_in_order(after, wait.start_ns, wait.start_ns + wait.duration_ns, done)
            self.assert_in_order(before - error_ns, batch.start_ns, batch.end_ns, done + error_ns)
            if capture.facts["setting_detail"] != "submit":
                recorded = (batch.record_start_ns, batch.record_end_ns)
                self.assert_in_order(at["before_record"][i], *recorded, before)
            for row in capture.trace:
                if row.submit == batch.submit:
                    end_ns = row.start_ns + row.duration_ns
                    self.assert_in_order(batch.start_ns, row.start_ns, end_ns, batch.end_ns)

    def test_host_calls_are_the_programs_and_not_the_layers(self):
        for run in self.runs("calls"):
            main, other = run.pid, marks(run)["thread"][0]
            rows = [row for row in run.capture.host if re.search(ALWAYS_TIMED, row.call)]
            for row in run.capture.host:
                self.assertTrue(row in rows or row.duration_ns >= SLOW_NS, row)
            rows.sort(key=lambda row: row.start_ns)
            self.assertEqual(
                [(row.kind, row.call, row.thread) for row in rows],
                [("allocation", "vkAllocateMemory", main)] * 3
                + [
                    ("submit", "vkQueueSubmit", main),
                    ("wait", "vkWaitForFences", main),
                    ("allocation", "vkAllocateMemory", other),
                    ("submit", "vkQueueSubmit2", other),
                    ("wait", "vkQueueWaitIdle", main),
                    ("wait", "vkWaitSemaphores", main),
                    ("wait", "vkDeviceWaitIdle", main),
                ],
            )
            self.assertEqual([row.bytes for row in rows if row.bytes], [1 << 20] * 4)
            submits = [(row.submit, row.count) for row in rows if row.kind == "submit"]
            self.assertEqual(submits, [(1, 2), (3, 1)])
            self.assertGreaterEqual(rows[-2].duration_ns, PAUSE_NS)

    def test_a_call_that_can_block_has_a_row_when_it_does(self):
        for run in self.runs("blocking"):
            rows = [row for row in run.capture.host if not re.search(ALWAYS_TIMED, row.call)]
            self.assertGreaterEqual(min(row.duration_ns for row in rows), SLOW_NS)
            held = {(row.kind, row.call) for row in rows if row.duration_ns >= PAUSE_NS}
            self.assertLessEqual(
                {("compile", "vkCreatePipelineCache"), ("compile", "vkDestroyPipelineCache")}, held
            )

    def test_each_batch_has_a_row(self):
        columns = ("submit", "thread", "command_buffers", "wait_semaphores", "signal_semaphores")
        for run in self.runs("calls"):
            main, other = run.pid, marks(run)["thread"][0]
            rows = [tuple(row[column] for column in columns) for row in run.capture.submits]
            self.assertEqual(rows, [(1, main, 2, 0, 1), (2, main, 1, 1, 0), (3, other, 1, 0, 0)])
            self.assertEqual({row.queue for row in run.capture.submits}, {run.capture.queue.name})

    def test_capture_is_written_while_the_program_runs(self):
        process = self.start(program("host", "lingering"), stdin=subprocess.PIPE)
        deadline = time.monotonic() + 60
        while True:
            captures = [Capture(file.parent) for file in process.output.glob("*/capture.csv")]
            if captures and captures[0].timers and captures[0].submits:
                break
            self.assertLess(time.monotonic(), deadline, "nothing was written")
            time.sleep(0.1)
        self.assertEqual(captures[0].facts["state"], "running")
        self.assertEqual(captures[0].column("count"), {"vkCmdFillBuffer": 1})
        process.popen.stdin.close()
        self.assertEqual(self.finish(process).capture.facts["state"], "complete")
