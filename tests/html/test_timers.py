"""The four views of the timers, in a browser."""

from browser_case import CHART, BrowserTest
from page_case import MS, US, game
from synthetic import QUEUE


class Timers(BrowserTest):
    def setUp(self):
        super().setUp()
        self.open_capture(game())

    def test_the_answer_leads_to_the_timeline(self):
        self.assertIn(
            "10.0 ms median, 100 fps p99 10.0 ms, max 30.0 ms", self.browser.text(".card")
        )
        self.assertEqual(self.browser.text(".finding"), "3.00 ms lit 60.0%, in scene")
        self.browser.click(".finding")
        self.assertRegex(
            self.browser.text(".status"), "^lit: 3.00 ms.*250,000 fragment invocations"
        )

        self.browser.run("one('.overview canvas').focus()")
        self.browser.press("ArrowLeft", "ArrowRight")
        self.assertIn(
            "frame 99 at 0:00.9: 30.0 ms, GPU busy 5.00 ms", self.browser.text(".overview")
        )
        self.browser.press("Enter")
        self.assert_view(985.5 * MS, 1024.5 * MS)

    def test_table(self):
        rows = self.rows(".frame-timers")
        self.assertEqual(list(rows), [QUEUE, "scene", "lit", "shadows", "depth", "blur", "post"])
        figures = ["3.50 ms", "70.0%", "500 us", "3.50 ms", "3.50 ms", "-", "1", "350 ms"]
        figures += ["14 ns/frag", "2.50"]  # of 250,000 fragments on 100,000 pixels
        self.assertEqual(list(rows["scene"].values())[1:], figures)
        self.assertEqual(rows["shadows"]["CPU/frame"], "40.0 us")
        once = self.rows(".once-timers")
        self.assertEqual(list(once), ["upload", "vkCmdCopyBuffer"])
        self.assertEqual(once["upload"]["total"], "4.00 ms")

        self.browser.click("label", "Detailed")
        rows = self.rows(".frame-timers")
        runs = [rows[QUEUE][f"GPU {figure}"] for figure in ("last", "min", "max", "mean")]
        self.assertEqual(runs, ["5.00 ms", "4.00 ms", "5.00 ms", "4.99 ms"])
        self.assertEqual(rows["shadows"]["CPU max"], "40.0 us")
        self.assertEqual(rows["lit"]["rate"], "12 ns/frag")

        self.browser.choose("Levels", 1)
        self.assertEqual(list(self.rows(".frame-timers")), [QUEUE, "scene", "shadows", "post"])
        self.browser.click("button[aria-label=scene]")
        self.assertIn("lit", self.rows(".frame-timers"))
        self.browser.press("Enter")
        self.assertNotIn("lit", self.rows(".frame-timers"))

    def test_bars(self):
        self.tab("bars")
        self.assertEqual(self.datasets(), [[3500 * US, 1200 * US, 300 * US]])
        self.assertEqual(self.legend()[1], ("shadows", "1.20 ms", "24.0%"))
        self.browser.click("label", "Stacked")
        self.assertEqual(self.datasets(), [[3500 * US], [1200 * US], [300 * US]])
        self.browser.choose("Height", 150)
        box = self.browser.box(".view canvas")
        self.assertEqual(box["height"], 150)

        centre = self.browser.run(
            f"{CHART}.getDatasetMeta(1).data[0].getCenterPoint()", ".view canvas"
        )
        self.browser.hover(box["x"] + centre["x"], box["y"] + centre["y"])
        lines = self.browser.run(f"{CHART}.tooltip.body[0].lines", ".view canvas")
        self.assertEqual(lines, ["shadows: 1.20 ms, 24.0%"])
        self.browser.click_at(box["x"] + centre["x"], box["y"] + centre["y"])
        self.browser.settle()
        self.assertRegex(self.browser.text(".status"), "^shadows: 1.20 ms")

    def test_pie(self):
        self.tab("pie")
        # The upload's 4 ms are spread over 100 frames.
        self.assertEqual([ns / US for ns in self.datasets()[0]], [3500, 1200, 300, 40, 5160])
        self.assertEqual(self.legend()[0], ("scene", "3.50 ms", "34.3%"))  # of a mean of 10.2 ms
        self.browser.choose("Out of", "false")
        self.browser.choose("Levels", 2)
        outer, inner = self.datasets()
        self.assertEqual([ns / US for ns in outer], [3000, 500, 1000, 200, 300])
        self.assertEqual(sum(inner), sum(outer))
        self.assertEqual(self.legend()[1], ("lit", "3.00 ms", "60.0%"))

    def test_lines(self):
        self.tab("lines")
        self.assertEqual(self.datasets("label"), ["scene", "shadows", "post", "upload", "CPU"])
        self.assertEqual([times[0] / US for times in self.datasets()], [3500, 1200, 300, 4000, 1e4])
        self.assertEqual(self.legend()[0][1], "30.0 ms")
        for scale, top in ((1.2, 12 * MS), (5, 50 * MS)):
            self.browser.choose("Headroom", scale)
            self.assertEqual(self.browser.run(f"{CHART}.scales.y.max", ".view canvas"), top)
        self.assertEqual(
            (self.datasets("fill")[0], self.datasets("borderWidth")[0]), ("origin", 1.5)
        )
        for switch in ("CPU line", "GPU lines", "Fills"):
            self.browser.click("label", switch)
        self.assertEqual(self.datasets("fill"), [False] * 4)
        self.assertEqual(self.datasets("borderWidth"), [0] * 4)

        box = self.browser.box(".view canvas")
        x = box["x"] + self.browser.run(f"{CHART}.scales.x.getPixelForValue(40)", ".view canvas")
        self.browser.hover(x, box["y"] + 50)
        self.assertRegex(self.browser.text(".legend"), "^frame 40 .* scene 3.50 ms 70.0%")
        self.browser.click_at(x, box["y"] + 50)
        self.assert_view(398.5 * MS, 411.5 * MS)

    def test_named_views_are_remembered_until_the_file_changes(self):
        def shown():
            return self.browser.texts(".view h2, .view [aria-selected=true]")

        settings = "[report]\nCost.detailed = on\nShare.tab = pie\nHistory.show = off\n"
        (self.root / "vklap.ini").write_text(settings)
        self.open_capture(game())
        self.assertEqual(shown(), ["Cost", "Table", "Share", "Pie"])
        left, right = (self.browser.box(f".view[aria-label={name}]") for name in ("Cost", "Share"))
        self.assertLess(left["right"], right["left"])
        self.assertIn("GPU min", self.browser.table(".view")[0])

        self.browser.click("[aria-label=Share] [data-tab=bars]")
        self.browser.click(".aside label", "Cost")
        self.browser.click(".aside label", "History")
        self.browser.open(self.page)
        self.assertEqual(shown(), ["Share", "Bars", "History", "Table"])
        (self.root / "vklap.ini").write_text(settings.replace("pie", "lines"))
        self.open_capture(game())
        self.assertEqual(shown(), ["Share", "Lines", "History", "Table"])
        self.browser.click("button", "Reset views")
        self.assertEqual(shown(), ["Cost", "Table", "Share", "Lines"])

    def test_themes(self):
        def is_dark():
            colour = self.browser.run("getComputedStyle(document.body).backgroundColor")
            return int(colour[len("rgb(") :].split(",")[0]) < 128

        self.assertFalse(is_dark())
        preference = {"name": "prefers-color-scheme", "value": "dark"}
        self.browser.call("Emulation.setEmulatedMedia", features=[preference])
        self.addCleanup(self.browser.call, "Emulation.setEmulatedMedia", features=[])
        self.browser.settle()
        self.assertTrue(is_dark())
        self.browser.choose("Theme", "light")
        self.browser.open(self.page)
        self.assertFalse(is_dark())

    def test_the_keyboard_alone_reaches_a_timer_in_the_timeline(self):
        def tab_to(selector):
            for _ in range(30):
                self.browser.press("Tab")
                if self.browser.run("document.activeElement.matches(a[0])", selector):
                    return
            self.fail(f"Tab never reaches {selector}")

        tab_to("[data-tab=timers]")
        self.browser.press("ArrowRight")
        tab_to(".stage")
        self.browser.press("j")
        self.assertRegex(self.browser.text(".status"), r"^frame \d+: 10.0 ms")
        self.browser.press("/", *"depth", "Enter", "Escape", "Enter")
        self.assertRegex(self.browser.text(".status"), "^depth: 1.00 ms")
        view = self.view()
        self.assertAlmostEqual(view["end"] - view["start"], 1.2 * MS, delta=1)
