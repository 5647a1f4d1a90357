"""`vklap show` gives back what the programs of titles.c and `compile` asked of Vulkan."""

from pathlib import Path

from show_case import RTX_4090, ShowTest, graphics, kernel, nvidia


def pick(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


class Show(ShowTest):
    def show(self, capture, name):
        return self.as_json("show", capture.folder, "--name", name)

    def test_graphics_state_and_attachments(self):
        capture = self.validated("titles", "state")
        blended = self.show(capture, "blended")
        blend = "on, color add(src_alpha, one_minus_src_alpha), alpha add(one, zero), writes RGBA"
        self.assertEqual(
            pick([blended, self.show(capture, "tested")], "blend", "depth", "samples"),
            [
                (blend, "no depth attachment", "1 per pixel"),
                (
                    "no color attachment",
                    "test on, compare less, write dynamic, stencil off",
                    "1 per pixel",
                ),
            ],
        )
        self.assertEqual(
            pick(blended["shaders"], "stage", "entry_point", "specialization", "note"),
            [("vert", "main", "", "off"), ("frag", "main", "0=0x40000000", "off")],
        )
        self.assertEqual(blended["launches"], [{"size": [6, 1], "calls": 1}])
        self.assertEqual(pick(blended["places"], "path"), [(capture.timer("main/blended").path,)])
        text = self.vklap("show", capture.folder, "--name", "blended").stdout
        for words in (blend, "1 of 6x1 vertices", "--shaders save", "0.0 > main"):
            self.assertIn(words, text)

        columns = ("role", "name", "format", "load", "store", "calls")
        self.assertEqual(
            pick(self.show(capture, "main")["attachments"], *columns),
            [("color", "", "R8G8B8A8_UNORM", "clear", "store", 1)],
        )
        self.assertEqual(
            pick(self.show(capture, "shadow")["attachments"], *columns),
            [
                ("depth", "shadow map", "D16_UNORM", "clear", "store", 1),
                ("depth", "shadow map", "D16_UNORM", "load", "none", 2),
            ],
        )
        text = self.vklap("show", capture.folder, "--name", "pass 8x8 D16").stdout
        self.assertRegex(text, r"depth +shadow map +D16_UNORM +load +none +2\n")

    def test_launches_occupancy_and_files(self):
        for detail in ("pipeline", "draw"):
            capture = self.simulate(
                nvidia(80),
                f"{kernel(256)} name=a dispatch=3 dispatch=5 dispatch=5 dispatch=0",
                f"{graphics()} name=linked libraries draw",
                gpu=RTX_4090,
                shaders="save",
                detail=detail,
            ).capture
            shown = self.show(capture, "a")
            self.assertEqual(
                pick(shown["launches"], "size", "calls"), [([5, 1, 1], 2), ([3, 1, 1], 1), ([], 1)]
            )
        spirv, disassembly = shown["shaders"]
        self.assertEqual(spirv["specialization"], "0=256 1=1")
        self.assertEqual(
            Path(spirv["file"]).read_bytes(), Path(kernel().split(",")[0]).read_bytes()
        )
        self.assertIn("code of CS", Path(disassembly["file"]).read_text())
        # 80 registers: 6 warps in each quarter, so 3 workgroups of 8, out of 48 warps.
        text = self.vklap("show", capture.folder, "--name", "a").stdout
        self.assertIn("50%, limiter registers; workgroup 256x1x1", text)
        self.assertIn(spirv["file"], text)
        linked = self.show(capture, "linked")
        self.assertEqual((linked["stages"], linked["samples"]), ("vert+frag", "1 per pixel"))

    def test_finding_a_row(self):
        capture = self.validated("titles", "modules", "la\x1b[2J")
        row = capture.pipelines[2]
        path = capture.timer(pipeline_id=row.pipeline_id).path
        for name in ("late", "LAT", row.name, row.title, row.hash, row.hash[1:9], path):
            self.assertEqual(self.show(capture, name)["hash"], row.hash)
        several = self.vklap("show", capture.folder, "--name", "la", status=2)
        self.assertEqual(several.stdout, "")
        for candidate in capture.pipelines[1:3]:
            self.assertIn(candidate.hash, several.stderr)
        hostile = self.vklap("show", capture.folder, "--name", capture.pipelines[1].hash).stdout
        self.assertIn(r"module la\x1b[2J", hostile)
        self.assertNotIn("\x1b", several.stderr + hostile)
        self.assertIn(
            "no pipeline", self.vklap("show", capture.folder, "--name", "zz", status=2).stderr
        )
        self.assertIn("--name", self.vklap("show", capture.folder, status=2).stderr)

        (capture.folder / "shaders.csv").unlink()  # as in a capture of the first release
        shown = self.show(capture, "late")
        self.assertEqual(shown["launches"], [{"size": [2, 1, 1], "calls": 2}])
        self.assertIn("no shaders.csv", shown["caveats"][0]["text"])
