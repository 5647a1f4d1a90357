"""Counts follow the measuring window, and do not wrap."""

from answers import shader
from counting_case import CountingTest, Counts
from vklap_test import driver, program

# Each submit is a frame, and the player's own is frame 0. Frame N dispatches 2^N workgroups, so a
# total says just which frames were counted.
RUNS = [f"run a size={2**frame} n=10" for frame in range(1, 9)]


class Window(CountingTest):
    def check(self, steps, workgroups, **window):
        kernel = shader("count.comp")
        settings = {"frame": "submit"} | window
        for counts in self.play("timeline", f"make a {kernel}", *steps, settings=settings):
            self.assertEqual(counts.capture.timer(name="a").cs_invocations, 8 * workgroups)
            self.check_lines(counts.rows("a"), kernel, workgroups)

    def test_with_a_wait_after_each_frame(self):
        steps = [step for run in RUNS for step in (run, "wait")]
        self.check(steps, 8 + 16, skip_frames=3, frames=2)

    def test_with_every_frame_in_flight(self):
        steps = ["hold", *RUNS, "release"]
        self.check(steps, 8 + 16 + 32, skip_frames=3, frames=3)
        self.check(steps, 2 + 4, frames=3)
        self.check(steps, 128 + 256, skip_frames=7)

    def test_a_command_buffer_that_was_recorded_before_it(self):
        self.check(["run a n=10", *["again"] * 9], 4, skip_frames=3, frames=4)

    def test_a_pipeline_that_is_made_again_on_both_sides_of_each_edge(self):
        again = "destroy a", f"make a {shader('count.comp')}"
        steps = [step for run in RUNS for step in (run, *again)]
        self.check(steps, 8 + 16 + 32, skip_frames=3, frames=3)

    def test_frames_that_end_at_a_label(self):
        steps = [step for run in RUNS for step in (run, "wait")]
        self.check(steps, 16 + 32, frame="label:ran", skip_frames=3, frames=2)
        self.check(["hold", *RUNS, "release"], 16 + 32, frame="label:ran", skip_frames=3, frames=2)

    def test_an_edge_in_the_middle_of_a_submit_call_is_exact_or_owned_up_to(self):
        steps = f"make a {shader('count.comp')}", "run a n=10", "again size=8"
        for window in ({"skip_frames": 3}, {"frames": 3}, {"skip_frames": 3, "frames": 3}):
            settings = {"shaders": "count", "frame": "label:ran"} | window
            capture = self.launch(program("shader_player", "", *steps), settings=settings).capture
            exact = Counts(capture).invocations("a") == capture.timer(name="a").cs_invocations
            self.assertIn(capture.facts["counts_state"], ["window_edge", *["whole"] * exact])

    def test_a_program_that_never_destroys_its_device(self):
        steps = f"make a {shader('count.comp')}", "run a size=3 n=10", "exit"
        run = self.launch(program("shader_player", "", *steps), settings={"shaders": "count"})
        self.assertEqual(run.capture.facts["counts_state"], "whole")
        self.check_lines(Counts(run.capture).rows("a"), shader("count.comp"), 3)

    def test_a_window_that_never_opens(self):
        steps = f"make a {shader('count.comp')}", *RUNS
        for counts in self.play("", *steps, settings={"frame": "submit", "skip_frames": 100}):
            self.assertEqual(counts.invocations("a"), 0)


class Size(CountingTest):
    def test_counts_pass_32_bits(self):
        # Lavapipe ends any loop after 65,535 rounds.
        rounds, workgroups = 60000, 1119
        steps = f"make a {shader('long.comp')}", f"run a size={workgroups} n={rounds}"
        run = self.launch(program("shader_player", "", *steps), settings={"shaders": "count"})
        (row,) = [row for row in Counts(run.capture).rows("a") if row.integer_ops]
        self.assertGreater(row.executions, 2**32)
        self.assertEqual((row.executions, row.integer_ops), (64 * workgroups * rounds,) * 2)

    def test_counts_are_exact_at_a_drivers_loop_limit_or_say_that_they_are_not(self):
        rounds = 65534
        steps = f"make a {shader('count.comp')}", f"run a size=1 n={rounds}"
        run = self.launch(program("shader_player", "", *steps), settings={"shaders": "count"})
        if driver().lavapipe and driver().mesa == 22:
            self.assertEqual(run.capture.facts["counts_state"], "loop_limit")
        else:
            self.assertEqual(run.capture.facts["counts_state"], "whole")
            self.assertEqual(Counts(run.capture).costs("a")["flops"], 8 * rounds)

    def test_a_discard_in_a_long_loop_takes_none_of_its_rounds(self):
        rounds, pixels = 40000, 16 * 16
        steps = f"make a {shader('cover.vert')} {shader('march.frag')}", f"run a size=3 n={rounds}"
        for counts in self.play("", *steps):
            # A sum and a negation in each round, and one quotient.
            self.assertEqual(counts.costs("a", "frag")["flops"], pixels * (2 * rounds + 1))
