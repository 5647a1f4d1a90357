"""The gate on a real driver, with five runs a side."""

import json

from vklap_test import VKLAP, Capture, LayerTest, program

# On a software driver, short dispatches in one thread are the least often preempted.
FRAMES = 300
ITERATIONS = 400
ONE_THREAD = {"LP_NUM_THREADS": 0}

# A shared machine's speed can move by half between runs, and five of those prove nothing. Runs
# within this factor of each other have a deviation of at most 10%, so the interval reaches at most
# 18% from the estimate: +50% must fail the gate at +10%.
STEADY_SPREAD = 1.2
ATTEMPTS = 6


def work(frames=FRAMES, varied=ITERATIONS, variant=0):
    return program("workload", "work", frames, ITERATIONS, varied, variant)


def widest_spread(output, figure):
    """The slowest run over the fastest, for the kernel and side on which they differ most."""
    spreads = []
    for side in ("base", "new"):
        runs = [Capture(folder) for folder in (output / side).iterdir()]
        for path in ("step/steady", "step/varied"):
            times_ns = [run.timer(path)[f"gpu_{figure}_ns"] for run in runs]
            spreads.append(max(times_ns) / min(times_ns))
    return max(spreads)


class RealRunsTest(LayerTest):
    def alternate(self, base, new, frame="submit"):
        command = [VKLAP, "run", "--alternate", "--frame", frame, "-o", "out", *base, ":::", *new]
        return self.launch(command, layer=False, env=ONE_THREAD).folder / "out"

    def steady_runs(self, base, new, figure="mean", frame="submit"):
        """Runs are taken again for their spread alone, never for the gate's answer."""
        spreads = []
        for _ in range(ATTEMPTS):
            output = self.alternate(base, new, frame)
            spreads.append(widest_spread(output, figure))
            if spreads[-1] <= STEADY_SPREAD:
                return output
        self.skipTest(f"equal runs differed {min(spreads):.2f}-fold or more, as on a busy machine")

    def gate(self, output, *options, status=0):
        """The timers by name."""
        command = [VKLAP, "diff", output / "base", output / "new", "--fail-above", 10, *options]
        run = self.launch([*command, "--format", "json"], layer=False, status=status)
        return {timer["name"]: timer for timer in json.loads(run.stdout)["timers"]}

    def test_the_same_program_passes(self):
        self.assertEqual(self.gate(self.steady_runs(work(), work()))["varied"]["new_runs"], 5)

    def test_twice_the_frames_pass(self):
        for frame, per in (("submit", "frame"), ("auto", "call")):
            with self.subTest(frame):
                output = self.steady_runs(work(), work(2 * FRAMES), frame=frame)
                varied = self.gate(output)["varied"]
                self.assertEqual((varied["per"], varied["new_count"]), (per, 2 * FRAMES))

    def test_costs_are_per_frame_or_else_per_call(self):
        for frame, per in (("submit", "frame"), ("auto", "call")):
            varied = self.gate(self.alternate(work(8), work(16), frame), status=None)["varied"]
            self.assertEqual((varied["per"], varied["new_runs"], varied["new_count"]), (per, 5, 16))

    def test_half_as_much_work_again_fails_and_is_named(self):
        for figure in ("p50", "mean"):
            with self.subTest(figure):
                output = self.steady_runs(work(), work(varied=ITERATIONS * 3 // 2), figure)
                timers = self.gate(output, "--figure", figure, status=1)
                self.assertTrue(timers["varied"]["fails"])
                self.assertFalse(timers["steady"]["fails"])

    def test_an_edited_unnamed_shader_is_its_old_self(self):
        output = self.alternate(work(4, variant=1), work(4, variant=2))
        timers = self.gate(output, status=None).values()
        self.assertEqual([timer["base_runs"] for timer in timers if timer["edited_from"]], [5])
        self.assertFalse({"added", "removed"} & {timer["verdict"] for timer in timers})
