"""When the collector or the disk falls behind, detail is shed, and every frame and batch is kept.

load.c holds one or the other for a given number of frames, so nothing here depends on speed. A
frame of 10,000 labels weighs 20,000 events of 32 bytes and 40,100 bytes of names: 0.65 MiB.
"""

import csv
import subprocess

from rough_case import RoughTest
from vklap_test import SANITIZE, Capture

LABELS = 10_000
FREE_FRAMES = 5  # two before the hold, and three after
MIB = 1 << 20
BY_SUBMIT = {"frame": "submit"}

# A stalled writer is still there when the program ends, with the memory that it was given.
NO_LEAK_CHECK = {"ASAN_OPTIONS": "detect_leaks=0"}


class Collector(RoughTest):
    def held(self, frames, settings=BY_SUBMIT, validation=False, **words):
        command = self.load("held", labels=LABELS, frames=frames, collector=True, **words)
        return self.launch(command, settings=settings, validation=validation).capture

    def assert_frames_and_batches_kept(self, capture, frames, batches):
        self.assertEqual([row.frame for row in capture.frames], list(range(frames)))
        self.assertEqual([row.submit for row in capture.submits], list(range(1, batches + 1)))
        self.assertNotIn(None, [row.gpu_busy_ns for row in capture.frames])
        self.assertEqual((capture.queue.count, capture.queue.timed_count), (batches, batches))
        self.assertEqual(capture.queue.gpu_total_ns, sum(row.gpu_ns for row in capture.submits))
        self.assertEqual(capture.facts["submits_state"], "whole")

    def test_a_short_delay_costs_nothing(self):
        capture = self.held(8, BY_SUBMIT | {"trace_limit_mb": 0})
        self.assertEqual(capture.unmeasured, {})
        self.assertEqual(capture.timer("group/item").count, 13 * LABELS * 99 // 100)

    def test_the_trace_goes_first(self):
        frames = 32 + FREE_FRAMES  # 21 MiB are held
        capture = self.held(32)
        self.assert_frames_and_batches_kept(capture, frames, frames)
        self.assert_dispatches(capture, frames)
        self.assertEqual(capture.timer("group/item").count, frames * LABELS * 99 // 100)
        self.assertEqual(capture.facts["trace_state"], "shed")

        traced = {row.submit for row in capture.trace}
        noted = {row.submit for row in capture.submits if "trace_shed" in row.notes}
        self.assertEqual(noted, set(range(max(traced) + 1, frames + 1)))
        self.assertEqual(capture.unmeasured, {"trace_shed": len(noted)})
        self.assertIn("fell behind; the totals are whole", self.report(capture.folder))
        self.report(capture.folder, "--budget", f"k:calls<={frames}")
        # A range ends where the trace does, though submits.csv goes on.
        text = self.report(capture.folder, "--frames", "0:")
        self.assertIn(f"trace.csv stops after frame {max(traced) - 2}", text)

    def test_then_the_timers_and_then_the_recordings_themselves(self):
        frames = 300 + FREE_FRAMES  # 195 MiB would be held
        capture = self.held(300)
        self.assert_frames_and_batches_kept(capture, frames, frames)
        shed = [row.frame for row in capture.frames if "timers_shed" in row.notes]
        self.assertEqual(shed, [row.frame for row in capture.submits if "timers_shed" in row.notes])
        self.assertEqual(capture.unmeasured["timers_shed"], len(shed))
        self.assertEqual(capture.number("timers_shed_frames"), len(shed))
        self.assertFalse({0, 1, frames - 3, frames - 2, frames - 1} & set(shed))
        # 40 MiB are 62 frames, from 2 to 63. Once the layer has seen the next one finish, which can
        # take a frame, the rest are handed over as outlines, which have no counts.
        outlines = [row.frame for row in capture.frames if row.dispatches is None]
        self.assertEqual(outlines[-1], 301)
        self.assertIn(outlines[0], (65, 66))
        if capture.number("layer_heap_bytes"):
            self.assertLess(capture.number("layer_heap_bytes"), 100 * MIB)

        kernel, whole = capture.timer("k"), frames - len(shed)
        self.assertEqual((kernel.count, kernel.timed_count), (whole, whole))
        self.assertAlmostEqual(kernel.gpu_per_frame_ns, kernel.gpu_total_ns / whole, delta=1)
        for timer in capture.timers:
            self.assertIn("timers_shed", timer.notes, timer.path)

        text = self.report(capture.folder)
        self.assertIn("[timers_shed]", text)
        self.assertNotIn("totals are whole", text)
        self.assertRegex(text, r" item \* .* - +0 timers_shed")  # no calls per frame; the total
        folder = capture.folder
        self.assertIn("cannot judge", self.report(folder, "--budget", "k:calls<=100", status=2))
        self.report(folder, "--budget", "frame_time:max<1000s")
        gate = self.vklap("diff", folder, folder, "--fail-above", 5, status=2)
        self.assertIn("shed the timers", gate.stderr)

    def test_labels_that_span_batches_and_end_frames_are_followed_through_it(self):
        frames = 80 + FREE_FRAMES
        capture = self.held(80, {"frame": "label:frame"}, validation=not SANITIZE, split=True)
        self.assert_frames_and_batches_kept(capture, frames, 2 * frames)
        self.assertIn(None, [row.dispatches for row in capture.frames])
        routes = {"frame", "frame/group", "frame/group/item", "frame/k"}
        self.assertEqual(set(capture.column("count")), routes)
        last = {row.timer_id: row.count for row in capture.recent if row.frame == frames - 1}
        self.assertEqual(last[capture.timer("frame/k").id], 2)

    def test_exit_leaves_a_collector_that_is_stuck(self):
        """The exit hook has been added some 20 times, and must not wait each time."""
        command = self.load("held", frames=128, collector=True, for_good=True, exit=True)
        run = self.start(command, env=NO_LEAK_CHECK).finish(timeout_s=150 if SANITIZE else 30)
        self.assertEqual(run.status, 0, run)


class Disk(RoughTest):
    def test_a_stalled_disk_costs_only_the_trace(self):
        """A frame's 10,000 rows take over 300 kB, so 24 MiB are reached in under 84 frames."""
        frames = 100 + FREE_FRAMES
        command = self.load("held", labels=LABELS, frames=100, disk=True)
        run = self.start(command, settings=BY_SUBMIT).finish()
        self.assertEqual(run.status, 0, run)
        (folder,) = run.output.glob("*/")
        facts = self.facts(folder)
        states = [facts[f"{name}state"] for name in ("", "trace_", "submits_", "frames_")]
        self.assertEqual(states, ["complete", "shed", "whole", "whole"])
        for key in ("frames", "frames_rows", "submits_rows", "timers_frames"):
            self.assertEqual(int(facts[key]), frames, key)
        self.assertEqual(facts["unmeasured_timers_shed"], "0")
        self.assertLess((folder / "trace.csv").stat().st_size, 26 * MIB)
        with (folder / "timers.csv").open(newline="") as file:
            counts = {row["name"]: int(row["count"]) for row in csv.DictReader(file)}
        self.assertEqual(counts["item"], frames * LABELS * 99 // 100)
        self.assertIn("[trace_shed]", self.report(folder))

    def test_the_summaries_pass_the_trace(self):
        """The 20 frames have over 6 MB of trace, which takes this disk over 6 s."""
        command = self.load("flood", labels=LABELS, frames=20, disk_mb_per_s=1, wait=True)
        process = self.start(command, settings=BY_SUBMIT, stdin=subprocess.PIPE)
        self.addCleanup(process.popen.stdin.close)
        folder = self.first_summary(process)
        self.until(lambda: self.facts(folder)["timers_frames"] == "20", process)
        facts = self.facts(folder)
        process.popen.kill()
        process.finish()
        self.assertEqual((facts["frames_rows"], facts["submits_rows"]), ("20", "20"))
        if not SANITIZE:  # where the program may be slower than the disk
            self.assertEqual(facts["trace_state"], "shed")

    def test_a_program_ends_though_the_disk_never_answers(self):
        for exits in (False, True):
            command = self.load("held", frames=3, disk=True, for_good=True, exit=exits)
            run = self.launch(command, env=NO_LEAK_CHECK, validation=not exits, timeout_s=60)
            for capture in run.captures:
                self.assertIn("the end of the run may be missing", self.report(capture.folder))

    def test_the_capture_is_completed_after_its_device_is_gone(self):
        process = self.start(self.load("outlives"), stdin=subprocess.PIPE)
        self.addCleanup(process.popen.stdin.close)
        folder = self.first_summary(process)
        self.until(lambda: self.facts(folder)["state"] == "complete", process)
        self.resume(process)
        self.assert_dispatches(Capture(folder), 5)


class Bounds(RoughTest):
    def test_200000_live_command_buffers(self):
        count = 6000 if SANITIZE else 200_000  # either is a crowd
        self.assert_dispatches(self.launch(self.load("many_buffers", buffers=count)).capture, 20)

    def test_a_crowd_of_command_buffers_is_valid(self):
        command = self.load("many_buffers", buffers=5000)
        self.assert_dispatches(self.launch(command, validation=True).capture, 20)

    def test_recent_frames_are_bounded_in_rows(self):
        command = self.load("held", labels=5000, distinct=True, frames=40)
        run = self.start(command, settings=BY_SUBMIT | {"trace_limit_mb": 0}).finish()
        (path,) = run.output.glob("*/recent.csv")
        frames = {int(line.partition(",")[0]) for line in path.read_text().splitlines()[1:]}
        self.assertEqual(frames, set(range(45 - 163_840 // 5002, 45)))
