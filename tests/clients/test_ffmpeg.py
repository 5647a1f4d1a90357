"""ffmpeg's Vulkan filters: headless compute with unnamed shaders."""

from client import ClientTest, installed, named_by
from vklap_test import driver

PICTURES = 10
FILTERS = "hwupload,gblur_vulkan,hflip_vulkan,scale_vulkan=160:120,hwdownload"
ARGUMENTS = [
    *("-v", "error", "-nostdin", "-init_hw_device", "vulkan=vk:0", "-filter_hw_device", "vk"),
    *("-f", "lavfi", "-i", "testsrc2=s=320x240:d=0.4"),
    *("-vf", f"format=yuv420p,{FILTERS},format=yuv420p", "-f", "md5", "-"),
]


class Ffmpeg(ClientTest):
    def check(self, ffmpeg):
        """Each picture takes two dispatches to blur, one to flip and one to scale."""
        paths = set()
        for detail, run in self.compare([ffmpeg, *ARGUMENTS]):
            self.assertRegex(run.stdout, "^MD5=")
            capture = self.timed_capture(run)
            if detail != "submit":
                self.assertEqual(sum(queue.dispatches for queue in capture.queues), 4 * PICTURES)
            if detail in ("pipeline", "draw"):
                kernels = capture.find(kind="pipeline")
                self.assertEqual([timer.timed_count for timer in kernels], [PICTURES] * 4)
                self.assertEqual(len({timer.name for timer in kernels}), 4)
                paths |= {timer.path for timer in kernels}
        self.assertEqual(len(paths), 4, "paths differ between runs")
        self.check_invocations(*self.counted_captures([ffmpeg, *ARGUMENTS])[-1])

    def test_the_systems(self):
        if driver().software and driver().mesa != 22:
            self.skipTest("of the software drivers, ffmpeg 5.1 runs only on Mesa 22")
        self.check(installed("ffmpeg"))

    def test_with_shader_objects(self):
        if "VK_EXT_shader_object" not in driver().extensions:
            self.skipTest("ffmpeg 8.1 needs a driver with shader objects")
        self.check(named_by("VKLAP_TEST_FFMPEG"))
