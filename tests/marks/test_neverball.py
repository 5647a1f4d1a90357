"""A real game, with no labels: a stutter that is marked past the trace limit has its whole tree."""

import os
import signal
import time
import unittest
from pathlib import Path

from marks_case import MarksTest, read_csv
from vklap_test import SANITIZE
from vklap_test.environment import STACK

NEVERBALL = Path("/usr/games/neverball")
ON_ZINK = {
    "SDL_AUDIODRIVER": "dummy",
    "LIBGL_ALWAYS_SOFTWARE": 1,
    "MESA_LOADER_DRIVER_OVERRIDE": "zink",
    # With threads of its own, lavapipe can write timestamps out of order around the pause.
    "LP_NUM_THREADS": 0,
}
SETTINGS = "width 320\nheight 240\nreflection 0\nshadow 0\nbackground 0\n"


@unittest.skipIf(SANITIZE or STACK, "Neverball needs the system's own libraries")
@unittest.skipUnless(NEVERBALL.exists(), "neverball is not installed")
class Neverball(MarksTest):
    def facts_once(self, process, is_ready):
        """The folder and facts of the capture that has frames, as soon as they pass the check."""
        deadline = time.monotonic() + 200
        while time.monotonic() < deadline:
            self.assertIsNone(process.popen.poll(), process.read("stderr"))
            for path in process.output.glob("*/capture.csv"):
                facts = {row["key"]: row["value"] for row in read_csv(path)}
                if int(facts["frames"]) > 0 and is_ready(facts):
                    return path.parent, facts
            time.sleep(0.1)
        self.fail("the game did not get that far")

    def test_a_stutter_past_the_trace_limit(self):
        home = self.temporary_folder()
        for place in (".neverball", ".neverball-dev"):
            (home / place).mkdir()
            (home / place / "neverballrc").write_text(SETTINGS)
        env = ON_ZINK | self.display() | {"HOME": home}
        # However fast the machine is, the stutter must still be in memory at the mark.
        settings = {"trace_limit_mb": 0.01, "mark_memory_mb": 200}
        process = self.start([NEVERBALL], env=env, settings=settings)
        folder, facts = self.facts_once(
            process,
            lambda facts: facts["trace_state"] == "trace_limit" and int(facts["frames"]) > 20,
        )

        # The pause is far longer than a frame, however slow the machine is.
        pause_ns = max(10**9, 5 * int(facts["frame_p50_ns"]))
        os.kill(process.popen.pid, signal.SIGSTOP)
        time.sleep(pause_ns / 1e9)
        os.kill(process.popen.pid, signal.SIGCONT)
        self.facts_once(
            process,
            lambda now: (
                int(now["duration_ns"]) > int(facts["duration_ns"]) + pause_ns + 10**9
                and int(now["frames"]) > int(facts["frames"]) + 10
            ),
        )
        self.vklap("mark", folder, "--name", "stutter", "--last", "0")
        process.kill()
        # Each minute's slowest frames have folders too, and this is a test of the mark.
        (folder / "hitches").rename(self.root / "hitches")

        hitches = self.json(folder, "--mark", "stutter", "--by", "frame")["hitches"]
        stutter = next(
            hitch
            for hitch in hitches
            if hitch["frame"] >= int(facts["frames"]) and hitch["duration_ns"] >= 0.9 * pause_ns
        )
        self.assertTrue(stutter["causes"])
        traced = {int(row["frame"]) for row in read_csv(folder / "trace.csv")}
        self.assertGreater(stutter["frame"], max(traced))

        # The layer sums a frame apart from the trace, so that sum is a check on the tree.
        rows = self.rows(folder, "--mark", "stutter", "--frames", stutter["frame"])
        self.assertLessEqual({"queue", "pass", "pipeline"}, {row["kind"] for row in rows})
        (frame,) = [
            row
            for row in read_csv(folder / "marks/1/frames.csv")
            if int(row["frame"]) == stutter["frame"]
        ]
        self.assertEqual(sum(int(row["gpu_self_ns"]) for row in rows), int(frame["gpu_busy_ns"]))
