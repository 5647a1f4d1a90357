"""The gate on a real driver, with five runs a side."""

import json
from functools import partial

from vklap_test import VKLAP, LayerTest, program

# On a software driver, short dispatches in one thread are the least often preempted.
FRAMES = 100
ITERATIONS = 400
ONE_THREAD = {"LP_NUM_THREADS": 0}


def work(frames=FRAMES, varied=ITERATIONS, variant=0):
    return program("workload", "work", frames, ITERATIONS, varied, variant)


class RealRunsTest(LayerTest):
    def alternate(self, base, new, frame="submit"):
        command = [VKLAP, "run", "--alternate", "--frame", frame, "-o", "out", *base, ":::", *new]
        return self.launch(command, layer=False, env=ONE_THREAD).folder / "out"

    def gate(self, output, *options, status=0):
        """The timers by name."""
        command = [VKLAP, "diff", output / "base", output / "new", "--fail-above", 10, *options]
        run = self.launch([*command, "--format", "json"], layer=False, status=status)
        return {timer["name"]: timer for timer in json.loads(run.stdout)["timers"]}

    def passes(self, output, per):
        self.gate(output, "--figure", "p50", "--per", per)

    def test_the_same_program_passes_at_any_length(self):
        for frames, frame in ((FRAMES, "submit"), (2 * FRAMES, "submit"), (2 * FRAMES, "auto")):
            with self.subTest(frames=frames, frame=frame):
                self.undisturbed(
                    partial(self.alternate, work(), work(frames), frame),
                    partial(self.passes, per="frame" if frame == "submit" else "call"),
                )

    def test_costs_are_per_frame_or_else_per_call(self):
        for frame, per in (("submit", "frame"), ("auto", "call")):
            varied = self.gate(self.alternate(work(8), work(16), frame), status=None)["varied"]
            self.assertEqual((varied["per"], varied["new_runs"], varied["new_count"]), (per, 5, 16))

    def test_three_times_the_work_fails_and_is_named(self):
        def fails(output):
            for figure in ("p50", "mean"):
                timers = self.gate(output, "--figure", figure, status=1)
                self.assertEqual(
                    (timers["varied"]["fails"], timers["steady"]["fails"]), (True, False)
                )

        self.undisturbed(partial(self.alternate, work(), work(varied=3 * ITERATIONS)), fails)

    def test_an_edited_unnamed_shader_is_its_old_self(self):
        output = self.alternate(work(4, variant=1), work(4, variant=2))
        timers = self.gate(output, status=None).values()
        self.assertEqual([timer["base_runs"] for timer in timers if timer["edited_from"]], [5])
        self.assertFalse({"added", "removed"} & {timer["verdict"] for timer in timers})
