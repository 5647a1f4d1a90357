"""Real programs that present run as before with the overlay on, also beside MangoHud."""

import re
import signal
import sys
from pathlib import Path

from client import ClientTest, installed, zink_presenting
from test_vkcube import CUBE_VERTICES
from test_vkd3d import GEARS, has_frames
from vklap_test import BUILD, SOURCE, driver

sys.path.append(str(SOURCE / "tests" / "overlay"))
from desktop import DesktopTest  # noqa: E402

OVERLAY = {"overlay": True}
FRAMES = 100


class Overlaid(DesktopTest, ClientTest):
    def check_cube(self, run):
        capture = self.timed_capture(run)
        self.assertEqual([row.frame for row in capture.frames], list(range(FRAMES)))
        self.assertEqual((capture.queue.draws, len(capture.pipelines)), (FRAMES, 1))
        if driver().statistics:
            self.assertEqual(capture.queue.ia_vertices, CUBE_VERTICES * FRAMES)

    def assert_as_before(self, run, alone):
        self.assertEqual(run.status, alone.status)
        self.assertEqual(*(re.sub(r"[\d.]+", "N", each.stdout) for each in (run, alone)))
        added = [text for name, text in run.validation if name not in alone.validation_ids]
        self.assertEqual(added, [])
        self.assertNotIn("overlay", run.stderr)

    def run_both(self, command, env):
        alone = self.run_client(command, env=env, layer=False, validation=True)
        run = self.run_client(command, env=env, settings=OVERLAY, validation=True)
        self.assert_as_before(run, alone)
        return run

    def test_vkcube(self):
        self.check_cube(self.run_both([installed("vkcube"), "--c", FRAMES], self.display()))

    def test_glmark2(self):
        scenes = [word for name in ("build", "desktop") for word in ("-b", f"{name}:nframes=10")]
        command = [installed("glmark2"), "--size", "400x300", *scenes]
        run = self.run_both(command, self.display() | zink_presenting())
        self.assertEqual(run.stdout.count("FPS"), 2)
        self.assertEqual(self.timed_capture(run).facts["frame_source"], "present")

    def test_vkd3d_gears(self):
        options = {"env": self.open_desktop(), "validation": True}
        runs = []
        for settings in ({}, OVERLAY):
            process = self.start([installed("vkd3d-gears")], settings=settings, **options)
            self.wait_for(process, lambda process=process: has_frames(process), bool)
            if settings:
                self.wait_for_text(process, " fps", line_px=12)
            process.popen.terminate()
            runs.append(self.finish(process, status=-signal.SIGTERM, allowed=None))
        self.assert_as_before(*reversed(runs))
        self.assertEqual({row.draws for row in self.timed_capture(runs[1]).frames}, {2 * GEARS})

    def test_above_and_beneath_mangohud(self):
        if not list(Path("/usr/share/vulkan/implicit_layer.d").glob("MangoHud*")):
            self.skipTest("MangoHud is not installed")
        env = self.open_desktop() | {"MANGOHUD": 1, "MANGOHUD_CONFIG": "position=bottom-left"}
        self.xdotool("mousemove", 400, 300)
        for folders in (f"{BUILD / 'share'}:/usr/share", f"/usr/share:{BUILD / 'share'}"):
            options = {"env": env | {"XDG_DATA_DIRS": folders}, "settings": OVERLAY}
            cube = self.start([installed("vkcube")], **options)
            self.wait_for_text(cube, " fps", "vklap table shift+f7 view")
            self.xdotool("key", "shift+F7")
            image = self.wait_for_text(cube, "vklap detailed")
            # The cube's window is at 100,100, and its own lower left corner has one colour.
            self.assertGreater(len(image.crop(100, 560, 40, 40).colours()), 2)
            self.xdotool("key", "Escape")
            self.timed_capture(self.finish(cube))
