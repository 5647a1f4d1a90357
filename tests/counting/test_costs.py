"""Each rule in the table of docs/counting.md."""

from answers import assembled, shader
from counting_case import CountingTest, subgroups_are_known


class Costs(CountingTest):
    def check(self, device, *shaders, size=1, arithmetic=""):
        steps = []
        for number, code in enumerate(shaders):
            steps += [f"make p{number} {code}", f"run p{number} size={size} n=10"]
        for counts in self.play(device, *steps):
            for number, code in enumerate(shaders):
                self.check_lines(counts.rows(f"p{number}"), code)
                self.assertEqual(counts.stage(f"p{number}").arithmetic, arithmetic)

    def test_arithmetic(self):
        self.check("", shader("arithmetic.comp"))

    def test_buffers_shared_memory_images_and_atomics(self):
        # SPIR-V 1.0 has BufferBlock, and 1.6 has StorageBuffer and logical copies.
        versions = [shader("memory.comp", env=env) for env in ("vulkan1.0", "vulkan1.3")]
        self.check("", *versions)

    def test_types_of_each_width(self):
        self.check("types", shader("types.comp", env="vulkan1.2"), arithmetic="fp16 fp64")

    def test_device_addresses(self):
        self.check("addresses", *(shader("addresses.comp", env=f"vulkan1.{n}") for n in (0, 2)))

    def test_the_vulkan_memory_model(self):
        self.check("model", shader("model.comp", env="vulkan1.2"))

    def test_a_shader_with_subgroup_built_ins_of_its_own(self):
        self.check("", *(shader("subgroups.comp", env=f"vulkan1.{n}") for n in (1, 3)), size=2)

    def test_phis_variable_pointers_copies_and_specialised_arrays(self):
        code = assembled("pointers.comp.spvasm")
        fixed = {"integer_ops": 5, "buffer_read_bytes": 16, "buffer_write_bytes": 32}
        for counts in self.play("types", f"make a {code} + b {code},0=5", "run a", "run b"):
            for name, count in (("a", 2), ("b", 5)):
                self.assertEqual(counts.invocations(name), 1)
                self.assertEqual(sorted(row.executions for row in counts.rows(name)), [1, 1, 1, 5])
                shared = {"shared_access_bytes": 2 * (2 * count + 1) * 16}
                self.assertEqual(counts.costs(name), fixed | shared)

    def test_a_matrix_product_has_2_n_cubed_flops(self):
        side = 64
        shaders = {"plain": shader("product.comp"), "opt": shader("product.comp", optimise=True)}
        steps = [f"make {name} {code}" for name, code in shaders.items()]
        steps += [f"run {name} size={side * side // 64} n={side}" for name in shaders]
        for counts in self.play("", *steps):
            for costs in map(counts.costs, shaders):
                self.assertEqual(costs["flops"], 2 * side**3)
                self.assertEqual(costs["buffer_read_bytes"], 2 * side**3 * 4)
                self.assertEqual(costs["buffer_write_bytes"], side**2 * 4)

    def test_a_cooperative_matrix_product_counts_once_for_its_subgroup(self):
        if not subgroups_are_known():
            self.skipTest("the driver lacks lavapipe's shapes of cooperative matrix")
        code = assembled("matrices.comp.spvasm", "spv1.6")
        for counts in self.play("types model matrices", f"make a {code}", "run a"):
            self.assertEqual(
                counts.costs("a"),
                {
                    "flops": 2 * 8**3,
                    "buffer_read_bytes": 8 * 8 * 2,
                    "buffer_write_bytes": 8 * 8 * 2,
                },
            )
