"""The ranking, and one pipeline's counts by line or by block, on scripted captures."""

import re

from annotate_case import (
    BLUR,
    MS,
    AnnotateTest,
    at,
    blur_rows,
    flowed,
    kernel,
    module,
    run_of,
    with_text,
    without_lines,
)
from synthetic import COSTS, Shader, block, pipeline, read_csv, write_csv


class Ranking(AnnotateTest):
    def three(self):
        return (
            kernel("small", [block(1, 10, flops=100)], ns=9 * MS),
            kernel("odd one", [], ns=5 * MS, count_note="unknown_code"),
            kernel("large", [block(1, 20, integer_ops=200, buffer_read_bytes=400)], ns=MS),
        )

    def test_by_work_with_no_times(self):
        self.counted(*self.three())
        rows = [(row["title"], row["work_pct"], row["gpu_ns"]) for row in self.csv()]
        self.assertEqual(rows, [("large", "75", ""), ("small", "25", ""), ("odd one", "", "")])
        output = self.annotate()
        self.assertNotIn("GPU time", output)
        self.assertIn("vklap run --annotate", output)
        self.assertIn(f"vklap annotate {self.input} --name large\n", output)
        self.assertIn("--name large --source .\n", self.annotate("--source", "."))

    def test_by_time_where_it_is_known(self):
        self.paired(*self.three())
        rows = [(row["title"], row["gpu_ns"]) for row in self.answer()["shaders"]]
        self.assertEqual(rows, [("small", 9 * MS), ("odd one", 5 * MS), ("large", MS)])

    def test_an_uncounted_shader_is_blank_and_says_why(self):
        self.paired(*self.three())
        row = self.csv()[1]
        self.assertEqual({row[name] for name in ("executions", "gflops_per_s", *COSTS)}, {""})
        self.assertEqual(row["count_note"], "unknown_code")
        self.assertRegex(self.annotate(), r"(?s)odd one .* \[1\]\n.*\[1\] Not counted: its SPIR-V")
        self.assertIn("not counted: its SPIR-V", self.annotate("--name", "odd"))

    def test_a_long_list_is_cut_only_in_the_table(self):
        self.counted(*(kernel(f"k{i}", [block(1, 1, flops=i + 1)]) for i in range(25)))
        self.assertIn("and 5 more", self.annotate())
        self.assertEqual(len(re.findall(r"(?m)^k\d", self.annotate("--all"))), 25)
        self.assertEqual(len(self.csv()), 25)

    def test_a_shared_stage_is_flagged_and_added_once(self):
        vertex = Shader("vert", [block(1, 3, flops=50)], library="common")
        self.paired(
            *(
                pipeline(name, MS, stages="vert+frag", shaders=[vertex, Shader("frag", [rows])])
                for name, rows in (("a", block(1, 9, flops=30)), ("b", block(1, 9, flops=20)))
            )
        )
        rows = self.answer()["shaders"]
        self.assertEqual([row["work_pct"] for row in rows], [50, 30, 50, 20])
        self.assertIn("shares", rows[0]["note"])
        self.assertEqual({row["gflops_per_s"] for row in rows}, {None})

    def test_a_pipeline_that_was_made_again_is_one(self):
        first, second = kernel("blur", blur_rows()), kernel("blur", blur_rows())
        second.code = "again"
        self.counted(first, second)
        rows = read_csv(self.input / "pipelines.csv")
        rows[1]["hash"] = rows[0]["hash"]
        write_csv(self.input / "pipelines.csv", list(rows[0]), rows)
        self.assertEqual([row["executions"] for row in self.csv()], ["128"])
        line = self.answer("--name", "blur")["lines"][2]
        self.assertEqual(
            (line["executions"], line["flops"], line["lane_use_pct"]), (1280, 2560, 100)
        )

    def test_names(self):
        self.counted(*(kernel(name, blur_rows()) for name in ("blur", "blur x", "blur y")))
        code = self.csv()[2]["hash"]
        for name, title in (("blur", "blur"), ("R X", "blur x"), (code, "blur y")):
            self.assertEqual(self.answer("--name", name)["shaders"][0]["title"], title)
        refusal = self.refusal("annotate", self.input, "--name", "lur")
        self.assertRegex(refusal, f"(?s)fits 3 pipelines.*blur y .* {code}")
        self.assertIn("did you mean 'blur'", self.refusal("annotate", self.input, "--name", "blru"))

    def test_a_run_that_counted_nothing(self):
        folder = run_of(pipeline("blur", MS)).write(self.root)
        self.assertIn("vklap run --annotate", self.refusal("annotate", folder))


class Lines(AnnotateTest):
    def test_a_line_has_the_most_executions_of_its_blocks_and_all_their_costs(self):
        self.counted(kernel("blur", blur_rows(), spirv=with_text(BLUR)))
        rows = self.csv("--name", "blur")
        columns = ("line", "executions", "lane_use_pct", "flops", "integer_ops", "hot")
        self.assertEqual(
            [",".join(row[name] for name in columns) for row in rows],
            ["3,64,100,0,0,0", "4,704,100,0,640,1", "5,640,100,1280,0,1"]
            + ["6,64,100,0,0,0", "7,0,,0,0,0", "8,64,100,0,0,0"],
        )
        self.assertEqual([row["source"] for row in rows], BLUR.splitlines()[2:8])
        self.assertEqual({row["file"] for row in rows}, {"blur.comp"})
        self.assertEqual(float(rows[2]["work_pct"]), round(100 * 1920 / 2624, 6))
        self.assertEqual(len(self.csv("--name", "blur", "--all")), 9)

    def test_the_table(self):
        self.counted(kernel("blur", blur_rows(), spirv=with_text(BLUR)))
        output = self.annotate("--name", "blur")
        self.assertRegex(
            output, r"work +executions +lanes +flops +int ops +read B +write B +line\n"
        )
        self.assertRegex(output, r"\n> +73.2% +640 +100% +1.28k +2.56k +5 {10}sum \+= values")
        self.assertRegex(output, r"\n +0 +7 {10}sum = sqrt")
        self.assertRegex(output, r"\n +1  #version 450\n")
        self.assertIn("Hottest blur.comp:5 (73.2%), blur.comp:4 (24.4%)", flowed(output))

    def test_it_fits_the_terminal_and_keeps_the_text(self):
        rows = [at(1, 1, 10**12, lanes=10**12, **dict.fromkeys(COSTS, 10**9) | {"flops": 10**13})]
        self.counted(kernel("wide", rows, spirv=with_text("x = " + "é + " * 100)))
        for columns in (60, 80, 120):
            options = {"columns": columns, "env": {"NO_COLOR": "1"}}
            output = self.on_terminal("annotate", self.input, "--name", "wide", **options)
            self.assertLessEqual(max(map(len, output.splitlines())), columns)
            self.assertRegex(output, r" 1  x = é \+ é \+ .*\n +[é+] .*\n")
            self.assertIn("A wider terminal", output)
        self.assertIn("10.0T", output)

    def test_large_counts_are_exact(self):
        self.counted(kernel("big", [at(1, 1, 2**53 + 1, flops=2**62 + 1)]))
        line = self.answer("--name", "big")["lines"][0]
        self.assertEqual((line["executions"], line["flops"]), (2**53 + 1, 2**62 + 1))
        self.assertIsNone(line["lane_use_pct"])
        self.assertNotIn("lanes", self.annotate("--name", "big"))

    def shown(self, *options):
        return list(map(int, re.findall(r"code_(\d+)", self.annotate("--name", "long", *options))))

    def test_a_long_file_is_folded_around_what_ran(self):
        text = "".join(f"code_{line}\n" for line in range(1, 501))
        rows = [at(100, 1, 5, flops=5), at(200, 2, 0), at(300, 3, 5)]
        self.counted(kernel("long", rows, spirv=with_text(text)))
        self.assertEqual(self.shown(), [*range(98, 103), *range(298, 303)])
        self.assertEqual(self.shown("--all"), list(range(1, 501)))

        rows = [at(line, 1, 1, flops=499 if line == 250 else 1) for line in range(1, 501)]
        self.counted(kernel("long", rows, spirv=with_text(text)))
        self.assertEqual(self.shown(), list(range(248, 253)))
        self.assertRegex(self.annotate("--name", "long"), r"24.7% +:  \(247 lines\)")

    def test_a_long_file_with_even_work_shows_its_hottest_lines(self):
        text = "".join(f"code_{line}\n" for line in range(1, 501))
        rows = [at(line, 1, 1, flops=line) for line in range(1, 501)]
        self.counted(kernel("long", rows, spirv=with_text(text)))
        self.assertEqual(self.shown(), list(range(489, 501)))

    def test_code_with_no_line_is_not_lost(self):
        self.counted(
            kernel("k", [at(1, 1, 4, flops=4), block(1, 4, flops=4), block(2, 8, flops=8)])
        )
        rows = [(row["line"], row["executions"], row["flops"]) for row in self.csv("--name", "k")]
        self.assertEqual(rows, [("1", "4", "4"), ("", "8", "12")])

    def test_with_no_lines_it_goes_by_function_loop_and_block(self):
        rows = without_lines(row for row in blur_rows() if (row["block"], row["line"]) != (1, 3))
        self.counted(kernel("blur", rows))
        found = [(row["function"], row["loop"], row["block"]) for row in self.csv("--name", "blur")]
        loops = ["", "2", "2", "2", "", "", ""]
        self.assertEqual(found, [("secret_main", at, str(i)) for i, at in enumerate(loops, 1)])
        self.assertRegex(self.annotate("--name", "blur"), r" 2  loop 2: 97.6% of the work\n")

    def test_it_names_the_switch_for_lines(self):
        for generator, facts, switch in (
            (8, {}, "glslang made it: compile with -g or -gVS"),
            (14, {}, "DXC made it: compile with -Zi"),
            (0, {}, "-g (glslang, glslc), -Zi (DXC)"),
            (13, {"application": "ggml-vulkan"}, "GGML_VULKAN_SHADER_DEBUG_INFO=ON"),
            (0, {"engine": "mesa zink"}, "Zink translates"),
        ):
            self.counted(kernel("k", [block(1, 1)], spirv=module(generator=generator)), **facts)
            self.assertIn(switch, flowed(self.annotate("--name", "k")))


class Findings(AnnotateTest):
    def findings(self, rows, **options):
        self.counted(kernel("k", rows, **options))
        return {each["kind"]: each["text"] for each in self.answer("--name", "k")["findings"]}

    def test_the_innermost_loop_with_most_of_the_work(self):
        def nest(outer_flops, inner_flops):
            outer = at(2, 2, 30, loop=2, flops=outer_flops)
            inner = at(3, 3, 120, loop=3, outer_loop=2, flops=inner_flops)
            return self.findings([at(1, 1, 10, flops=20), outer, inner]).get("loop")

        self.assertRegex(nest(20, 60), "blur.comp:3 holds 60.0%")
        self.assertRegex(nest(40, 40), "blur.comp:2 holds 80.0%")
        self.assertIsNone(nest(5, 5))

    def test_copies_of_an_inlined_loop_are_one(self):
        copies = [at(7, number, 20, loop=number, flops=30) for number in (2, 3, 4)]
        found = self.findings([at(1, 1, 10, flops=10), *copies])
        self.assertRegex(found["loop"], "blur.comp:7 holds 90.0%")

    def test_loops_in_a_ring_end(self):
        rows = [block(1, 1, loop=1, outer_loop=2, flops=1), block(2, 1, loop=2, outer_loop=1)]
        self.assertEqual(list(self.findings(rows)), ["loop"])

    def test_a_branch_with_few_lanes(self):
        """With its idle lanes the branch does 8 * 30 of 240 + 60 operations."""
        start = at(1, 1, 60, lanes=60, flops=60)
        found = self.findings([start, at(9, 2, 10, lanes=80, flops=30)])
        self.assertRegex(found["divergence"], "12.5% of the lanes .* blur.comp:9, .* 80.0% of")
        self.assertEqual(self.answer()["shaders"][0]["busy_lanes_pct"], 30)
        self.assertEqual(self.findings([start, at(9, 2, 10, lanes=80, flops=1)]), {})
        self.assertEqual(self.findings([start, at(9, 2, 10, lanes=10, flops=99)]), {})
        self.assertEqual(self.findings([block(1, 60, flops=1), block(2, 1, flops=99)]), {})

    def test_idle_lanes_at_the_start(self):
        rows = [block(1, 8, lanes=32, flops=8), block(2, 8, lanes=32, flops=8)]
        self.assertRegex(self.findings(rows, stage="frag").pop("triangles"), "helpers.* 25.0%")
        self.assertEqual(list(self.findings(rows)), ["workgroup"])
        self.assertEqual(self.findings(rows, stage="rgen"), {})
        self.assertEqual(self.findings([block(1, 961, lanes=1152)], stage="frag"), {})

    def test_late_depth(self):
        found = self.findings([block(1, 8)], stage="frag", late_depth=True)
        self.assertIn("turned off the early depth test", found["late_depth"])
