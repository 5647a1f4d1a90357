"""An X server of the test's own, whose screen it can read and whose keys it can press."""

import shutil
import subprocess
import time

from pixels import SKY, Image, read_xwd
from vklap_test import LayerTest, driver
from vklap_test.table import read_table

PATIENCE_S = 120
HEAD_PX = 8 + 5 * 16  # as far as the end of its graph

# Each view, and something that it says.
VIEWS = {
    "table": "ms per frame GPU CPU",
    "detailed": "mean last min max",
    "bars": "ms per frame",
    "pie": "%",
    "lines": "%",
}


class DesktopTest(LayerTest):
    def need(self, *programs):
        for name in programs:
            if not shutil.which(name):
                self.skipTest(f"{name} is not installed")

    def open_desktop(self, width=800, height=600):
        """Returns the variables for a program on it."""
        self.need("Xvfb", "xdotool")
        if not driver().software:
            self.skipTest("only a software driver presents to Xvfb")
        self.frame_folder = self.temporary_folder()
        command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor"]
        command += ["-screen", "0", f"{width}x{height}x24", "-fbdir", self.frame_folder]
        server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.addCleanup(server.communicate)
        self.addCleanup(server.terminate)
        self.desktop = {"DISPLAY": f":{int(server.stdout.readline())}"}
        return self.desktop

    def xdotool(self, *words):
        command = [shutil.which("xdotool"), *map(str, words)]
        return subprocess.check_output(command, env=self.desktop, text=True, timeout=PATIENCE_S)

    def screen(self):
        return read_xwd(self.frame_folder / "Xvfb_screen0")

    def wait_for(self, process, look, is_ready):
        """What look() gives once is_ready() accepts it."""
        give_up = time.monotonic() + PATIENCE_S
        while not is_ready(seen := look()):
            if process.popen.poll() is not None or time.monotonic() > give_up:
                shown = seen.text() if hasattr(seen, "text") else seen
                self.fail(f"waited in vain; last seen:\n{shown}\n{process.read('stderr')}")
            time.sleep(0.05)
        return seen

    def wait_for_text(self, process, *wanted, **how):
        """The screen, once the panel has each of these. `how` is for Image.text."""

        def has_all(image):
            text = image.text(**how)
            return all(each in text for each in wanted)

        return self.wait_for(process, self.screen, has_all)

    def wait_for_no_panel(self, process):
        return self.wait_for(process, self.screen, lambda image: not image.panel_box())

    def wait_for_output(self, process, text):
        return self.wait_for(process, lambda: process.read("stdout"), lambda out: text in out)

    def step_through_views(self, process, timers, is_programs_outside):
        """Waits for each view, with these timers, and then hides the panel.

        The screen may be read halfway through a frame, so what it must show is waited for.
        """
        for view, words in VIEWS.items():
            wanted = (f"vklap {view} shift+f7 view", " fps", words, *timers)

            def is_drawn(image, wanted=wanted):
                text = image.text()
                return (
                    all(each in text for each in wanted)
                    and SKY in Image(image.panel().rows[HEAD_PX:]).colours()
                    and is_programs_outside(image, image.panel_box())
                )

            self.wait_for(process, self.screen, is_drawn)
            self.xdotool("key", "shift+F7")
        self.wait_for_no_panel(process)

    def make_mark(self, process):
        """Presses the mark key. Returns the rows of marks.csv once the panel has the answer."""
        self.wait_for_text(process, " fps", "shift+f8 mark")
        self.xdotool("key", "shift+F8")
        self.wait_for_text(process, "mark 1 holds")
        (path,) = self.wait_for(process, lambda: list(process.output.glob("*/marks.csv")), bool)
        return read_table(path, False)[1]
