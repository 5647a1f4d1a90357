"""Each driver's statistics, and when the layer asks for them, on the simulated GPU."""

import shutil
import subprocess

import drivers
from drivers import RTX_4090, RX_6800, amdvlk, executable, nvidia
from occupancy_case import (
    CAPTURE_STATISTICS,
    FRAGMENT,
    RAY_GENERATION,
    VERTEX,
    OccupancyTest,
    graphics,
    kernel,
    kernels,
    logged,
    rays,
    shader,
    table,
)

EXTENSION = "VK_KHR_pipeline_executable_properties"
NO_COMPILE, LIBRARY, NO_OPTIMISATION = 0x100, 0x800, 0x1
ALL_STAGES = (
    nvidia(80) + nvidia(35, stages=VERTEX, name="VS") + nvidia(64, stages=FRAGMENT, name="FS")
)


class NameTest(OccupancyTest):
    def row(self, gpu, statistics, recipe=None):
        capture = self.simulate(statistics, f"{recipe or kernel(256)} name=a", gpu=gpu).capture
        return shader(capture, "a")

    def test_nvidia(self):
        # 80 registers: 6 warps in each quarter, so 3 workgroups of 8, out of 48 warps.
        row = self.row(RTX_4090, nvidia(80, shared_bytes=2304, local_bytes=16), kernel(256, 2048))
        self.assert_cells(row, registers=80, shared_bytes=2048, driver_shared_bytes=2304, spills="")
        self.assert_cells(row, scratch_bytes=16, subgroup_size=32, instructions="", executable="CS")
        self.assert_cells(row, occupancy_pct=50, limiter="registers", unit="SM", units=128, note="")
        self.assertEqual(row["next_step"], "at most 64 registers gives 66.67%")

    def test_each_nvidia_generation(self):
        # Workgroups of 4 warps and 20,000 bytes, and from Ampere on 1,024 more.
        cases = {
            0x13C0: ("sm_52", 64, 4),
            0x1B80: ("sm_61", 64, 4),
            0x1D81: ("sm_70", 64, 4),
            0x1E04: ("sm_75", 32, 3),
            0x20B0: ("sm_80", 64, 7),
            0x2204: ("sm_86", 48, 4),
            0x2684: ("sm_89", 48, 4),
            0x2330: ("sm_90", 64, 11),
            0x2B85: ("sm_120", 48, 4),
        }
        for device_id, (model, warps, groups) in cases.items():
            with self.subTest(model):
                gpu = RTX_4090 | {"device_id": device_id, "unit_subgroups": warps}
                row = self.row(gpu, nvidia(32, 20000), kernel(128, 20000))
                self.assert_cells(row, gpu_model=model, limiter="shared_memory")
                self.assertAlmostEqual(
                    float(row["occupancy_pct"]), 400 * groups / warps, delta=0.005
                )

    def test_what_the_driver_compiled_is_never_at_zero(self):
        row = self.row(RTX_4090, nvidia(128), kernel(1024))  # twice the registers of an SM
        self.assert_cells(row, registers=128, occupancy_pct="", limiter="", note="does_not_fit")

    def test_nvk_takes_shared_memory_from_the_spirv(self):
        statistics = {
            "Instruction count": 321,
            "Max warps/SM": 48,
            "Spills to memory": 3,
            "Spills to reg": 9,
            "Number of GPRs": 24,
            "SLM size": 48,
        }
        gpu = RTX_4090 | {"driver_id": drivers.NVK}
        row = self.row(gpu, executable(statistics), kernel(256, 32768))
        self.assert_cells(row, registers=24, spills=3, scratch_bytes=48, instructions=321)
        self.assert_cells(row, driver_shared_bytes="", occupancy_pct=50, limiter="shared_memory")

    def test_older_nvk_has_other_capitals(self):
        gpu = RTX_4090 | {"driver_id": drivers.NVK}
        row = self.row(gpu, executable({"Number of GPRs": 24, "SLM Size": 48}), kernel(256))
        self.assert_cells(row, registers=24, scratch_bytes=48)

    def test_amd_drivers(self):
        for driver_id in (drivers.AMDVLK, drivers.AMD_PROPRIETARY):
            gpu = RX_6800 | {"driver_id": driver_id}
            row = self.row(gpu, amdvlk(96, 64, 512), f"{kernel(64)} subgroup=32")
            self.assert_cells(row, registers=96, scalar_registers=50, driver_shared_bytes=512)
            self.assert_cells(row, scratch_bytes=24, subgroup_size=32, unit="CU", units=60)
            self.assert_cells(row, occupancy_pct=62.5, limiter="registers")  # 1024 // 96 of 16

    def test_amd_drivers_do_not_tell_the_subgroup_size(self):
        row = self.row(RX_6800, amdvlk(96, 64), kernel(64))
        self.assert_cells(row, subgroup_size="", occupancy_pct="", note="unknown_subgroup_size")
        row = self.row(RX_6800, amdvlk(32, 64), kernel(64))
        self.assert_cells(row, subgroup_size="", occupancy_pct=100, note="")

    def test_radv_on_rdna4(self):
        statistics = {"SGPRs": 108, "VGPRs": 120, "Spilled SGPRs": 2, "Spilled VGPRs": 5}
        statistics |= {"LDS size": 40960, "Scratch size": 1280, "Instructions": 77}
        gpu = RX_6800 | {"driver_id": drivers.RADV, "device_id": 0x7550, "simd_registers": 768}
        # 40 KiB fits 3 times in a WGP of 64 waves, and once in a CU of 32.
        for version, unit, units, percent in ((24, "WGP", 30, 18.75), (26, "CU", 60, 12.5)):
            served = executable(statistics, subgroup_size=64)
            row = self.row(gpu | {"driver_major": version}, served, kernel(256, 40960))
            self.assert_cells(row, gpu_model="rdna4", unit=unit, units=units, occupancy_pct=percent)
            self.assert_cells(row, spills=5, scalar_spills=2, scratch_bytes=20, instructions=77)

    def test_intel_has_figures_and_no_percentage(self):
        common = {"Scratch Memory Size": 2048, "Workgroup Memory Size": 1024}
        old = {"Instruction Count": 90, "Spill Count": 4, "Fill Count": 6} | common
        new = {"Instructions": 90, "Spills": 4, "Fills": 6, "GRF registers": 128} | common
        gpu = {"driver_id": drivers.ANV, "vendor_id": 0x8086}
        for statistics, registers, note in (
            (old, "", "no_registers no_model"),
            (new, 128, "no_model"),
        ):
            row = self.row(gpu, executable(statistics, subgroup_size=16))
            self.assert_cells(
                row, instructions=90, spills=4, scratch_bytes=128, registers=registers
            )
            self.assert_cells(row, driver_shared_bytes=1024, subgroup_size=16, note=note)
            self.assert_cells(row, occupancy_pct="", limiter="", gpu_model="")

    def test_turnip(self):
        statistics = {"Max Waves Per Core": 16, "Instruction Count": 55, "Registers used": 12}
        statistics |= {"Half-registers used": 3, "STP Count": 2, "LDP Count": 4}
        gpu = {"driver_id": drivers.TURNIP, "vendor_id": 0x5143}
        row = self.row(gpu, executable(statistics, subgroup_size=128))
        self.assert_cells(row, registers=12, instructions=55, spills=2, subgroup_size=128)
        self.assert_cells(row, occupancy_pct="", note="no_model")

    def test_an_unknown_driver_keeps_every_raw_statistic(self):
        served = 'e 32 16 Main, "fast"\nu 18446744073709551615 VGPRs\ni -3 =delta\nf 0.125 Cycles\nb 1 Early\nf nan Odd\n'  # noqa: E501
        gpu = {"driver_id": drivers.V3DV}
        capture = self.simulate(served, f"{kernel()} name=a", gpu=gpu).capture
        rows = table(capture, "compiler_statistics.csv")
        self.assertEqual(
            [(row["statistic"], row["value"]) for row in rows],
            [
                ("VGPRs", str(2**64 - 1)),
                ("'=delta", "-3"),
                ("Cycles", "0.125"),
                ("Early", "1"),
                ("Odd", ""),
            ],
        )
        self.assert_cells(rows[0], pipeline_id=1, name="a", stage="comp", executable='Main, "fast"')
        self.assert_cells(shader(capture, "a"), registers="", note="no_registers no_model")

    def test_the_programs_decimal_comma_stays_out_of_the_files(self):
        folder = self.temporary_folder()
        define = ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder / "de_DE"]
        if not shutil.which(define[0]) or subprocess.run(define, capture_output=True).returncode:
            self.skipTest("localedef cannot make the German locale")
        served = nvidia(64) + "f 0,125 Cycles\n"  # the driver reads it in that locale
        env = {"LOCPATH": folder, "LC_ALL": "de_DE"}
        run = self.simulate(served, f"{kernel(256)} name=a dispatch=1", gpu=RTX_4090, env=env)
        self.assertEqual(table(run.capture, "compiler_statistics.csv")[-1]["value"], "0.125")
        self.assertEqual(shader(run.capture, "a")["occupancy_pct"], "66.67")
        self.assertEqual(kernels(run.capture)[1][0]["Kernel occupancy"], "66.67")

    def test_executables_need_not_match_stages(self):
        served = executable({"Spills": 0}, FRAGMENT, 8, "SIMD8") + executable(
            {"Spills": 7}, FRAGMENT, 16, "SIMD16"
        )
        run = self.simulate(served, graphics(), gpu={"driver_id": drivers.ANV}, occupancy="on")
        found = {
            (r["stage"], r["executable"], r["spills"]) for r in table(run.capture, "occupancy.csv")
        }
        self.assertEqual(found, {("vert", "", ""), ("frag", "SIMD8", "0"), ("frag", "SIMD16", "7")})

        served = nvidia(40, stages=VERTEX | FRAGMENT)
        run = self.simulate(served, graphics(), gpu=RTX_4090, occupancy="on")
        self.assertEqual(
            [row["stage"] for row in table(run.capture, "occupancy.csv")], ["vert+frag"]
        )

    def test_rcp_row(self):
        gpu = {
            "driver_id": drivers.AMDVLK,
            "vendor_id": drivers.AMD,
            "device_id": 0x67B0,
            "units": 44,
        }
        gpu |= {"unit_simds": 4, "simd_subgroups": 10, "simd_registers": 256}
        served = amdvlk(42, 256, 7040).replace("u 50 ", "u 68 ")
        recipe = f"{kernel(256, 7040)} name=filter dispatch=65536 subgroup=64"
        (row,) = kernels(self.simulate(served, recipe, gpu=gpu).capture)[1]
        # RCP's own row, but for the thread, the device's name and its limits on sizes.
        self.assertEqual(
            ",".join(list(row.values())[1:]),
            "filter,Simulated&nbsp;GPU,44,40,16,256,104,65536,42,68,7040,64,256,4,1024,16,"
            f"16777216,{(2**32 - 1) * 1024},20,28,36,40,50,7,4",
        )


class AskingTest(OccupancyTest):
    def both(self, extra="", gpu=None, **options):
        recipes = (f"{kernel(256)} name=c {extra}", f"{graphics()} name=g {extra}")
        return self.simulate(ALL_STAGES, *recipes, gpu=RTX_4090 | (gpu or {}), **options)

    def assert_asked(self, run, flags, extension=True, note="not_asked"):
        """`flags` are those that the driver saw, of the compute and then the graphics pipeline."""
        self.assertEqual(list(map(int, logged(run, "pipeline_flags"))), flags)
        (enabled,) = logged(run, "device")
        self.assertEqual(
            (EXTENSION in enabled, "pipelineExecutableInfo" in enabled), (extension,) * 2
        )
        rows = (shader(run.capture, "c"), shader(run.capture, "g", "frag"))
        for row, seen, answer in zip(rows, (flags[0], flags[-1]), ("50", "66.67")):
            if seen & CAPTURE_STATISTICS:
                self.assertEqual(row["occupancy_pct"], answer)
            else:
                self.assert_cells(row, occupancy_pct="", registers="", note=note)
        self.assertEqual(rows[0]["workgroup_size"], "256")

    def test_off_adds_nothing(self):
        self.assert_asked(self.both(occupancy="off"), [0, 0], extension=False)

    def test_auto_asks_for_compute_alone_and_the_report_says_how_to_get_the_rest(self):
        run = self.both()
        self.assert_asked(run, [CAPTURE_STATISTICS, 0])
        rows = table(run.capture, "occupancy.csv")
        self.assertEqual([row["statistics_asked"] for row in rows], ["1", "0", "0"])
        for command in ("report", "occupancy"):
            self.assertIn("VKLAP_OCCUPANCY=on", self.vklap(command, run.capture.folder).stdout)

    def test_on_asks_for_all(self):
        run = self.both(f"flags={NO_OPTIMISATION}", occupancy="on")
        self.assert_asked(run, [CAPTURE_STATISTICS | NO_OPTIMISATION] * 2)
        self.assertNotIn("VKLAP_OCCUPANCY", self.vklap("report", run.capture.folder).stdout)

    def test_translation_layers_are_left_alone_unless_on(self):
        for engine in ("DXVK", "vkd3d"):
            with self.subTest(engine):
                self.assert_asked(self.both(env={"ENGINE": engine}), [0, 0], extension=False)
                run = self.both(env={"ENGINE": engine}, occupancy="on")
                self.assert_asked(run, [CAPTURE_STATISTICS] * 2)

    def test_a_pipeline_that_must_come_from_a_cache_is_left_alone(self):
        run = self.both(f"flags={NO_COMPILE}", occupancy="on")
        self.assert_asked(run, [NO_COMPILE] * 2, note="cache_only")

    def test_a_program_that_asks_itself_gets_figures_for_free(self):
        self.assert_asked(self.both(f"flags={CAPTURE_STATISTICS}"), [CAPTURE_STATISTICS] * 2)

    def test_flags2(self):
        run = self.both(f"flags2 flags={NO_OPTIMISATION}", occupancy="on")
        self.assert_asked(run, [CAPTURE_STATISTICS | NO_OPTIMISATION] * 2)
        run = self.both(f"flags2 flags={NO_COMPILE}", occupancy="on")
        self.assert_asked(run, [NO_COMPILE] * 2, note="cache_only")

    def test_a_structure_that_cannot_be_copied(self):
        self.assert_asked(
            self.both("flags2 newer", occupancy="on"), [0, 0], note="unknown_structure"
        )

    def test_several_in_one_call(self):
        run = self.simulate(ALL_STAGES, f"{kernel(256)} copies=3", gpu=RTX_4090)
        self.assertEqual(
            [row["occupancy_pct"] for row in table(run.capture, "occupancy.csv")], ["50"] * 3
        )

    def test_libraries(self):
        run = self.both("libraries", occupancy="on")
        flags = [CAPTURE_STATISTICS, *[CAPTURE_STATISTICS | LIBRARY] * 4, CAPTURE_STATISTICS]
        self.assert_asked(run, flags)
        parts = [row for row in table(run.capture, "occupancy.csv") if row["name"] not in "cg"]
        self.assertEqual(
            [(r["stage"], r["note"]) for r in parts], [("vert", "library"), ("frag", "library")]
        )

    def test_ray_tracing_now_and_deferred(self):
        recipes = (f"{rays()} name=now", f"{rays()} name=later deferred")
        served = nvidia(128, stages=RAY_GENERATION)
        for mode, flag, percent in (("auto", 0, ""), ("on", CAPTURE_STATISTICS, 33.33)):
            run = self.simulate(served, *recipes, gpu=RTX_4090, occupancy=mode)
            self.assertEqual(logged(run, "pipeline_flags"), [str(flag)] * 2)
            for name in ("now", "later"):
                self.assert_cells(shader(run.capture, name, "rgen"), occupancy_pct=percent)

    def test_a_driver_that_lacks_or_refuses_the_extension(self):
        for gpu in (
            {"without": EXTENSION},
            {"without": "pipelineExecutableInfo"},
            {"refuse": EXTENSION},
        ):
            with self.subTest(**gpu):
                self.assert_asked(self.both(gpu=gpu), [0, 0], extension=False, note="not_offered")
