"""Programs share an output folder and its limit, however many captures it holds."""

import fcntl
import os
import shutil
import subprocess

from rough_case import RoughTest

MIB = 1 << 20
CROWD = 300


def size(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


class OutputFolder(RoughTest):
    def crowd(self, bytes_each):
        output = self.temporary_folder()
        for number in range(CROWD):
            (output / f"old-{number}").mkdir()
            (output / f"old-{number}" / "capture.csv").write_bytes(bytes(bytes_each))
        return output

    def run_in(self, output, limit_mb=4096, **words):
        """A program that lives until its first summary. Returns its facts and folders listed."""
        before = set(output.iterdir())
        process = self.start(
            self.load("flood", wait=True, **words),
            settings={"output": output, "output_limit_mb": limit_mb},
            stdin=subprocess.PIPE,
        )

        def written():
            return [path for path in output.glob("*/capture.csv") if path.parent not in before]

        self.until(written, process)
        process.popen.stdin.close()
        run = process.finish()
        self.assertEqual(run.status, 0, run)
        return self.facts(written()[0].parent), int(run.stdout.rpartition("folders_listed")[2])

    def test_only_the_first_program_looks_at_every_capture(self):
        for no_attributes in (False, True):
            with self.subTest(no_attributes=no_attributes):
                output = self.crowd(1)
                self.assertEqual(self.run_in(output, no_attributes=no_attributes)[1], CROWD)
                self.assertLessEqual(self.run_in(output, no_attributes=no_attributes)[1], 32)

    def test_captures_that_are_added_and_removed_are_noticed(self):
        output = self.crowd(1024)
        self.assertEqual(self.run_in(output, 1)[0]["trace_state"], "whole")
        (output / "copied").mkdir()
        (output / "copied" / "capture.csv").write_bytes(bytes(MIB))
        for _ in range(2):
            self.assertEqual(self.run_in(output, 1)[0]["trace_state"], "output_limit")
        shutil.rmtree(output / "copied")
        self.assertEqual(self.run_in(output, 1)[0]["trace_state"], "whole")

    def test_a_lock_that_is_never_released_costs_one_wait(self):
        """At 50 ms for each of the run's writes, the capture could not be completed in time."""
        output = self.temporary_folder()
        lock = os.open(output, os.O_RDONLY)
        self.addCleanup(os.close, lock)
        fcntl.flock(lock, fcntl.LOCK_EX)
        command = self.load("flood", labels=1000, frames=300)
        run = self.start(command, settings={"output": output, "frame": "submit"}).finish()
        self.assertEqual(run.status, 0, run)
        facts = self.facts(next(output.glob("*/")))
        self.assertEqual((facts["state"], facts["frames"]), ("complete", "300"))

    def test_programs_that_run_at_once_keep_to_the_limit_together(self):
        for no_attributes in (False, True):
            with self.subTest(no_attributes=no_attributes):
                output = self.temporary_folder()
                # Alone, each would write 60 frames of 1,000 rows of over 30 bytes.
                command = self.load(
                    "flood", labels=1000, frames=60, fps=60, no_attributes=no_attributes
                )
                settings = {"output": output, "output_limit_mb": 2, "frame": "submit"}
                for process in [self.start(command, settings=settings) for _ in range(6)]:
                    self.assertEqual(process.finish().status, 0)
                folders = [path.parent for path in output.glob("*/capture.csv")]
                self.assertEqual([self.facts(folder)["frames"] for folder in folders], ["60"] * 6)
                # Summaries are written even with no room, and each program has under 20 kB of them.
                self.assertLess(size(output), 2 * MIB + 6 * 20_000)
                self.assertGreater(size(output), MIB)
