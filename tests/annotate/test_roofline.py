"""Rates and verdicts. A kernel takes 1 ms, in which the peaks allow 10^9 flops and 10^8 bytes."""

from annotate_case import MS, AnnotateTest, flowed, keep_peaks, kernel, run_of
from synthetic import Shader, Work, block, pipeline

M = 10**6
BUSY = [block(1, 1000, flops=900 * M)]


def work(arithmetic="", **costs):
    return kernel("k", [block(1, 1000, **costs)], arithmetic=arithmetic)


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
        def judged(arithmetic):
            row = self.row(work(arithmetic, flops=800 * M), peaks={"fp16_flops": 2 * 10**12})
            return row["flops_peak_pct"], row["bound"]

        self.assertEqual(judged(""), (80, "arithmetic"))
        self.assertEqual(judged("fp16"), (40, "neither"))
        self.assertEqual(judged("fp16 matrix"), (None, ""))
        self.assertIn("64-bit floats", self.row(work("fp64", flops=M))["verdict"])

    def test_unsteady_peaks_are_named(self):
        self.row(work(flops=800 * M), peaks={"spread": 0.15})
        self.assertEqual(self.answer()["caveats"], [])
        self.row(work(flops=800 * M), peaks={"spread": 0.16})
        for options in ([], ["--name", "k"]):
            self.assertIn("may be too low (fp32_flops)", flowed(self.annotate(*options)))

    def test_equal_numbers_of_commands_do_not_show_equal_work(self):
        def draw(**options):
            return pipeline(
                "k", MS, draws=1, stages="vert", shaders=[Shader("vert", BUSY)], **options
            )

        def by_command(*sizes):
            return draw(children=[Work("draw", "draw", launch=size) for size in sizes])

        for timed, counted, reason in (
            (kernel("k", BUSY, launch=(8, 8, 1)), kernel("k", BUSY, launch=(8, 8, 1)), ""),
            (kernel("k", BUSY, launch=(8, 8, 1)), kernel("k", BUSY, launch=(8, 8, 9)), "576 when"),
            (kernel("k", BUSY), kernel("k", BUSY, launch=None), "could not be compared"),
            (draw(launch=(3, 2)), draw(launch=(3, 2)), ""),
            (draw(launch=(3, 2)), draw(launch=(3, 5)), "15 when"),
            (draw(), draw(), "could not be compared"),
            (draw(vs_invocations=6), draw(vs_invocations=6), ""),
            (draw(cs_invocations=0), draw(cs_invocations=0), "could not be compared"),
            (by_command((3, 1), (6, 1)), by_command((3, 1), (6, 1)), ""),
            (by_command((3, 1), (6, 1)), by_command((3, 1), (9, 1)), "12 when"),
            (by_command((3, 1), None), by_command((3, 1), None), "could not be compared"),
        ):
            with self.subTest(timed=timed.launch, counted=counted.launch, reason=reason):
                row = self.row(timed, counted=run_of(counted))
                expected = (None, "") if reason else (900, "arithmetic")
                self.assertEqual((row["gflops_per_s"], row["bound"]), expected)
                self.assertIn(reason, row["why_no_rates"] or "")
                self.assertEqual(row["gpu_ns"], MS)

    def test_a_trace_that_stopped_shows_no_equal_launches(self):
        row = self.row(work(flops=M), counted=run_of(work(flops=M), trace_state="trace_limit"))
        self.assertIn("could not be compared", row["why_no_rates"])

    def test_the_costliest_comes_first_though_it_has_no_rates(self):
        heavy, light = kernel("heavy", [block(1, 1)], ns=9 * MS), kernel("light", BUSY)
        untimed = pipeline("heavy", None, note="device_lost")
        for timed, gpu_ns in (([heavy], 9 * MS), ([heavy, untimed], None)):
            self.paired(light, *timed, counted=run_of(light, heavy, heavy))
            self.assertEqual(
                [
                    (row["name"], row["gpu_ns"], row["gflops_per_s"])
                    for row in self.answer()["shaders"]
                ],
                [("heavy", gpu_ns, None), ("light", MS, 900)],
            )

    def test_equal_fragments_show_that_no_hidden_one_was_counted(self):
        def draw(**statistics):
            shaders = [Shader("frag", BUSY, late_depth=True)]
            return pipeline("k", MS, stages="frag", shaders=shaders, vs_invocations=3, **statistics)

        for counted, expected in (
            (draw(fs_invocations=1000), (900, "")),
            (draw(fs_invocations=3000), (None, "late_depth")),
            (draw(), (None, "late_depth")),
        ):
            row = self.row(draw(fs_invocations=1000), counted=run_of(counted))
            self.assertEqual((row["gflops_per_s"], row["findings"] or ""), expected)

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
            (pipeline("k", MS, vs_invocations=3, shaders=half), {}, "not all of its stages"),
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
        run = self.vklap("annotate", self.input, "--name", "other", status=2)
        self.assertIn("ran only when timed", run.stderr)

    def test_a_pipeline_that_another_process_has(self):
        self.paired(work(), run_id="both-annotate")
        helper = run_of(kernel("other", BUSY, ns=1), run_id="both-annotate", program="helper")
        folder, _ = helper.write_pair(self.input, "helper-2")
        run = self.vklap("annotate", self.input, "--name", "other", status=2)
        self.assertIn(f"give {folder} as INPUT", run.stderr)
        self.vklap("annotate", folder, "--name", "other")
