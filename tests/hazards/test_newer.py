"""Commands that are newer than the layer. newer.c explains the scripts.

Validation is beneath the layer that offers them, and so sees the real commands among our queries.
"""

from hazard_case import HazardTest, StandInTest, Timer
from vklap_test import program

NEWER, NAME, NO_STAMP = "newer_vulkan", "(newer command)", "no_legal_timestamp"
KERNEL, DRAW = Timer(1, workgroups=1), Timer(1, 1)

ADDRESS_COMMANDS = {
    "vkCmdFillMemoryKHR": Timer(1),
    "skipped": Timer(1, workgroups=0),
    "skipped/k": Timer(1, workgroups=0, note="conditional"),
    "k": Timer(1, workgroups=5, note="indirect"),
}


def untimed(count, *notes, **counts):
    return Timer(count, note=" ".join([NO_STAMP, *notes]), untimed=count, **counts)


class AddressCommands(HazardTest):
    def test_they_are_measured_like_any_other(self):
        """Validation 1.4.341 does not know the extension."""
        self.check("newer addresses", ADDRESS_COMMANDS, validation=False)


class NewerCommands(StandInTest):
    def check_script(self, letters, expected):
        return self.check(f"newer script {letters}", expected)

    def test_a_look_up_costs_nothing(self):
        expected = {"k": KERNEL, "pass": Timer(1, 2), "pass/d": Timer(1, 2)}
        for capture in self.check_script("l/kbdde", expected):
            self.assertEqual(capture.unmeasured, {})

    def test_every_argument_and_the_result_are_passed_on(self):
        printed = (
            "1 2.5 abcdef0000000003 4.5 five 6.5 7 8.5 abcdef0000000009 10.5 -11 12.5 "
            "abcdef000000000d 14.5 15 16.5 abcdef0000000011 18.5 19 20.5 abcdef0000000015"
        )
        for source in ("device", "instance"):
            run = self.launch(program("hazard_newer", "arguments", source))
            self.assertEqual(run.stdout.splitlines()[0], printed)
            self.assertEqual(run.capture.timer(NAME).count, 1)

    def test_work_has_a_timer_of_its_own(self):
        newer = Timer(1, note=NEWER)
        expected = {"k": Timer(2, workgroups=2), NAME: Timer(2, note=NEWER), f"pass/{NAME}": newer}
        expected |= {"pass": Timer(1, 2, note=NEWER), "pass/d": Timer(2, 2)}
        self.check_script("KkKkbdDde", expected)

    def test_a_bind_costs_the_pipelines_name_until_the_next(self):
        run = self.launch(program("hazard_newer", "script", "kPk"), validation=True)
        rows = {(row.count, row.note) for row in run.capture.find(kind="pipeline")}
        self.assertEqual(rows, {(2, ""), (1, "unknown_pipeline")})
        self.assertEqual(run.capture.timer("k").timed_count, 2)

    def test_a_condition_is_no_scope(self):
        self.check_script("Ck", {"k": Timer(2, workgroups=1, note="conditional")})

    def test_a_scope_costs_only_the_rest_of_its_buffer(self):
        expected = {"k": Timer(2, workgroups=2), NAME: untimed(2, NEWER), "d": untimed(1)}
        self.check_script("kBdE/k", expected)

    def test_a_scope_in_a_secondary_also_costs_the_rest_of_its_primary(self):
        expected = {"k": Timer(2, workgroups=2), NAME: untimed(2, NEWER), "d": untimed(1)}
        expected |= {"pass": untimed(1), "pass/d": untimed(1)}
        self.check_script("k(BdE)bde/k", expected)

    def test_a_pass_that_a_newer_command_ends_stays_in_its_buffer(self):
        expected = {"pass": untimed(1, NEWER, triangles=1), "pass/d": DRAW, "k": KERNEL}
        self.check_script("bdE/k", expected | {f"pass/{NAME}": untimed(1, NEWER)})

    def check_valid(self, letters, draws, timed_kernels):
        command = program("hazard_newer", "script", letters)
        for detail in ("pass", "draw", "pipeline"):
            for capture in self.profile(command, settings={"detail": detail}):
                self.assertEqual((capture.queue.draws, capture.queue.timed_count), (draws, 1))
        self.assertEqual(capture.timer("k").timed_count, timed_kernels)

    def test_the_first_command_resumes_a_pass(self):
        self.check_valid("ksde/RdE/k", 2, 2)
        self.check_valid("ksde/(Rde)/k", 2, 2)

    def test_the_last_command_suspends_a_pass(self):
        self.check_valid("kSdE/rde/k", 2, 2)
        self.check_valid("k(SdE)/rde/k", 2, 2)

    def test_a_buffer_with_queries_and_a_scope_runs_twice_in_a_batch(self):
        self.check_valid("kBdE*k", 2, 3)

    def test_past_the_last_thunk_buffers_are_timed_from_outside(self):
        for capture in self.profile(program("hazard_newer", "script", "kL/Sde/RdEK")):
            self.assertEqual((capture.queue.timed_count, capture.timer("k").timed_count), (1, 1))
            self.assertIn("out_of_resources", capture.queue.notes)
