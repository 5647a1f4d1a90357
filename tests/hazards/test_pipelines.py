"""However a pipeline is made, its work is credited to it."""

from hazard_case import HazardTest, Timer, radv_null_device
from vklap_test import driver, program

COMPILE_REQUIRED = "1000297000"
DRAWN = {"pass": Timer(1, 2), "pass/e": Timer(1, 2)}
SHADER_OBJECTS = {
    "pass": Timer(1, 11),
    "pass/d": Timer(2, 2),
    "pass/v+f": Timer(1, 2),
    "pass/v+g": Timer(1, 3),
    "pass/v": Timer(1, 4),
    "k": Timer(2, workgroups=2),
    "c": Timer(1, workgroups=2),
}


def row_of(capture, name):
    (row,) = (row for row in capture.pipelines if row.name == name)
    return row


class IgnoredState(HazardTest):
    """Validation 1.3 follows some of these pointers, so it is left out."""

    def test_state_that_the_attachments_or_stages_do_not_need(self):
        for words in ("", "dynamic", "overridden"):
            self.check(f"pipelines ignored_state {words}", DRAWN, validation=False)

    def test_state_after_a_discard(self):
        for capture in self.check("pipelines ignored_state discard", DRAWN, validation=False):
            self.assertIsNone(capture.timer("pass/e").fs_invocations)

    def test_state_of_other_libraries(self):
        self.check("pipelines linked garbage", DRAWN, validation=False)


class Pipelines(HazardTest):
    def check_linked(self, words):
        # Validation 1.3 wants blend state in libraries that ignore it.
        alarms = ("VUID-VkGraphicsPipelineCreateInfo-renderPass-06054",)
        for capture in self.check(f"pipelines linked {words}", DRAWN, false_alarms=alarms):
            row = row_of(capture, "e")
            self.assertEqual((row.kind, row.stages), ("graphics", "vert+frag"))
            stages = [row.stages for row in capture.pipelines if row.kind == "library"]
            self.assertEqual(stages, ["", "vert", "frag", ""])

    def test_libraries(self):
        self.check_linked("")
        self.check_linked("dynamic")

    def test_libraries_by_flags2(self):
        if driver().headers < 260:
            self.skipTest("the headers lack VK_KHR_maintenance5")
        self.check_linked("flags2")

    def test_inline_code_and_a_module_that_is_gone(self):
        expected = dict.fromkeys(("inline", "module"), Timer(1, workgroups=2))
        for capture in self.check("pipelines inline_code", expected):
            hashes = {row_of(capture, name).hash for name in ("k", "inline", "module")}
            self.assertEqual(len(hashes), 1)

    def test_a_compile_that_may_fail(self):
        for words in ("", "early"):
            alone = self.launch(program("hazard_pipelines", "compile_required", words), layer=False)
            made = [line[5:] for line in alone.stdout.splitlines() if line.startswith("made ")]
            expected = dict.fromkeys(made, Timer(1, workgroups=2))
            for capture in self.check(f"pipelines compile_required {words}", expected):
                self.assertEqual([row.name for row in capture.pipelines], ["k", "d", *made])

    def test_what_was_compiled_is_found_in_the_cache_by_module_and_identifier(self):
        command, env = program("hazard_pipelines", "cached"), radv_null_device()
        alone = self.launch(command, layer=False, env=env)
        self.assertEqual(alone.stdout.split(), [COMPILE_REQUIRED, "0", "0", "0"])
        for capture in self.profile(command, baseline=alone, env=env):
            self.assertEqual(sum(row.compiles for row in capture.pipelines), 3)
            self.assertEqual(len({row.hash for row in capture.pipelines}), 1)

    def test_deferred_operation(self):
        command = program("hazard_pipelines", "deferred")
        alone = self.launch(command, layer=False)
        for capture in self.profile(command, baseline=alone):
            row = row_of(capture, "e")
            self.assertEqual((row.kind, row.stages), ("ray_tracing", "rgen"))
            self.assertEqual(row.note, "deferred" if alone.stdout == "deferred\n" else "")

    def test_late_names_and_reused_handles(self):
        expected = {str(number): Timer(1, workgroups=number) for number in range(1, 6)}
        self.check("pipelines reused_handles", expected)

    def test_rebuilt_and_named_after_it_was_recorded(self):
        counts = {"1": 3, "2": 2, "3": 2}
        expected = {name: Timer(n, workgroups=n * int(name)) for name, n in counts.items()}
        for capture in self.check("pipelines rebuilt", expected):
            self.assertEqual({name: row_of(capture, name).compiles for name in counts}, counts)


class ShaderObjects(HazardTest):
    def check_objects(self, words, expected):
        for capture in self.check(f"shader_objects objects {words}", expected):
            row = row_of(capture, "v+g")
            self.assertEqual((row.kind, row.stages), ("shader_set", "vert+frag"))
            self.assertIsNone(capture.timer(name="v").fs_invocations)

    def test_binds_are_followed_stage_by_stage(self):
        self.check_objects("", SHADER_OBJECTS)

    def test_binary_shaders(self):
        # Its workgroup size is unknown, and it follows draws.
        uncounted = {"c": Timer(1, note="driver_quirk")} if driver().lavapipe else {}
        self.check_objects("binary", SHADER_OBJECTS | uncounted)

    def test_vulkan_1_4(self):
        self.check("shader_objects version_1_4", {"k": Timer(1, workgroups=2)})
