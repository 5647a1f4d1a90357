"""Numbered labels, single commands, Markdown, and names that are too long for their column."""

import re

from command import MS, US, CommandTest, cells, flowed, game
from synthetic import QUEUE, Synthetic, Work, label, pipeline, render_pass, write_csv


def frames_of(work, count=20):
    capture = Synthetic()
    for frame in range(count):
        capture.submit(*work(frame))
        capture.end_frame(10 * MS)
    return capture


class NumberedLabels(CommandTest):
    def test_the_first_lines_are_right_with_no_option(self):
        for others in ([], [label("ui", pipeline("quad", 100 * US))]):
            capture = frames_of(
                lambda n, others=others: [label(f"Submit_{n}", pipeline("gemm", 4 * MS)), *others]
            )
            folder = capture.write(self.root)
            text = flowed(self.report(folder))
            self.assertRegex(text, r"Costliest 4.00 ms [\d.]+% Submit_# > gemm")
            self.assertIn(f"{4.1 if others else 4:.2f} ms of work per frame", text)
            self.assertEqual(cells(self.report(folder), "Submit_#")["p95"], "4.00 ms")
        self.assertIn("Submit_7", self.names(folder, "--keep-numbers"))
        self.assertEqual(self.names(folder, "--filter", "_7$"), [QUEUE, "Submit_7", "gemm"])
        self.report(folder, "--budget", "Submit_7:max<=4ms", "--budget", "Submit_#:mean<=4ms")

    def test_a_fixed_set_stays_apart_also_under_a_numbered_label(self):
        layers = [label(f"layer {i}", pipeline("gemm", MS)) for i in range(4)]
        names = [f"layer {i}" for i in range(4)]
        folder = frames_of(lambda n: [label(f"Frame {n}", *layers)]).write(self.root)
        self.assertEqual(self.names(folder, "--depth", 2), [QUEUE, "Frame #", *names])
        folder = frames_of(lambda n: layers, count=1).write(self.root)
        self.assertEqual(self.names(folder, "--depth", 1), [QUEUE, *names])

    def test_they_join_the_timer_that_the_layer_has_folded(self):
        capture = frames_of(lambda n: [label(f"Frame {n}" if n < 2 else "Frame #", ns=MS)])
        [_, row] = self.rows(capture.write(self.root))
        self.assertEqual((row["name"], row["count"]), ("Frame #", "20"))

    def test_addresses_are_numbers_too(self):
        names = [f"cmd {0x55D0A000 + 0xA31 * n:#x}" for n in range(18)] + ["cmd #x#d#a#"] * 2
        [_, row] = self.rows(frames_of(lambda n: [label(names[n], ns=MS)]).write(self.root))
        self.assertEqual((row["name"], row["count"]), ("cmd #", "20"))

    def test_the_first_is_warm_up(self):
        capture = frames_of(
            lambda n: [label(f"Submit {n}", pipeline("gemm", MS if n else 90 * MS))]
        )
        summary = self.json(capture.write(self.root))["summary"]
        self.assertEqual((summary["cost_per_frame_ns"], summary["warm_up_ns"]), (MS, 89 * MS))


class ByDraw(CommandTest):
    def setUp(self):
        super().setUp()

        def draw(us, vertices, kept, fragments):
            counts = {"ia_vertices": vertices, "clip_invocations": vertices // 3, "draws": 1}
            counts |= {"clip_primitives": kept, "fs_invocations": fragments}
            return Work("draw", "vkCmdDraw", us * US, launch=(vertices, 1), counts=counts)

        def work(frame):
            draws = [draw(10 + frame, 30, 4, 99), draw(500, 3000, 900, 12345), draw(70, 3, 1, 7)]
            lit = Work("pipeline", "lit", children=draws, stages="vert+frag")
            return [render_pass("pass 64x64 B8G8R8A8_UNORM+D32_SFLOAT", lit, ns=US)]

        self.folder = frames_of(work, count=5).write(self.root)

    def test_the_typical_frame_costliest_first(self):
        text = flowed(self.report(self.folder, "--by", "draw"))
        place = "pass 64x64 BGRA8+D32F > lit vkCmdDraw"
        self.assertIn(
            f"2 {place} 500 us 85.9% 3000x1 3,000 1,000 900 12,345 3 {place} 70.0 us", text
        )
        self.assertIn("Frame 2 has the median GPU time", text)

    def test_a_chosen_frame_in_any_order_and_format(self):
        rows = self.rows(
            self.folder, "--by=draw", "--frames=4", "--sort=vertices", "--reverse", "--top=2"
        )
        self.assertEqual(
            [
                (row["number"], row["frame"], row["duration_ns"], row["clip_primitives"])
                for row in rows
            ],
            [("3", "4", "70000", "1"), ("1", "4", "14000", "4")],
        )
        self.assertEqual(len(self.json(self.folder, "--by", "draw")["commands"]), 3)
        self.assertIn(
            "no figure 'p95'", self.refusal("report", self.folder, "--by=draw", "--sort=p95")
        )

    def test_a_lower_detail_says_what_it_lacks(self):
        self.assertIn("--detail draw", self.report(game().write(self.root), "--by", "draw"))
        folder = frames_of(lambda n: [label("all", ns=MS)]).write(self.root)
        self.assertIn("--detail draw", self.refusal("report", folder, "--by", "draw"))


class Showing(CommandTest):
    def test_markdown_keeps_labels_as_text(self):
        name = "<b>[a](b)|@c\x1b"
        capture = frames_of(lambda n: [pipeline(name, 30 * MS if n == 9 else MS)])
        folder = capture.write(self.root)
        for by in ("tree", "frame", "draw"):
            options = ["--by", by, "--format", "markdown", "--budget", f"{name}:p50<2ms"]
            text = self.report(folder, *options)
            self.assertNotRegex(text, r"(?<!\\)[<\[@\x1b]")
            self.assertRegex(text, r"^\*\*Program:\*\* game(.|\n)*\n\n\| .*\n\|:?---")
            self.assertIn("\n\n**Budget ok:** ", text)
            rows = [line for line in text.splitlines() if line.startswith("|")]
            self.assertEqual(len({len(re.findall(r"(?<!\\)\|", row)) for row in rows}), 1)

    def test_formats_are_short_and_stay_apart(self):
        shown = {
            "B8G8R8A8_UNORM+X8_D24_UNORM_PACK32": "BGRA8+D24",
            "B8G8R8A8_SRGB+D24_UNORM_S8_UINT": "BGRA8_SRGB+D24S8",
            "2*R16G16B16A16_SFLOAT+D32_SFLOAT_S8_UINT": "2*RGBA16F+D32FS8",
            "B10G11R11_UFLOAT_PACK32+A2B10G10R10_UNORM_PACK32": "B10G11R11UF+A2B10G10R10",
            "R32_UINT+S8_UINT": "R32_UINT+S8_UINT",
        }
        capture = frames_of(lambda n: [render_pass(f"pass 8x8 {full}", ns=MS) for full in shown])
        folder = capture.write(self.root)
        for full, short in shown.items():
            self.assertEqual(
                cells(self.report(folder), f"pass 8x8 {short}")["GPU/frame"], "1.00 ms"
            )
            for typed in (full, short):
                self.assertIn(f"pass 8x8 {full}", self.names(folder, "--filter", typed))

    def test_long_names_keep_what_tells_them_apart(self):
        parts = ["float", "half_t", "int8_t"]
        names = [f"{'cutlass::kernel::' * 4}gemm<{part}, {'RowMajor, ' * 6}>" for part in parts]
        folder = frames_of(lambda n: [pipeline(name, MS) for name in names]).write(self.root)
        text = self.report(folder, env={"COLUMNS": "80"})
        self.assertEqual([text.count(part) for part in parts], [2, 2, 2])
        self.assertLessEqual(max(map(len, text.splitlines())), 80)


class CutSummaries(CommandTest):
    def test_each_is_refused(self):
        rows = {
            "stalls": {"queue": QUEUE, "cause": "unknown", "idle_ns": 5},
            "pipelines": {"pipeline_id": 1, "name": "depth"},
            "occupancy": {"pipeline_id": 1, "name": "depth", "stage": "comp", "occupancy_pct": 50},
        }
        for name, row in rows.items():
            for counted, status in ((1, 0), (2, 2)):
                folder = game(**{f"{name}_rows": counted}).write(self.temporary_folder())
                write_csv(folder / f"{name}.csv", list(row), [row])
                error = self.vklap("report", folder, status=status).stderr
                self.assertEqual(f"{name}.csv: rows are missing" in error, status == 2)
