"""Where the text beside the counts comes from: the saved module, or beneath --source."""

import os
import re
import subprocess

from annotate_case import (
    BLUR,
    OP_EXT_INST,
    OP_EXT_INST_IMPORT,
    OP_SOURCE,
    OP_SOURCE_CONTINUED,
    OP_STRING,
    SHADERS,
    AnnotateTest,
    at,
    blur_rows,
    compile_glsl,
    flowed,
    instruction,
    kernel,
    module,
    with_text,
)

DEBUG_SOURCE, DEBUG_SOURCE_CONTINUED = 35, 102


class FromTheModule(AnnotateTest):
    def texts(self, spirv, *places):
        """Each place is a line of the file with the id 1, or an id and a line."""
        places = [place if isinstance(place, tuple) else (1, place) for place in places]
        rows = [at(line, 1, 1, file_id=file_id) for file_id, line in places]
        self.counted(kernel("k", rows, spirv=spirv))
        return [line["source"].strip() for line in self.answer("--name", "k")["lines"]]

    def test_what_glslang_embeds(self):
        """For Vulkan 1.0 it puts comments before the text."""
        for switch, target in ("-g", "vulkan1.0"), ("-gVS", "vulkan1.0"), ("-g", "vulkan1.2"):
            with self.subTest(switch=switch, target=target):
                source = SHADERS / "renumbered.comp"
                path = compile_glsl(source, self.root, switch, "--target-env", target)
                listing = subprocess.check_output(["spirv-dis", path], text=True)
                main, twice, other = (
                    int(re.search(f'%(\\d+) = OpString "[^"\n]*/{name}"', listing)[1])
                    for name in ("renumbered.comp", "twice.glsl", "other.glsl")
                )
                expected = {
                    (main, 1): "#version 450",
                    (main, 6): "float x = values[gl_GlobalInvocationID.x];",
                    (main, 100): "x = twice(x);",
                    (twice, 3): "return x * 2.0;",
                    (other, 7): "values[0] = x;",
                }
                found = self.texts(path.read_bytes(), *expected)
                self.assertEqual(found, [expected[place] for place in sorted(expected)])

    def test_text_that_is_continued_in_the_middle_of_a_line(self):
        rest = instruction(OP_SOURCE_CONTINUED, "o\r\nthree\rfour")
        self.assertEqual(self.texts(with_text("one\r\ntw") + rest, 2, 4), ["two", "four"])
        for version in (100, 102):
            spirv = module(
                instruction(OP_EXT_INST_IMPORT, 9, f"NonSemantic.Shader.DebugInfo.{version}"),
                instruction(OP_STRING, 3, "o\nthree"),
                instruction(OP_STRING, 1, "a.slang"),
                instruction(OP_STRING, 2, "one\ntw"),
                instruction(OP_EXT_INST, 8, 20, 9, DEBUG_SOURCE, 1, 2),
                instruction(OP_EXT_INST, 8, 21, 9, DEBUG_SOURCE_CONTINUED, 3),
            )
            self.assertEqual(self.texts(spirv, 2, 3), ["two", "three"])

    def test_preprocessed_text_holds_its_includes(self):
        text = '#line 1 "C:\\\\s\\\\a.hlsl"\nfirst;\n# line 20 "./b.h"\ninner;\n'
        text += '#line 3 "C:\\\\s\\\\a.hlsl"\nthird;\n'
        spirv = with_text(text, "C:\\s\\a.hlsl") + instruction(OP_STRING, 2, "b.h")
        self.assertEqual(self.texts(spirv, 1, 3, (2, 20)), ["first;", "third;", "inner;"])
        own = instruction(OP_SOURCE, 5, 600, 2, "\n" * 19 + "INNER;")
        self.assertEqual(self.texts(spirv + own, (2, 20)), ["INNER;"])

    def test_a_number_that_two_lines_of_code_have_gets_no_text(self):
        spirv = with_text("#version 450\nsetup;\n#line 1\nfirst;\nsecond;\n")
        self.assertEqual(self.texts(spirv, 1, 2), ["first;", ""])
        self.assertIn("#line gives some numbers", self.annotate("--name", "k"))

    def test_a_damaged_module_costs_only_the_text(self):
        for spirv in (b"", b"not a module", with_text(BLUR)[:-8]):
            self.assertEqual(self.texts(spirv, 3), [""])

    def test_it_says_how_to_get_text(self):
        self.texts(None, 3)
        self.assertIn("--source DIR, or run with --annotate", flowed(self.annotate("--name", "k")))
        self.texts(with_text(None), 3)
        self.assertIn("--source DIR, or compile with", flowed(self.annotate("--name", "k")))

    def test_source_stays_text(self):
        self.texts(with_text(b'=cmd("\x1b]0;x\x07"), \xff \xe2\x80\xae\tend'), 1)
        self.assertEqual(self.csv("--name", "k")[0]["source"][:2], "'=")
        for form in ("table", "csv", "json"):
            arguments = "annotate", self.input, "--name", "k", "--format", form
            output = self.on_terminal(*arguments, columns=200, env={"NO_COLOR": "1"})
            self.assertNotRegex(output, "[\x1b\x07\u202e]")
            self.assertIn("end", output)


class FromAFolder(AnnotateTest):
    def put(self, path, text=BLUR):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def look(self, named=None):
        """Line 5's text and the remark, if the module names that path; or with no module."""
        (self.root / "src").mkdir(exist_ok=True)
        self.counted(kernel("k", blur_rows(), spirv=named and with_text(None, named)))
        answer = self.answer("--name", "k", "--source", "src")
        return answer["lines"][2]["source"].strip(), answer["remarks"][0]["text"]

    def assert_no_text(self, reason, named=None):
        text, remark = self.look(named)
        self.assertEqual(text, "")
        self.assertIn(reason, remark)

    def test_a_base_name_is_searched_for(self):
        self.put("src/deep/down/blur.comp", "\ufeff" + BLUR.replace("\n", "\r\n"))
        text, remark = self.look()
        self.assertEqual(text, "sum += values[i] * weight;")
        self.assertIn("src/deep/down/blur.comp", remark)

    def test_namesakes(self):
        self.put("src/a/blur.comp")
        self.put("src/b/blur.comp")
        self.assertIn("weight", self.look()[0])
        self.put("src/b/blur.comp", BLUR.replace("weight", "other"))
        self.assert_no_text("2 files could be it: src/a/blur.comp, src/b/blur.comp")
        self.assertIn("other", self.look("D:\\build\\b\\blur.comp")[0])
        self.assertIn("weight", self.look("../a/blur.comp")[0])

    def test_nothing_outside_the_folder_is_read(self):
        self.put("outside/blur.comp")
        for named in ("../outside/blur.comp", str(self.root / "outside/blur.comp"), ".."):
            self.assert_no_text("no file of that name is beneath src", named)
        (self.root / "src/link").symlink_to("../outside")
        (self.root / "src/blur.comp").symlink_to("../outside/blur.comp")
        for named in ("link/blur.comp", "blur.comp"):
            self.assert_no_text("no file of that name", named)

    def test_only_a_plain_file_of_text_is_read(self):
        self.put("src/other")
        os.mkfifo(self.root / "src/blur.comp")
        self.assert_no_text("no file of that name")
        self.put("src/a/blur.comp", BLUR + "\0")
        self.assert_no_text("is not text")
        os.truncate(self.root / "src/a/blur.comp", 17 << 20)
        self.assert_no_text("over 16 MiB")

    def test_a_file_that_cannot_be_the_one_compiled(self):
        self.put("src/blur.comp", "".join(BLUR.splitlines(True)[:7]))
        self.assert_no_text("cannot be the file that was compiled, as it has no line 8")
        self.put("src/blur.comp", "// An edit\n" * 5 + BLUR)
        self.assert_no_text("its line 5 has no code")

    def test_the_modules_own_text_comes_first(self):
        self.put("src/blur.comp", BLUR.replace("weight", "edited"))
        self.counted(kernel("k", blur_rows(), spirv=with_text(BLUR)))
        self.assertNotIn("edited", self.annotate("--name", "k", "--source", "src"))

    def test_a_folder_that_is_not_there(self):
        self.counted(kernel("k", blur_rows()))
        refusal = self.refusal("annotate", self.input, "--name", "k", "--source", "absent")
        self.assertIn("cannot read the folder absent", refusal)
