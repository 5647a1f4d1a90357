"""Fragments that end early, and helper invocations."""

from answers import shader
from counting_case import CountingTest
from vklap_test import driver


class Fragments(CountingTest):
    def check_leaving(self, *macros, **options):
        self.check_builds("demote", "leave.frag", 16 * 16, size=3, macros=macros, **options)

    def test_discard(self):
        self.check_leaving("LEAVE=discard")

    def test_terminate(self):
        self.check_leaving("LEAVE=terminateInvocation", "EXTENDED", builds=["g"])

    def test_demote(self):
        self.check_leaving("LEAVE=demote", "EXTENDED", builds=["g", "optimised"], env="vulkan1.3")

    def test_helpers_in_spirv_1_6_and_the_vulkan_memory_model(self):
        # Mesa 22 crashes on 1.6's way to read gl_HelperInvocation, with no layer.
        env = "vulkan1.2" if driver().mesa == 22 else "vulkan1.3"
        shaders = {"new": shader("helpers.frag", env=env)}
        shaders["model"] = shader("helpers.frag", env=env, flags=("-g", "-DMODEL"))
        steps = [f"make {name} {shader('speck.vert')} {code}" for name, code in shaders.items()]
        steps += [f"run {name} size=3 n=10" for name in shaders]
        for counts in self.play("model", *steps):
            for name, code in shaders.items():
                self.check_lines(counts.rows(name, "frag"), code)

    def test_helpers_and_the_demoted_are_lanes_not_in_use(self):
        helpers, demoted = shader("helpers.frag"), shader("demoted.frag", env="vulkan1.3")
        for counts in self.play(
            "demote",
            f"make helpers {shader('speck.vert')} {helpers}",
            f"make demoted {shader('cover.vert')} {demoted}",
            "run helpers size=3 n=10",
            "run demoted size=3",
        ):
            self.check_lines(counts.rows("helpers", "frag"), helpers)
            self.check_lines(counts.rows("demoted", "frag"), demoted)
            (root,) = [row for row in counts.rows("demoted", "frag") if row.special_ops]
            self.assertGreaterEqual(root.lanes, 2 * root.executions)
