"""vkcube under weston, whose window is on the test's X server."""

import re
import unittest

from desktop import DesktopTest
from vklap_test import SANITIZE, driver

WINDOW = re.compile(r"window id (\d+)\n")
CUBE_BACKGROUND = {0x333333, 0x7C7C7C}  # 0.2, as it is or in sRGB


def has_the_cubes_background(image, box):
    """Beside the panel and below it. The cube turns in the middle."""
    _, _, width, height = box
    edges = image.crop(width, 0, 800 - width, 20), image.crop(0, height, 20, 600 - height)
    return edges[0].colours() | edges[1].colours() in [{each} for each in CUBE_BACKGROUND]


class Wayland(DesktopTest):
    def start_weston(self):
        """Its kiosk shell gives the newest window the whole screen and the focus."""
        self.need("weston", "vkcube-wayland")
        if SANITIZE or driver().mesa != 22:
            raise unittest.SkipTest("vkcube needs the system's own libraries")
        runtime = self.temporary_folder()
        command = ["weston", "--backend=x11-backend.so", "--shell=kiosk-shell.so", "--use-pixman"]
        command += ["--no-config", "--socket=test", "--width=800", "--height=600"]
        env = self.open_desktop(900, 700) | {"XDG_RUNTIME_DIR": runtime}
        weston = self.start(command, layer=False, env=env)
        self.wait_for(weston, (runtime / "test").exists, bool)
        log = self.wait_for(weston, lambda: weston.read("stderr"), WINDOW.search)
        window = WINDOW.search(log)[1]
        self.xdotool("windowmove", "--sync", window, 0, 0, "windowfocus", "--sync", window)
        return {"WAYLAND_DISPLAY": runtime / "test", "DISPLAY": None}

    def test_each_view_in_turn_while_the_program_gets_its_keys(self):
        env = self.start_weston()
        options = {"env": env, "validation": True, "settings": {"overlay": True}}
        cube = self.start(["vkcube-wayland"], **options)
        self.step_through_views(cube, ["vert+frag"], has_the_cubes_background)
        self.xdotool("key", "Escape")
        self.assertTrue(self.finish(cube).validation_active)

    def test_keys_work_only_with_the_focus(self):
        env = self.start_weston()
        cube = self.start(["vkcube-wayland"], env=env, settings={"overlay": True})
        self.wait_for_text(cube, "vklap table shift+f7 view")
        other = self.start(["vkcube-wayland"], env=env, layer=False)
        self.wait_for_no_panel(other)
        self.xdotool("key", "shift+F7", "shift+F7", "Escape")
        self.finish(other)
        self.wait_for_text(cube, "vklap table")
        self.xdotool("key", "shift+F7")
        self.wait_for_text(cube, "vklap detailed")
        self.assertEqual([row.mark for row in self.make_mark(cube)], [1])
        self.xdotool("key", "Escape")
        self.finish(cube)
