"""The timeline, in a browser."""

from browser_case import FIND_BOX, BrowserTest
from page_case import MS, US, busy, game
from synthetic import COLUMNS, QUEUE, Synthetic, label, pipeline, write_csv

PIXEL = """(pen => (pen.drawImage(one(a[0]), -Math.round(a[1]), -Math.round(a[2])),
    [...pen.getImageData(0, 0, 1, 1).data]))(new OffscreenCanvas(1, 1).getContext('2d'))"""


class Timeline(BrowserTest):
    def test_pan_zoom_hover_and_search(self):
        self.open_capture(game())
        self.tab("timeline")
        self.browser.click("button", "All")
        self.assert_view(-20.4 * MS, 1040.4 * MS)
        self.browser.click("input[type=search]")
        self.browser.press(*"FRAME 50")
        self.assertEqual(self.browser.text(".tally"), "1 found")
        self.browser.press("Enter", "Escape", "Enter")
        self.assert_view(499 * MS, 511 * MS)

        text = self.tooltip(".tracks", 502 * MS, "lit")
        self.assertRegex(text, "^lit: 3.00 ms pipeline scene > lit In batch 52 .* at 501.2 ms")
        self.assertIn("execute: 5.00 ms Batch 52", self.tooltip(".rows", 502 * MS, "execute"))

        x, y = self.point_at(".tracks", 502 * MS, "scene")
        self.browser.drag(x, y, self.x_of(505 * MS, ".tracks") - x)
        self.assert_view(496 * MS, 508 * MS, delta=20 * US)
        self.browser.wheel(self.x_of(502 * MS, ".tracks"), y, -200)
        self.assert_view(498 * MS, 506 * MS, delta=30 * US)
        self.browser.press("ArrowRight")
        self.assert_view(499.6 * MS, 507.6 * MS, delta=30 * US)
        self.browser.press("-", "a")
        self.assert_view(495.2 * MS, 507.2 * MS, delta=40 * US)
        self.browser.click("[aria-label='Zoom in']")
        self.assert_view(497.2 * MS, 505.2 * MS, delta=40 * US)
        self.browser.click_at(*self.point_at(".tracks", 500.5 * MS, "depth"), count=2)
        self.assert_view(499.9 * MS, 501.1 * MS)

        self.browser.run("one('input[type=search]').select()")
        self.browser.press(*"blur")
        self.assertEqual(self.browser.text(".tally"), "200 found")
        for _ in range(2):
            self.browser.click("[aria-label='Next match']")
        self.assertEqual(self.browser.text(".tally"), "102 of 200")
        self.assertRegex(self.browser.text(".status"), "^blur: 300 us")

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
        self.browser.click("label", "Detailed")
        self.assertEqual(self.rows(".once-timers")["produce"]["overlap"], "33.3%")
        self.assertRegex(self.browser.text("[aria-label^=Why] .finding"), "^20.0 ms other queue")
        self.browser.click("[aria-label^=Why] .finding")
        self.assertRegex(self.browser.text(".status"), "^idle: other queue: 20.0 ms")
        self.assert_view(start - 40 * MS, start + 20 * MS)
        self.assertRegex(
            self.tooltip(".rows", start + MS, "execute"),
            "^execute: 5.00 ms Batch 3 .*Waited on batch 1 After 20.0 ms idle: waiting on another",
        )

        before = start - 5 * MS
        self.assertIn("Batch 3", self.tooltip(".rows", before, "blocked"))
        self.assertIsNone(self.browser.run(FIND_BOX, ".rows", self.x_of(before, ".rows"), "queued"))
        self.browser.choose("Lanes", "split")
        heights = [self.point_at(".rows", before, stage)[1] for stage in ("queued", "blocked")]
        self.assertLess(*heights)

        pictures = set()
        for style, arrows in (("curves", 1), ("lines", 1), ("left", 1), ("none", 0)):
            self.browser.choose("Arrows", style)
            self.assertEqual((self.view()["rows"], self.view()["arrows"]), (3, arrows))
            pictures.add(self.browser.run("one('.rows').toDataURL()"))
        self.assertEqual(len(pictures), 4)

    def test_search_takes_paths_and_escape_ends_it(self):
        self.open_capture(game(10))
        self.tab("timeline")
        for text, found in (
            ("blur", 20),
            ("post > blur", 10),
            ("POST>bl", 10),
            ("queue 0.0 > shadows", 10),
            ("shadows/blur", 10),
            ("scene (self)", 10),
            ("scene > blur", 0),
        ):
            self.browser.search(text)
            self.assertEqual(self.browser.text(".tally"), f"{found} found", text)
        picture = "one('.tracks').toDataURL()"
        dimmed = self.browser.run(picture)
        self.browser.press("Escape")
        plain = self.browser.run(picture)
        self.assertNotEqual(plain, dimmed)
        self.browser.search("blur")
        self.browser.run("one('.stage').focus()")
        self.browser.press("Escape")
        self.assertEqual(self.browser.run(picture), plain)
        self.assertEqual(self.browser.run("one('.timeline [type=search]').value"), "")

    def test_usually_is_the_median_call(self):
        capture = Synthetic()
        for frame in range(30):
            rare = [pipeline("rare", 90 * MS)] * (frame in (10, 20))
            once = [pipeline("once", 20 * MS)] * (frame == 5)
            capture.submit(pipeline("spiky", 301 * MS if frame == 7 else MS), *rare, *once)
            capture.end_frame()
        self.open_capture(capture)
        for name, words in (
            ("rare", "Usually 90.0 ms: the median of 2 calls"),
            ("spiky", "Usually 1.00 ms: the median of 30 calls"),
            ("once", "Its only timed call"),
        ):
            self.tab("timers")
            self.browser.click(".grid td .link", name)
            self.assertIn(words, self.browser.text(".status"))

    def test_arrows_go_through_submits_that_only_signal_or_wait(self):
        cases = {
            "signals": "submit a; submit signal=done:1; queue 0 1; submit b wait=done:1",
            "waits": "submit a signal=done:1; queue 0 1; submit wait=done:1; submit b",
            "both": "submit a; submit signal=done:1; queue 0 1; submit wait=done:1; submit b",
        }
        for case, submits in cases.items():
            with self.subTest(case):
                capture = self.measure(
                    f"""device queues=0:2
                    begin a; dispatch produce {3 * MS}; end; begin b; dispatch consume {MS}; end
                    queue 0 0; {submits}; idle""",
                    validate=False,
                )
                self.open(capture.folder)
                self.tab("timeline")
                self.browser.click("button", "All")
                self.assertEqual(self.view()["arrows"], 1)
                self.browser.search("queued")
                texts = []
                for _ in range(len(capture.submits)):
                    self.browser.press("Enter")
                    texts.append(self.browser.text(".status"))
                (empty,) = {text for text in texts if "Batch 2 " in text}
                self.assertRegex(empty, "^queued: length unknown .* only waits or signals")

    def test_idle_time_past_the_trace_limit_says_so(self):
        capture = Synthetic(trace_state="trace_limit")
        for idle_ns in (None, MS):
            capture.idle(idle_ns or 0)
            capture.submit(pipeline("p", MS))
            capture.rows["submits"][-1] |= {"idle_ns": idle_ns, "idle_cause": "not_submitted"}
        capture.submit(pipeline("p", MS))
        folder = capture.write(self.root)
        stalls = [
            {"queue": QUEUE, "cause": cause, "idle_ns": ns, "gaps": 2, "longest_ns": ns - MS}
            for cause, ns in (("not_submitted", 51 * MS), ("host_compiling", 9 * MS))
        ]
        write_csv(folder / "stalls.csv", COLUMNS["stalls"], stalls)
        self.open(folder)
        why = "The trace stopped before the run did, at trace_limit_mb."
        self.browser.click("[aria-label^=Why] .finding", "host compiling")
        self.assertIn(why, self.browser.text(".status"))
        self.browser.click("[aria-label^=Why] .finding", "not submitted")
        self.assertRegex(
            self.browser.text(".status"),
            f"^idle: not submitted: 1.00 ms .*The longest, 50.0 ms, is not in this page. {why}",
        )

    def test_deep_timers_keep_their_colour(self):
        work = pipeline("leaf", MS)
        for depth in range(16):
            work = label(f"in {chr(ord('a') + depth)}", work)
        capture = Synthetic()
        capture.submit(work, pipeline("other", MS))
        self.open_capture(capture)
        self.tab("timeline")
        colours = []
        for name in ("in b", "in a", "leaf"):
            _, y = self.point_at(".tracks", 0.9 * MS, name)
            box = self.browser.box(".tracks")
            at = self.x_of(0.9 * MS, ".tracks") - box["x"], y - box["y"]
            colours.append(self.browser.run(PIXEL, ".tracks", *at)[:3])
        # The sky blue's red is 86, and its palest shade goes 40% of the way from there to 255.
        self.assertLessEqual(max(red for red, _, _ in colours), 154)
        self.assertEqual(len(set(map(tuple, colours))), 3)

    def test_a_hitch_past_the_trace_limit(self):
        frame = "submit work; idle; present 0;"
        script = "device extensions=VK_KHR_swapchain; begin work; dispatch usual 1000; end;"
        script += frame * 600 + busy(f"dispatch culprit {900 * MS}", "slow") + frame * 5
        capture = self.measure(script, validate=False, trace_limit_mb=0.1)
        self.assertNotIn(600, {row.frame for row in capture.trace})
        self.open(capture.folder)
        hitch = "[aria-label=Hitches] .finding"
        self.assertRegex(self.browser.text(hitch), r"frame 600 at .* \+900 ms in culprit$")
        self.browser.click(hitch)
        view = self.view()
        middle = (view["start"] + view["end"]) / 2
        self.assertRegex(self.tooltip(".tracks", middle, "culprit"), "^culprit: 900 ms")
        self.assertIn("vkDeviceWaitIdle", self.tooltip(".tracks", middle, "vk"))
        self.tab("unmeasured")
        self.assertRegex(
            self.browser.text("#unmeasured"), "stopped at trace_limit_mb.*only hitches"
        )
