"""Rates and verdicts. A kernel takes 1 ms, in which the peaks allow 10^9 flops and 10^8 bytes."""

from annotate_case import (
    MS,
    OP_CAPABILITY,
    AnnotateTest,
    flowed,
    instruction,
    keep_peaks,
    kernel,
    module,
    run_of,
)
from synthetic import Shader, block, pipeline

M = 10**6
FLOAT16, COOPERATIVE_MATRIX = 9, 6022


def work(spirv=None, **costs):
    return kernel("k", [block(1, 1000, **costs)], spirv=spirv)


class Roofline(AnnotateTest):
    def row(self, *scripted, allocated_bytes=200 * M, peaks=None, **facts):
        keep_peaks(self.root / "home", **peaks or {})
        self.paired(*scripted, allocated_bytes=allocated_bytes, **facts)
        return self.answer()["shaders"][0]

    def test_rates_and_shares(self):
        row = self.row(work(flops=250 * M, buffer_read_bytes=60 * M, buffer_write_bytes=20 * M))
        names = "gflops_per_s", "gb_per_s", "flops_peak_pct", "memory_peak_pct", "bound"
        self.assertEqual([row[name] for name in names], [250, 80, 25, 80, "memory"])
        self.assertRegex(self.annotate(), r"250 +25% +80 +80% +memory")
        output = flowed(self.annotate("--name", "k"))
        self.assertIn("250 GFLOP/s, 25.0% of the peak 80 GB/s, 80.0% of the peak", output)
        self.assertIn("the counts cannot see caches", output)

    def test_a_bound_is_named_only_near_a_peak(self):
        for costs, bound in (
            ({"buffer_read_bytes": 49 * M}, "neither"),
            ({"buffer_read_bytes": 50 * M}, "memory"),
            ({"buffer_read_bytes": 110 * M}, "memory"),
            ({"buffer_read_bytes": 111 * M}, "caches"),
            ({"flops": 490 * M}, "neither"),
            ({"flops": 500 * M}, "arithmetic"),
            ({"flops": 1110 * M}, "neither"),
            ({"integer_ops": 400 * M}, "arithmetic"),
            ({"special_ops": 200 * M}, "arithmetic"),
            ({"flops": 600 * M, "buffer_read_bytes": 90 * M}, "memory"),
            ({"flops": 900 * M, "buffer_read_bytes": 60 * M}, "arithmetic"),
            ({"flops": 600 * M, "buffer_read_bytes": 900 * M}, "arithmetic"),
        ):
            with self.subTest(costs):
                self.assertEqual(self.row(work(**costs))["bound"], bound)

    def test_bytes_that_caches_may_serve_are_not_called_memory(self):
        stream = work(buffer_read_bytes=80 * M)
        row = self.row(stream, allocated_bytes=30 * M)
        self.assertEqual(row["bound"], "caches")
        self.assertIn("uses the same bytes again", row["verdict"])

        halves = [kernel("k", stream.shaders[0].rows, ns=MS // 10) for _ in range(10)]
        self.assertEqual(self.row(*halves, allocated_bytes=30 * M)["bound"], "memory")
        self.assertEqual(self.row(*halves, allocated_bytes=8 * M)["bound"], "caches")

    def test_no_verdict_on_memory_without_the_evidence(self):
        row = self.row(work(buffer_read_bytes=80 * M), setting_skip_frames=10)
        self.assertEqual(row["bound"], "")
        self.assertIn("lacks the program's allocations", row["verdict"])
        row = self.row(work(buffer_write_bytes=80 * M, image_reads=100 * M))
        self.assertEqual(row["bound"], "")
        row = self.row(work(buffer_write_bytes=M, image_reads=100 * M))
        self.assertRegex(row["verdict"], "^Neither .* 100G image accesses")

    def test_other_kinds_of_arithmetic_have_other_peaks(self):
        def judged(capability):
            spirv = module(instruction(OP_CAPABILITY, capability))
            row = self.row(work(spirv, flops=800 * M), peaks={"fp16_flops": 2 * 10**12})
            return row["flops_peak_pct"], row["bound"]

        self.assertEqual(judged(1), (80, "arithmetic"))
        self.assertEqual(judged(FLOAT16), (40, "neither"))
        self.assertEqual(judged(COOPERATIVE_MATRIX), (None, ""))

    def test_without_peaks_there_are_only_rates(self):
        self.paired(work(flops=900 * M))
        row = self.answer()["shaders"][0]
        self.assertEqual(
            (row["gflops_per_s"], row["flops_peak_pct"], row["bound"]), (900, None, "")
        )
        self.assertIn("vklap peaks", self.annotate())
        self.assertEqual(self.row(work(flops=900 * M), device="Another GPU")["bound"], "")

    def test_rates_are_blank_unless_all_is_whole(self):
        busy = work(flops=900 * M)
        counted = Shader("frag", busy.shaders[0].rows)
        half = [Shader("vert", count_note="no_support"), counted]
        for scripted, facts, reason in (
            (busy, {"counted": run_of(busy, busy)}, "different work"),
            (busy, {"counts_state": "in_flight"}, "had not finished"),
            (pipeline("k", MS, stages="vert+frag", shaders=half), {}, "not all of its stages"),
            (kernel("k", counted.rows, stage="frag", late_depth=True), {}, "hidden fragments"),
        ):
            with self.subTest(reason):
                row = self.row(scripted, **facts)
                self.assertEqual((row["gflops_per_s"], row["bound"]), (None, ""))
                self.assertIn(reason, row["why_no_rates"])
                self.assertIn(reason, flowed(self.annotate("--name", "k")))

    def test_a_pipeline_that_only_the_timed_run_has(self):
        self.paired(work(), pipeline("other", MS), counted=run_of(work()))
        self.assertIn("lacks 1 pipeline that the timed one ran", self.annotate())
