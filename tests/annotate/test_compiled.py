"""From GLSL, through glslang, the layer and a real driver, to counts beside the right lines."""

from annotate_case import SHADERS, AnnotateTest, compile_glsl
from vklap_test import program

WORKGROUPS, ROUNDS = 4, 10
INVOCATIONS = 64 * WORKGROUPS
TAKEN = INVOCATIONS // 4

# The executions, flops and special operations of some lines of flawed.comp and its include.
EXPECTED = {
    "float x = values[id];": (INVOCATIONS, 0, 0),
    "for (uint i = 0; i < rounds; i++) {": (TAKEN * (ROUNDS + 1), 0, 0),
    "x = sin(x) * 0.5 + cos(x);": (TAKEN * ROUNDS, 2 * TAKEN * ROUNDS, 2 * TAKEN * ROUNDS),
    "return x * 2.0;": (TAKEN * ROUNDS, TAKEN * ROUNDS, 0),
    "values[0] = sqrt(x);": (0, 0, 0),
}


class Compiled(AnnotateTest):
    def count(self, shaders, *switches):
        path = compile_glsl(SHADERS / "flawed.comp", self.root, *switches)
        command = program("run_module", path, WORKGROUPS, ROUNDS, 1, 1)
        run = self.launch(command, validation=True, settings={"shaders": shaders})
        self.input = run.capture.folder

    def test_each_way_to_the_text(self):
        for shaders, switch, options in (
            ("both", "-g", []),
            ("both", "-gVS", []),
            ("both", "-gV", ["--source", SHADERS]),
            ("count", "-g", ["--source", SHADERS.parent]),
        ):
            with self.subTest(shaders=shaders, switch=switch):
                self.count(shaders, switch)
                answer = self.answer("--name", "kernel", *options)
                found = {
                    line["source"].strip(): (line["executions"], line["flops"], line["special_ops"])
                    for line in answer["lines"]
                }
                self.assertEqual({text: found.get(text) for text in EXPECTED}, EXPECTED)
                places = {each["kind"]: each["line"] for each in answer["findings"]}
                self.assertEqual(places["loop"], 12)
                if answer["shaders"][0]["lane_use_pct"] is not None:
                    self.assertEqual(places["divergence"], 13)

    def test_with_no_debug_information(self):
        self.count("both")
        answer = self.answer("--name", "kernel")
        flops = dict.fromkeys(("main", "twice"), 0)
        for line in answer["lines"]:
            flops[line["function"]] += line["flops"]
        self.assertEqual(flops, {"main": 2 * TAKEN * ROUNDS, "twice": TAKEN * ROUNDS})
        self.assertIn("glslang made it", answer["remarks"][0]["text"])
