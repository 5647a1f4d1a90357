"""Time lands on the work that took it."""

import math
import statistics
from functools import partial

from vklap_test import LayerTest, driver, program

REPEATS = 11

# A software driver shares its cores with the rest of the machine. Noise can spoil a run, but cannot
# make time that landed on a neighbour look right.
MARGIN = 1.75


class Ratios(LayerTest):
    def medians(self, scenario, kind, settings, validation):
        command = program("ratios", scenario, REPEATS, 1 if driver().software else 256)
        capture = self.launch(command, settings=settings, validation=validation).capture
        timers = [capture.timer(kind=kind, name=name) for name in ("first", "middle", "last")]
        if "tiler" in timers[0].notes:
            self.skipTest("a tiling GPU's draws cannot be timed")
        self.assertEqual([timer.timed_count for timer in timers], [REPEATS] * 3)
        return [timer.gpu_p50_ns for timer in timers]

    def check(self, scenario, ratio, kind="pipeline", **settings):
        def in_ratio(medians_ns):
            first, middle, last = medians_ns
            read = f"{first / 1e6:.2f} : {middle / 1e6:.2f} : {last / 1e6:.2f} ms"
            is_near = all(ratio / MARGIN * n < middle < ratio * MARGIN * n for n in (first, last))
            self.assertTrue(is_near, f"expected 1 : {ratio} : 1, but read {read}")
            print(read, end="; ", flush=True)

        for validation in (False, True):
            self.undisturbed(partial(self.medians, scenario, kind, settings, validation), in_ratio)

    def test_dispatches(self):
        self.check("dispatches", 4)

    def test_dispatches_at_draw_detail(self):
        self.check("dispatches", 4, detail="draw")

    def test_dispatches_without_statistics(self):
        self.check("dispatches", 4, statistics=False)

    def test_isolated_dispatches(self):
        self.check("free_dispatches", 4, isolate=True)

    def test_draws_in_one_render_pass(self):
        self.check("draws", 8)

    def test_draws_without_statistics(self):
        self.check("draws", 8, statistics=False)

    def test_draws_in_dynamic_rendering_at_draw_detail(self):
        self.check("dynamic_draws", 8, detail="draw")

    def test_passes_at_pass_detail(self):
        self.check("passes", 8, kind="label", detail="pass")

    def test_summary_agrees_with_the_runs_in_the_trace(self):
        capture = self.launch(program("ratios", "dispatches", 40)).capture
        for timer in capture.timers:
            runs_ns = sorted(row.duration_ns for row in capture.runs(timer))
            self.assertAlmostEqual(timer.gpu_mean_ns, statistics.mean(runs_ns), delta=1)
            self.assertAlmostEqual(timer.gpu_stddev_ns, statistics.stdev(runs_ns), delta=1)
            for percent in (50, 95, 99):
                exact_ns = runs_ns[math.ceil(percent * len(runs_ns) / 100) - 1]
                self.assertAlmostEqual(timer[f"gpu_p{percent}_ns"], exact_ns, delta=exact_ns / 100)
