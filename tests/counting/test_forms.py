"""Each way to make a pipeline or a shader object."""

import shutil

from answers import linked, shader
from counting_case import CountingTest, Counts
from vklap_test import program

PIXELS = 16 * 16
ALLOW_DERIVATIVES, DERIVATIVE, LIBRARY = 0x2, 0x4, 0x800
OPTIMISE_LINK, RETAIN_FOR_LINK = 0x400, 0x800000
INPUT, VERTEX, FRAGMENT, OUTPUT = 1, 2, 4, 8
LINK_STAGE = 1


def renamed(name, entry):
    flags = ("-g", "-e", entry, "--source-entrypoint", "main")
    return shader(name, env="vulkan1.2", flags=flags)


class FormsTest(CountingTest):
    def setUp(self):
        self.kernel = shader("count.comp")
        self.vertex, self.fragment = shader("cover.vert"), shader("shade.frag")
        self.graphics = f"{self.vertex} {self.fragment}"

    def check_workgroups(self, counts, **expected):
        for name, workgroups in expected.items():
            self.check_lines(counts.rows(name), self.kernel, workgroups)

    def check_triangles(self, counts, **expected):
        for name, triangles in expected.items():
            self.check_lines(counts.rows(name, "vert"), self.vertex, triangles)
            self.check_lines(counts.rows(name, "frag"), self.fragment, triangles * PIXELS)


class Pipelines(FormsTest):
    def test_several_entry_points_in_a_module(self):
        names = {"cs": "count.comp", "loops": "nested.comp", "vs": "cover.vert", "fs": "shade.frag"}
        parts = {entry: renamed(name, entry) for entry, name in names.items()}
        module = linked("comp", *parts.values())
        vertex, fragment = (shutil.copy(module, module.with_suffix(s)) for s in (".vert", ".frag"))
        for counts in self.play(
            "",
            f"make cs {module},cs + loops {module},loops",
            f"make both {vertex},vs {fragment},fs",
            "run cs size=3 n=10",
            "run loops n=10",
            "run both size=6 n=10",
        ):
            self.check_workgroups(counts, cs=3)
            # Debian's spirv-link puts every line in the first module's file.
            self.check_totals(counts.rows("loops"), parts["loops"])
            self.check_totals(counts.rows("both", "vert"), parts["vs"], 2)
            self.check_totals(counts.rows("both", "frag"), parts["fs"], 2 * PIXELS)
            self.assertEqual(counts.rows("loops")[0].function, "loops")

    def test_inline_modules(self):
        for counts in self.play(
            "libraries",
            f"make a {self.kernel} inline",
            f"make b {self.graphics} inline",
            "run a size=2 n=10",
            "run b size=3 n=10",
        ):
            self.check_workgroups(counts, a=2)
            self.check_triangles(counts, b=1)

    def test_an_identifier_misses_so_that_the_program_sends_its_code(self):
        steps = f"make a {self.kernel} identifier_first", "run a size=2 n=10"
        run = self.launch(program("shader_player", "", *steps), settings={"shaders": "count"})
        self.check_workgroups(Counts(run.capture), a=2)

    def test_derivatives_and_feedback_with_several_pipelines_in_a_call(self):
        def family(prefix, files):
            yield (
                f"make {prefix}1 {files},0=1 flags={ALLOW_DERIVATIVES} feedback"
                f"+ {prefix}2 {files},0=2 flags={DERIVATIVE} + {prefix}3 {files},0=3 feedback"
            )
            yield f"make {prefix}4 {files},0=4 flags={DERIVATIVE} base={prefix}1"

        steps = [*family("c", self.kernel), *family("g", self.graphics)]
        for n in (1, 2, 4):
            steps += [f"run c{n} size={n} n=10", f"run g{n} size={3 * n} n=10"]
        for counts in self.play("", *steps):
            self.check_workgroups(counts, c1=1, c2=2, c4=4)
            self.check_triangles(counts, g1=1, g2=2, g4=4)
            self.assertEqual((counts.rows("c3"), counts.rows("g3", "vert")), ([], []))

    def test_pipelines_with_the_same_code_are_counted_apart(self):
        steps = [f"make {name} {self.kernel}" for name in "ab"]
        for counts in self.play("", *steps, "run a size=2 n=10", "run b size=5 n=10"):
            self.check_workgroups(counts, a=2, b=5)

    def test_counts_add_up_when_a_pipeline_is_made_again(self):
        steps = []
        for size in (1, 2, 4):
            for name, constant in (("a", 1), ("b", 2)):
                steps += [f"make {name} {self.kernel},0={constant}"]
                steps += [f"run {name} size={size * constant} n=10", f"destroy {name}"]
        for counts in self.play("", *steps):
            self.check_workgroups(counts, a=7, b=14)


class Libraries(FormsTest):
    def link(self, *steps, flags=0):
        """Runs the steps with the libraries v, f1 and f2, and the interfaces i and o."""
        library = f"flags={LIBRARY | flags} parts"
        libraries = (
            f"make i {library}={INPUT} + o {library}={OUTPUT}",
            f"make v {self.vertex} {library}={VERTEX}",
            f"make f1 {self.fragment},0=1 {library}={FRAGMENT}",
            f"make f2 {self.fragment},0=2 {library}={FRAGMENT} inline",
        )
        return self.play("libraries", *libraries, *steps)

    def check_sharing(self, library_flags, link_flags):
        for counts in self.link(
            f"make a with=i with=v with=f1 with=o flags={link_flags}",
            f"make b with=i with=v with=f2 with=o flags={link_flags}",
            "run a size=3 n=10",
            "run b size=6 n=10",
            flags=library_flags,
        ):
            for name, library, triangles in (("a", "f1", 1), ("b", "f2", 2)):
                self.check_lines(counts.rows(name, "vert"), self.vertex, 1 + 2)
                self.check_lines(counts.rows(name, "frag"), self.fragment, triangles * PIXELS)
                self.assertEqual(counts.names[counts.stage(name, "vert").counted_in], "v")
                self.assertEqual(counts.names[counts.stage(name, "frag").counted_in], library)

    def test_pipelines_share_the_counts_of_their_library(self):
        self.check_sharing(0, 0)

    def test_an_optimised_link(self):
        self.check_sharing(RETAIN_FOR_LINK, OPTIMISE_LINK)

    def test_nested_libraries_and_a_stage_of_the_pipelines_own(self):
        for counts in self.link(
            f"make outer with=i with=v flags={LIBRARY}",
            f"make a with=outer {self.fragment} parts={FRAGMENT | OUTPUT}",
            *(f"destroy {name}" for name in ("f1", "f2")),
            f"make b {self.kernel}",
            "run b size=2 n=10",
            "run a size=3 n=10",
        ):
            self.check_triangles(counts, a=1)
            self.check_workgroups(counts, b=2)


class Objects(FormsTest):
    def test_unlinked(self):
        for counts in self.play(
            "objects",
            f"make v {self.vertex} object + f {self.fragment} object + c {self.kernel} object",
            f"make g {self.fragment},0=2 object",
            "run v with=f size=3 n=10",
            "run v with=g size=6 n=10",
            "run c size=5 n=10",
        ):
            self.check_workgroups(counts, c=5)
            self.check_lines(counts.rows("v"), self.vertex, 1 + 2)
            self.check_lines(counts.rows("f"), self.fragment, PIXELS)
            self.check_lines(counts.rows("g"), self.fragment, 2 * PIXELS)
            sets = [row.name for row in counts.capture.pipelines if row.kind == "shader_set"]
            self.assertEqual([counts.rows(name, "vert") for name in sets], [counts.rows("v")] * 2)

    def test_linked_with_alpha_to_coverage_set_by_a_command(self):
        words = f"object flags={LINK_STAGE}"
        for counts in self.play(
            "objects",
            f"make v {self.vertex} {words} + f {shader('late.frag')} {words}",
            "run v with=f size=9 depth coverage",
        ):
            self.check_lines(counts.rows("v"), self.vertex, 3)
            self.assertEqual(
                (counts.invocations("f"), counts.stage("f").late_depth), (3 * PIXELS, 1)
            )

    def test_the_binary_of_a_counted_run_serves_later_runs(self):
        binary = self.temporary_folder() / "binary"

        def steps(word):
            return "objects", f"make c {self.kernel} object {word}={binary}", "run c size=2 n=10"

        plain = self.launch(program("shader_player", *steps("save")), layer=False)
        plain_bytes = binary.stat().st_size
        for counts in self.play(*steps("save"), baseline=plain):
            self.check_workgroups(counts, c=2)
        self.assertEqual(binary.stat().st_size, plain_bytes)
        later = self.launch(program("shader_player", *steps("load")), layer=False)
        self.assertEqual(later.stdout, plain.stdout)
        for counts in self.play(*steps("load"), baseline=plain):
            self.assertEqual(counts.stage("c").count_note, "no_spirv")
