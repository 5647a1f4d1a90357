"""The page in headless Chromium, used with the mouse and the keys. One browser serves all tests.

Most show game(): frames of 10 ms with 5 ms of work, of which the last takes 30 ms. A frame runs
shadows (depth 1, blur 0.2), scene (lit 3, and 0.5 of its own) and post (blur 0.3).
"""

import unittest

from browser import Browser
from page_case import MS, RTX_4090, US, PageTest, busy, game, gpu_variables, kernel, nvidia
from synthetic import QUEUE, Synthetic, label, pipeline
from vklap_test import program

GUTTER_PX = 170
HOSTILE = "</script><img src=x onerror=alert(1)><!--&amp;\"'"
TABS = ("table", "bars", "pie", "lines", "timeline", "occupancy", "unmeasured", "facts")
CHART = "Chart.getChart(one(a[0]))"

# The first height at which the pointer gets a tooltip with that beginning.
FIND_BOX = """(canvas => {
    const {left, top, height} = canvas.getBoundingClientRect();
    for (let y = Math.ceil(top) + 1; y < top + height; y += 2) {
        canvas.dispatchEvent(new PointerEvent('pointermove', {clientX: a[1], clientY: y}));
        if (all('.tooltip')[0]?.innerText.startsWith(a[2])) return y + 2;
    }
    return null;
})(one(a[0]))"""


def setUpModule():
    global browser
    browser = Browser()
    unittest.addModuleCleanup(browser.close)


class BrowserTest(PageTest):
    def open(self, *arguments):
        self.page = self.write_page(*arguments)
        browser.open(self.page)
        self.addCleanup(browser.run, "localStorage.clear()")

    def open_capture(self, capture, *options):
        self.open(capture.write(self.root), *options)

    def tearDown(self):
        complaints, browser.complaints = browser.complaints, []
        self.assertEqual(complaints, [], "console messages or requests")

    def tab(self, key):
        browser.click(f"[data-tab={key}]")

    def rows(self, selector):
        """By the first cell."""
        return {next(iter(row.values())): row for row in browser.table(selector)}

    def legend(self):
        return [tuple(row.values()) for row in browser.table(".legend")]

    def datasets(self, member="data", canvas=".view canvas"):
        return browser.run(f"{CHART}.data.datasets.map(set => set[a[1]])", canvas, member)

    def view(self):
        """The timeline's start, end, rows and arrows."""
        state = browser.run("({...one('.stage').dataset})")
        return {key: float(value) for key, value in state.items()}

    def x_of(self, time, canvas):
        box, view = browser.box(canvas), self.view()
        share = (time - view["start"]) / (view["end"] - view["start"])
        return round(box["x"] + GUTTER_PX + share * (box["width"] - GUTTER_PX))

    def point_at(self, canvas, time, title):
        """Hovers over the box with that title, and returns where that is."""
        x = self.x_of(time, canvas)
        y = browser.run(FIND_BOX, canvas, x, title)
        self.assertIsNotNone(y, f"no {title} at {time}")
        browser.hover(x, y)
        return x, y

    def tooltip(self, canvas, time, title):
        self.point_at(canvas, time, title)
        return browser.text(".tooltip")

    def assert_view(self, start, end, delta=10 * US):
        view = self.view()
        self.assertAlmostEqual(view["start"], start, delta=delta)
        self.assertAlmostEqual(view["end"], end, delta=delta)


class Timers(BrowserTest):
    def setUp(self):
        super().setUp()
        self.open_capture(game())

    def test_the_answer_leads_to_the_timeline(self):
        self.assertIn("10.0 ms median, 100 fps p99 10.0 ms, max 30.0 ms", browser.text(".card"))
        self.assertEqual(browser.text(".finding"), "3.00 ms lit 60.0%, in scene")
        browser.click(".finding")
        self.assertRegex(browser.text(".status"), "^lit: 3.00 ms.*250,000 fragment invocations")

        browser.run("one('.overview canvas').focus()")
        browser.press("ArrowLeft", "ArrowRight")
        self.assertIn("frame 99 at 0:00.9: 30.0 ms, GPU busy 5.00 ms", browser.text(".overview"))
        browser.press("Enter")
        self.assert_view(985.5 * MS, 1024.5 * MS)

    def test_table(self):
        rows = self.rows(".frame-timers")
        self.assertEqual(list(rows), [QUEUE, "scene", "lit", "shadows", "depth", "blur", "post"])
        figures = ["3.50 ms", "70.0%", "500 µs", "3.50 ms", "-", "1"]
        self.assertEqual(list(rows["scene"].values())[1:], figures)
        self.assertEqual(rows["shadows"]["CPU/frame"], "40.0 µs")
        once = self.rows(".once-timers")
        self.assertEqual(list(once), ["upload", "vkCmdCopyBuffer"])
        self.assertEqual(once["upload"]["total"], "4.00 ms")

        browser.click("label", "Detailed")
        rows = self.rows(".frame-timers")
        runs = [rows[QUEUE][f"GPU {figure}"] for figure in ("last", "min", "max", "mean")]
        self.assertEqual(runs, ["5.00 ms", "4.00 ms", "5.00 ms", "4.99 ms"])
        self.assertEqual(rows["shadows"]["CPU max"], "40.0 µs")
        self.assertEqual(rows["lit"]["rate"], "12 ns/fragment")

        browser.choose("Levels", 1)
        self.assertEqual(list(self.rows(".frame-timers")), [QUEUE, "scene", "shadows", "post"])
        browser.click("button[aria-label=scene]")
        self.assertIn("lit", self.rows(".frame-timers"))
        browser.press("Enter")
        self.assertNotIn("lit", self.rows(".frame-timers"))

    def test_bars(self):
        self.tab("bars")
        self.assertEqual(self.datasets(), [[3500 * US, 1200 * US, 300 * US]])
        self.assertEqual(self.legend()[1], ("shadows", "1.20 ms", "24.0%"))
        browser.click("label", "Stacked")
        self.assertEqual(self.datasets(), [[3500 * US], [1200 * US], [300 * US]])
        browser.choose("Height", 150)
        box = browser.box(".view canvas")
        self.assertEqual(box["height"], 150)

        centre = browser.run(f"{CHART}.getDatasetMeta(1).data[0].getCenterPoint()", ".view canvas")
        browser.hover(box["x"] + centre["x"], box["y"] + centre["y"])
        lines = browser.run(f"{CHART}.tooltip.body[0].lines", ".view canvas")
        self.assertEqual(lines, ["shadows: 1.20 ms, 24.0%"])
        browser.click_at(box["x"] + centre["x"], box["y"] + centre["y"])
        browser.settle()
        self.assertRegex(browser.text(".status"), "^shadows: 1.20 ms")

    def test_pie(self):
        self.tab("pie")
        # The upload's 4 ms are spread over 100 frames.
        self.assertEqual([ns / US for ns in self.datasets()[0]], [3500, 1200, 300, 40, 5160])
        self.assertEqual(self.legend()[0], ("scene", "3.50 ms", "34.3%"))  # of a mean of 10.2 ms
        browser.choose("Out of", "false")
        browser.choose("Levels", 2)
        outer, inner = self.datasets()
        self.assertEqual([ns / US for ns in outer], [3000, 500, 1000, 200, 300])
        self.assertEqual(sum(inner), sum(outer))
        self.assertEqual(self.legend()[1], ("lit", "3.00 ms", "60.0%"))

    def test_lines(self):
        self.tab("lines")
        self.assertEqual(self.datasets("label"), ["scene", "shadows", "post", "(rest)", "CPU"])
        self.assertEqual([times[0] / US for times in self.datasets()], [3500, 1200, 300, 4000, 1e4])
        self.assertEqual(self.legend()[0][1], "30.0 ms")
        for scale, top in ((1.2, 12 * MS), (5, 50 * MS)):
            browser.choose("Headroom", scale)
            self.assertEqual(browser.run(f"{CHART}.scales.y.max", ".view canvas"), top)
        self.assertEqual(
            (self.datasets("fill")[0], self.datasets("borderWidth")[0]), ("origin", 1.5)
        )
        for switch in ("CPU line", "GPU lines", "Fills"):
            browser.click("label", switch)
        self.assertEqual(self.datasets("fill"), [False] * 4)
        self.assertEqual(self.datasets("borderWidth"), [0] * 4)

        box = browser.box(".view canvas")
        x = box["x"] + browser.run(f"{CHART}.scales.x.getPixelForValue(40)", ".view canvas")
        browser.hover(x, box["y"] + 50)
        self.assertRegex(browser.text(".legend"), "^frame 40 .* scene 3.50 ms 70.0%")
        browser.click_at(x, box["y"] + 50)
        self.assert_view(398.5 * MS, 411.5 * MS)

    def test_named_views_are_remembered_until_the_file_changes(self):
        def shown():
            return browser.texts(".view h2, .view [aria-selected=true]")

        settings = "[report]\nCost.detailed = on\nShare.tab = pie\nHistory.show = off\n"
        (self.root / "vklap.ini").write_text(settings)
        self.open_capture(game())
        self.assertEqual(shown(), ["Cost", "Table", "Share", "Pie"])
        left, right = (browser.box(f".view[aria-label={name}]") for name in ("Cost", "Share"))
        self.assertLess(left["right"], right["left"])
        self.assertIn("GPU min", browser.table(".view")[0])

        browser.click("[aria-label=Share] [data-tab=bars]")
        browser.click(".aside label", "Cost")
        browser.click(".aside label", "History")
        browser.open(self.page)
        self.assertEqual(shown(), ["Share", "Bars", "History", "Table"])
        (self.root / "vklap.ini").write_text(settings.replace("pie", "lines"))
        self.open_capture(game())
        self.assertEqual(shown(), ["Share", "Lines", "History", "Table"])
        browser.click("button", "Reset views")
        self.assertEqual(shown(), ["Cost", "Table", "Share", "Lines"])

    def test_themes(self):
        def is_dark():
            colour = browser.run("getComputedStyle(document.body).backgroundColor")
            return int(colour[len("rgb(") :].split(",")[0]) < 128

        self.assertFalse(is_dark())
        preference = {"name": "prefers-color-scheme", "value": "dark"}
        browser.call("Emulation.setEmulatedMedia", features=[preference])
        self.addCleanup(browser.call, "Emulation.setEmulatedMedia", features=[])
        browser.settle()
        self.assertTrue(is_dark())
        browser.choose("Theme", "light")
        browser.open(self.page)
        self.assertFalse(is_dark())

    def test_the_keyboard_alone_reaches_a_timer_in_the_timeline(self):
        def tab_to(selector):
            for _ in range(30):
                browser.press("Tab")
                if browser.run("document.activeElement.matches(a[0])", selector):
                    return
            self.fail(f"Tab never reaches {selector}")

        tab_to("[data-tab=timers]")
        browser.press("ArrowRight")
        tab_to(".stage")
        browser.press("j")
        self.assertRegex(browser.text(".status"), r"^frame \d+: 10.0 ms")
        browser.press("/", *"depth", "Enter", "Escape", "Enter")
        self.assertRegex(browser.text(".status"), "^depth: 1.00 ms")
        view = self.view()
        self.assertAlmostEqual(view["end"] - view["start"], 1.2 * MS, delta=1)


class Timeline(BrowserTest):
    def test_pan_zoom_hover_and_search(self):
        self.open_capture(game())
        self.tab("timeline")
        browser.click("button", "All")
        self.assert_view(-20.4 * MS, 1040.4 * MS)
        browser.click("input[type=search]")
        browser.press(*"FRAME 50")
        self.assertEqual(browser.text(".tally"), "1 found")
        browser.press("Enter", "Escape", "Enter")
        self.assert_view(499 * MS, 511 * MS)

        text = self.tooltip(".tracks", 502 * MS, "lit")
        self.assertRegex(text, "^lit: 3.00 ms pipeline scene > lit In batch 52 .* at 501.2 ms")
        self.assertIn("execute: 5.00 ms Batch 52", self.tooltip(".rows", 502 * MS, "execute"))

        x, y = self.point_at(".tracks", 502 * MS, "scene")
        browser.drag(x, y, self.x_of(505 * MS, ".tracks") - x)
        self.assert_view(496 * MS, 508 * MS, delta=20 * US)
        browser.wheel(self.x_of(502 * MS, ".tracks"), y, -200)
        self.assert_view(498 * MS, 506 * MS, delta=30 * US)
        browser.press("ArrowRight")
        self.assert_view(499.6 * MS, 507.6 * MS, delta=30 * US)
        browser.press("-", "a")
        self.assert_view(495.2 * MS, 507.2 * MS, delta=40 * US)
        browser.click("[aria-label='Zoom in']")
        self.assert_view(497.2 * MS, 505.2 * MS, delta=40 * US)
        browser.click_at(*self.point_at(".tracks", 500.5 * MS, "depth"), count=2)
        self.assert_view(499.9 * MS, 501.1 * MS)

        browser.run("one('input[type=search]').select()")
        browser.press(*"blur")
        self.assertEqual(browser.text(".tally"), "200 found")
        for _ in range(2):
            browser.click("[aria-label='Next match']")
        self.assertEqual(browser.text(".tally"), "102 of 200")
        self.assertRegex(browser.text(".status"), "^blur: 300 µs")

    def test_stages_arrows_and_idle_time_across_queues(self):
        """Batch 1 takes 30 ms. On the other queue 2 takes 10 ms, and 3 then waits for 1."""
        capture = self.measure(
            f"""device queues=0:2
            begin a; dispatch produce {30 * MS}; end; begin b; dispatch other {10 * MS}; end
            begin c; dispatch consume {5 * MS}; end
            queue 0 0; submit a wait=gate:1 signal=done:1
            queue 0 1; submit b wait=gate:1; submit c wait=done:1; signal gate:1""",
            validate=False,
        )
        (start,) = [row.start_ns for row in capture.submits if row.submit == 3]
        self.open(capture.folder)
        browser.click("label", "Detailed")
        self.assertEqual(self.rows(".once-timers")["produce"]["overlap"], "33.3%")
        self.assertRegex(browser.text("[aria-label^=Why] .finding"), "^20.0 ms other queue")
        browser.click("[aria-label^=Why] .finding")
        self.assertRegex(browser.text(".status"), "^idle: other queue: 20.0 ms")
        self.assert_view(start - 40 * MS, start + 20 * MS)
        self.assertRegex(
            self.tooltip(".rows", start + MS, "execute"),
            "^execute: 5.00 ms Batch 3 .*Waited on batch 1 After 20.0 ms idle: waiting on another",
        )

        before = start - 5 * MS
        self.assertIn("Batch 3", self.tooltip(".rows", before, "blocked"))
        self.assertIsNone(browser.run(FIND_BOX, ".rows", self.x_of(before, ".rows"), "queued"))
        browser.choose("Lanes", "split")
        heights = [self.point_at(".rows", before, stage)[1] for stage in ("queued", "blocked")]
        self.assertLess(*heights)

        pictures = set()
        for style, arrows in (("curves", 1), ("lines", 1), ("left", 1), ("none", 0)):
            browser.choose("Arrows", style)
            self.assertEqual((self.view()["rows"], self.view()["arrows"]), (3, arrows))
            pictures.add(browser.run("one('.rows').toDataURL()"))
        self.assertEqual(len(pictures), 4)

    def test_a_hitch_past_the_trace_limit(self):
        frame = "submit work; idle; present 0;"
        script = "device extensions=VK_KHR_swapchain; begin work; dispatch usual 1000; end;"
        script += frame * 600 + busy(f"dispatch culprit {900 * MS}", "slow") + frame * 5
        capture = self.measure(script, validate=False, trace_limit_mb=0.1)
        self.assertNotIn(600, {row.frame for row in capture.trace})
        self.open(capture.folder)
        hitch = "[aria-label=Hitches] .finding"
        self.assertRegex(browser.text(hitch), r"frame 600 at .* \+900 ms in culprit$")
        browser.click(hitch)
        view = self.view()
        middle = (view["start"] + view["end"]) / 2
        self.assertRegex(self.tooltip(".tracks", middle, "culprit"), "^culprit: 900 ms")
        self.assertIn("vkDeviceWaitIdle", self.tooltip(".tracks", middle, "vk"))
        self.tab("unmeasured")
        self.assertRegex(browser.text("#unmeasured"), "stopped at trace_limit_mb.*only hitches")


class OtherPages(BrowserTest):
    def test_the_verdict_says_what_faster_cpu_code_can_save(self):
        capture = Synthetic(frames_bound_cpu=1)
        capture.submit(pipeline("lit", 8 * MS))
        capture.end_frame(10 * MS)
        self.open_capture(capture)
        self.assertRegex(browser.text(".card"), "Bound by the CPU.* idle for only 20.0% of")

    def visit_everything(self):
        """Returns all the text that was shown."""
        texts = [browser.text("body")]
        for key in TABS:
            if browser.texts(f"[data-tab={key}]"):
                self.tab(key)
                texts.append(browser.text("body"))
        return " ".join(texts)

    def test_labels_stay_text(self):
        capture = Synthetic(program=HOSTILE, tag_x=HOSTILE)
        for _ in range(3):
            capture.submit(label(HOSTILE, pipeline(HOSTILE, MS)), pipeline("p", MS), queue=HOSTILE)
            capture.end_frame()
        (self.root / "vklap.ini").write_text("[report]\n<img src>.show = on\n")
        self.open_capture(capture)
        self.assertIn(HOSTILE, self.rows(".frame-timers"))
        self.assertIn(HOSTILE, browser.run("document.title"))
        self.visit_everything()
        self.tab("timeline")
        self.assertIn(f"label {HOSTILE} In", self.tooltip(".tracks", 2.5 * MS, HOSTILE))
        self.assertEqual(browser.run("document.images.length"), 0)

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
        self.assertEqual(browser.text(".overview h2"), "Every frame")
        folder = game(10, trace_state="trace_limit", frames_state="trace_limit").write(self.root)
        lines = (folder / "frames.csv").read_text().splitlines(keepends=True)
        (folder / "frames.csv").write_text("".join(lines[: 1 + 4]))
        self.open(folder)
        self.assertEqual(browser.text(".overview h2"), "Every frame, until frames.csv stops at 3")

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
        self.addCleanup(browser.resize, *browser.run("[innerWidth, innerHeight]"))
        for width, cards_in_a_row in ((1280, 4), (1000, 2), (700, 2), (500, 1)):
            browser.resize(width, 900)
            tops = browser.run("[...document.querySelectorAll('.card')].map(c => c.offsetTop)")
            self.assertEqual({tops.count(top) for top in tops}, {cards_in_a_row})
            for tab in ("bars", "pie", "lines"):
                self.tab(tab)
                names = "[...document.querySelectorAll('.legend .name, .legend .link')]"
                self.assertFalse(browser.run(f"{names}.some(n => n.scrollWidth > n.clientWidth)"))

    def test_totals_are_not_called_per_frame_when_no_work_recurs(self):
        capture = Synthetic()
        capture.submit(pipeline("upload", 4 * MS))
        for _ in range(10):
            capture.end_frame(10 * MS)
        self.open_capture(capture)
        self.assertIn("4.00 ms upload", browser.text("[aria-label=Costliest]"))
        self.tab("bars")
        self.assertIn("4.00 ms in all", browser.text(".view h3"))

    def test_lines_of_each_queue_over_the_whole_run(self):
        capture = Synthetic()
        for _ in range(200):
            capture.submit(pipeline("large", 4 * MS))
            capture.submit(pipeline("small", MS), queue="compute")
            capture.end_frame()
        self.open_capture(capture)
        self.tab("lines")
        browser.click("label", "CPU line")
        charts = "all('.view canvas').map(each => Chart.getChart(each))"
        shape = f"{charts}.map(chart => [chart.data.labels.length, chart.scales.y.max / 1e6])"
        self.assertEqual(browser.run(shape), [[128, 4.8], [128, 1.2]])
        browser.click("label", "Shared axis")
        browser.click("label", "Whole run")
        self.assertEqual(browser.run(shape), [[200, 4.8], [200, 4.8]])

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
        self.assertEqual(browser.texts(".curves h3"), titles)
        here, steps = self.datasets(canvas=".curves canvas")
        self.assertEqual(here, [{"x": 80, "y": 5000}])
        self.assertIn({"x": 64, "y": 6667}, steps)
        browser.click(".curves summary")
        self.assertIn("65 to 80 50% now", browser.text(".curves"))
        browser.click(".shaders button", "second")
        self.assertIn("workgroup size: 32", browser.text(".curves"))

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
        self.assertIn("from 3.01 ms to 4.01 ms, +33.2%", browser.text(".cards"))
        rows = self.rows("main")
        cells = [rows[HOSTILE][title] for title in ("base", "new", "change", "verdict")]
        self.assertEqual(cells, ["2.00 ms", "3.00 ms", "+50.0%", "slower"])
        totals = [rows[HOSTILE][title] for title in ("base total", "new total")]
        self.assertEqual(totals, ["10.0 ms", "15.0 ms"])
        self.assertEqual(rows["steady"]["verdict"], "noise")
        self.assertIn(MS, self.datasets(canvas="canvas")[0])
        browser.click("label", "noise")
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
