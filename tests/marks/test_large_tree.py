"""What a running or killed capture holds, by the size of its tree.

The game runs on scripted time, at four frames a second, and after each it waits for the layer's
writer to be idle. So each lag here is the layer's own choice, and the same on any machine.
"""

import json
import re
import time
from pathlib import Path

from marks_case import MS, PATIENCE_S, MarksTest, busy, read_csv

FPS = 4
MOST_LAG_FRAMES = 2 * FPS
LIT_NS = 3 * MS
REST = f"idle; sleep {1000 // FPS - LIT_NS // MS};"


def scene(timers):
    """With its queue, that many timers: `lit`, and labels in groups of 100."""
    script = f"begin scene; dispatch lit {LIT_NS};"
    for first in range(0, timers - 2, 100):
        items = range(first + 1, min(first + 100, timers - 2))
        script += f"label g{first};" + "".join(f"label m{n}; end_label;" for n in items)
        script += "end_label;"
    return script + "end;"


class LargeTree(MarksTest):
    def begin(self, timers, gpu=None):
        self.frames = 0
        self.program = self.game(gpu, trace_limit_mb=4)
        self.program.play(scene(timers))
        self.folder = self.program.folder

    def await_writer(self):
        """It sleeps only when it has nothing to write."""
        tasks = Path(f"/proc/{self.program.process.popen.pid}/task")
        deadline = time.monotonic() + PATIENCE_S
        while not any("(vklap) S" in path.read_text() for path in tasks.glob("*/stat")):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.002)

    def run_frames(self, count, more="", ending="present 0"):
        for _ in range(count):
            self.program.play(f"submit scene; {more} {REST} {ending}")
            self.frames += 1
            self.await_writer()

    def fact(self, key):
        return {row["key"]: row["value"] for row in read_csv(self.folder / "capture.csv")}[key]

    def timers_lag(self):
        return self.frames - int(self.fact("timers_frames"))

    def timer(self, name):
        rows = [row for row in read_csv(self.folder / "timers.csv") if row["name"] == name]
        return rows[0] if rows else None

    def fall_behind(self):
        """Leaves timers.csv behind, with over 2 s to go until it is due."""
        self.begin(5000, {"rewind_ticks": 7 * MS})
        self.run_frames(8 * FPS)
        for _ in range(10 * FPS):
            if self.timers_lag() in (MOST_LAG_FRAMES + 1, MOST_LAG_FRAMES + 2):
                return
            self.run_frames(1)
        self.fail("timers.csv is written every second")

    def test_a_kill_loses_at_most_2_s_of_1000_timers(self):
        self.begin(1000)
        for _ in range(12 * FPS):
            self.run_frames(1)
            self.assertLessEqual(self.timers_lag(), MOST_LAG_FRAMES)
        self.program.process.kill()
        self.assertEqual(self.fact("timers"), "1000")
        self.assertGreaterEqual(int(self.timer("lit")["count"]), self.frames - MOST_LAG_FRAMES)

    def test_top_lags_at_most_2_s_at_5000_timers_and_their_totals_10_s(self):
        self.begin(5000)
        lags = []
        for _ in range(26 * FPS):
            self.run_frames(1)
            self.assertLessEqual(self.frames - int(self.fact("frames")), MOST_LAG_FRAMES)
            lags.append(self.timers_lag())
            if self.frames > MOST_LAG_FRAMES:
                recent = (self.folder / "recent.csv").read_text().splitlines()
                self.assertLess(self.frames - 1 - int(recent[-1].split(",")[0]), MOST_LAG_FRAMES)
                self.assertLessEqual(sum(len(line) + 1 for line in recent[1:]), 512 << 10)
                self.assertGreaterEqual(
                    4 * int(self.fact("timers_frames")), int(self.fact("frames"))
                )
        self.assertIn(max(lags), range(8 * FPS, 10 * FPS + 1))

        output = self.vklap("top", self.folder).stdout
        self.assertNotIn("stale", output)
        last = int(re.search(r"over frames \d+ to (\d+)", output)[1])
        self.assertLess(self.frames - 1 - last, MOST_LAG_FRAMES)
        self.assertRegex(output, r"\n +lit +3.00ms +3.00ms ")

        capture = self.program.end()
        self.assertEqual(len(capture.timers), 5000)
        self.assertEqual({(row.count, row.frames) for row in capture.timers}, {(self.frames,) * 2})
        self.assertEqual(capture.timer("lit").gpu_total_ns, self.frames * LIT_NS)

    def test_a_killed_run_is_judged_on_the_frames_that_its_timers_cover(self):
        self.fall_behind()
        self.program.process.kill()
        covered, frames = self.fact("timers_frames"), self.fact("frames")
        self.assertEqual(self.costs(self.folder, "--filter", "lit")["lit"], LIT_NS)
        self.assertIn(
            f"the timers' totals cover only the first {covered} of the {frames} frames",
            " ".join(self.report(self.folder).split()),
        )
        self.vklap(
            "report", self.folder, "--budget", "lit:mean<=3ms", "--budget", f"lit:calls<={covered}"
        )
        self.vklap("report", self.folder, "--budget", f"lit:calls<{covered}", status=1)
        (listed,) = json.loads(self.vklap("list", self.folder.parent, "--format", "json").stdout)
        self.assertEqual(str(listed["frames"]), frames)

    def test_a_new_timer_and_a_new_note_are_written_within_2_s(self):
        self.fall_behind()
        self.run_frames(MOST_LAG_FRAMES, busy(f"dispatch late {MS}"))
        self.assertRegex(self.vklap("top", self.folder).stdout, r"\n +late +1.00ms ")
        self.assertEqual(self.timer("late")["note"], "")
        self.run_frames(1, busy(f"dispatch late {7 * MS}"))  # in which the GPU's clock goes back
        self.run_frames(MOST_LAG_FRAMES - 1)
        self.assertIn("bad_timestamp", self.timer("late")["note"])

    def test_the_timers_catch_up_when_frames_stop(self):
        self.fall_behind()
        for _ in range(10):
            self.program.play("sleep 250")
            self.await_writer()
        self.assertEqual(self.timers_lag(), 0)

    def test_a_mark_brings_the_timers_up_to_date(self):
        self.fall_behind()
        before = self.timers_lag()
        self.program.mark("--last", "1s")
        self.assertLess(self.timers_lag(), before - FPS)
        self.assertEqual(self.costs(self.folder, "--mark", "1", "--filter", "lit")["lit"], LIT_NS)

    def test_with_no_frames_the_timers_are_written_every_second(self):
        self.begin(5000)
        for _ in range(6 * FPS):
            self.run_frames(1, ending="")
            self.assertLessEqual(self.frames - int(self.fact("timers_submits")), MOST_LAG_FRAMES)
