"""Whatever the sensors do, the program, its signals and the end of the run are as without them."""

import errno
import signal
import subprocess

from machine import ADDRESS, Machine, MachineTest, amdgpu, nvml, steps, values


class Harmless(MachineTest):
    def test_a_hanging_sensor_delays_nothing(self):
        hanging = amdgpu(temp1_input=steps(61_000, "hang"))
        signalled = Machine(self, "amdgpu", hanging, stdout=subprocess.PIPE)
        in_nvml = Machine(self, "nvidia", {}, library=nvml(init=steps("hang")))
        # The shell says that the window is measured once the sensor has hung.
        wait = 'until [ "$(grep -c temp1_input "$VKLAP_SYSFS/opened")" = 2 ]; do sleep 0.1; done'
        start = f'"$0" script & trap "kill $!" EXIT; {wait} 2>/dev/null'
        player = signalled.process.command[-2]
        stop = f'{start}; kill $!; echo measured $$ >>"$VKLAP_RUN_PROGRESS"; exec sleep 1000'
        options = ["--frames", 100_000, "--stop"]
        stopped = Machine(self, "amdgpu", hanging, *options, command=["sh", "-c", stop, player])
        ending = Machine(self, "amdgpu", hanging, command=["sh", "-c", f"{start}; exit 7", player])

        signalled.wait_until(lambda: signalled.openings("temp1_input") == 2)
        signalled.wait_for_rows(max(signalled.lines("frames.csv"), default=0) + 5, "frames.csv")
        self.assertEqual(len(signalled.end().capture.table("sensors")), 1)
        with signalled.process.popen.stdout as pipe:
            self.assertEqual(pipe.read(), b"")
        in_nvml.wait_until(lambda: in_nvml.openings("/init") == 1)
        self.assert_no_file(in_nvml.end(signal.SIGHUP))
        stopped.finish()
        ending.finish(status=7)
        for machine in (signalled, in_nvml, stopped, ending):
            self.assertEqual(len(machine.samplers()), 1, "it still hangs")

    def test_a_slow_sensor_is_read_less(self):
        slower = Machine(self, "amdgpu", amdgpu(temp1_input=steps("slow 50 61000")))
        slowest = Machine(self, "amdgpu", amdgpu(temp1_input=steps(1, "slow 1100 61000")))
        first, second = slower.rows(2)
        self.assertGreaterEqual(first.read_ns, 50_000_000)
        self.assertGreaterEqual(second.time_ns - first.time_ns, 550_000_000)
        row = slowest.rows(2)[1]
        self.assertEqual((*values(row), row.note), (*[None] * 7, "slow"))

    def test_a_sleeping_gpu_is_left_asleep(self):
        naps = {"power/runtime_status": steps("active", "active", "suspended")}
        dozing = Machine(self, "amdgpu", amdgpu() | naps)
        cold = Machine(self, "nvidia", {"power_state": "D3cold"}, library=nvml())
        self.assertEqual([row.note for row in dozing.rows(3)], ["", "asleep", "asleep"])
        self.assertEqual(dozing.openings("freq1_input"), 1)
        cold.wait_until(lambda: cold.openings("power_state") > 4)
        self.assert_no_file(cold.end())
        self.assertEqual(cold.openings("/init"), 0)

    def test_with_no_sensors_nothing_changes(self):
        machines = [
            Machine(self, "amdgpu", amdgpu(), "--sensor-interval", 0),
            Machine(self, "amdgpu", amdgpu(), pci_bus=0),
            Machine(self, "amdgpu", amdgpu(), vendor=0x1AF4),
            Machine(self, "amdgpu", amdgpu(), "--trace-limit-mb", 0),
            Machine(self, "amdgpu", {}),
            Machine(self, "nouveau", {}, library=nvml()),
            Machine(self, "nvidia", {}, library=nvml(init=steps(f"error {errno.EIO}"))),
            Machine(self, "nvidia", {}, library=nvml(**{ADDRESS: None})),
        ]
        machines[0].wait_for_rows(45, "frames.csv")
        machines[-1].wait_until(lambda: machines[-1].openings("power_state") > 4)
        for machine in machines:
            machine.wait_for_rows(1, "capture.csv")
            self.assert_no_file(machine.end())
            self.assertEqual(machine.openings("freq1_input") + machine.openings("graphics"), 0)
        self.assertEqual(machines[0].log() + machines[1].log(), [])
