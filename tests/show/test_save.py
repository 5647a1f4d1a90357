"""`shaders = save` stores the bytes that the program gave, and says what it left out."""

from pathlib import Path

from show_case import RTX_4090, ShowTest, glsl, graphics, kernel, logged, nvidia, table
from vklap_test import program

MAGIC = (0x07230203).to_bytes(4, "little")
STATISTICS, DISASSEMBLY = 0x40, 0x80


def distinct(number):
    return glsl(f"#version 450\nlayout(local_size_x = {number}) in;\nvoid main() {{}}")


def given(*paths):
    return [Path(path).read_bytes() for path in paths]


def saved(capture, kind="spirv"):
    """{pipeline's name: for each row, its file's bytes or else its note}."""
    names = {str(row.pipeline_id): row.name for row in capture.pipelines}
    found = {}
    for row in table(capture, "shaders.csv"):
        assert bool(row["file"]) != bool(row["note"]), row
        if row["kind"] == kind:
            content = row["note"] or (capture.folder / row["file"]).read_bytes()
            found.setdefault(names[row["pipeline_id"]], []).append(content)
    return found


class Save(ShowTest):
    def test_each_form_of_pipeline_that_ran_is_saved_once(self):
        capture = self.validated(
            "compile",
            f"{distinct(1)} name=module dispatch=1 destroy",
            f"{distinct(1)} name=again dispatch=2",
            f"{distinct(2)} name=inline inline dispatch=1",
            f"{distinct(3)} name=idle",
            shaders="save",
        )
        expected = {
            "again": given(distinct(1)),
            "inline": given(distinct(2)),
            "idle": ["not_run"],
        }
        found = saved(capture)
        self.assertEqual({name: found[name] for name in expected}, expected)
        self.assertEqual(len(list(capture.folder.glob("shaders/*.spv"))), 2)

    def test_libraries(self):
        # Validation 1.3.239 crashes on this draw, with or without the layer.
        command = program("compile", f"{graphics()} name=linked libraries draw")
        capture = self.launch(command, settings={"shaders": "save"}).capture
        self.assertEqual(saved(capture)["linked"], given(*graphics().split()))

    def test_shader_objects(self):
        recipes = f"{distinct(1)} name=a objects dispatch=1", f"{distinct(2)} name=b objects"
        capture = self.validated("compile", *recipes, shaders="save")
        self.assertEqual(saved(capture), {"a": given(distinct(1)), "b": ["not_run"]})

    def test_by_default_no_code_reaches_the_capture(self):
        run = self.simulate(nvidia(32), f"{kernel()} name=a dispatch=1", gpu=RTX_4090)
        self.assertEqual(logged(run, "pipeline_flags"), [str(STATISTICS)])
        self.assertEqual(saved(run.capture), {"a": ["off"]})
        self.assertFalse((run.capture.folder / "shaders").exists())
        for path in run.capture.folder.iterdir():
            self.assertNotIn(MAGIC, path.read_bytes())
            self.assertNotIn(b"code of", path.read_bytes())

    def test_limits(self):
        recipes = [f"{distinct(n)} name={n} dispatch=1" for n in (1, 2)]
        one_and_a_half_mb = f"{1.5 * len(given(distinct(1))[0]) / 2**20:.6f}"
        capture = self.validated(
            "compile", *recipes, shaders="save", shaders_limit_mb=one_and_a_half_mb
        )
        found = saved(capture)
        self.assertEqual(found["1"], given(distinct(1)))
        # Which of the two it meets depends on whether the first was written by then.
        self.assertIn(found["2"], (["memory_limit"], ["disk_limit"]))
        capture = self.validated("compile", recipes[0], shaders="save", output_limit_mb=0)
        self.assertEqual(saved(capture), {"1": ["output_limit"]})

    def test_the_drivers_disassembly(self):
        run = self.simulate(
            nvidia(80) + nvidia(35, stages=0x1, name="VS") + nvidia(64, stages=0x10, name="FS"),
            f"{graphics()} name=whole draw",
            f"{kernel()} name=idle flags={STATISTICS}",
            f"{graphics()} name=linked libraries draw",
            gpu=RTX_4090,
            shaders="save",
        )
        text = b"=== executable 0: Assembly ===\ncode of VS\n"
        text += b"=== executable 1: Assembly ===\ncode of FS\n"
        expected = {"whole": [text], "idle": ["not_run"], "linked": ["not_asked"]}
        found = saved(run.capture, "disassembly")
        self.assertEqual({name: found[name] for name in expected}, expected)
        asked = [bool(int(flags) & DISASSEMBLY) for flags in logged(run, "pipeline_flags")]
        self.assertEqual(asked, [True, True] + [False] * (len(asked) - 2))
