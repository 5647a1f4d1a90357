"""Marks on the page."""

from marks_case import MarksTest
from test_reading import two_marks

# isort: split
from browser_case import HOSTILE, RECORD_TEXT, BrowserTest


class Page(MarksTest, BrowserTest):
    def test_the_strip_shows_them_and_one_can_be_opened(self):
        game = two_marks(self, trace_limit_mb=0.2)
        game.mark("--name", HOSTILE, "--last", "1ms")
        capture = game.end()
        self.assertLess(capture.trace[-1].frame, 400)
        self.open(capture.folder)
        self.browser.run(RECORD_TEXT)
        self.browser.run("Chart.getChart(one('.overview canvas')).draw()")
        self.assertLessEqual({"mark 1 (calm)", "mark 2 (bridge)"}, set(self.browser.run("drawn")))
        listed = self.browser.text(".overview .marks")
        self.assertIn("frames 200 to 299; vklap html --mark 1 opens it", listed)
        self.assertIn(HOSTILE, listed)

        self.open(capture.folder, "--mark", "bridge")
        self.assertIn(
            "frames 400 to 499; this page shows it", self.browser.text(".overview .marks")
        )
        self.assertIn("10.8 ms", self.rows_of_timers()["lit"].values())

    def rows_of_timers(self):
        return BrowserTest.rows(self, ".frame-timers")
