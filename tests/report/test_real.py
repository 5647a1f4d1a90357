"""The commands on captures that the layer wrote."""

import re
import shlex
import time

from command import CommandTest, cells
from synthetic import read_csv
from vklap_test import program

FRAMES = {"frame": "label:frame"}


class RealCaptures(CommandTest):
    def test_the_trace_and_the_summaries_agree(self):
        """The layer sums laps as they come, and a range sums the rows of trace.csv."""
        folder = self.launch(program("demo"), settings=FRAMES).capture.folder
        ours, layers = self.rows(folder, "--sort", "order"), read_csv(folder / "timers.csv")
        for row in ours + layers:
            row["overlap_pct"] = row["overlap_pct"].removesuffix(".0")
        self.assertEqual(ours, layers)
        for ours, layers in zip(
            self.rows(folder, "--by", "frame"), read_csv(folder / "frames.csv"), strict=True
        ):
            self.assertEqual({column: ours[column] for column in layers}, layers)

        summaries = {row["path"]: row for row in read_csv(folder / "timers.csv")}
        rows = self.rows(folder, "--frames", "0:")
        self.assertCountEqual([row["path"] for row in rows], summaries)
        for row in rows:
            for column, cell in row.items():
                if not column.startswith(("cpu_", "draws", "dispatches", "gpu_overlap", "overlap")):
                    self.assertEqual(
                        cell, summaries[row["path"]][column], f"{column}: {row['path']}"
                    )

    def test_the_suggested_frame_label_gives_frames(self):
        run = self.launch(program("demo"))
        output = self.report(run.output)
        calls = int(cells(output, "post")["calls"])
        [value] = shlex.split(re.search(r"VKLAP_FRAME=(.*), a frame", output)[1])
        run = self.launch(program("demo"), settings={"frame": value})
        self.assertEqual(self.json(run.output)["summary"]["frames"], calls)

    def test_a_running_and_then_killed_program(self):
        process = self.start(
            program("frames", "label", 100_000, 50), settings={"frame": "label:tick"}
        )
        seen = set()
        deadline = time.monotonic() + 120
        while len(seen) < 2:
            self.assertLess(time.monotonic(), deadline, "top never moved on")
            self.assertIsNone(process.popen.poll())
            time.sleep(0.2)
            if list(process.output.glob("*/capture.csv")):
                output = self.vklap("top", process.output).stdout
                seen.update(re.findall(r"over frames \d+ to (\d+)", output))
        process.kill()
        self.assertIn("still running, or was killed", self.report(process.output))
        self.assertIn("late", self.names(process.output, "--frames", "0:", "--by", "pipeline"))
