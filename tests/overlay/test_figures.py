"""On the simulated GPU, the figures that are drawn are the scripted ones."""

import math
import re

from drawing import PRESENT, WINDOWS, OverlayTest, frame, steady
from pixels import ORANGE, SKY
from simulation import MS, busy


class Figures(OverlayTest):
    def chart(self, report):
        """The drawing, its chart's lines, and where the chart starts."""
        drawing = self.show(steady(frame()), report=report)
        title = "graphics queue 0.0: 10.000 ms per frame"
        return drawing, drawing.lines[drawing.lines.index(title) + 1 : -1], drawing.title_y[title]

    def test_head_and_table(self):
        lines = self.show(steady(frame())).lines
        self.assertEqual(lines[0], "50.0 fps frame 20.00 ms max 20.00 ms")
        self.assertEqual(lines[1], "GPU 10.00 ms busy 50% bound by the CPU")
        self.assertEqual(lines[2:6], ["30.0 ms", "frame", "GPU", "no hitch yet"])
        self.assertEqual(
            [line.rpartition(" ")[0] for line in lines[7:-1]],
            [
                "graphics queue 0.0 10.000",
                *("shadows 6.000", "a 6.000"),
                *("lighting 4.000", "b 3.000", "c 1.000"),
            ],
        )

    def test_detailed_table_to_one_level(self):
        lines = self.show(steady(frame(2), frame(8)), report="detailed = on\nlevels = 1").lines
        self.assertRegex(lines[-3], r"^shadows 5.000 [28].000 2.000 8.000 ")
        self.assertRegex(lines[-2], r"^lighting 4.000 4.000 4.000 4.000 ")

    def test_bars(self):
        for stacked, shares in (("off", ("", "")), ("on", (" 60%", " 40%"))):
            drawing, lines, top = self.chart(f"tab = bars\nstacked = {stacked}")
            self.assertEqual(lines, [f"shadows 6.000{shares[0]}", f"lighting 4.000{shares[1]}"])
            ratio = drawing.areas(SKY, top)[0] / drawing.areas(ORANGE, top)[0]
            self.assertAlmostEqual(ratio, 6 / 4, delta=0.01)

    def test_pie(self):
        for cpu_total, whole_ms, rest in (
            ("on", 20, ["rest of the frame 10.00 50%"]),
            ("off", 10, []),
        ):
            drawing, lines, top = self.chart(f"tab = pie\ncpu_total = {cpu_total}")
            shares = [f"shadows 6.000 {600 // whole_ms}%", f"lighting 4.000 {400 // whole_ms}%"]
            # Scripted frames take a few microseconds more than their sleeps.
            self.assertEqual([re.sub(r"(10.00)\d", r"\1", line) for line in lines], shares + rest)
            for colour, ms in ((SKY, 6), (ORANGE, 4)):
                wedges = sum(drawing.areas(colour, top)[:-1])  # the last is in the legend
                self.assertAlmostEqual(wedges / (math.pi * 60**2), ms / whole_ms, delta=0.005)

    def test_lines(self):
        drawing, lines, top = self.chart("tab = lines\nscale_max_y = 2")
        self.assertEqual(
            lines, ["40.0 ms", "frame", "0", "shadows 6.000 60%", "lighting 4.000 40%"]
        )
        # The plot is 120 pixels high, and starts 20 below the title. The timers are stacked.
        for colour, ms in ((SKY, 6), (ORANGE, 10)):
            heights = [
                top + 140 - (corners[0][1] + corners[2][1]) / 2
                for each, corners in drawing.quads
                if each == colour and corners[0][1] > top
            ][1:]
            self.assertEqual([round(height, 1) for height in heights], [120 * ms / 40] * 127)

    def test_a_hitch_and_its_cause(self):
        script = steady(frame()) + frame(shadows_ms=56, sleep_ms=70) + frame() * 100
        lines = self.show(script).lines
        self.assertRegex(lines[5], r"^hitch of 70.0 ms in frame 160, [12] s ago$")
        # Of the 50 ms more work, 10 fit in the time for which the GPU is idle anyway.
        self.assertEqual(lines[6], "+40.0 ms on the GPU in shadows > a")

    def test_frames_with_untimed_work_are_owned_up_to(self):
        lines = self.show(steady(frame(), frame(7)), {"rewind_ticks": 7 * MS}).lines
        self.assertIn("GPU times lack 64 of 128 frames; the report says why", lines)
        self.assertIn("shadows 6.000", [line.rpartition(" ")[0] for line in lines])

    def test_the_costliest_rows_stay(self):
        work = "".join(f"dispatch p{n} {(n % 20 + 1) * 1000};" for n in range(10, 30))
        lines = self.show(WINDOWS + f"{busy(work)} sleep 20; {PRESENT}" * 30).lines
        names = [line.split()[0] for line in lines[8:-2]]
        self.assertEqual(
            (names, lines[-2]), ([f"p{n}" for n in (*range(10, 20), 28, 29)], "and 8 more")
        )

    def test_labels_in_any_script(self):
        names = {"Größe_Łódź": "Größe_Łódź", "Việt": "Viet", "e\u0301": "e", "影%s\x01": "□%s□"}
        names["x" * 60 + "end"] = "x" * 25 + "…" + "x" * 10 + "end"
        work = "".join(f"label {name}; dispatch p 1000; end_label;" for name in names)
        lines = self.show(WINDOWS + f"{busy(work)} sleep 20; {PRESENT}" * 30).lines
        self.assertEqual([line.split()[0] for line in lines[8:-1:2]], list(names.values()))

    def test_outside_the_window_it_says_so(self):
        script = WINDOWS + frame() * 40
        self.assertEqual(self.show(script, skip_frames=99).lines[0], "measuring has not begun")
        self.assertIn("measuring has ended", self.show(script, frames=5).lines[0])
