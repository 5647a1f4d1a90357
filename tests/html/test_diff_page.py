"""The page that compares two sets of runs, in a browser."""

from browser_case import CHART, HOSTILE, BrowserTest
from page_case import MS, US
from synthetic import Synthetic, label, pipeline

PER_CALL = "[aria-label='GPU time per call']"


class Diff(BrowserTest):
    def test_frames(self):
        for side, blur_ns in (("base", 2 * MS), ("new", 3 * MS)):
            for run in range(3):
                capture = Synthetic()
                for _ in range(5):
                    steady = pipeline("steady", MS + run * 10 * US)
                    capture.submit(pipeline(HOSTILE, blur_ns + (run - 1) * US), steady)
                    capture.end_frame()
                capture.write(self.root / side, f"{side}-{run}")
        self.open("base", "new")
        self.assertIn("from 3.01 ms to 4.01 ms, +33.2%", self.browser.text(".cards"))
        rows = self.rows("main")
        cells = [rows[HOSTILE][title] for title in ("base", "new", "change", "verdict")]
        self.assertEqual(cells, ["2.00 ms", "3.00 ms", "+50.0%", "slower"])
        totals = [rows[HOSTILE][title] for title in ("base total", "new total")]
        self.assertEqual(totals, ["10.0 ms", "15.0 ms"])
        self.assertEqual(rows["steady"]["verdict"], "noise")
        self.assertIn(MS, self.datasets(canvas="canvas")[0])
        self.browser.click("label", "noise")
        self.assertNotIn("steady", self.rows("main"))

    def write_kernels(self):
        """With no frames, `often` gains 100 times 10 us, and `seldom` 2 times 200 us."""
        for side, is_new in (("base", 0), ("new", 1)):
            for run in range(3):
                often = pipeline(
                    "often", (50 + 10 * is_new) * US, cs_invocations=1000 + is_new * 500
                )
                seldom = pipeline("seldom", MS + 200 * US * is_new, cs_invocations=9000)
                capture = Synthetic()
                capture.submit(label("a long path " * 12, *[often] * 100, *[seldom] * 2))
                capture.write(self.root / side, f"{side}-{run}")
        return self.root / "base", self.root / "new"

    def test_bars_with_no_frames(self):
        self.open(*self.write_kernels())
        canvas = f"{PER_CALL} canvas"
        labels = self.bar_labels(canvas)
        bars = [(lines[0], ns) for lines, ns in zip(labels, self.datasets(canvas=canvas)[0])]
        kernels = [bar for bar in bars if bar[0] in ("often", "seldom")]
        self.assertEqual(kernels, [("often", 1000 * US), ("seldom", 400 * US)])
        rows = [name.rpartition(" ")[2] for name in self.rows(PER_CALL)]
        self.assertLess(rows.index("often"), rows.index("seldom"))

        # The axis's title is centred, so "faster" is left of zero only if zero is centred too.
        low, high = self.browser.run(f"(x => [x.min, x.max])({CHART}.scales.x)", canvas)
        self.assertEqual(low, -high)
        self.assertNotIn(str(self.root), self.browser.text("body"))
        self.assertRegex(self.browser.text("[aria-label=Base]"), "^Base base: 3 runs")
        counts = self.browser.table("[aria-label=Counts]")
        self.assertEqual({row["change"] for row in counts if "often" in row["name"]}, {"+50.0%"})

    def test_counts_and_rows_with_no_verdict(self):
        def edit(page):
            page["diff"]["timers"][0] |= {"per": "run", "unjudged": "the calls differ"}
            page["diff"]["counts"] = [
                {"name": "many", "figure": "draws", "base": 3001 / 3, "new": 6002 / 3},
                {"name": "few", "figure": "draws", "base": 0, "new": 4 / 3, "change_pct": None},
            ]

        self.open_edited(edit, *self.write_kernels())
        counts = [list(row.values())[2:] for row in self.browser.table("[aria-label=Counts]")]
        self.assertEqual(counts, [["1,000", "2,001", "+100%"], ["0", "1.333", "-"]])
        row = self.browser.table("[aria-label='GPU time per run']")[0]
        self.assertEqual(row["note"], "the calls differ")
