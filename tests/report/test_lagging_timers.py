"""A killed capture of a large tree, whose timers.csv is older than its other files."""

import json
import shutil

from command import MS, CommandTest
from synthetic import QUEUE, Synthetic, label, pipeline

COVERED, FRAMES = 20, 80


def record(work, frames, open_frames=0, **facts):
    capture = Synthetic(**facts)
    for frame in range(frames + open_frames):
        capture.submit(*work(frame))
        if frame < frames:
            capture.end_frame(10 * MS)
    return capture


def two_blurs(frame):
    """They take twice as long in what timers.csv does not cover."""
    blur = pipeline("blur", MS if frame <= COVERED else 2 * MS, cs_invocations=64)
    return [label("shadows", blur), label("post", blur)]


class LaggingTimers(CommandTest):
    def killed(self, work, open_frames=0, traced=FRAMES, first_frame=0, name="killed"):
        facts = {"timers_frames": COVERED, "timers_submits": COVERED + open_frames}
        capture = record(work, FRAMES, state="running", first_frame=first_frame, **facts)
        if traced < FRAMES:
            capture.rows["trace"] = [row for row in capture.rows["trace"] if row["frame"] < traced]
            capture.facts["trace_state"] = "trace_limit"
        folder = capture.write(self.root, name)
        older = record(work, COVERED, open_frames, first_frame=first_frame)
        shutil.copy(older.write(self.temporary_folder()) / "timers.csv", folder)
        return folder

    def blur(self, folder, *options):
        (row,) = self.rows(folder, "--by=name", "--filter=blur", *options)
        columns = ("count", "timed_count", "frames", "gpu_max_ns", "gpu_frame_max_ns")
        return [int(row[column]) for column in columns]

    def diff(self, base, new, *options):
        return json.loads(self.vklap("diff", base, new, "--format=json", *options).stdout)

    def test_a_gathered_row_covers_what_its_totals_do(self):
        for open_frames, first_frame in ((0, 0), (1, 0), (1, 500)):
            with self.subTest(open_frames=open_frames, first_frame=first_frame):
                folder = self.killed(two_blurs, open_frames, first_frame=first_frame)
                calls = 2 * (COVERED + open_frames)
                self.assertEqual(self.blur(folder), [calls, calls, COVERED, MS, 2 * MS])
                self.report(folder, "--budget=blur:max<=2ms")

    def test_a_range_goes_on_past_the_timers(self):
        found = self.blur(self.killed(two_blurs), "--frames=50:59")
        self.assertEqual(found, [20, 20, 10, 2 * MS, 4 * MS])

    def test_a_hitch_is_not_blamed_on_what_ran_in_every_covered_frame(self):
        def work(frame):
            spike = [pipeline("spike", 12 * MS)] if frame == 5 else []
            return [pipeline("steady", 13 * MS if frame < COVERED else MS), *spike]

        # No traced frame is of the typical 10 ms, so the timers' medians stand in.
        (hitch,) = self.json(self.killed(work, traced=9), "--by=frame")["hitches"]
        causes = [(cause["name"], cause["extra_ns"]) for cause in hitch["causes"]]
        self.assertEqual(causes[0], (f"{QUEUE}/spike", 12 * MS))

    def test_diff_finds_no_change_in_calls_per_frame(self):
        base = record(two_blurs, COVERED).write(self.root)
        self.assertEqual(self.diff(base, self.killed(two_blurs))["counts"], [])

    def test_the_open_frame_is_no_regression(self):
        base = record(two_blurs, FRAMES).write(self.root)
        options = ("--figure=cs_invocations", "--fail-above=1")
        self.diff(base, self.killed(two_blurs, open_frames=1), *options)

    def test_start_up_is_spread_over_the_covered_frames(self):
        def work(frame):
            return [pipeline("lit", MS), pipeline("lit", 41 * MS if frame == 3 else MS)]

        for side in ("base", "new"):
            (self.root / side).mkdir()
        for run in range(2):
            record(work, FRAMES).write(self.root / "base", f"run-{run}")
            self.killed(work, name=f"new/run-{run}")
        rows = {row["name"]: row for row in self.diff("base", "new", "--fail-above=5")["timers"]}
        ns = 2 * MS + 40 * MS / FRAMES
        self.assertEqual((rows["lit"]["base_ns"], rows["lit"]["new_ns"]), (ns, ns))

    def test_a_kill_between_the_timers_and_the_facts(self):
        facts = {"timers_frames": COVERED, "timers_submits": COVERED}
        folder = record(two_blurs, FRAMES, state="running", **facts).write(self.root, "killed")
        self.assertEqual(self.blur(folder), [2 * FRAMES, 2 * FRAMES, FRAMES, 2 * MS, 4 * MS])
        base = record(two_blurs, FRAMES).write(self.root)
        self.diff(base, folder, "--figure=cs_invocations", "--fail-above=1")
