"""vkcube under weston, whose window is on the test's X server."""

import re
import unittest

from desktop import DesktopTest
from pixels import Image
from vklap_test import SANITIZE, driver

WINDOW = re.compile(r"window id (\d+)\n")
CUBE_BACKGROUND = {0x333333, 0x7C7C7C}  # 0.2, as it is or in sRGB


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
        for image in self.step_through_views(cube, "vert+frag"):
            # The cube turns in the middle.
            edge = Image([row[:800] for row in image.rows[580:600]]).colours()
            self.assertIn(edge, [{each} for each in CUBE_BACKGROUND])
            _, _, width, height = image.panel_box()
            self.assertEqual(image.crop(width, 0, 800 - width, 40).colours(), edge)
            self.assertEqual(image.crop(0, height, 40, 600 - height).colours(), edge)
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
