"""Keys, focus and resizes under Xvfb, with validation beneath."""

from pathlib import Path

from desktop import DesktopTest
from pixels import PANEL
from vklap_test import program

WHITE = 0xFFFFFF
SIZE = 790, 500


def is_white_outside(image, box):
    return image.crop(0, 0, *SIZE).outside(box) == {WHITE}


class X11(DesktopTest):
    def open_window(self, *words, files=None, **settings):
        self.process = self.start(
            program("overlay_window", *words),
            validation=True,
            env=self.open_desktop(),
            files=files,
            settings={"overlay": True} | settings,
        )
        self.top, self.child = self.wait_for_output(self.process, "windows").split()[-2:]
        self.xdotool("windowfocus", "--sync", self.top)

    def close_window(self):
        self.xdotool("key", "Escape")
        run = self.finish(self.process)
        self.assertTrue(run.validation_active)
        return run

    def test_each_view_in_turn_while_the_program_gets_every_key(self):
        self.open_window("xcb")
        self.step_through_views(self.process, ("step 1", "step 2"), is_white_outside)
        self.wait_for(
            self.process, self.screen, lambda image: is_white_outside(image, (0, 0, 0, 0))
        )
        self.xdotool("key", "shift+F7")
        self.wait_for_text(self.process, "vklap table")
        self.assertEqual(self.close_window().stdout.count("key F7"), 6)

    def test_keys_work_only_with_the_focus(self):
        self.open_window("xlib", overlay_key="ctrl+v", mark_key="none")
        self.wait_for_text(self.process, "vklap table ctrl+v view")
        self.xdotool("key", "v", "shift+ctrl+v", "ctrl+v")
        self.wait_for_text(self.process, "vklap detailed")

        # With the focus on the root, keys follow the pointer.
        root = self.xdotool("search", "--maxdepth", 0, "--name", "").split()[0]
        self.xdotool("windowfocus", root, "mousemove", 700, 400, "key", "ctrl+v")
        self.wait_for_text(self.process, "vklap bars")
        self.xdotool("mousemove", 795, 595, "key", "ctrl+v")
        self.assert_stays("vklap bars")

        other = self.start(program("overlay_window", "xcb"), env=self.desktop, layer=False)
        window = self.wait_for_output(other, "windows").split()[-2]
        self.xdotool("windowmove", "--sync", window, 0, 550, "windowfocus", "--sync", window)
        self.xdotool("mousemove", 700, 400, "key", "ctrl+v")
        self.wait_for_output(other, "key v")
        self.assert_stays("vklap bars")
        self.xdotool("windowfocus", "--sync", self.top)
        self.assertEqual(self.close_window().stdout.count("key v"), 4)

    def assert_stays(self, words):
        """The panel has them after its next two changes."""
        image = self.wait_for_text(self.process, words)
        for _ in range(2):
            image = self.wait_for(self.process, self.screen, image.__ne__)
        self.wait_for_text(self.process, words)

    def test_keys_work_while_the_program_grabs_the_keyboard(self):
        self.open_window("xlib", "grab")
        self.xdotool("key", "shift+F7")
        self.wait_for_text(self.process, "vklap detailed")
        self.assertIn("key F7", self.close_window().stdout)

    def test_the_mark_key_makes_one_mark(self):
        self.open_window("xcb")
        self.assertEqual([row.mark for row in self.make_mark(self.process)], [1])
        self.close_window()

    def test_it_follows_resizes(self):
        self.open_window("xlib", overlay_position="bottom_right")
        for size in ((600, 400), (300, 200), (780, 480), (40, 30), (500, 490)):
            self.xdotool("windowsize", self.child, *size)

            def has_moved(image, size=size):
                box = image.panel_box()
                if size[0] < 100:
                    return "too small" in self.process.read("stderr")
                is_there = box and (box[0] + box[2], box[1] + box[3]) == size
                return is_there and is_white_outside(image, box)

            self.wait_for(self.process, self.screen, has_moved)
        self.xdotool("key", "shift+F7")
        self.wait_for_text(self.process, "vklap detailed")
        self.assertEqual(self.close_window().stderr.count("no overlay"), 1)

    def test_named_views_replace_the_usual_ones(self):
        ini = "[report]\nCost.show = off\nShare.tab = pie\n"
        self.open_window("xcb", files={"vklap.ini": ini})
        self.wait_for_text(self.process, "vklap Share", "rest of the frame")
        self.xdotool("key", "shift+F7")
        self.wait_for_no_panel(self.process)
        self.xdotool("key", "shift+F7")
        self.wait_for_text(self.process, "vklap Cost", "ms per frame GPU CPU")
        self.close_window()

    def test_its_connection_is_not_among_the_programs_descriptors(self):
        found = []
        for overlay in (True, False):
            self.open_window("xcb", overlay=overlay)
            has_thread = self.key_thread() is not None
            self.wait_for(
                self.process, self.screen, lambda s, on=overlay: (PANEL in s.colours()) == on
            )
            found.append(self.close_window().stdout.splitlines()[0])
            self.assertEqual(has_thread, overlay)
        self.assertEqual(found[0], found[1])

    def key_thread(self):
        tasks = Path(f"/proc/{self.process.popen.pid}/task").iterdir()
        return next((task for task in tasks if (task / "comm").read_text() == "vklap-keys\n"), None)
