"""What the tests of marks share: a game on the simulated GPU that plays only when it is told to."""

import contextlib
import csv
import subprocess
import sys
import time

from vklap_test import SOURCE, VKLAP, program

sys.path += [str(SOURCE / "tests" / suite) for suite in ("report", "sim", "html")]
from command import MS, CommandTest, flowed
from simulation import SimulationTest, busy, gpu_variables
from synthetic import QUEUE

__all__ = ["FRAME", "MS", "QUEUE", "TICKS", "MarksTest", "busy", "flowed", "frame", "read_csv"]

TICKS = 100_000  # the clock moves by 100 ns each time that it is read
PATIENCE_S = 120


def frame(lit_ms, label="scene"):
    """A frame of 4 ms more than that: `ui` takes 2 ms, and the program sleeps for 2."""
    work = f"label {label}; dispatch lit {lit_ms * MS}; end_label; label ui; dispatch q {2 * MS}"
    return busy(f"{work}; end_label") + "sleep 1; idle; sleep 2; present 0;"


FRAME = frame(6)


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


class Game:
    """Its clock moves only as it plays, so a mark holds the same frames in every run."""

    def __init__(self, test, gpu, settings, env):
        self.test, self.turns = test, 0
        self.process = test.start(
            program("sim_player", "/dev/stdin"),
            env=gpu_variables(**gpu) | {"SIM_SCRIPTED_TIME": 1} | env,
            settings=settings,
            stdin=subprocess.PIPE,
        )
        test.addCleanup(self.close_script)
        self.play("device extensions=VK_KHR_swapchain")

    def close_script(self):
        with contextlib.suppress(BrokenPipeError):
            self.process.popen.stdin.close()

    def send(self, script):
        self.process.popen.stdin.write(script.replace(";", "\n").encode() + b"\n")
        self.process.popen.stdin.flush()

    def play(self, script):
        """Returns once it has been played. The player prints a line for each `has`."""
        self.send(script + "; has vkQueueSubmit")
        self.turns += 1
        deadline = time.monotonic() + PATIENCE_S
        while self.process.read("stdout").count("\n") < self.turns:
            self.test.assertIsNone(self.process.popen.poll(), self.process.read("stderr"))
            self.test.assertLess(time.monotonic(), deadline)
            time.sleep(0.002)

    def idle_until(self, is_done):
        """Lets time pass with no frame. The frame after that is a long one."""
        deadline = time.monotonic() + PATIENCE_S
        while not is_done():
            self.test.assertLess(time.monotonic(), deadline)
            self.play("sleep 250")
            time.sleep(0.01)

    @property
    def folder(self):
        self.idle_until(lambda: any(self.process.output.glob("*/capture.csv")))
        return next(self.process.output.glob("*/capture.csv")).parent

    def mark(self, *options, status=0):
        """What `vklap mark` prints."""
        with subprocess.Popen(
            [VKLAP, "mark", self.folder.parent, *options],
            env=self.test.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as command:
            self.idle_until(lambda: command.poll() is not None)
            output = command.stdout.read()
        self.test.assertEqual(command.returncode, status, output)
        return output

    def end(self):
        self.send("close_window 0; idle; close")
        self.close_script()
        return self.test.finish(self.process).capture


class MarksTest(SimulationTest, CommandTest):
    scripted_time = True

    def game(self, gpu=None, env=None, **settings):
        return Game(self, gpu or {}, settings, env or {})

    def costs(self, *arguments):
        """{name: GPU time per frame} from a report."""
        return {row["name"]: int(row["gpu_per_frame_ns"]) for row in self.rows(*arguments)}
