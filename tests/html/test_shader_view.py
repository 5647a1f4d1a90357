"""The shader view: what it holds, and its use in a browser."""

import sys

from browser_case import CHART, HOSTILE, BrowserTest
from page_case import MS, data, game
from synthetic import label, pipeline
from vklap_test import SOURCE

sys.path.append(str(SOURCE / "tests" / "annotate"))
from annotate_case import BLUR, at, blur_rows, keep_peaks, kernel, run_of, with_text, without_lines

DOT = f"(({{x, y}}) => [x, y])({CHART}.getDatasetMeta(0).data[a[1]])"


class ShaderView(BrowserTest):
    def write_run(self):
        """With the peaks of keep_peaks, `stream` has 10 GFLOP/s and 80 GB/s, which is 80%."""
        keep_peaks(self.root / "home")
        stream = [at(1, 1, 8, flops=30_000_000, buffer_read_bytes=240_000_000)]
        run_of(
            label(
                "step",
                kernel("stream", stream, ns=3 * MS, spirv=with_text(HOSTILE)),
                kernel("blur", blur_rows(), ns=2 * MS, spirv=with_text(BLUR)),
                kernel("bare", without_lines(blur_rows())),
                kernel("odd", [], ns=MS // 2, count_note="unknown_code"),
            ),
            allocated_bytes=300_000_000,
        ).write_pair(self.root / "out")
        return self.root / "out"

    def test_a_click_on_a_pipeline_leads_to_its_lines_and_back(self):
        self.open(self.write_run(), "--with-source")
        self.browser.click(".card .finding", "blur")
        self.assertEqual(self.browser.text("nav [aria-selected=true]"), "Shaders")
        self.assertEqual(self.browser.text(".annotated h2"), "blur")
        self.assertIn("The loop at blur.comp:4 holds 97.6%", self.browser.text(".stands-out"))
        self.assertRegex(self.browser.text(".hottest"), r"^73.2% 640 100% 1.28k 2.56k 5 sum \+=")
        self.assertEqual(len(self.browser.texts(".listing code")), len(BLUR.splitlines()))
        heats = self.browser.run("all('.hot').map(row => row.style.getPropertyValue('--heat'))")
        cooler, hottest = (float(heat.rstrip("%")) for heat in heats)
        self.assertAlmostEqual(cooler / hottest, 640 / 1920, places=3)

        self.browser.click(".annotated button", "Show in the timeline")
        self.assertEqual(self.browser.text("nav [aria-selected=true]"), "Timeline")
        self.tab("timers")
        self.browser.click(".grid .link", "odd")
        self.assertIn("its SPIR-V is malformed", self.browser.text(".annotated"))

    def test_the_ranking_and_the_roofline(self):
        self.open(self.write_run(), "--with-source")
        self.tab("shaders")
        rows = self.rows(".ranking")
        self.assertEqual(list(rows), ["stream", "blur", "bare", "odd"])
        self.assertEqual((rows["stream"]["GB/s"], rows["stream"]["bound"]), ("80", "memory"))
        self.assertIn("Bound by memory bandwidth", self.browser.text(".annotated"))
        self.assertEqual(self.browser.text(".listing code"), HOSTILE)

        dots, _, reading, _ = self.datasets(canvas=".roofline canvas")
        self.assertEqual(dots[0], {"x": 0.125, "y": 10})
        self.assertEqual(reading[1], {"x": 10, "y": 1000})
        box = self.browser.box(".roofline canvas")
        x, y = self.browser.run(DOT, ".roofline canvas", 2)
        self.browser.click_at(round(box["x"] + x), round(box["y"] + y))
        self.browser.settle()
        self.assertEqual(self.browser.text(".annotated h2"), "bare")
        self.assertIn("in loop 2", self.browser.text(".listing"))

    def test_it_holds_text_of_the_shaders_only_on_request(self):
        folder = self.write_run()
        self.open(folder)
        self.assertNotRegex(self.page.read_text(), r"secret|blur\.comp|values\[i\]|onerror")
        self.tab("shaders")
        self.browser.click(".ranking .link", "blur")
        self.assertEqual(self.browser.text(".hottest"), "73.2% 640 100% 1.28k 2.56k 5")
        self.assertIn("--with-source", self.browser.text(".annotated"))

        (listing,) = [
            each
            for each in data(self.write_page(folder, "--with-source"), "annotation")["listings"]
            if each["title"] == "blur"
        ]
        self.assertEqual([line["source"] for line in listing["lines"]], BLUR.splitlines())

    def test_text_from_a_folder_and_a_run_with_no_times(self):
        (self.root / "src").mkdir()
        (self.root / "src/blur.comp").write_text(BLUR)
        self.open(run_of(kernel("blur", blur_rows())).write(self.root), "--source", "src")
        self.tab("shaders")
        self.assertIn("values[i] * weight", self.browser.text(".hottest"))
        self.assertIn("vklap run --annotate", self.browser.text(".annotated"))
        self.assertEqual(self.browser.texts(".roofline"), [])

    def test_a_run_that_counted_nothing_has_no_such_section(self):
        self.open_capture(game(3))
        self.assertEqual(self.browser.texts("[data-tab=shaders]"), [])

    def test_the_page_is_bounded_for_many_shaders(self):
        rows = [at(line, 1, 1, flops=1) for line in range(1, 31)]
        spirv = with_text(f"{'<' * 100}\n" * 30)
        run = run_of(*(kernel(f"k{i}", rows, ns=5000 - i, spirv=spirv) for i in range(2000)))
        run.write_pair(self.root / "out")
        plain = run_of(*(pipeline(f"k{i}", 5000 - i) for i in range(2000))).write(self.root)
        plain_bytes = self.write_page(plain).stat().st_size

        self.open(self.root / "out", "--with-source")
        self.assertLess(self.page.stat().st_size - plain_bytes, 7_000_000)
        self.assertIn(
            "Of 2,000 counted pipelines, the page ranks the costliest 1,000", self.messages
        )
        self.tab("shaders")
        self.assertEqual(len(self.browser.texts(".listing code")), 30)
        self.browser.click(".ranking .link", "k999")
        self.assertIn("vklap annotate --name h", self.browser.text(".annotated"))
