"""This build's programs, under the layer of a build whose Vulkan headers are 1.3.239."""

import os
from pathlib import Path

from hazard_case import WORKGROUP_SIZE, HazardTest, Timer
from test_newer import ADDRESS_COMMANDS
from test_pipelines import DRAWN, SHADER_OBJECTS
from test_queries import GENERATED
from vklap_test import program
from vklap_test.environment import SYSTEM_DATA


class OlderHeaders(HazardTest):
    def setUp(self):
        if not os.environ.get("VKLAP_TEST_OLD_BUILD"):
            self.skipTest("VKLAP_TEST_OLD_BUILD is not set")
        share = Path(os.environ["VKLAP_TEST_OLD_BUILD"]).resolve() / "share"
        self.old_layer = {"XDG_DATA_DIRS": f"{share}:{SYSTEM_DATA}"}

    def check(self, command, expected, **options):
        captures = super().check(command, expected, env=self.old_layer, **options)
        self.assertEqual(captures[0].facts["vulkan_headers"], "1.3.239")
        return captures

    def test_newer_ways_to_set_state_cost_nothing(self):
        self.check("shader_objects version_1_4", {"k": Timer(1, workgroups=2)})

    def test_shader_objects(self):
        self.check("shader_objects objects", SHADER_OBJECTS)

    def test_flags2(self):
        for capture in self.check("pipelines linked flags2", DRAWN):
            self.assertEqual(sum(row.kind == "library" for row in capture.pipelines), 4)

    def test_second_way_to_end_rendering(self):
        expected = {"pass": Timer(1, 1), "pass/d": Timer(1, 1), "k": Timer(1, workgroups=1)}
        self.check("passes end_rendering2", expected)

    def test_draws_and_nested_secondaries_in_one_pass(self):
        self.check("buffers inline_and_secondaries", {"pass": Timer(1, 15), "pass/d": Timer(4, 15)})

    def test_generated_commands(self):
        self.check("generated between", GENERATED)

    def test_address_commands(self):
        self.check("newer addresses", ADDRESS_COMMANDS, validation=False)

    def test_features_behind_newer_structures(self):
        command = program("hazard_creation", "chained", "newer")
        for capture in self.profile(command, env=self.old_layer, settings={"statistics": "on"}):
            self.assertEqual(capture.timer(kind="pipeline").cs_invocations, 2 * WORKGROUP_SIZE)

    def test_pipelines_have_the_same_hashes(self):
        for command in ("shader_objects objects", "pipelines linked flags2"):
            name, *words = command.split()
            hashes = [
                [
                    row.hash
                    for row in self.launch(
                        program(f"hazard_{name}", *words), env=env
                    ).capture.pipelines
                ]
                for env in ({}, self.old_layer)
            ]
            self.assertTrue(hashes[0])
            self.assertEqual(*hashes)
