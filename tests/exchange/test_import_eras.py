"""Runs of ROCm 7's converter, rocprof v1 and v2, and omniperf; and runs with bad rows or files."""

from exchange_case import ExchangeTest, rocprof_text
from test_import_rocprof import ADD, CALLS, STATS, TOTALS, T, agents, counters, trace

V1 = "Index,KernelName,gpu-id,queue-id,queue-index,pid,tid,grd,wgr,lds,scr,"
V1_TIMES = "DispatchNs,BeginNs,EndNs,CompleteNs"
DISPATCH_TABLES = {
    "v1": f"{V1}arch_vgpr,accum_vgpr,sgpr,wave_size,sig,obj,SQ_WAVES,{V1_TIMES},DurationNs",
    "early v1": f"{V1}vgpr,sgpr,fbar,sig,obj,SQ_WAVES,{V1_TIMES}",
    "v2": "Dispatch_ID,GPU_ID,Queue_ID,PID,TID,Grid_Size,Workgroup_Size,LDS_Per_Workgroup,"
    "Scratch_Per_Workitem,Arch_VGPR,Accum_VGPR,SGPR,Wave_Size,Kernel_Name,Start_Timestamp,"
    "End_Timestamp,Correlation_ID,SQ_WAVES",
    "omniperf": "Dispatch_ID,Kernel_Name,GPU_ID,queue-id,queue-index,pid,tid,Grid_Size,"
    "Workgroup_Size,LDS_Per_Workgroup,Scratch_Per_Workitem,Arch_VGPR,Accum_VGPR,SGPR,wave_size,sig,"
    "obj,SQ_WAVES,DispatchNs,Start_Timestamp,End_Timestamp,CompleteNs",
}
BLUR, SUM = "blur(float*, int) [clone .kd]", "sum.kd"


def dispatch_table(columns):
    rows = []
    for i, (name, ns, registers) in enumerate([(BLUR, 100_000, 128), (SUM, 20_000, 24)] * 2):
        start = T + i * 1_000_000
        values = {
            "KernelName Kernel_Name": name,
            "grd Grid_Size": 65536,
            "wgr Workgroup_Size": 256,
            "lds LDS_Per_Workgroup": 512,
            "vgpr arch_vgpr Arch_VGPR": registers,
            "sgpr SGPR": 48,
            "wave_size Wave_Size": 64,
            "sig obj": "0x7f00",
            "SQ_WAVES": 1024,
            "BeginNs Start_Timestamp": start,
            "EndNs End_Timestamp": start + ns,
            "DurationNs": ns,
        }
        known = {name: value for names, value in values.items() for name in names.split()}
        rows.append([known.get(column, 0) for column in columns.split(",")])
    return rocprof_text(columns, *rows)


def calls(*names, domain="HIP_RUNTIME_API"):
    """Each takes 500 ns. As in rocprofv3's own files, no quote is doubled."""
    rows = (f'"{domain}","{name}",1,1,1,{T},{T + 500}\n' for name in names)
    return rocprof_text(CALLS) + "".join(rows)


class Eras(ExchangeTest):
    def test_the_files_of_rocm_7_are_one_run(self):
        for folder, regions, agent_info in (
            ("a", "regions_trace", "agent_info"),
            ("b", "region_trace", "agent_info_trace"),
            ("c", "future_api_trace", "agent_info"),
        ):
            self.file(f"{folder}/out_kernel_trace.csv", trace(23))
            self.file(f"{folder}/out_counter_collection_trace.csv", counters())
            self.file(f"{folder}/out_{regions}.csv", calls("hipFree", "hipFree"))
            self.file(f"{folder}/out_{agent_info}.csv", agents())
            for name in (folder, f"{folder}/out"):
                with self.subTest(input=name):
                    self.assertEqual(self.vklap("report", name).stderr, "")
                    self.assertEqual(self.totals(name), TOTALS)
                    found = self.totals(name, "call", "cpu_total_ns")
                    self.assertEqual(found, {"hipFree": (2, 1000)})
                    whole = self.json(name)
                    self.assertEqual(whole["capture"]["device"], "Radeon (gfx906)")
                    self.assertEqual(len(whole["counters"]), 4)
        rows = {row["name"]: row for row in self.table("diff", "a", "b")}
        self.assertEqual(float(rows["scale"]["new_ns"]), 250)

    def test_tables_of_dispatches(self):
        for era, columns in DISPATCH_TABLES.items():
            with self.subTest(era):
                path = self.file("results.csv", dispatch_table(columns))
                self.assertEqual(self.totals(path), {BLUR: (2, 200_000), SUM: (2, 40_000)})
                found = {(row["counter"], row["total"]) for row in self.json(path)["counters"]}
                self.assertEqual(found, {("SQ_WAVES", 2048)})
                # GCN: 256 // 128 = 2 of a SIMD's 10 waves, and 256 // 24 = 10.
                blur, total = self.table("occupancy", path, "--gpu", "gfx906")
                self.assert_cells(blur, name=BLUR, occupancy_pct=20, shared_bytes=512)
                self.assert_cells(total, occupancy_pct=100, max_launch_workgroups=256)

    def test_v1_without_timestamps_has_counters_alone(self):
        path = self.file("r.csv", dispatch_table(f"{V1}vgpr,sgpr,fbar,sig,obj,SQ_WAVES"))
        self.assertEqual(self.totals(path), {BLUR: (2, None), SUM: (2, None)})
        self.assert_cells(self.rows(path, "--by", "pipeline")[0], cs_invocations=131072, note="")

    def test_the_files_of_v1_are_one_run(self):
        self.file("out/results.csv", dispatch_table(DISPATCH_TABLES["v1"]))
        for kind, name in (("stats", SUM), ("hip_stats", "hipFree"), ("copy_stats", "CopyHtoD")):
            text = rocprof_text(
                "Name,Calls,TotalDurationNs,AverageNs,Percentage", (name, 2, 40_000, 20_000, 100)
            )
            self.file(f"out/results.{kind}.csv", text)
        for name in ("out", "out/results"):
            self.assertEqual(self.totals(name), {BLUR: (2, 200_000), SUM: (2, 40_000)})
            self.assertEqual(self.totals(name, "call", "cpu_total_ns"), {"hipFree": (2, 40_000)})
            self.assertEqual(self.totals(name, "transfer"), {"CopyHtoD": (2, 40_000)})
        self.assertEqual(self.totals("out/results.stats.csv"), {SUM: (2, 40_000)})

    def test_quotes_that_are_not_doubled(self):
        names = [
            '{"op": "blur", "pass": 2}',
            '["a","b",1]',
            'say "hi"',
            '"',
            '{"a": ""}',
            '5" disk',
        ]
        names += ['{\n "a": "b",\n "c": 1\n}', "two\nlines, plain", "last"]
        path = self.file("m.csv", calls(*names, domain="MARKER_CORE_RANGE_API"))
        self.assertEqual(self.totals(path, "label", "cpu_total_ns"), dict.fromkeys(names, (1, 500)))
        self.assertEqual(self.vklap("report", path).stderr, "")
        renamed = self.file("k.csv", trace().replace("scale", names[0]))
        self.assertEqual(self.totals(renamed), {ADD: (2, 401), names[0]: (1, 250)})


class Damage(ExchangeTest):
    def lost(self, path):
        return self.json(path)["capture"].get("imported_rows_lost", 0)

    def test_a_call_with_no_usable_time_is_left_out_of_times_and_rates(self):
        row = trace(dispatches=[("scale", 7000, 9)]).partition("\n")[2]
        start, end = T + 7000, T + 7009
        for times, cause in {
            "0,0": "",
            f"0,{end}": "",
            f"{start},0": "",
            f"{start},": "",
            f",{end}": "",
            f"{start},soon": ":5: End_Timestamp is 'soon'",
            f"{start},8.81933E+15": ":5: .* lost digits",
            f"{end},{start}": ":5: End_Timestamp is before",
        }.items():
            with self.subTest(times):
                path = self.file("t.csv", trace() + row.replace(f"{start},{end}", times))
                rows = {row["name"]: row for row in self.rows(path)}
                self.assert_cells(rows["scale"], count=2, timed_count=1, gpu_total_ns=250)
                self.assert_cells(rows["scale"], cs_invocations=4096, note="bad_timestamp")
                self.assert_cells(rows["kernels"], count=4, timed_count=3, note="bad_timestamp")
                self.assert_cells(rows[ADD], count=2, timed_count=2, note="")
                facts = self.json(path)["capture"]
                self.assertEqual((facts["gpu_span_ns"], self.lost(path)), (1500, 0))
                run = self.vklap("report", path)
                self.assertRegex(run.stderr, f"(?s){cause}.*1 call with no usable time")
                self.assertRegex(run.stdout, r"GPU times \(1 case\)")

    def test_a_trace_may_begin_at_zero(self):
        path = self.file("t.csv", trace(dispatches=[("k", -T, 70), ("k", 100 - T, 30)]))
        self.assertEqual(self.totals(path), {"k": (2, 100)})

    def test_a_bad_row_costs_that_row(self):
        head, first, *rest = trace().splitlines(keepends=True)
        extra = trace(dispatches=[("extra", 0, 9)]).splitlines()[1]
        for bad, cause in {
            extra[:-20]: "the row has",
            extra + ",1": "the row has",
            extra[: extra.index("xtra")]: "a quote in this row is never closed",
            extra + extra: "",
            extra.replace('"extra"', ""): "Kernel_Name is blank",
            "\0" * 9: "a NUL byte",
        }.items():
            for line, rows in ((3, [first, bad + "\n", *rest]), (5, [first, *rest, bad])):
                with self.subTest(bad=bad, line=line):
                    path = self.file("t.csv", head + "".join(rows))
                    self.assertEqual((self.totals(path), self.lost(path)), (TOTALS, 1))
                    said = self.vklap("report", path).stderr
                    self.assertRegex(said, f"t.csv:{line}: {cause}.*\n.*left out 1 row ")

    def test_many_bad_rows_take_few_lines(self):
        path = self.file("t.csv", trace() + "1,2\n" * 100)
        self.assertEqual((self.totals(path), self.lost(path)), (TOTALS, 100))
        self.assertLess(self.vklap("report", path).stderr.count("\n"), 10)

    def test_a_bad_counter_or_statistic(self):
        path = self.file("c.csv", counters().replace("0.25", "busy"))
        self.assertEqual((self.totals(path), self.lost(path)), (TOTALS, 1))
        self.assertIn(":5: Counter_Value is 'busy'", self.vklap("report", path).stderr)
        rows = [("a", "x", 9, 9, 1, 9, 9, 0), ("b", 1, 5, 5, 1, 5, 5, 0)]
        path = self.file("1_kernel_stats.csv", rocprof_text(STATS, *rows))
        self.assertEqual((self.totals(path), self.lost(path)), ({"b": (1, 5)}, 1))

    def test_a_bad_file_costs_that_file(self):
        no_end = calls("f").replace("End_Timestamp", "End")
        for number, (kind, text, lost) in enumerate(
            [
                ("hip_api_trace", "", 1),
                ("hip_api_trace", no_end, 1),
                ("marker_api_trace", b"\xff\xfe\0\0", 1),
                ("agent_info", "", 0),
            ]
        ):
            with self.subTest(kind=kind, text=text):
                self.file(f"{number}/1_kernel_trace.csv", trace())
                self.file(f"{number}/1_{kind}.csv", text)
                run = str(number)
                self.assertEqual((self.totals(run), self.lost(run)), (TOTALS, lost))
                self.assertIn(f"1_{kind}.csv: warning: left out", self.vklap("report", run).stderr)

    def test_damage_to_a_file_that_only_repeats_the_trace_loses_nothing(self):
        self.file("1_kernel_trace.csv", trace())
        self.file("1_kernel_stats.csv", "")
        self.assertEqual((self.totals("1"), self.lost("1")), (TOTALS, 0))
