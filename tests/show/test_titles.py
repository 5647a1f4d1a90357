"""Pipelines and passes with no debug name get the titles of docs/numbers.md."""

from show_case import ShowTest, assembled, compile_file


def from_file(path, entry="main"):
    """A compute shader whose OpSource names that file, as DXVK's and vkd3d-proton's do."""
    escaped = path.replace("\\", "\\\\")
    return assembled(f"""
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "{entry}"
        OpExecutionMode %main LocalSize 1 1 1
        %other = OpString "not the source"
        %file = OpString "{escaped}"
        OpSource Unknown 0 %file
        %void = OpTypeVoid
        %function = OpTypeFunction %void
        %main = OpFunction %void None %function
        %start = OpLabel
        OpReturn
        OpFunctionEnd""")


def stems(capture):
    """Each title without its hash, or None where it is the name."""
    return [
        None if row.title == row.name else row.title.removesuffix(f" {row.hash[1:9]}")
        for row in capture.pipelines
    ]


class Pipelines(ShowTest):
    def test_module_names_in_the_capture_and_in_every_command(self):
        capture = self.validated("titles", "modules", "=blur\x1b[2J")
        self.assertEqual(stems(capture), [None, "=blur\x1b[2J", "late", "chained", None, None])
        for file in ("timers", "pipelines"):
            self.assertEqual(capture.headers[file][-1], "title")
        rows = {row.pipeline_id: row for row in capture.pipelines}
        for timer in capture.timers:
            row = rows[timer.pipeline_id] if timer.kind == "pipeline" else timer
            self.assertEqual(timer.title, row.title if row is not timer else timer.name)
        late, folder = capture.timer(kind="pipeline", count=2), capture.folder
        self.assertEqual((late.name, late.route), (f"comp {rows[3].hash[1:9]}",) * 2)
        self.assertEqual(late.title, f"late {rows[3].hash[1:9]}")

        for command in (
            *(("report", folder, "--by", by) for by in ("tree", "name", "pipeline", "draw")),
            ("occupancy", folder),
            ("diff", folder, folder, "--filter", "^late", "--by", "name"),
        ):
            with self.subTest(command):
                text = self.vklap(*command).stdout
                self.assertIn(late.title, text)
                self.assertNotIn(late.name, text)
                self.assertNotIn("\x1b", text)

        for wanted in ("^late", late.name):
            found = self.as_csv("report", folder, "--by", "name", "--filter", wanted)
            self.assertEqual([(r["name"], r["title"]) for r in found], [(late.name, late.title)])
        found = self.as_csv("report", folder, "--by", "name", "--group", "^(late)")
        self.assertNotIn(late.title, [row["title"] for row in found])
        self.assertIn("2", [row["count"] for row in found if row["name"].startswith("late")])
        for name in ("late", late.title, late.name):
            self.vklap("report", folder, "--budget", f"{name}:count<=2")
            self.vklap("report", folder, "--budget", f"{name}:count<=1", status=1)

    def test_entry_points_and_source_files(self):
        cases = {
            from_file("/home/me/secret/blur.comp"): "blur.comp",
            from_file("C:\\work/secret\\sum.hlsl"): "sum.hlsl",
            from_file("0123456789abcdef.dxil"): "0123456789abcdef.dxil",
            from_file("secret/"): None,
            from_file("secret/.."): None,
            from_file("lost.hlsl", "CSMain") + ",CSMain": "CSMain",
            from_file("\u00e9" * 250 + "x"): "\u00e9" * 249 + "...",
        }
        capture = self.validated("compile", *cases, from_file("inline.comp") + " inline")
        self.assertEqual(stems(capture), [*cases.values(), "inline.comp"])
        for path in capture.folder.glob("*.csv"):
            self.assertNotIn("secret", path.read_text())

    def test_debug_information_of_glslang_through_libraries(self):
        folder = self.temporary_folder()

        def compiled(name, body, flag):
            (folder / name).write_text(f"#version 450\nvoid main() {{ {body} }}")
            return compile_file(folder / name, flag)

        both = (
            compiled("sky.frag", "", "-g") + " " + compiled("sky.vert", "gl_Position.x = 0;", "-g")
        )
        capture = self.validated("compile", compiled("sum.comp", "", "-gVS"), f"{both} libraries")
        self.assertEqual([stems(capture)[at] for at in (0, -1)], ["sum.comp", "sky.vert+sky.frag"])

    def test_shader_objects(self):
        capture = self.validated("compile", from_file("object.comp") + " objects dispatch=1")
        self.assertEqual(stems(capture), ["object.comp"])


class Passes(ShowTest):
    def test_a_pass_takes_the_name_on_which_its_calls_agree(self):
        capture = self.validated("titles", "passes")
        expected = {"own": "own"}
        for height in (1, 2):
            for width, title in enumerate(
                ("image", "view", None, "same", None, "levels", "levels", "target"), 1
            ):
                name = f"pass {width}x{height} R8G8B8A8_UNORM"
                expected[name] = title or name
        del expected["pass 8x1 R8G8B8A8_UNORM"]
        self.assertEqual({t.name: t.title for t in capture.find(kind="pass")}, expected)

        text = self.vklap("report", capture.folder, "--filter", "levels|target").stdout
        self.assertIn("levels (pass 7x2 RGBA8)", text)
        self.assertNotIn("pass 8x2", text)
        self.vklap("report", capture.folder, "--budget", "levels:count<=4")
        self.vklap("report", capture.folder, "--budget", "levels:count<=3", status=1)
