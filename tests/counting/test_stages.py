"""Every stage is counted, and counting keeps the early depth test where it can."""

import shutil

from answers import shader
from counting_case import CountingTest, Counts
from vklap_test import SANITIZE, driver

PIXELS = 16 * 16
CUBE_VERTICES = 36


class Stages(CountingTest):
    def test_vertex_tessellation_geometry_and_fragment(self):
        names = ("cover.vert", "patch.tesc", "patch.tese", "twice.geom", "shade.frag")
        shaders = {name.split(".")[1]: shader(name) for name in names}
        files = " ".join(map(str, shaders.values()))
        for counts in self.play("stages", f"make a {files}", "run a size=3 n=10"):
            for number, (stage, code) in enumerate(shaders.items(), 1):
                self.assertEqual(counts.stage("a", stage).counted_as, number)
                times = 2 * PIXELS if stage == "frag" else 1
                self.check_lines(counts.rows("a", stage), code, times)

    def test_task_and_mesh(self):
        task, mesh = (shader(name, env="vulkan1.2") for name in ("spawn.task", "cover.mesh"))
        fragment = shader("shade.frag")
        for counts in self.play(
            "mesh",
            f"make both {task} {mesh} {fragment}",
            f"make alone {mesh} {fragment}",
            "run both size=3 n=10",
            "run alone size=5 n=10",
        ):
            self.check_lines(counts.rows("both", "task"), task, 3)
            for name, workgroups in (("both", 3 * 2), ("alone", 5)):
                self.check_lines(counts.rows(name, "mesh"), mesh, workgroups)
                self.check_lines(counts.rows(name, "frag"), fragment, workgroups * PIXELS)

    def test_vkcube_which_asks_for_vulkan_1_0(self):
        if SANITIZE or not shutil.which("vkcube"):
            self.skipTest("vkcube needs the system's own libraries")
        options = {"env": self.display(), "allowed": None}
        for validation, window, frames in (
            (False, {}, 20),
            (True, {"skip_frames": 5, "frames": 7}, 7),
        ):
            command = [shutil.which("vkcube"), "--c", 20]
            alone = self.launch(command, layer=False, validation=validation, **options)
            settings = {"shaders": "count"} | window
            run = self.launch(command, validation=validation, settings=settings, **options)
            self.assertEqual((run.stdout, run.validation_ids), (alone.stdout, alone.validation_ids))
            self.assertEqual(run.capture.facts["counts_state"], "whole")
            counts, (cube,) = Counts(run.capture), run.capture.pipelines
            self.assertEqual(counts.invocations(cube.name, "vert"), CUBE_VERTICES * frames)
            fragments = counts.invocations(cube.name, "frag")
            self.assertGreater(fragments, 0)
            self.assertEqual(counts.costs(cube.name, "frag")["image_reads"], fragments)


class EarlyDepth(CountingTest):
    """Three triangles, front to back. The first has a hole, if the shader can make one."""

    def draw(self, device, pipelines):
        """`pipelines` is {name: (macros of late.frag, words)}. Gives {name: (fragments, late)}."""
        steps = []
        for name, (macros, words) in pipelines.items():
            code = shader("late.frag", flags=tuple(f"-D{macro}" for macro in macros.split()))
            steps += [f"make {name} {shader('cover.vert')} {code} depth {words}"]
            steps += [f"run {name} size=9"]
        for counts in self.play(device, *steps):
            yield {
                name: (counts.invocations(name, "frag"), counts.stage(name, "frag").late_depth)
                for name in pipelines
            }

    def test_hidden_fragments_are_not_counted(self):
        for found in self.draw("", {"plain": ("", ""), "asked": ("EARLY DISCARD", "")}):
            self.assertEqual(found, {"plain": (PIXELS, 0), "asked": (PIXELS, 0)})

    def test_the_test_stays_late_where_it_could_change_the_picture(self):
        pipelines = {"discard": ("DISCARD", ""), "mask": ("MASK", ""), "alpha": ("", "coverage")}
        # Mesa 22 overlooks writes through addresses, and runs only what shows through the hole.
        overlooks = driver().lavapipe and driver().mesa == 22
        fragments = PIXELS + PIXELS // 2 if overlooks else 3 * PIXELS
        for found in self.draw("", pipelines):
            self.assertEqual(found, dict.fromkeys(pipelines, (fragments, 1)))

    def test_alpha_to_coverage_from_a_command_or_another_library(self):
        vertex, fragment = shader("cover.vert"), shader("late.frag")
        library = "depth flags=0x800 parts"
        for counts in self.play(
            "libraries dynamic",
            f"make whole {vertex} {fragment} depth dynamic",
            f"make v {vertex} {library}=3",
            f"make silent {fragment} {library}=4 no_samples + off {fragment},0=1 {library}=4",
            f"make on {library}=8 coverage + commanded {library}=8 dynamic",
            "make a with=v with=silent with=on",
            "make b with=v with=off with=commanded",
            "run whole size=9 dynamic",
            "run a size=9",
            "run b size=9 dynamic",
        ):
            late = {name: counts.stage(name, "frag").late_depth for name in ("whole", "a", "b")}
            self.assertEqual(late, {"whole": 1, "a": 1, "b": 1})

    def test_counting_is_not_blamed_for_a_test_that_was_late_anyway(self):
        pipelines = {"depth": ("DEPTH", ""), "store": ("STORE", "")}
        for found in self.draw("stores", pipelines):
            self.assertEqual(found, dict.fromkeys(pipelines, (3 * PIXELS, 0)))
