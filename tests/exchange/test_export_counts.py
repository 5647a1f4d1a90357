"""Shader counts as the counters of rocprofv3 and RCP."""

import csv

from counted import MS, linked, shader, solver
from synthetic import Synthetic, pipeline
from vklap_test import VKLAP, LayerTest


class ExportCountsTest(LayerTest):
    def export(self, folder, to, *options, status=0):
        self.out = self.temporary_folder() / "out"
        command = [VKLAP, "export", folder, "--to", to, "-o", self.out, *options]
        return self.launch(command, layer=False, status=status).stderr

    def rows(self, pattern):
        rows = []
        for path in self.out.glob(pattern):
            lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
            rows += csv.DictReader(lines, skipinitialspace=True)
        return rows

    def rocprof_flops(self, name):
        return [
            float(row["Counter_Value"])
            for row in self.rows("*_counter_collection.csv")
            if (row["Kernel_Name"], row["Counter_Name"]) == (name, "flops")
        ]

    def test_kernels_add_up_to_the_pipelines_total(self):
        counted = solver(blur=shader(8 * 100 + 3), ns=9 * MS)
        _, folder = solver().write_pair(self.temporary_folder(), counted=counted)
        expected = [101] * 3 + [100] * 5
        self.assertIn("are the mean", self.export(folder, "rocprof"))
        self.assertEqual(self.rocprof_flops("blur"), expected)
        self.assertIn("flops", [row["Name"] for row in self.rows("*_basic_metrics.csv")])
        self.export(folder, "rcp")
        rows = [row for row in self.rows("*.csv") if row["Method"] == "blur"]
        self.assertEqual([int(row["flops"]) for row in rows], expected)
        self.assertEqual({row["Time"] for row in rows}, {"1.000000"})

    def test_only_kernels_of_one_size_get_a_mean(self):
        kernels = {
            "launches": [{"launch": (1, 1, 1)}, {"launch": (3, 1, 1)}],
            "invocations": [{"cs_invocations": 8}, {"cs_invocations": 24}],
            "unknown": [{}, {}],
            "even": [{"launch": (2, 1, 1)}] * 2,
            "single": [{}],
        }
        capture = Synthetic()
        for name, sizes in kernels.items():
            for size in sizes:
                capture.submit(pipeline(name, MS, shaders=[shader(320)], **size))
        stderr = self.export(capture.write(self.temporary_folder()), "rocprof")
        self.assertRegex(stderr, "3 pipelines have no shader counts .* of one size")
        self.assertEqual(
            {name: self.rocprof_flops(name) for name in kernels},
            {"launches": [], "invocations": [], "unknown": [], "even": [160, 160], "single": [320]},
        )

    def test_counted_capture_has_counters_and_no_times(self):
        folder = solver().write(self.temporary_folder())
        self.assertIn("vklap run --annotate", self.export(folder, "rocprof"))
        self.assertEqual(self.rocprof_flops("solve"), [90_000] * 4)
        self.assertEqual({row["End_Timestamp"] for row in self.rows("*_kernel_trace.csv")}, {""})
        self.assertEqual(self.rows("*_kernel_stats.csv"), [])
        self.export(folder, "rcp")
        self.assertEqual({row["Time"] for row in self.rows("*.csv")}, {"NA"})
        for timeline in ("perfetto", "kanata"):
            self.assertIn("vklap run --annotate", self.export(folder, timeline, status=2))

    def test_counts_that_are_not_the_kernels_own_are_left_out(self):
        root = self.temporary_folder()
        cases = [
            (solver().write_pair(root, "longer", solver(frames=5))[0], "solve", []),
            (solver().write(root, "range"), "solve", ["--frames", "1:2"]),
            (solver(counts_state="in_flight").write(root, "short"), "solve", []),
            (linked().write(root, "shared"), "sky", []),
        ]
        for folder, name, options in cases:
            with self.subTest(folder.name):
                self.assertIn("no shader counts", self.export(folder, "rocprof", *options))
                self.assertEqual(self.rocprof_flops(name), [])
