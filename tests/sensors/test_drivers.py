"""Each driver's files become rows in vklap's units, through vklap run."""

import errno

from machine import ADDRESS, Machine, MachineTest, amdgpu, gpu_metrics, nvml, steps, under, values

AMD = (2482, 1249, 61, 212_000, 263_000, 97, "none")
NVIDIA = (1980, 10_501, 71, 301_500, 320_000, 99, "none")
REASONS = ("pl1", "pl2", "pl4", "thermal", "prochot", "ratl", "vr_thermalert", "vr_tdc")


def reasons(prefix):
    """Each reading has the next reason, and the ninth has none that is known."""
    return {
        f"{prefix}{name}": steps(*(int(i == at) for i in range(9)))
        for at, name in enumerate(REASONS)
    }


class Drivers(MachineTest):
    def test_amdgpu(self):
        cases = [
            (amdgpu(), "none"),
            (amdgpu(gpu_metrics(0, 16, 35)), "power current heat"),
            (amdgpu(gpu_metrics(36)), "none"),
            (amdgpu(gpu_metrics(36), temp2_input=108_000), "heat"),
            (amdgpu(gpu_metrics(5, 21, 33, 46, version=(2, 2))), "power"),
            (amdgpu(gpu_metrics(32, version=(2, 4))), "heat"),
            (amdgpu(gpu_metrics(0, version=(3, 0))), None),
            (amdgpu(gpu_metrics(*range(64))), None),
            (amdgpu(gpu_metrics(0)[:115]), None),
        ]
        machines = [Machine(self, "amdgpu", files) for files, _ in cases]
        for machine, (_, throttle) in zip(machines, cases):
            (row,) = machine.rows(1)
            self.assertEqual((*values(row), row.note), (*AMD[:-1], throttle, ""))
            for file in machine.capture.folder.glob("*.csv"):
                self.assertNotIn(ADDRESS, file.read_text())

    def test_absent_and_unreadable_files(self):
        apu = amdgpu(freq2_input=None, power1_cap=None, power1_input=15_000_000)
        apu["hwmon/hwmon4/power1_average"] = steps(f"error {errno.EOPNOTSUPP}")
        bad = [f"error {errno.EPERM}", f"error {errno.EBUSY}", "N/A", "12 MHz", "-1", "9" * 30]
        absent = Machine(self, "amdgpu", apu)
        failing = Machine(self, "amdgpu", amdgpu(freq1_input=steps(*bad, 500_000_000)))
        (row,) = absent.rows(1)
        self.assertEqual((*values(row), row.note), (2482, None, 61, 15_000, None, 97, "none", ""))
        self.assertEqual(
            [(*values(row), row.note) for row in failing.rows(7)],
            [(None, *AMD[1:], "unreadable")] * 6 + [(500, *AMD[1:], "")],
        )

    def assert_rate(self, rate, amount, rows):
        """`amount` came between two readings, each somewhere in its own `read_ns`."""
        apart_ns = rows[1].time_ns - rows[0].time_ns
        self.assertGreaterEqual(rate + 1, amount * 1e9 / (apart_ns + rows[1].read_ns))
        self.assertLessEqual(rate - 1, amount * 1e9 / (apart_ns - rows[0].read_ns))

    def test_intel(self):
        energy, idle = steps(5_000_000, 17_000_000, 3), steps(700, 730, 730)
        gt = "drm/card1/gt/gt0"
        i915 = under(gt, rps_act_freq_mhz=steps(2400, 0, 2400), rc6_residency_ms=idle)
        i915 |= under(gt, throttle_reason_status=steps(0, 1)) | reasons(f"{gt}/throttle_reason_")
        i915 |= under("hwmon/hwmon2", name="i915_gt0", energy1_input=1)
        i915 |= under("hwmon/hwmon3", name="i915", energy1_input=energy, temp1_input=55_000)
        i915 |= under("hwmon/hwmon3", power1_max=190_000_000)
        xe = under("tile0/gt0/freq0", act_freq=steps(2400, 0, 2400))
        xe |= {"tile0/gt0/gtidle/idle_residency_ms": idle}
        xe |= {"tile0/gt0/freq0/throttle/status": steps(0, 1)}
        xe |= reasons("tile0/gt0/freq0/throttle/reason_")
        xe |= under("hwmon/hwmon3", name="xe", energy2_input=energy, temp2_input=55_000)
        xe |= under("hwmon/hwmon3", power1_max=0, power2_max=190_000_000)
        integrated = Machine(self, "i915", under(gt, rps_act_freq_mhz=1300))

        for machine in [Machine(self, "i915", i915), Machine(self, "xe", xe)]:
            rows = machine.rows(10)
            self.assertEqual(values(rows[0]), (2400, None, 55, None, 190_000, None, "none"))
            self.assertEqual(rows[1].clock_mhz, 0)
            self.assert_rate(rows[1].power_mw, 12_000, rows)
            self.assert_rate(100 - rows[1].busy_pct, 3, rows)
            # The energy's counter went back, and the GPU never rested.
            self.assertEqual((rows[2].power_mw, rows[2].busy_pct), ("", 100))
            throttles = ["none", *["power"] * 3, *["heat"] * 4, "current", "other"]
            self.assertEqual([row.throttle for row in rows], throttles)
        self.assertEqual(values(integrated.rows(1)[0]), (1300, *[None] * 6))

    def test_nvidia(self):
        flags = steps(0, 0x1, 0x4, 0x20, 0x48, 0x88, 0x8, 0x112, 0x24)
        new = Machine(self, "nvidia", {}, library=nvml(reasons=flags))
        old = Machine(self, None, {}, library=nvml(reasons=4), nvml="old", vendor=0x10DE)
        lost = nvml(power=None, graphics=steps(1980, f"error {errno.EIO}"))
        failing = Machine(self, "nvidia", {}, library=lost)

        rows = new.rows(9)
        self.assertEqual(values(rows[0]), NVIDIA)
        throttles = ["none", "none", "power", "heat", "heat", "power", "other", "none"]
        self.assertEqual([row.throttle for row in rows], [*throttles, "power heat"])
        self.assertEqual(new.openings("/init"), 1)
        self.assertEqual(values(old.rows(1)[0]), (*NVIDIA[:-1], "power"))
        self.assertEqual(
            [(row.clock_mhz, row.power_mw, row.note) for row in failing.rows(2)],
            [(1980, "", ""), ("", "", "unreadable")],
        )
