"""The other tabs, and pages of unusual captures, diffs and logs, in a browser."""

from browser_case import BrowserTest
from page_case import MS, RTX_4090, US, game, gpu_variables, kernel, nvidia
from synthetic import Synthetic, label, pipeline
from vklap_test import program

HOSTILE = "</script><img src=x onerror=alert(1)><!--&amp;\"'"
TABS = ("table", "bars", "pie", "lines", "timeline", "occupancy", "unmeasured", "facts")


class OtherPages(BrowserTest):
    def test_the_verdict_says_what_faster_cpu_code_can_save(self):
        capture = Synthetic(frames_bound_cpu=1)
        capture.submit(pipeline("lit", 8 * MS))
        capture.end_frame(10 * MS)
        self.open_capture(capture)
        self.assertRegex(self.browser.text(".card"), "Bound by the CPU.* idle for only 20.0% of")

    def visit_everything(self):
        """Returns all the text that was shown."""
        texts = [self.browser.text("body")]
        for key in TABS:
            if self.browser.texts(f"[data-tab={key}]"):
                self.tab(key)
                texts.append(self.browser.text("body"))
        return " ".join(texts)

    def test_labels_stay_text(self):
        capture = Synthetic(program=HOSTILE, tag_x=HOSTILE)
        for _ in range(3):
            capture.submit(label(HOSTILE, pipeline(HOSTILE, MS)), pipeline("p", MS), queue=HOSTILE)
            capture.end_frame()
        (self.root / "vklap.ini").write_text("[report]\n<img src>.show = on\n")
        self.open_capture(capture)
        self.assertIn(HOSTILE, self.rows(".frame-timers"))
        self.assertIn(HOSTILE, self.browser.run("document.title"))
        self.visit_everything()
        self.tab("timeline")
        self.assertIn(f"label {HOSTILE} In", self.tooltip(".tracks", 2.5 * MS, HOSTILE))
        self.assertEqual(self.browser.run("document.images.length"), 0)

    def test_captures_that_lack_things(self):
        frameless, untimed = Synthetic(), Synthetic()
        frameless.submit(pipeline("p", MS))
        untimed.submit(label("a", pipeline("p", None, note="tiler")))
        untimed.end_frame(MS)
        cases = {
            "No work was measured": Synthetic().write(self.root, "empty"),
            "There are no frames to draw": frameless.write(self.root, "frameless"),
            "tiler 1 a tiling GPU interleaves draws": untimed.write(self.root, "untimed"),
            "stopped at trace_limit_mb": game(5).write(self.root, "summaries", growing=False),
        }
        for expected, folder in cases.items():
            with self.subTest(expected):
                self.open(folder)
                text = self.visit_everything()
                self.assertIn(expected, text)
                self.assertNotRegex(text, "NaN|undefined|null|Infinity")

    def test_the_strip_says_where_the_frames_stop(self):
        self.open_capture(game(10))
        self.assertEqual(self.browser.text(".overview h2"), "Every frame")
        capture = game(10, trace_state="trace_limit", frames_state="trace_limit", frames_rows=4)
        folder = capture.write(self.root)
        lines = (folder / "frames.csv").read_text().splitlines(keepends=True)
        (folder / "frames.csv").write_text("".join(lines[: 1 + 4]))
        self.open(folder)
        self.assertEqual(
            self.browser.text(".overview h2"), "Every frame, until frames.csv stops at 3"
        )

    def test_warm_up_is_not_idle_time_in_the_pie(self):
        capture = Synthetic()
        for ns in (51 * MS, *[MS] * 9):
            capture.submit(pipeline("p", ns))
            capture.idle(2 * MS)
            capture.end_frame()
        self.open_capture(capture)
        self.tab("pie")
        self.assertEqual(
            [row[:2] for row in self.legend()],
            [
                ("p", "1.00 ms"),
                ("(warm-up and one-off work)", "5.00 ms"),
                ("(idle, or other queues)", "2.00 ms"),
            ],
        )

    def test_a_narrow_window_clips_no_name_and_strands_no_card(self):
        capture = Synthetic()
        for _ in range(3):
            capture.submit(*(pipeline(f"{'B8G8R8A8_UNORM' * 4} {end}", MS) for end in "ab"))
            capture.end_frame()
        self.open_capture(capture)
        self.addCleanup(self.browser.resize, *self.browser.run("[innerWidth, innerHeight]"))
        for width, cards_in_a_row in ((1280, 4), (1000, 2), (700, 2), (500, 1)):
            self.browser.resize(width, 900)
            tops = self.browser.run("[...document.querySelectorAll('.card')].map(c => c.offsetTop)")
            self.assertEqual({tops.count(top) for top in tops}, {cards_in_a_row})
            for tab in ("bars", "pie", "lines"):
                self.tab(tab)
                names = "[...document.querySelectorAll('.legend .name, .legend .link')]"
                self.assertFalse(
                    self.browser.run(f"{names}.some(n => n.scrollWidth > n.clientWidth)")
                )

    def test_totals_are_not_called_per_frame_when_no_work_recurs(self):
        capture = Synthetic()
        capture.submit(pipeline("upload", 4 * MS))
        for _ in range(10):
            capture.end_frame(10 * MS)
        self.open_capture(capture)
        self.assertIn("4.00 ms upload", self.browser.text("[aria-label=Costliest]"))
        self.tab("bars")
        self.assertIn("4.00 ms in all", self.browser.text(".view h3"))

    def test_lines_of_each_queue_over_the_whole_run(self):
        capture = Synthetic()
        for _ in range(200):
            capture.submit(pipeline("large", 4 * MS))
            capture.submit(pipeline("small", MS), queue="compute")
            capture.end_frame()
        self.open_capture(capture)
        self.tab("lines")
        self.browser.click("label", "CPU line")
        charts = "all('.view canvas').map(each => Chart.getChart(each))"
        shape = f"{charts}.map(chart => [chart.data.labels.length, chart.scales.y.max / 1e6])"
        self.assertEqual(self.browser.run(shape), [[128, 4.8], [128, 1.2]])
        self.browser.click("label", "Shared axis")
        self.browser.click("label", "Whole run")
        self.assertEqual(self.browser.run(shape), [[200, 4.8], [200, 4.8]])

    def test_occupancy(self):
        """80 registers allow 6 warps in each quarter, so 3 workgroups of 8, out of 48 warps."""
        run = self.launch(
            program("compile", f"{kernel(256, 2048)} name=first", f"{kernel(32)} name=second"),
            files={"executables": nvidia(80, shared_bytes=2048)},
            env=gpu_variables(executables="executables", **RTX_4090),
        )
        self.open(run.capture.folder)
        self.tab("occupancy")
        row = self.rows(".shaders")["first"]
        self.assertEqual((row["occupancy"], row["limiter"]), ("50%", "registers"))
        titles = ["registers: 80limits it", "shared memory (bytes): 2,048", "workgroup size: 256"]
        self.assertEqual(self.browser.texts(".curves h3"), titles)
        here, steps = self.datasets(canvas=".curves canvas")
        self.assertEqual(here, [{"x": 80, "y": 5000}])
        self.assertIn({"x": 64, "y": 6667}, steps)
        self.browser.click(".curves summary")
        self.assertIn("65 to 80 50% now", self.browser.text(".curves"))
        self.browser.click(".shaders button", "second")
        self.assertIn("workgroup size: 32", self.browser.text(".curves"))

    def test_diff(self):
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

    def test_kanata_log(self):
        lines = [
            *("Kanata 0004", "I 0 0 0", "L 0 0 <img>", "S 0 0 F", "C 2", "S 0 0 X", "L 0 2 adder"),
            *("I 1 1 0", "S 1 0 F", "W 1 0 0", "C 3", "R 0 0 0", "S 1 0 X", "E 1 0 D", "S 9 0 F"),
            "C 4",
        ]
        (self.root / "a.log").write_text("".join(f"{line}\n" for line in lines).replace(" ", "\t"))
        self.open("a.log")
        self.assertRegex(self.tooltip(".rows", 3, "X"), "^X: 3 cycles Op 0: <img> .*adder")
        self.assertRegex(self.tooltip(".rows", 7, "X"), "^X: 4 cycles Op 1")  # it was left open
        self.assertEqual(self.view()["arrows"], 1)
        problems = self.rows("[aria-label=Problems]")
        self.assertIn("unknown stage 'D'", problems["14"]["problem"])
        self.assertIn("unknown id 9", problems["15"]["problem"])
