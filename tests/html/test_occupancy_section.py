"""The section on occupancy, in a browser."""

from browser_case import BrowserTest
from page_case import MS, RTX_4090, gpu_variables, kernel, nvidia
from vklap_test import program


class Occupancy(BrowserTest):
    def compile(self, registers, *kernels, **figures):
        run = self.launch(
            program("compile", *kernels),
            files={"executables": nvidia(registers, **figures)},
            env=gpu_variables(executables="executables", **RTX_4090),
        )
        return run.capture.folder

    def test_graphs(self):
        """80 registers allow 6 warps in each quarter, so 3 workgroups of 8, out of 48 warps."""
        kernels = f"{kernel(256, 2048)} name=first", f"{kernel(32)} name=second"
        self.open(self.compile(80, *kernels, shared_bytes=2048))
        row = self.rows(".shaders")["first"]
        self.assertEqual((row["occupancy"], row["limiter"]), ("50%", "registers"))
        titles = ["registers: 80limits it", "shared memory (bytes): 2,048", "workgroup size: 256"]
        self.assertEqual(self.browser.texts(".curves h3"), titles)
        here, steps = self.datasets(canvas=".curves canvas")
        self.assertEqual(here, [{"x": 80, "y": 5000}])
        self.assertIn({"x": 64, "y": 6667}, steps)
        self.browser.click(".curves summary")
        self.assertIn("65 to 80 50% now", self.browser.text(".curves"))
        self.browser.click(".shaders button", "second")
        self.assertIn("workgroup size: 32", self.browser.text(".curves"))

    def test_a_workgroup_between_two_multiples_of_the_subgroup(self):
        """Workgroups of 129 to 160 take 5 warps, so 9 fill 45 of the 48. Those of 128 fill all."""
        self.open(self.compile(16, f"{kernel(130)} name=odd"))
        here, steps = self.datasets(canvas=".curves > :last-child canvas")
        self.assertEqual(here, [{"x": 130, "y": 9375}])
        at = steps.index({"x": 129, "y": 9375})
        self.assertEqual(
            steps[at - 1 : at + 2 : 2], [{"x": 128, "y": 10000}, {"x": 160, "y": 9375}]
        )

    def test_it_opens_on_the_shader_with_most_to_gain(self):
        """An SM holds 24 workgroups, so those of one warp fill half of it."""
        folder = self.compile(16, f"{kernel(256)} name=full", f"{kernel(32)} name=tiny")
        self.open(folder)
        self.assertEqual(self.browser.text("nav [aria-selected=true]"), "Occupancy")
        self.assertIn("2 shaders compiled", self.browser.text(".cards"))
        self.assertNotIn("Nothing was timed", self.browser.text("body"))
        self.assertRegex(self.browser.text(".shader"), "^tiny .* 24 of 48 subgroups on each SM")
        rows = self.rows(".shaders")
        self.assertEqual(list(rows), ["tiny", "full"])
        listed = self.vklap("occupancy", folder).stdout
        self.assertRegex(rows["tiny"]["next step"], "100%")
        self.assertIn(rows["tiny"]["next step"], listed)
        self.assertRegex(self.browser.text(".shaders h2"), "^2 shaders on .*Ada")

        def time_them(page):
            tiny, full = page["shaders"]
            tiny |= {"gpu_total_ns": MS, "count": 1}
            full |= {"gpu_total_ns": 9 * MS, "count": 1, "occupancy_pct": 75, "spills": 7}

        self.open_edited(time_them, folder)
        self.assertRegex(self.browser.text(".shader"), "^full ")  # 25% of 9 ms, and not 50% of 1
        self.assertEqual(self.rows(".shaders")["full"]["spills"], "7")
