"""Neverball on Zink: a game that takes keys, under the overlay."""

import sys

from client import ClientTest, installed, zink_presenting
from vklap_test import SOURCE

sys.path.append(str(SOURCE / "tests" / "overlay"))
from desktop import DesktopTest  # noqa: E402

SETTINGS = (
    "width 640\nheight 480\nfullscreen 0\nplayer test\nreflection 0\nbackground 0\nshadow 0\n"
)


class Neverball(DesktopTest, ClientTest):
    def start_game(self, **settings):
        home = self.temporary_folder()
        (home / ".neverball").mkdir()
        (home / ".neverball" / "neverballrc").write_text(SETTINGS)
        env = (
            self.open_desktop(640, 480)
            | zink_presenting()
            | {"HOME": home, "SDL_AUDIODRIVER": "dummy"}
        )
        self.xdotool("mousemove", 630, 470)
        command = [installed("/usr/games/neverball")]
        self.game = self.start(command, env=env, settings={"overlay": True} | settings)
        self.screenshots = home / ".neverball" / "Screenshots"

    def quit_game(self):
        self.xdotool("key", "Escape")
        return self.finish(self.game)

    def test_keys_still_reach_the_game(self):
        """F12 makes it save a screenshot, and Escape ends it."""
        self.start_game(overlay_key="f12")
        self.wait_for_text(self.game, " fps", "vklap table f12 view")
        self.xdotool("key", "F12")
        self.wait_for_text(self.game, "vklap detailed")
        self.wait_for(self.game, lambda: list(self.screenshots.glob("*.png")), bool)
        self.assertEqual([row.mark for row in self.make_mark(self.game)], [1])
        self.timed_capture(self.quit_game())
