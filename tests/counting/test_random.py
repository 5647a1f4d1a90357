"""Seeded random shaders match an independent model of their counts.

VKLAP_TEST_SEEDS=FIRST-LAST tries other seeds, each as a compute and as a fragment shader.
"""

import os

from answers import Shader, compile_glsl, shader
from counting_case import CountingTest
from random_shader import IMAGE_SIDE, Program
from vklap_test import driver, program

WORKGROUPS = 3
SEEDS_IN_A_RUN = 6
QUICK_COMPILES = {"GALLIVM_PERF": "nopt"}  # halves lavapipe's time
USUAL_SEEDS = "1-2,166"  # the last has over 32 counters, and lanes that end far apart
FORMS = (("-g",), ("-gVS",), (), ("-g",), ("-gVS",))


def batches():
    spans = os.environ.get("VKLAP_TEST_SEEDS", USUAL_SEEDS).split(",")
    bounds = [list(map(int, span.split("-"))) for span in spans]
    seeds = [seed for span in bounds for seed in range(span[0], span[-1] + 1)]
    return [seeds[start:][:SEEDS_IN_A_RUN] for start in range(0, len(seeds), SEEDS_IN_A_RUN)]


class Random(CountingTest):
    def compile(self, seed, model):
        source = self.temporary_folder() / f"seed{seed}.{model.stage}"
        source.write_text(model.text)
        env = "vulkan1.3" if model.stage == "frag" and seed % 2 else "vulkan1.1"
        path = compile_glsl(source, env=env, flags=FORMS[seed % len(FORMS)])
        return Shader(path, source.name, model.lines)

    def check(self, device, steps, shaders, stage, **options):
        for counts in self.play(device, *steps, env=QUICK_COMPILES, **options):
            for seed, code in shaders.items():
                with self.subTest(seed=seed):
                    check = self.check_lines if FORMS[seed % len(FORMS)] else self.check_totals
                    check(counts.rows(f"seed{seed}", stage), code)

    def test_compute(self):
        for seeds in batches():
            steps, shaders, results = [], {}, []
            for seed in seeds:
                model = Program(seed, "comp")
                results.append(model.run(WORKGROUPS * model.workgroup_size))
                shaders[seed] = self.compile(seed, model)
                steps += [f"make seed{seed} {shaders[seed]}", f"run seed{seed} size={WORKGROUPS}"]
                steps += [f"take size={len(results[-1])}"]
            with self.subTest(seeds=seeds):
                plain = self.launch(program("shader_player", "", *steps), layer=False)
                printed = [list(map(int, row.split())) for row in plain.stdout.splitlines()[:-2]]
                self.assertEqual(printed, results, "the model and the driver disagree")
                self.check("", steps, shaders, "comp", baseline=plain)

    def test_fragment(self):
        for seeds in batches():
            steps, shaders = [], {}
            for seed in seeds:
                # Mesa 22 miscompiles some of those that demote, with no layer.
                model = Program(seed, "frag", demotes=driver().mesa != 22)
                model.run(IMAGE_SIDE**2)
                shaders[seed] = self.compile(seed, model)
                steps += [f"make seed{seed} {shader('cover.vert')} {shaders[seed]}"]
                steps += [f"run seed{seed} size=3"]
            with self.subTest(seeds=seeds):
                self.check("demote", steps, shaders, "frag")
