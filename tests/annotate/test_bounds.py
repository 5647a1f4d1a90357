"""Verdicts on real runs of kernels whose bounds are known.

A shared machine's rates wander. So each test keeps peaks that put its kernel at 80% of the one in
question, and what is left to judge is whether the rest of the capture bears that bound out.
"""

from annotate_case import SHADERS, AnnotateTest, compile_glsl, keep_peaks
from synthetic import read_csv
from vklap_test import VKLAP, program

BUFFER_MIB = 20
VALUE_BYTES = 16
FAR_ABOVE = 10**15


class Bounds(AnnotateTest):
    def judge(self, kernel, workgroups, rounds, peak):
        spirv = compile_glsl(SHADERS / "bounds.comp", self.root, f"-D{kernel}")
        self.input = self.root / "out"
        command = program("run_module", spirv, workgroups, rounds, BUFFER_MIB, 1)
        self.launch([VKLAP, "run", "--annotate", "-o", self.input, "--", *command], layer=False)

        (row,) = self.answer()["shaders"]
        amount = row["flops" if peak == "fp32_flops" else "buffer_read_bytes"]
        rates = dict.fromkeys(("fp32_flops", "integer_ops", "read_bytes"), FAR_ABOVE)
        rates[peak] = round(amount / row["gpu_ns"] * 1e9 / 0.8)
        facts = {
            each["key"]: each["value"] for each in read_csv(next(self.input.glob("*/capture.csv")))
        }
        keep_peaks(self.root / "home", facts, **rates)
        return self.answer()["shaders"][0]

    def test_a_streaming_sum_is_bound_by_memory(self):
        row = self.judge("STREAM", 256, 64, "read_bytes")
        self.assertEqual(row["buffer_read_bytes"], 256 * 64 * 64 * VALUE_BYTES)
        self.assertEqual((round(row["memory_peak_pct"]), row["bound"]), (80, "memory"))

    def test_a_polynomial_is_bound_by_arithmetic(self):
        row = self.judge("POLYNOMIAL", 4, 100, "fp32_flops")
        self.assertEqual((round(row["flops_peak_pct"]), row["bound"]), (80, "arithmetic"))

    def test_a_cached_matrix_product_is_not(self):
        row = self.judge("MATRIX", 96 * 96 // 64, 96, "read_bytes")
        self.assertEqual(row["buffer_read_bytes"], 2 * 96**3 * VALUE_BYTES)
        self.assertEqual((round(row["memory_peak_pct"]), row["bound"]), (80, "caches"))

    def test_nor_is_a_pointer_chase(self):
        row = self.judge("CHASE", 256, 400, "read_bytes")
        self.assertEqual((round(row["memory_peak_pct"]), row["bound"]), (80, "caches"))
