"""Peaks on a real driver. No rate is judged, since the machine may be busy."""

import json
from pathlib import Path

from peaks_case import ARITHMETIC, HEADER, MEMORY, PeaksTest
from vklap_test import driver, program

SWIFTSHADER = Path("/usr/lib/chromium/vk_swiftshader_icd.json")


class Measure(PeaksTest):
    def test_valid_unprofiled_and_found_for_a_capture(self):
        self.write_file(HEADER + 'fp32_flops,5000,1,2,"Other, GPU",3,4,=old\n')
        run = self.peaks("--device=0", "--format=json", validation=True)
        self.assertEqual(run.captures, [], "the layer measured the jobs")
        rows = json.loads(run.stdout)
        self.assertEqual([row["peak"] for row in rows], ARITHMETIC + MEMORY)
        self.assertEqual({row["driver_info"] for row in rows}, {driver().info})
        for row in rows:
            if row["note"] == "not_offered" and not driver().lavapipe:
                continue
            self.assertFalse(row["note"], row)
            self.assertGreater(row["per_second"], 0)
            self.assertTrue(0 <= row["spread"] < 1, row)

        rates = {row["peak"]: str(row["per_second"]) for row in rows if row["per_second"]}
        (capture,) = self.launch(program("workload", "work", 1)).output.iterdir()
        expected = {"state": "found", "memory": rates["read_bytes"]} | rates
        self.assertEqual(self.kept_for(capture), (expected, ""))
        other, *own = self.stored()
        self.assertEqual((other["device"], other["per_second"]), ("Other, GPU", "5000"))
        self.assertEqual(len(own), len(rates))

    def test_table_of_a_device_with_few_floats_replaces_a_damaged_file(self):
        self.write_file(HEADER + "fp32_flops,fast,1,2,Other,3,4,old\n")
        run = self.peaks("--device=0", env=self.lying("few_floats"))
        self.assertRegex(run.stdout, r"(?m)^32-bit floats +[\d.,]+ +GFLOP/s +[<\d.]+%")
        self.assertRegex(run.stdout, r"(?m)^memory read +[\d.,]+ +GB/s")
        for bits in (16, 64):
            self.assertRegex(run.stdout, rf"{bits}-bit floats +- +GFLOP/s +- +.*does not offer")
        self.assertRegex(run.stderr, r"peaks.csv:2: .*\n.*damaged.*\n.*wrote .*peaks.csv")
        kept = [row["peak"] for row in self.stored()]
        self.assertEqual(kept, ["fp32_flops", "integer_ops", "special_ops", *MEMORY])

    def test_swiftshader(self):
        if not SWIFTSHADER.exists():
            self.skipTest("SwiftShader is not installed")
        self.peaks(env={"VK_DRIVER_FILES": SWIFTSHADER})
        self.assertLessEqual({"fp32_flops", *MEMORY}, {row["peak"] for row in self.stored()})
