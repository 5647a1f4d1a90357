"""The program's own queries keep their results, and ours go only where they are legal."""

from hazard_case import HazardTest, Timer
from vklap_test import driver

TAKEN = "program_query"

EXECUTE, UNCOUNTED = "vkCmdExecuteGeneratedCommandsEXT", "generated_commands"
GENERATED = {
    "k": Timer(2, workgroups=3),
    EXECUTE: Timer(1, note=UNCOUNTED),
    "pass": Timer(1, 3, note=UNCOUNTED),
    "pass/d": Timer(2, 3),
    f"pass/{EXECUTE}": Timer(1, note=UNCOUNTED),
}


class ProgramsQueries(HazardTest):
    def check_statistics(self, words):
        expected = {
            "pass": Timer(1, 5, note=TAKEN),
            "pass/d": Timer(1, 5, note=TAKEN),
            "k": Timer(1, workgroups=3),
        }
        expected["queried"] = Timer(1, workgroups=2, note=TAKEN)
        expected["queried/k"] = Timer(1, workgroups=2)
        expected["queried/pass"] = expected["queried/pass/d"] = Timer(1, note=TAKEN)
        self.check(f"queries statistics {words}", expected)
        self.assertIn("invocations 128\nvertices 6\n", self.alone.stdout)

    def test_statistics(self):
        self.check_statistics("")

    def test_indexed_statistics(self):
        self.check_statistics("indexed")

    def test_occlusion_and_timestamps(self):
        inner = Timer(1, 4)
        expected = {"pass": Timer(1, 7), "pass/d": Timer(1, 3), "pass/cut": inner}
        self.check("queries occlusion_and_timestamps", expected | {"pass/cut/d": inner})
        self.assertIn(f"samples {6 * 64 * 64}\n", self.alone.stdout)

    def test_secondary_that_inherits_statistics(self):
        inner = Timer(1, workgroups=2)
        expected = {"k": Timer(1, workgroups=1), "inherited": inner, "inherited/k": inner}
        self.check("queries inherited", expected)


class KindsOfWork(HazardTest):
    def check_mesh(self, words, **options):
        expected = {
            "pass": Timer(1, 3),
            "pass/d": Timer(3, 3),
            "pass/m": Timer(3),
            "k": Timer(1, workgroups=1),
        }
        for capture in self.check(f"queries mesh {words}", expected, **options):
            self.assertEqual(capture.timer("pass/m").mesh_invocations, 3 * 2 * 3)
            self.assertIsNone(capture.timer("pass/m").task_invocations)
            self.assertIsNone(capture.timer("pass/d").mesh_invocations)

    def test_mesh_and_classic_draws(self):
        self.check_mesh("")

    def test_mesh_pipeline_with_garbage_for_vertex_input(self):
        self.check_mesh("garbage", validation=False)

    def test_generated_commands(self):
        self.check("generated between", GENERATED)


class EarlyState(HazardTest):
    """constants.c explains the scripts."""

    def check_script(self, letters):
        count = letters.count("k")
        expected = {"k": Timer(count, workgroups=count)}
        if "d" in letters:
            expected |= {"pass": Timer(1, 1), "pass/d": Timer(1, 1)}
        if "e" in letters:
            expected["pass"] = Timer(1)
        self.check(f"constants script {letters}", expected)

    def test_push_constants(self):
        self.check_script("kpk|pgk|gpk")

    def test_draw_with_no_compute_pipeline(self):
        self.check_script("pcd|k")

    def test_pass_that_only_clears(self):
        self.check_script("pke")

    def test_uniform_buffers(self):
        self.check_script("ck|uk")

    def test_pushed_descriptors(self):
        self.check_script("tk")

    def test_in_and_around_secondaries(self):
        self.check_script("{pk}|p{k}|{p}k|{u}k|{p}{k}")

    def test_indirect_dispatch_is_counted_by_a_query(self):
        expected = {"k": Timer(3, workgroups=3, note="indirect")}
        self.check("constants script i|ci|{c}i", expected)

    def test_vertex_stride_survives_a_dispatch(self):
        self.check_script("vkd")

    def test_indirect_dispatch_amid_graphics_state_is_not_counted_on_lavapipe(self):
        harmless = Timer(1, workgroups=1, note="indirect")
        kernel = Timer(1, note="driver_quirk indirect") if driver().lavapipe else harmless
        drawn = {"pass": Timer(1, triangles=1), "pass/d": Timer(1, triangles=1)}
        self.check("constants script vid", {"k": kernel} | drawn)
        for letters in ("gi", "pi", "ui", "ti", "{i}", "{g}i", "{p}i"):
            self.check(f"constants script {letters}", {"k": kernel})

    def test_secondary_recorded_before_there_were_any(self):
        self.check("constants early_secondary", {"k": Timer(1, workgroups=1)})
