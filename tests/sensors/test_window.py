"""Samples are on the capture's clock, and taken only while there is measured work."""

import subprocess
import time

from machine import FRAME, Machine, MachineTest, amdgpu, gpu_metrics
from vklap_test import VKLAP, program
from vklap_test.table import documented


class PipedMachine(Machine):
    """Its program runs what the test sends, and lives until the test closes it."""

    def __init__(self, test, files, *options):
        player = program("sim_player", "/dev/stdin")
        super().__init__(test, "amdgpu", files, *options, command=player, stdin=subprocess.PIPE)

    def play(self, script):
        self.process.popen.stdin.write(script.replace(";", "\n").encode())
        self.process.popen.stdin.flush()

    def close(self):
        self.play("close;")
        self.process.popen.stdin.close()
        return self.finish()


class Window(MachineTest):
    def test_the_clock_and_the_window(self):
        options = ["--skip-frames", 30, "--frames", 1000]
        machine = PipedMachine(self, amdgpu(gpu_metrics(0)), *options)

        def has_rows():
            machine.play(FRAME)
            time.sleep(0.04)  # so that the script does not run far ahead of the player
            return max(machine.lines("sensors.csv"), default=0) >= 3

        machine.play("device;" + FRAME * 30)
        machine.wait_until(has_rows)
        machine.play("submit work; idle;" * 1000)
        (facts,) = machine.process.output.glob("*/capture.csv")
        machine.wait_until(lambda: "state,complete" in facts.read_text())
        complete_ns = time.monotonic_ns()
        machine.play(FRAME * 10)

        capture = machine.close().capture
        rows = capture.table("sensors")
        self.assertEqual(set(capture.headers["sensors"]), documented("sensors.csv"))
        self.assertGreater(rows[0].time_ns, capture.frames[0].start_ns)
        self.assertLess(capture.number("monotonic_origin_ns") + rows[-1].time_ns, complete_ns)
        for before, row in zip(rows, rows[1:]):
            self.assertGreaterEqual(row.time_ns - before.time_ns, 100_000_000)
        report = self.launch([VKLAP, "report", capture.folder], layer=False).stdout
        self.assertRegex(report, r"GPU clock +2,482 MHz, memory 1,249 MHz; up to 61 C; 212 W")
        self.assertRegex(report, r"Throttled +by power, in 100")

    def test_readings_end_with_the_work(self):
        """They would keep the GPU awake. The program rests for longer than they go on."""
        machine = PipedMachine(self, amdgpu())
        machine.play("device;" + FRAME)
        machine.wait_for_rows(1)
        time.sleep(4)
        rows = machine.close().capture.table("sensors")
        self.assertLess(rows[-1].time_ns - rows[0].time_ns, 3_000_000_000)
        self.assertLessEqual(machine.openings("freq1_input"), len(rows) + 1)
