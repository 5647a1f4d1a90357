"""sensors.csv keeps to the capture's limits, and holds whole rows."""

import signal

from machine import FRAME, Machine, MachineTest, amdgpu
from vklap_test import VKLAP, program

MIB = 1 << 20


class File(MachineTest):
    def test_limits(self):
        section = {"vklap.ini": f"[app:sim_player]\ntrace_limit_mb = {16 * 256 / MIB}\n"}
        small = Machine(self, "amdgpu", amdgpu(), beside=section)
        full = Machine(self, "amdgpu", amdgpu(), "--output-limit-mb", 0.001, script=FRAME * 40)
        small.wait_until(lambda: small.openings("freq1_input") == 3)
        self.assertEqual(list(full.finish().capture.folder.glob("sensors*")), [])
        capture = small.end().capture
        # The header has 104 bytes, and a row from 51 to 60.
        self.assertEqual((len(capture.table("sensors")), small.openings("freq1_input")), (2, 3))
        self.assertLessEqual((capture.folder / "sensors.csv").stat().st_size, 256)

    def test_a_killed_run_leaves_whole_rows_and_no_process(self):
        machine = Machine(self, "amdgpu", amdgpu())
        machine.wait_for_rows(3)
        machine.process.popen.kill()
        machine.wait_until(lambda: not machine.samplers())
        rows = machine.finish(status=-signal.SIGKILL).capture.table("sensors")
        self.assertEqual({row.clock_mhz for row in rows}, {2482})

    def test_two_programs_on_one_gpu_share_the_readings(self):
        player, script = program("sim_player", "script")
        both = ["sh", "-c", f'"$0" {script} & trap "kill $!" EXIT; "$0" {script}', player]
        machine = Machine(self, "amdgpu", amdgpu(), command=both)
        machine.wait_until(lambda: len([n for n in machine.lines("sensors.csv") if n > 1]) == 2)
        self.assertEqual(len(machine.samplers()), 1)

    def test_intervals_that_are_refused(self):
        for interval in ("10ms", "5s", "often"):
            command = [VKLAP, "run", "--sensor-interval", interval, "true"]
            self.assertIn("from 100ms to 1s", self.launch(command, layer=False, status=2).stderr)
