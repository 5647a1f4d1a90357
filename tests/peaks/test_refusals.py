"""A fault gives a message and no rate."""

import csv
import sys

from peaks_case import ARITHMETIC, MEMORY, PeaksTest
from vklap_test import SOURCE

sys.path.append(str(SOURCE / "tests" / "sim"))
from simulation import gpu_variables


class Refusals(PeaksTest):
    def assert_refused(self, cause, *arguments, **options):
        run = self.peaks(*arguments, status=2, **options)
        self.assertRegex(run.stderr, cause)
        self.assertEqual(run.stdout, "")
        self.assertFalse(self.file.exists())
        return run

    def test_no_loader(self):
        folder = self.temporary_folder()
        (folder / "libvulkan.so.1").touch()
        self.assert_refused("no Vulkan loader: .*vklap doctor", env={"LD_LIBRARY_PATH": folder})

    def test_no_device(self):
        env = {"VK_DRIVER_FILES": self.temporary_folder() / "gone.json"}
        self.assert_refused("no Vulkan device.*vklap doctor", env=env)

    def test_no_timestamps_where_shaders_run(self):
        env = gpu_variables(families="gct:1:0,t:1:64")
        self.assert_refused("device 0, Simulated GPU.*: it gives no timestamps", env=env)

    def test_driver_that_cannot_run_the_kernels(self):
        self.assert_refused("cannot measure device 0, Simulated GPU", env=gpu_variables())

    def test_choice_of_devices(self):
        env = gpu_variables(gpus=2, families="gct:1:0")
        for arguments, tried in (
            ([], "01"),
            (["--device=1"], "1"),
            (["--device=simULATED"], "01"),
        ):
            run = self.assert_refused("no timestamps", *arguments, env=env)
            self.assertEqual([n for n in "01" if f"device {n}," in run.stderr], list(tried))
        for wanted in ("2", "4090", "Radeon"):
            cause = f"no device matches '{wanted}': 0 is Simulated GPU.*; 1 is Simulated GPU"
            self.assert_refused(cause, f"--device={wanted}", env=env)

    def test_bad_command_lines(self):
        self.assert_refused("only options", "radeon")
        self.assert_refused("rounds", "--rounds=0")
        self.assert_refused("rounds", "--rounds=1001")

    def test_work_that_is_left_out(self):
        self.assert_refused("wrong result", "--device=0", env=self.lying("lost_group"))

    def test_wrong_clocks(self):
        for lie in ("slow_clock", "frozen_clock"):
            with self.subTest(lie):
                self.assert_refused("timestamps disagree", "--device=0", env=self.lying(lie))

    def test_wrong_sums_cost_only_their_own_peaks(self):
        run = self.peaks("--device=0", "--format=csv", env=self.lying("wrong_sums"), status=1)
        rows = {row["peak"]: row for row in csv.DictReader(run.stdout.splitlines())}
        for name in ARITHMETIC:
            self.assertEqual(rows[name]["per_second"], "")
        self.assertEqual(rows["fp32_flops"]["note"], "wrong_result")
        self.assertEqual([row["peak"] for row in self.stored()], MEMORY)

    def test_cache_that_cannot_be_written(self):
        self.file.parent.touch()
        run = self.peaks("--device=0", env=self.lying("wrong_sums"), status=2)
        self.assertIn("cannot write", run.stderr)
        self.assertIn("memory read", run.stdout)
