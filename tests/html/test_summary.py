"""The page says all that `vklap report` says."""

import re

from browser_case import BrowserTest
from page_case import MS, US, game
from synthetic import Synthetic, label, pipeline, render_pass

FIGURE = r"(?<![\w.:])<?\d[\d.,]*(?:%| fps| [pnum]?s\b(?:/\w+)?)"


class Summary(BrowserTest):
    def assert_has_the_reports_figures(self, *arguments):
        """Returns the page's text."""
        self.open(*arguments)
        self.browser.run("document.querySelectorAll('details').forEach(each => each.open = true)")
        cells = "all('td').map(cell => cell.textContent).join(' ')"
        text = f"{self.browser.text('body')} {self.browser.run(cells)}"
        figures = set(re.findall(FIGURE, self.report(*arguments)))
        self.assertGreaterEqual(len(figures), 5)
        self.assertEqual(figures - set(re.findall(FIGURE, text)), set())
        return text

    def test_every_figure_of_the_report(self):
        capture = Synthetic(layer_gpu_ns=23 * MS, frames_bound_gpu=12)
        capture.submit(label("load", pipeline("fill", 7 * MS)))
        for frame in range(12):
            lit = pipeline("lit", 3 * MS + frame * 17 * US, fs_invocations=7_000_000, cpu_ns=4100)
            sim = pipeline("sim", 91 * MS if frame == 0 else MS, cs_invocations=300)
            capture.submit(render_pass("scene", lit, ns=US, area_pixels=2_000_000), sim)
            capture.end_frame(11 * MS)
        text = self.assert_has_the_reports_figures(capture.write(self.root))
        self.assertIn("max 101 ms (the first)", text)
        self.assertIn("23.0 ms more went on vklap's own", text)
        self.assertIn("Warm-up: 90.0 ms extra in first calls, left out of the cost per frame", text)
        self.assertEqual(self.rows(".frame-timers")["scene"]["frag/pixel"], "3.50")

    def test_warm_up_makes_a_row_add_up(self):
        capture = Synthetic()
        for ns in (360_100 * US, *[1100 * US] * 9):
            capture.submit(pipeline("kernel", ns))
        text = self.assert_has_the_reports_figures(capture.write(self.root))
        row = self.rows(".grid")["kernel"]
        cells = [row[title] for title in ("total", "calls", "GPU/call", "warm-up")]
        self.assertEqual(cells, ["370 ms", "10", "1.10 ms", "359 ms"])
        self.assertRegex(text, "left out of the cost per call 359 ms kernel .*Hints There are no")

    def test_another_profilers_counters(self):
        (self.root / "1_counter_collection.csv").write_text(
            "Dispatch_Id,Kernel_Name,Counter_Name,Counter_Value,Start_Timestamp,End_Timestamp\n"
            "1,blur,SQ_WAVES,100,1000,3000\n2,blur,SQ_WAVES,300,5000,9000\n"
        )
        self.open("1_counter_collection.csv")
        (row,) = self.browser.table("[aria-label=Counters]")
        self.assertEqual(list(row.values()), ["blur", "SQ_WAVES", "2", "200", "100", "300", "400"])
        self.assertIn("read from", self.browser.text("header"))

    def test_presenting_is_not_called_the_display(self):
        for mode, words in (("mailbox", "presenting (mailbox mode)"), ("fifo", "the display")):
            self.open_capture(game(3, frames_bound_display=3, present_mode=mode))
            self.assertEqual(self.browser.text(".verdict"), f"Bound by {words}")

    def test_many_hitches(self):
        def edit(page):
            cause = {"kind": "host", "name": "vkWait", "is_self": False, "extra_ns": 15 * MS}
            cause["title"] = cause["name"]
            hitch = {
                "start_ns": 0,
                "duration_ns": 30 * MS,
                "gpu_busy_ns": MS,
                "typical_ns": 10 * MS,
            }
            hitch |= {"causes": [cause], "unexplained_ns": 5 * MS, "caveat": ""}
            page["report"]["hitches"] = [hitch | {"frame": frame} for frame in range(2000)]
            page["report"]["summary"] |= {"hitches": 2500, "hitch_caveat": "500 were not kept"}

        self.open_edited(edit, game(3).write(self.root))
        card = "[aria-label=Hitches]"
        self.assertEqual(len(self.browser.texts(f"{card} .finding")), 20)
        self.assertRegex(self.browser.text(card), "2,500 in all.* 500 were not kept .* 1,980 more$")
        self.browser.click(f"{card} .finding")
        self.assertIn("+15.0 ms in vkWait; 5.00 ms unexplained", self.browser.text(".status"))
