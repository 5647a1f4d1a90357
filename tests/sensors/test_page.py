"""The sensors' lines on the page."""

from scripted import capture_with, overheating, sample

# isort: split
from browser_case import BrowserTest

CHARTS = "[...document.querySelectorAll('.overview canvas')].map(it => Chart.getChart(it))"


class Page(BrowserTest):
    def lines(self):
        return self.browser.run(f"{CHARTS}.map(it => it.data.datasets[0].data)")

    def test_they_line_up_with_the_frames(self):
        self.open(capture_with(self.root, overheating(), seconds=25))
        _, clocks, temperatures, watts = self.lines()
        # Frame 100 begins midway between two samples, and the last one reaches to frame 201.
        self.assertEqual(clocks, [2000] * 100 + [1500] * 50 + [2000] * 52 + [None] * 48)
        self.assertEqual((temperatures[120], watts[120]), (95, 200))
        places = self.browser.run(f"{CHARTS}.map(it => it.scales.x.getPixelForValue(240))")
        self.assertLess(max(places) - min(places), 1)
        self.assertIn(
            "Throttled by heat, in 25.0% of the samples under load: from 0:10.5 to 0:14.5",
            self.browser.text(".sensors"),
        )
        self.browser.run("one('.sensors canvas').focus()")
        self.browser.press("Home")
        self.assertIn(
            "at 0:00.5: 2,000 MHz, 70 °C, 200 W, 100% busy", self.browser.text(".sensors")
        )

    def test_a_run_with_no_frames_and_only_a_clock(self):
        samples = [sample(mhz, temperature_c=None, power_mw=None) for mhz in (900, 0, 1100)]
        self.open(capture_with(self.root, samples, has_frames=False))
        self.assertEqual(self.lines(), [[900, None, 1100]])

    def test_no_sensors(self):
        self.open(capture_with(self.root, [], seconds=1))
        self.assertEqual((len(self.lines()), self.browser.texts(".sensors")), (1, []))
