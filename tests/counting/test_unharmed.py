"""What cannot be counted runs as it was, and counting leaves nothing behind that it should not."""

import re
from pathlib import Path

from answers import FOLDER, assembled, compile_glsl, shader
from counting_case import CountingTest, Counts, LesserDeviceTest
from vklap_test import driver, program

PIXELS = 16 * 16


def notes(counts):
    return {(counts.names[row.pipeline_id], row.stage): row.count_note for row in counts.shaders}


class LesserDevices(LesserDeviceTest):
    def setUp(self):
        self.kernel = shader("count.comp")
        self.vertex, self.fragment = shader("cover.vert"), shader("shade.frag")

    def play_on(self, lacks, device=""):
        return self.play(
            device,
            f"make c {self.kernel}",
            f"make g {self.vertex} {self.fragment}",
            "run c n=10",
            "run g size=3 n=10",
            env={"STAND_IN_DEVICE": lacks},
        )

    def check_uncounted(self, counts, note):
        stages = ("c", "comp"), ("g", "vert"), ("g", "frag")
        self.assertEqual(notes(counts), dict.fromkeys(stages, note))
        self.assertEqual(counts.tables, {})
        self.assertEqual(counts.stage("g", "frag").late_depth or 0, 0)

    def test_no_64_bit_integers_or_atomics(self):
        for counts in self.play_on("no_int64"):
            self.check_lines(counts.rows("c"), self.kernel)
            self.check_lines(counts.rows("g", "vert"), self.vertex)
            self.check_lines(counts.rows("g", "frag"), self.fragment, PIXELS)

    def test_no_buffer_addresses(self):
        for counts in self.play_on("no_addresses"):
            self.check_uncounted(counts, "no_support")

    def test_no_stores_in_graphics_stages(self):
        for counts in self.play_on("no_stores"):
            self.check_lines(counts.rows("c"), self.kernel)
            for stage in ("vert", "frag"):
                self.assertEqual(counts.stage("g", stage).count_note, "no_support")

    def test_a_driver_that_refuses_the_counting_version(self):
        for counts in self.play_on("needs_cache", "cache=cache"):
            self.check_uncounted(counts, "refused")

    def test_a_driver_that_refuses_to_link_counting_libraries(self):
        for counts in self.play(
            "libraries cache=cache",
            f"make v {self.vertex} flags=0x800 parts=3 + f {self.fragment} flags=0x800 parts=12",
            "make g with=v with=f",
            "run g size=3 n=10",
            env={"STAND_IN_DEVICE": "links_cached"},
        ):
            self.assertEqual({notes(counts)["g", stage] for stage in ("vert", "frag")}, {"refused"})
            self.assertEqual(counts.tables, {})

    def test_the_cache_gets_only_the_programs_own_code(self):
        cache = self.temporary_folder() / "cache"
        command = program("shader_player", f"cache={cache}", f"make c {self.kernel}", "run c n=10")
        env = {"STAND_IN_DEVICE": "says_code"}
        counted = self.launch(command, env=env, settings={"shaders": "count"})
        self.check_lines(Counts(counted.capture).rows("c"), self.kernel)
        calls = re.findall(r"^(?:module|pipeline) .*", counted.stderr, re.M)
        own = [f"module {Path(self.kernel.path).stat().st_size}", "pipeline cached"]
        self.assertEqual(calls[:2], own)
        self.assertEqual([call for call in calls[2:] if "pipeline" in call], ["pipeline uncached"])

        saved = cache.read_bytes()
        self.assertEqual(self.launch(command, layer=False).stdout, counted.stdout)
        cache.unlink()
        self.launch(command, layer=False)
        self.assertEqual(cache.read_bytes(), saved)


class Uncounted(CountingTest):
    def test_a_newer_instruction_spares_the_other_stages(self):
        if not driver().lavapipe:
            self.skipTest("only lavapipe is known to ignore an unreachable instruction")
        # Validation cannot read it either.
        fragment = shader("shade.frag")
        steps = f"make a {assembled('newer.vert.spvasm')} {fragment}", "run a size=3 n=10"
        command = program("shader_player", "", *steps)
        run = self.launch(command, settings={"shaders": "count"})
        self.assertEqual(run.stdout, self.launch(command, layer=False).stdout)
        counts = Counts(run.capture)
        self.assertEqual(notes(counts), {("a", "vert"): "unknown_code", ("a", "frag"): ""})
        self.check_lines(counts.rows("a", "frag"), fragment, PIXELS)

    def check_too_much(self, body, note, **settings):
        """The driver drops the body at once, as it hangs on a constant that is false."""
        source = self.temporary_folder() / "large.frag"
        source.write_text(
            "#version 450\nlayout(constant_id = 0) const bool wanted = false;\n"
            "layout(location = 0) out vec4 color;\nvoid main() { color = vec4(1);\n"
            f"for (int x = 0; x < 2; x++) if (wanted) {{ {body} }} }}"
        )
        vertex = shader("cover.vert")
        steps = f"make a {vertex} {compile_glsl(source)}", "run a size=3"
        for counts in self.play("", *steps, settings=settings):
            self.check_lines(counts.rows("a", "vert"), vertex)
            self.assertEqual(counts.stage("a", "frag").count_note, note)

    def test_more_lines_than_the_memory_limit_holds(self):
        self.check_too_much("x = 1;\n" * 25000, "memory_limit", shaders_limit_mb=1)

    def test_too_many_counters_for_its_ways_to_end(self):
        self.check_too_much("if (x == 5) discard;" * 300, "too_large")


class Privacy(CountingTest):
    def test_count_alone_stores_no_source(self):
        forms = {flag[1:]: shader("nested.comp", flags=(flag,)) for flag in ("-g", "-gVS")}
        secrets = (
            b"secret_helper",
            b"secret_variable",
            b"#version",
            bytes(FOLDER),
            b"\x03\x02#\x07",
        )
        for code in forms.values():
            self.assertTrue(all(secret in Path(code.path).read_bytes() for secret in secrets))
        steps = [f"make {name} {code}" for name, code in forms.items()]
        for counts in self.play("", *steps, *(f"run {name} n=10" for name in forms)):
            for name, code in forms.items():
                self.check_lines(counts.rows(name), code)
                self.assertEqual({row.function for row in counts.rows(name)}, {"main", ""})
            for file in counts.capture.folder.rglob("*"):
                stored = file.read_bytes() if file.is_file() else b""
                self.assertEqual([secret for secret in secrets if secret in stored], [], file)

    def test_nothing_is_counted_unless_asked(self):
        command = program("shader_player", "", f"make a {shader('count.comp')}", "run a n=10")
        for mode in ("off", "save"):
            capture = self.launch(command, settings={"shaders": mode}).capture
            self.assertFalse((capture.folder / "shader_counts.csv").exists())
            self.assertEqual(capture.facts["counts_state"], "")
            (row,) = [row for row in capture.table("shaders") if row.kind == "spirv"]
            self.assertEqual((row.counted_in, row.counted_as, row.count_note), ("", "", ""))
