"""The other tabs, and pages of unusual captures, in a browser."""

from browser_case import HOSTILE, RECORD_TEXT, BrowserTest
from page_case import MS, US, game
from synthetic import QUEUE, Synthetic, label, pipeline, render_pass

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
            "Table Bars Pie Detailed": frameless.write(self.root, "frameless"),
            "tiler 1 a tiling GPU interleaves draws": untimed.write(self.root, "untimed"),
            "stopped at trace_limit_mb": game(5).write(self.root, "summaries", growing=False),
        }
        for expected, folder in cases.items():
            with self.subTest(expected):
                self.open(folder)
                self.tab("timers")
                text = self.visit_everything()
                self.assertIn(expected, text)
                self.assertNotRegex(text, "NaN|undefined|null|Infinity|µ")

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
                    self.browser.run(f"{names}.some(n => n.scrollWidth > n.clientWidth + 1)")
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

    def test_shares_are_of_all_queues_as_in_the_table(self):
        capture = Synthetic()
        for _ in range(5):
            capture.submit(pipeline("large", 6 * MS), pipeline("medium", 2 * MS))
            capture.submit(pipeline("small", 2 * MS), queue="compute")
            capture.end_frame()
        self.open_capture(capture)
        shares = {"large": "60.0%", "medium": "20.0%"}
        for tab, holder in (("table", ".grid"), ("bars", ".legend"), ("lines", ".legend")):
            self.tab(tab)
            rows = self.rows(holder)
            self.assertEqual({name: rows[name]["share"] for name in shares}, shares, tab)
        self.tab("pie")
        self.assertNotIn("share", self.rows(".legend")["large"])

    def test_charts_look_inside_a_pass_with_nearly_all_the_time(self):
        capture = Synthetic()
        main = render_pass("main", pipeline("a", 60 * MS), pipeline("b", 36 * MS))
        capture.submit(main, pipeline("blit", 4 * MS))
        self.open_capture(capture)
        self.tab("bars")
        shares = [(name, share) for name, _, share in self.legend()]
        self.assertEqual(shares, [("a", "60.0%"), ("b", "36.0%"), ("(the rest)", "4.0%")])

    def test_lines_follow_a_change_of_scene(self):
        """The level has over 95% of the time, in more timers than there are lines."""
        capture = Synthetic()
        level = label("level", *(pipeline(name, 10 * MS) for name in "abcdefgh"))
        for work in [level] * 40 + [
            label("menu", pipeline("text", 90), pipeline("icon", 10))
        ] * 128:
            capture.submit(work)
            capture.end_frame()
        self.open_capture(capture)
        self.tab("lines")
        self.assertIn("> menu", self.browser.text(".view h3"))
        self.assertEqual(self.datasets("label"), ["text", "icon", "CPU"])
        self.assertEqual(self.datasets()[:2], [[90] * 128, [10] * 128])

        capture = Synthetic()
        for work in [level.children] * 40 + [[pipeline("menu", 100)]] * 128:
            capture.submit(*work)
            capture.end_frame()
        self.open_capture(capture)
        self.browser.click("label", "Whole run")
        lines = dict(zip(self.datasets("label"), self.datasets()))
        self.assertEqual((lines["a"][0], lines["menu"][-1]), (10 * MS, 100))
        self.assertEqual(len(set(self.datasets("borderColor")[:7])), 7)

    def test_long_names_keep_what_tells_them_apart(self):
        filler = "float_" * 15
        names = [f"gemm<{filler}{a}_{filler}{b}_{filler}>" for a in "NT" for b in ("32", "64")]
        capture = Synthetic()
        for _ in range(3):
            capture.submit(*(pipeline(name, MS) for name in names))
            capture.end_frame()
        self.open_capture(capture)
        self.assertLessEqual(set(names), set(self.rows(".grid")))
        self.assertEqual(len(set(self.browser.texts("[aria-label^=Costliest] .what"))), 3)
        for tab in ("pie", "lines", "bars"):
            self.tab(tab)
            self.assertEqual(len({row[0] for row in self.legend() if "gemm" in row[0]}), 4, tab)
        labels = self.bar_labels()
        self.assertEqual((len(set(labels)), max(map(len, labels)) <= 70), (4, True))

        self.browser.run(RECORD_TEXT)
        self.tab("timeline")
        drawn = {text for text in self.browser.run("drawn") if text.startswith("g") and "…" in text}
        self.assertEqual(len(drawn), 4)

    def test_formats_are_shown_short_and_found_either_way(self):
        short = {
            "B8G8R8A8_UNORM+D24_UNORM_S8_UINT": "BGRA8+D24S8",
            "B8G8R8A8_SRGB+D32_SFLOAT": "BGRA8_SRGB+D32F",
            "2*R16G16B16A16_SFLOAT+D32_SFLOAT_S8_UINT": "2*RGBA16F+D32FS8",
            "A2B10G10R10_UNORM_PACK32+R32_UINT+X8_D24_UNORM_PACK32": "A2B10G10R10+R32_UINT+D24",
            "B10G11R11_UFLOAT_PACK32+S8_UINT": "B10G11R11UF+S8_UINT",
        }
        capture = Synthetic()
        capture.submit(*(render_pass(f"pass 1280x720 {formats}", ns=MS) for formats in short))
        capture.submit(label("copy R8G8_UNORM", ns=US))
        self.open_capture(capture)
        names = {f"pass 1280x720 {formats}" for formats in short.values()}
        self.assertEqual(set(self.rows(".grid")), {QUEUE, "copy R8G8_UNORM", *names})
        self.assertNotRegex(self.browser.text(".cards"), "UNORM|SFLOAT")
        for text in ("d24s8", "D24_UNORM_S8"):
            self.browser.search(text)
            self.assertEqual(self.browser.texts(".found .link"), ["pass 1280x720 BGRA8+D24S8"])
