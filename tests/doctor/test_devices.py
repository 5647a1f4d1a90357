"""What the doctor says of each kind of device, and of drivers that fail."""

import signal
import sys
import time
from pathlib import Path

from doctor_case import DoctorTest, findings
from vklap_test import SOURCE, VKLAP

sys.path += [str(SOURCE / "tests" / suite) for suite in ("sim", "occupancy")]
from drivers import RTX_4090, nvidia
from simulation import TILERS, UNCALIBRATED, gpu_variables

RADV = next(Path("/usr/share/vulkan/icd.d").glob("radeon_icd*64.json"), None)
SWIFTSHADER = Path("/usr/lib/chromium/vk_swiftshader_icd.json")
FOREVER_MS = 600_000


class Devices(DoctorTest):
    def test_each_family_and_ability(self):
        env = gpu_variables(
            families="gct:2:64,c:1:36,t:1:48,t:1:0,v:1:40",
            period=2.5,
            driver_id=TILERS["Turnip"],
            without=f"{UNCALIBRATED},pipelineStatisticsQuery",
        )
        run = self.doctor(env=env)
        for line in (
            "Family 0 (graphics, 2 queues): timed, by 64-bit timestamps",
            "Family 1 (compute, 1 queue): timed, by 36-bit timestamps",
            "Family 2 (transfer, 1 queue): timed, by 48-bit timestamps",
            "Family 3 (transfer, 1 queue): not timed, as this queue family gives no usable",
            "Family 4 (other, 1 queue): not tried; its timestamps have 40 bits",
            "period: 2.5 ns",
            "Pipeline statistics: no, as the device has no such queries",
            "Calibrated clock: no",
            "allows for: tiler stalling_queries\n",
        ):
            self.assertIn(line, run.stdout)

    def test_statistics_that_would_stall(self):
        run = self.doctor(env=gpu_variables(profile="anv"))
        self.assertRegex(run.stdout, r"statistics: yes, but those that would stall")

    def test_occupancy_with_a_model_and_without(self):
        files = {"executables": nvidia(32)}
        for gpu, expected in (
            (RTX_4090, "Occupancy: yes, by the model sm_89"),
            (RTX_4090 | {"vendor_id": 1, "units": 0}, "registers only, as there is no .*model"),
        ):
            env = gpu_variables(executables="executables", **gpu)
            self.assertRegex(self.doctor(env=env, files=files).stdout, expected)

    def test_swiftshader_has_one_family_and_no_statistics(self):
        if not SWIFTSHADER.exists():
            self.skipTest("SwiftShader is not installed")
        run = self.doctor(env={"VK_DRIVER_FILES": SWIFTSHADER})
        self.assertEqual(run.stdout.count("Family "), 1, run.stdout)
        self.assertRegex(run.stdout, "(?s)timed, by.*statistics: no.*clock: no.*allows for: none")

    def test_each_device_is_tried(self):
        run = self.doctor(env=gpu_variables(gpus=2))
        self.assertEqual(sum("was profiled" in line for line in findings(run, "ok")), 2)

    def test_no_timestamps_at_all(self):
        env = gpu_variables(families="gct:1:0")
        self.assert_problem("No device gives GPU times", "driver", env=env)

    def test_lost_device(self):
        cause = "even without vklap: vkQueue.* gave VK_ERROR_DEVICE_LOST"
        self.assert_problem(cause, "driver", env=gpu_variables(lose_at_submit=1))

    def test_driver_that_cannot_run_work(self):
        """RADV's null device compiles, and then fails or crashes."""
        if not RADV:
            self.skipTest("RADV is not installed")
        env = {"VK_DRIVER_FILES": RADV, "RADV_FORCE_FAMILY": "navi21", "NODEVICE_SELECT": "1"}
        self.assert_problem("even without vklap: vk\\w+ ", "driver", env=env)

    def test_driver_that_hangs(self):
        cause = "even without vklap: vkCreateComputePipelines hung for 5 s"
        self.assert_problem(
            cause, "driver", "--timeout=5", env=gpu_variables(compile_ms=FOREVER_MS)
        )

    def test_interruption_leaves_nothing(self):
        scratch = self.temporary_folder()
        env = gpu_variables(compile_ms=FOREVER_MS) | {"TMPDIR": scratch}
        process = self.start([VKLAP, "doctor", "--timeout=600"], env=env)
        while process.popen.poll() is None and not any(scratch.iterdir()):
            time.sleep(0.01)
        process.popen.terminate()
        self.finish(process, status=-signal.SIGTERM, timeout_s=60)
        self.assertEqual(list(scratch.iterdir()), [])
