"""`vklap occupancy`, and the column in `vklap report`, on captures from the simulated GPU."""

import drivers
from drivers import RTX_4090, RX_6800, amdvlk, executable, nvidia
from occupancy_case import FRAGMENT, VERTEX, OccupancyTest, graphics, kernel


class CommandTest(OccupancyTest):
    def ada(self):
        """With 40 registers, which leave all 48 warps. A workgroup takes a nanosecond."""
        served = executable({"Number of GPRs": 40, "Spills to memory": 0, "SLM size": 0})
        recipes = (
            f"{kernel(32)} name=idle",
            f"{kernel(256)} name=blur+x dispatch=800 dispatch=900",
            f"{kernel(100)} name=blur+y dispatch=2000",
            f"{kernel(256, 40000)} name=scan dispatch=255",
        )
        gpu = RTX_4090 | {"driver_id": drivers.NVK}
        return self.simulate(served, *recipes, gpu=gpu).capture.folder

    def test_shaders_by_time_with_limiter_step_and_flags(self):
        folder = self.ada()
        columns = ("name", "gpu_total_ns", "occupancy_pct", "limiter", "flags")
        self.assertEqual(
            [tuple(row[c] for c in columns) for row in self.as_csv("occupancy", folder)],
            [
                ("blur y", "2000", "100", "none", "partial_subgroup"),
                ("blur x", "1700", "100", "none", ""),  # 128 SMs hold 768
                ("scan", "255", "33.33", "shared_memory", "small_launch"),  # and 256 of these
                ("idle", "", "50", "workgroup_size", ""),
            ],
        )
        for width in ("200", "80"):
            text = self.vklap("occupancy", folder, COLUMNS=width).stdout
            self.assertLessEqual(max(map(len, text.splitlines())), int(width))
            for part in (
                "at most 33024 bytes of shared memory gives 50%",
                "a workgroup size of 64 gives 100%",
                "28 of 128 lanes idle",
                "255 workgroups, and it takes 256 to fill the device",
            ):
                self.assertIn(part, " ".join(text.split()))

    def test_choosing_rows(self):
        folder = self.ada()

        def names(*options):
            return [row["name"] for row in self.as_json("occupancy", folder, *options)]

        self.assertEqual(names("--top", 1), ["blur y"])
        self.assertEqual(names("--filter", "BLUR"), ["blur y", "blur x"])
        for wanted in ("scan", "4", "SCA"):
            self.assertEqual(set(names("--kernel", wanted)), {"scan"})
        for wanted, message in (("blur", "whole name"), ("scam", "did you mean 'scan'")):
            self.assertIn(
                message, self.vklap("occupancy", folder, "--kernel", wanted, status=2).stderr
            )

    def test_how_one_kernel_varies(self):
        folder = self.ada()
        curves = {}
        for row in self.as_json("occupancy", folder, "--kernel", "blur x"):
            point = (row["from"], row["to"], row["occupancy_pct"], row["current"])
            curves.setdefault(row["varies"], []).append(point)
        # n workgroups of 8 warps need 2n warps in each quarter of the registers, and 100 KiB / n.
        percents = [100, 83.33, 66.67, 50, 33.33, 16.67]
        registers = zip([1, 41, 49, 65, 81, 129], [40, 48, 64, 80, 128, 255], percents)
        self.assertEqual(curves["registers"], [(*point, point[0] == 1) for point in registers])
        limits = [102400 // n // 128 * 128 - 1024 for n in range(6, 0, -1)]
        self.assertEqual(
            [point[1:3] for point in curves["shared_memory"]], list(zip(limits, percents))
        )
        self.assertEqual(curves["workgroup_size"][0], (32, 32, 50, False))
        self.assertEqual(curves["workgroup_size"][-1], (1024, 1024, 66.67, False))
        text = self.vklap("occupancy", folder, "--kernel", "blur x").stdout
        self.assertRegex(text, r"1 to 40 +100% +#{20} +< now 40")

    def test_another_gpu(self):
        folder = self.ada()
        options = ("occupancy", folder, "--gpu", "Radeon RX 580", "--filter", "blur x")
        # 256 // 40 waves on each SIMD, of 8.
        (row,) = self.as_csv(*options)
        self.assert_cells(row, gpu_model="gcn4", subgroup_size=64, occupancy_pct=75, units="")
        self.assertIn(
            "carried over: workgroup size, shared memory, registers", self.vklap(*options).stdout
        )
        self.assertIn("carried over", self.vklap(*options, "--format", "json").stderr)
        self.assertEqual(self.as_csv(*options, "--units", 200)[0]["flags"], "small_launch")
        self.assertEqual(self.as_csv(*options, "--registers", 64)[0]["occupancy_pct"], "50")

    def test_a_small_workgroup_gets_the_small_subgroup_of_another_gpu(self):
        served, gpu = executable({}, subgroup_size=8), {"driver_id": drivers.ANV}
        folder = self.simulate(served, kernel(32), kernel(128), gpu=gpu).capture.folder
        rows = self.as_csv("occupancy", folder, "--gpu", "rdna3")
        self.assertEqual([(r["subgroup_size"], r["flags"]) for r in rows], [("32", ""), ("64", "")])

    def test_without_comparable_registers_another_gpu_gives_only_a_bound(self):
        served = executable({"GRF registers": 128}, subgroup_size=16)
        gpu = {"driver_id": drivers.ANV}
        folder = self.simulate(served, kernel(256, 40000), gpu=gpu).capture.folder
        (row,) = self.as_csv("occupancy", folder, "--gpu", "ada")
        self.assert_cells(row, registers="", occupancy_pct="", occupancy_at_most_pct=33.33)
        text = self.vklap("occupancy", folder, "--gpu", "ada").stdout
        self.assertIn("<=33.33%", text)
        self.assertIn("no register count to carry over", text)
        self.assertIn("--gpu", self.vklap("occupancy", folder, "--registers", 9, status=2).stderr)

    def test_a_bound_has_its_limiter_and_step(self):
        """Ada's SM holds 24 workgroups and 48 subgroups, and has 100 KiB of shared memory."""
        served = executable({"GRF registers": 128}, subgroup_size=16)
        for shader, percent, limiter, step in (
            (kernel(32), 50, "workgroup_size", "a workgroup size of 64 gives up to 100%"),
            # A third of it in steps of 128 bytes, less 1 KiB that each workgroup reserves.
            (
                kernel(256, 40000),
                33.33,
                "shared_memory",
                "at most 33024 bytes of shared memory gives up to 50%",
            ),
            (kernel(64), 100, "", ""),
        ):
            folder = self.simulate(served, shader, gpu={"driver_id": drivers.ANV}).capture.folder
            (row,) = self.as_csv("occupancy", folder, "--gpu", "ada")
            self.assert_cells(row, occupancy_pct="", occupancy_at_most_pct=percent)
            self.assert_cells(row, limiter=limiter, next_step=step)
            text = self.vklap("occupancy", folder, "--gpu", "ada").stdout
            self.assertRegex(text, rf"<={percent}% *{limiter.replace('_', ' ')} *{step}\n")

    def test_an_unknown_subgroup_size_can_be_supplied(self):
        folder = self.simulate(amdvlk(96, 64), kernel(64), gpu=RX_6800).capture.folder
        (row,) = self.as_csv("occupancy", folder)
        self.assert_cells(row, occupancy_pct="", occupancy_at_most_pct=62.5, flags="scratch")
        for size, percent in ((32, "62.5"), (64, "31.25")):
            (row,) = self.as_csv("occupancy", folder, "--subgroup-size", size)
            self.assertEqual(row["occupancy_pct"], percent)

    def test_report_shows_occupancy_beside_the_time(self):
        folder = self.ada()
        self.assertRegex(self.vklap("report", folder).stdout, r"scan +255 ns .* 33\.33%")
        rows = self.as_csv("report", folder, "--by", "pipeline")
        found = {row["name"]: (row["occupancy_pct"], row["limiter"]) for row in rows}
        full = ("100", "none")
        self.assertEqual(
            found, {"blur x": full, "blur y": full, "scan": ("33.33", "shared_memory")}
        )

    def test_report_takes_the_lowest_stage(self):
        served = nvidia(32, stages=VERTEX) + nvidia(128, stages=FRAGMENT)
        run = self.simulate(served, f"{graphics()} name=scene draw", gpu=RTX_4090, occupancy="on")
        self.assertRegex(self.vklap("report", run.capture.folder).stdout, r"scene .* <=33\.33%")

    def test_a_damaged_file_names_its_line(self):
        path = self.ada() / "occupancy.csv"
        path.write_text(path.read_text().replace(",33.33,", ",a third,"))
        for command in ("occupancy", "report"):
            self.assertIn("occupancy.csv:5: ", self.vklap(command, path.parent, status=2).stderr)

    def test_usage(self):
        self.assertIn("--gpu NAME", self.vklap("occupancy", "--help").stdout)
        self.assertRegex(
            self.vklap("occupancy", "--gpu", "list").stdout, r"rdna4 +AMD RDNA 4: .*gfx1201"
        )
        cases = {
            "did you mean 'ampere'": ("--gpu", "ampre"),
            "from 1 to 256": ("--registers", "0"),
            "for an .occupancy file": ("--thread", "1"),
            "No such file": ("missing.occupancy",),
            "no capture.csv": (),
        }
        for message, options in cases.items():
            self.assertIn(message, self.vklap("occupancy", *options, status=2).stderr)
