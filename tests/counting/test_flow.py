"""Loops, calls and branches get the counts that arithmetic gives."""

from answers import shader
from counting_case import CountingTest

SPIRV_VERSIONS = [f"spirv1.{minor}" for minor in range(7)]


class Flow(CountingTest):
    def test_loops_calls_switches_and_returns(self):
        self.check_builds("", "flow.comp", 16, size=2)

    def test_barriers_in_a_ragged_workgroup(self):
        self.check_builds("", "ragged.comp", 39, size=3)

    def test_loops_that_lanes_leave_in_different_rounds(self):
        self.check_builds("", "uneven.comp", 16, size=2, builds=["g"])

    def test_each_version_of_spirv(self):
        shaders = {version: shader("count.comp", env=version) for version in SPIRV_VERSIONS}
        steps = [f"make {version} {code}" for version, code in shaders.items()]
        for counts in self.play("", *steps, *(f"run {version} n=10" for version in shaders)):
            for version, code in shaders.items():
                self.check_lines(counts.rows(version), code)

    def test_each_version_of_vulkan(self):
        for minor in range(3):
            code = shader("count.comp", env=f"vulkan1.{minor}")
            for counts in self.play(f"vulkan=1.{minor}", f"make a {code}", "run a n=10"):
                self.check_lines(counts.rows("a"), code)

    def test_lines_of_an_included_file(self):
        forms = {flag[1:]: shader("includes.comp", flags=(flag,)) for flag in ("-g", "-gVS")}
        steps = [f"make {name} {code}" for name, code in forms.items()]
        for counts in self.play("", *steps, *(f"run {name}" for name in forms)):
            for name in forms:
                found = {(row.file, row.line): row.flops for row in counts.rows(name) if row.flops}
                self.assertEqual(found, {("includes.comp", 8): 1, ("square.glsl", 3): 2}, name)

    def test_blocks_name_their_loops_and_functions(self):
        code = shader("nested.comp")
        for counts in self.play("", f"make a {code}", "run a n=10", settings={"shaders": "both"}):
            rows = counts.rows("a")
            self.check_lines(rows, code)
            runs = {row.block: row.executions for row in rows} | {"": None}
            (helper,) = [row for row in rows if row.flops]
            (cosine,) = [row for row in rows if row.special_ops]
            (store,) = [row for row in rows if row.buffer_write_bytes]
            # A loop's first block runs once more than its body.
            self.assertEqual(
                [(runs[row.loop], runs[row.outer_loop]) for row in (helper, cosine, store)],
                [(8 * 10 * 11, 8 * 11), (8 * 11, None), (None, None)],
            )
            self.assertRegex(helper.function, "^secret_helper")
            self.assertEqual((cosine.function, store.function), ("main", "main"))
            self.assertNotEqual(helper.function_id, store.function_id)
