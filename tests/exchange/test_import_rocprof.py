"""report, diff and occupancy on rocprofv3's files of each era."""

import csv
import io
import json
import os

from exchange_case import ExchangeTest, rocprof_text

T = 8_819_330_200_000_001
ADD = "void add<float, 2>(float*, float const*)"
SIZES = "Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z,Grid_Size_X,Grid_Size_Y,Grid_Size_Z"
TIMES = "Start_Timestamp,End_Timestamp"
SEGMENTS = f"Kernel_Id,Kernel_Name,Correlation_Id,{TIMES},Private_Segment_Size,Group_Segment_Size"
TRACES = {
    16: f"Kind,Agent_Id,Queue_Id,{SEGMENTS},{SIZES}",
    18: f"Kind,Agent_Id,Queue_Id,Thread_Id,Dispatch_Id,{SEGMENTS},{SIZES}",
    19: f"Kind,Agent_Id,Queue_Id,Stream_Id,Thread_Id,Dispatch_Id,{SEGMENTS},{SIZES}",
    22: "Kind,Agent_Id,Queue_Id,Stream_Id,Thread_Id,Dispatch_Id,Kernel_Id,Kernel_Name,"
    f"Correlation_Id,{TIMES},LDS_Block_Size,Scratch_Size,VGPR_Count,Accum_VGPR_Count,SGPR_Count,"
    + SIZES,
}
TRACES[23] = "Guid," + TRACES[22]
IDS = "Correlation_Id,Dispatch_Id,Agent_Id,Queue_Id,Process_Id,Thread_Id,Grid_Size"
USE = "Kernel_Name,Workgroup_Size,LDS_Block_Size,Scratch_Size,VGPR_Count"
VALUE = "SGPR_Count,Counter_Name,Counter_Value"
COUNTERS = {
    15: f"{IDS},{USE},{VALUE}",
    16: f"{IDS},Kernel_Id,{USE},{VALUE}",
    18: f"{IDS},Kernel_Id,{USE},{VALUE},{TIMES}",
    19: f"{IDS},Kernel_Id,{USE},Accum_VGPR_Count,{VALUE},{TIMES}",
}
CALLS = f"Domain,Function,Process_Id,Thread_Id,Correlation_Id,{TIMES}"
STATS = "Name,Calls,TotalDurationNs,AverageNs,Percentage,MinNs,MaxNs,StdDev"
AGENTS = "Node_Id,Logical_Node_Id,Agent_Type,Wave_Front_Size,Cu_Count,Name,Product_Name,Model_Name"

# Name, start and duration. They are out of order, and the last two overlap by 50.
DISPATCHES = [(ADD, 1000, 300), (ADD, 0, 101), ("scale", 1250, 250)]
TOTALS = {ADD: (2, 401), "scale": (1, 250)}


def cells(columns, number, name, start, ns, **more):
    known = {"Kind": "KERNEL_DISPATCH", "Guid": "0a-1b", "Kernel_Name": name, "Agent_Id": "Agent 2"}
    known |= {"Start_Timestamp": T + start, "End_Timestamp": T + start + ns, "Dispatch_Id": number}
    known |= {"Queue_Id": 139690710949888 + number, "VGPR_Count": 84, "SGPR_Count": 32}
    known |= {"LDS_Block_Size": 512, "Group_Segment_Size": 512, "Grid_Size": 4096}
    known |= dict(zip(SIZES.split(","), (64, 2, 1, 1024, 4, 1)), Workgroup_Size=128) | more
    return [known.get(column, 0) for column in columns.split(",")]


def trace(era=22, dispatches=DISPATCHES, **more):
    rows = [cells(TRACES[era], i + 1, *each, **more) for i, each in enumerate(dispatches)]
    return rocprof_text(TRACES[era], *rows)


def counters(era=19, waves=64):
    """Sorted by counter, so that a dispatch's rows are apart."""
    rows = [
        cells(COUNTERS[era], i + 1, *each, Counter_Name=name, Counter_Value=value * (i + 1))
        for name, value in (("SQ_WAVES", waves), ("VALUBusy", 0.25))
        for i, each in enumerate(DISPATCHES)
    ]
    return rocprof_text(COUNTERS[era], *rows)


def agents(chip="gfx906", lanes=64):
    cpu = (0, 0, "CPU", 0, 64, "EPYC", "EPYC", "")
    other = (1, 1, "GPU", 64, 304, "gfx942", "Other", "ip discovery")
    return rocprof_text(
        AGENTS, cpu, other, (7, 2, "GPU", lanes, 60, chip, "Radeon", "ip discovery")
    )


class Kernels(ExchangeTest):
    def test_a_kernel_trace_of_each_era(self):
        for era in TRACES:
            with self.subTest(columns=era):
                path = self.file("any name.txt", trace(era))
                self.assertEqual(self.totals(path), TOTALS)
                add = self.rows(path, "--by", "pipeline")[0]
                self.assert_cells(add, name=ADD, gpu_min_ns=101, gpu_max_ns=300, gpu_first_ns=101)
                self.assert_cells(add, gpu_last_ns=300, gpu_stddev_ns=141, cs_invocations=8192)
                whole = self.json(path)
                self.assertEqual(whole["summary"]["gpu_total_ns"], 651)
                self.assertEqual(whole["capture"]["gpu_busy_ns"], 651 - 50)
                self.assertEqual(whole["capture"]["gpu_span_ns"], 1500)

    def test_counters_of_each_era_count_a_dispatch_once(self):
        for era in COUNTERS:
            with self.subTest(columns=era):
                path = self.file("c.csv", counters(era))
                untimed = {name: (count, None) for name, (count, _) in TOTALS.items()}
                self.assertEqual(self.totals(path), TOTALS if era >= 18 else untimed)
                found = {
                    (row["name"], row["counter"]): [
                        row[k] for k in ("count", "total", "min", "max")
                    ]
                    for row in self.json(path)["counters"]
                }
                self.assertEqual(len(found), 4)
                self.assertEqual(found[ADD, "SQ_WAVES"], [2, 192, 64, 128])
                self.assertEqual(found["scale", "VALUBusy"], [1, 0.75, 0.75, 0.75])
                table = self.report(path, "--filter", "scale")
                self.assertRegex(table, r"scale +SQ_WAVES +1 +192")
                self.assertEqual(table.count("SQ_WAVES"), 1)

    def test_statistics_alone(self):
        row = (ADD, 2, 401, 200.5, 100, 101, 300, 140.714249)
        self.assert_cells(
            self.rows(self.file("1_kernel_stats.csv", rocprof_text(STATS, row)))[1],
            kind="pipeline",
            count=2,
            gpu_total_ns=401,
            gpu_stddev_ns=141,
            gpu_p50_ns="",
        )
        path = self.file("2_hip_api_stats.csv", rocprof_text(STATS, row))
        self.assertEqual(self.totals(path, "call", "cpu_total_ns"), {ADD: (2, 401)})
        self.assertIsNone(self.json(path)["summary"]["gpu_total_ns"])
        path = self.file("renamed.csv", rocprof_text(STATS, row))
        self.assertIn("taken for the statistics of kernels", self.vklap("report", path).stderr)

    def test_statistics_by_domain(self):
        rows = [
            (name, 1, 5, 5, 1, 5, 5, 0) for name in ("KERNEL_DISPATCH", "MEMORY_COPY", "HIP_API")
        ]
        path = self.file("1_domain_stats.csv", rocprof_text(STATS, *rows))
        self.assertEqual(self.json(path)["summary"]["gpu_total_ns"], 10)
        self.assertEqual(self.totals(path, "call", "cpu_total_ns"), {"HIP_API": (1, 5)})

    def test_a_table_of_calls_has_their_total_and_no_gpu_columns(self):
        rows = [("HIP_RUNTIME_API", "hipFree", 1, 1, i, T, T + 300) for i in range(3)]
        output = self.report(self.file("1_hip_api_trace.csv", rocprof_text(CALLS, *rows)))
        self.assertRegex(output, r"timer +calls +CPU total +CPU/call\n")
        self.assertRegex(output, r"hipFree +3 +900 ns +300 ns\n")

    def test_names_are_exact_and_stay_text(self):
        names = [
            'say "hi", twice',
            "a/b\\c",
            "=1+1",
            "Counter_Name",
            "\x1b[2J",
            "x" * 20000,
            "X" * 20000,
        ]
        path = self.file("t.csv", trace(dispatches=[(name, 0, 5) for name in names]))
        self.assertEqual(self.totals(path), dict.fromkeys(names, (1, 5)))
        self.assertIn("'=1+1", self.names(path))
        self.assertNotIn("\x1b", self.report(path) + self.vklap("rows", path).stdout)

    def test_several_agents_stay_apart(self):
        text = trace() + trace(Agent_Id="Agent 3").partition("\n")[2]
        path = self.file("t.csv", text)
        expected = {"kernels on Agent 2": (3, 651), "kernels on Agent 3": (3, 651)}
        self.assertEqual(self.totals(path, "queue"), expected)
        self.assert_cells(self.rows(path, "--by", "pipeline")[0], count=4, gpu_total_ns=802)

    def test_a_large_first_launch_is_no_warm_up(self):
        later = trace(dispatches=[("k", 5000 + 200 * i, 100 + i % 2) for i in range(20)])
        for grid, warm_up_ns in ((1024, 3900), (40960, 0)):
            first = trace(dispatches=[("k", 0, 4000)], Grid_Size_X=grid).partition("\n")[2]
            found = self.json(self.file("t.csv", later + first))["summary"]["warm_up_ns"]
            self.assertAlmostEqual(found, warm_up_ns, delta=2)

    def test_budgets(self):
        path = self.file("t.csv", trace())
        self.report(path, "--budget", "scale:max<251ns")
        self.report(path, "--budget", "scale:max<250ns", status=1)


class Runs(ExchangeTest):
    def write_run(self, prefix):
        copies = f"Kind,Direction,Source_Agent_Id,Destination_Agent_Id,Correlation_Id,{TIMES}"
        scratch = f"Kind,Operation,Agent_Id,Queue_Id,Thread_Id,Alloc_flags,{TIMES}"
        files = {
            "kernel_trace": trace(18),
            "counter_collection": counters(18),
            "kernel_stats": rocprof_text(STATS, (ADD, 2, 401, 200.5, 62, 101, 300, 140.7)),
            "domain_stats": rocprof_text(STATS, ("KERNEL_DISPATCH", 3, 651, 217, 100, 101, 300, 1)),
            "memory_copy_trace": rocprof_text(copies, ("MEMORY_COPY", "UP", 0, 2, 1, T, T + 40)),
            "hip_api_trace": rocprof_text(
                CALLS,
                ("HIP_RUNTIME_API", "hipFree", 1, 1, 2, T, T + 7),
                ("HIP_RUNTIME_API", "hipMalloc", 1, 1, 1, T, T + 9000),
            ),
            "marker_api_trace": rocprof_text(
                CALLS, *[("MARKER_CORE_RANGE_API", "step", 1, 1, 0, T, T + 600)] * 2
            ),
            "scratch_memory_trace": rocprof_text(
                scratch, ("SCRATCH", "GROW", 2, 1, 1, 0, T, T + 3)
            ),
            "agent_info": agents(),
        }
        for kind, text in files.items():
            self.file(f"{prefix}_{kind}.csv", text)

    def test_the_files_of_a_run_count_each_thing_once(self):
        self.write_run("out/pmc_1/host/77")
        for name in ("out", "out/pmc_1/host/", "out/pmc_1/host/77"):
            with self.subTest(input=name):
                self.assertEqual(self.totals(name), TOTALS)
                self.assertEqual(self.totals(name, "transfer"), {"UP": (1, 40)})
                self.assertEqual(self.totals(name, "label", "cpu_total_ns"), {"step": (2, 1200)})
                calls = self.totals(name, "call", "cpu_total_ns")
                self.assertEqual(calls, {"hipMalloc": (1, 9000), "hipFree": (1, 7), "GROW": (1, 3)})
                self.assertEqual(next(iter(calls)), "hipMalloc")
                whole = self.json(name)
                self.assertEqual(whole["summary"]["gpu_total_ns"], 691)
                self.assertEqual(whole["capture"]["device"], "Radeon (gfx906)")
                self.assertEqual(len(whole["counters"]), 4)
                shaders = self.table("occupancy", name)
                self.assertEqual(
                    [(s["count"], s["registers"]) for s in shaders], [("2", "84"), ("1", "84")]
                )

    def test_calls_have_their_time_in_a_narrow_table_and_in_diff(self):
        self.write_run("77")
        self.assertRegex(self.report("77", env={"COLUMNS": "60"}), r"hipMalloc .* 9.00 us")
        rows = {row["name"]: row for row in self.table("diff", "77", "77", "--figure=cpu")}
        self.assertEqual(float(rows["hipMalloc"]["new_ns"]), 9000)

    def test_a_named_file_is_read_alone(self):
        self.write_run("77")
        self.assertEqual(self.json("77_kernel_trace.csv")["summary"]["gpu_total_ns"], 651)
        self.assertEqual(self.json("77")["summary"]["gpu_total_ns"], 691)

    def test_the_latest_run_of_a_folder(self):
        os.utime(self.file("out/9_kernel_trace.csv", trace(dispatches=[("old", 0, 5)])), (1, 1))
        self.file("out/10_kernel_trace.csv", trace())
        self.file("out/notes.csv", "a,b\n1,2\n")
        self.assertIn("reading out/10_, the latest of 2 runs", self.vklap("report", "out").stderr)
        self.assertEqual(self.totals("out"), TOTALS)

    def test_diff_takes_each_run_as_a_repeat(self):
        for side, era, factor in (("base", 16, 1), ("same", 22, 1), ("new", 22, 1.5)):
            for run, noise in enumerate((0.98, 0.99, 1, 1.01, 1.02)):
                work = [(ADD, 0, round(1e6 * noise * factor)), ("scale", 9e6, round(1e6 * noise))]
                work = [(name, int(start), ns) for name, start, ns in work]
                self.file(f"{side}/host/{run}_kernel_trace.csv", trace(era, work, Agent_Id=run))
        self.vklap("diff", "base", "same", "--fail-above", "10")
        self.vklap("diff", "base", "new", "--fail-above", "10", status=1)
        verdicts = {row["name"]: row["verdict"] for row in self.table("diff", "base", "new")}
        self.assertEqual((verdicts[ADD], verdicts["scale"]), ("slower", "noise"))

    def test_diff_lists_counters_and_registers(self):
        base, new = self.file("a.csv", counters()), self.file("b.csv", counters(waves=128))
        output = self.vklap("diff", base, new).stdout
        self.assertRegex(output, r"scale +SQ_WAVES per call +192 +384")
        self.assertNotIn("VALUBusy", output)
        base, new = self.file("a.csv", trace()), self.file("b.csv", trace(VGPR_Count=96))
        self.assertRegex(self.vklap("diff", base, new).stdout, r"scale +comp registers +84 +96")

    def test_a_damaged_file_is_not_passed_over(self):
        self.write_run("out/77")
        self.file("out/77_kernel_trace.csv", "")
        self.assertIn("77_kernel_trace.csv", self.vklap("report", "out").stderr)
        self.assertEqual(self.json("out")["capture"]["imported_rows_lost"], 1)


class Occupancy(ExchangeTest):
    def test_the_agent_gives_the_model(self):
        # GCN: 256 // 84 = 3 of a SIMD's 10 waves.
        self.file("1_agent_info.csv", agents())
        for agent in ("Agent 2", 7, "GPU 1"):
            row = self.table("occupancy", self.file("1_kernel_trace.csv", trace(Agent_Id=agent)))[0]
            self.assert_cells(row, name=ADD, occupancy_pct=30, limiter="registers", units=60)
            self.assert_cells(row, workgroup_y=2, shared_bytes=512, max_launch_workgroups=32)
        row = self.rows("1_kernel_trace.csv", "--by", "pipeline")[0]
        self.assert_cells(row, occupancy_pct=30)

    def test_rdna(self):
        # 1024 // 96 = 10 of 16 waves on each of a WGP's 4 SIMDs, in workgroups of 4.
        self.file("1_agent_info.csv", agents("gfx1030", 32))
        row = self.table("occupancy", self.file("1_kernel_trace.csv", trace(SGPR_Count=128)))[0]
        self.assert_cells(row, occupancy_pct=62.5, unit="WGP", units=30, subgroup_size=32)

    def test_with_no_model_it_is_blank_until_one_is_named(self):
        self.file("1_agent_info.csv", agents("gfx90a"))
        for name in ("1_kernel_trace.csv", "alone.csv"):
            path = self.file(name, trace())
            self.assert_cells(self.table("occupancy", path)[0], occupancy_pct="", note="no_model")
            self.assert_cells(self.table("occupancy", path, "--gpu", "vega")[0], occupancy_pct=30)

    def test_a_kernel_that_ran_never_gets_zero(self):
        self.file("1_agent_info.csv", agents())
        path = self.file("1_kernel_trace.csv", trace(VGPR_Count=256, Workgroup_Size_Y=16))
        self.assert_cells(self.table("occupancy", path)[0], occupancy_pct="", note="does_not_fit")

    def test_an_old_trace_has_no_registers(self):
        row = self.table("occupancy", self.file("t.csv", trace(16)), "--gpu", "vega")[0]
        # A CU holds 16 workgroups, which are 32 of its 40 waves.
        self.assert_cells(row, occupancy_pct="", occupancy_at_most_pct=80, note="not_in_file")

    def test_each_workgroup_size_has_its_row(self):
        other = trace(dispatches=[(ADD, 0, 7)], Workgroup_Size_Y=4).partition("\n")[2]
        again = trace(dispatches=[(ADD, 2000, 9)]).partition("\n")[2]
        path = self.file("t.csv", trace() + other + again)
        rows = self.table("occupancy", path, "--filter", "add")
        found = [(row["workgroup_size"], row["count"], row["gpu_total_ns"]) for row in rows]
        self.assertEqual(found, [("128", "3", "410"), ("256", "1", "7")])


class Files(ExchangeTest):
    def test_through_a_spreadsheet(self):
        for text in (trace(), counters()):
            expected = self.json(self.file("t.csv", text))
            rows = [row[::-1] for row in csv.reader(io.StringIO(text))]
            rows[0] = [name.lower() for name in rows[0]]
            rows[1:] = [[cell.replace(".", ",") for cell in row] for row in rows[1:]]
            saved = io.StringIO()
            writer = csv.writer(saved, delimiter=";", quoting=csv.QUOTE_ALL)
            writer.writerows([["My kernels"], [], *rows[:2], [""] * len(rows[0]), *rows[2:], []])
            self.assertEqual(self.json(self.file("t.csv", "\ufeff" + saved.getvalue())), expected)

    def test_a_row_of_totals_is_not_work(self):
        rows = [(name, n, ns, 0, 0, 0, 0, 0) for name, (n, ns) in TOTALS.items()]
        for text in (
            trace() + f"Total,,,,,,,,,{3 * T},{3 * T + 651}" + "," * 11,
            trace() + f",,,,,,,SUM,,{3 * T},{3 * T + 651}" + "," * 11,
            rocprof_text(STATS, *rows) + "Total,3,651,,,,,",
        ):
            path = self.file("kernels.csv", text)
            self.assertEqual(self.totals(path), TOTALS)
            self.assertIn("left out a row of totals", self.vklap("report", path).stderr)
        path = self.file("kernels.csv", rocprof_text(STATS, *rows, ("sum", 1, 5, 5, 0, 5, 5, 0)))
        self.assertEqual(self.totals(path), TOTALS | {"sum": (1, 5)})
        path = self.file("kernels.csv", trace(dispatches=[("Total", 0, 5)]))
        self.assertEqual(self.totals(path), {"Total": (1, 5)})

    def test_no_final_line_end_and_no_rows(self):
        self.assertEqual(self.totals(self.file("t.csv", trace().rstrip())), TOTALS)
        self.assertEqual(self.totals(self.file("t.csv", trace(dispatches=[]))), {})

    def test_a_file_with_no_good_row_is_refused_with_a_line_and_a_cause(self):
        faults = {
            trace().replace("End_Timestamp", "End"): ":1: the header has no column 'End_Timestamp'",
            trace(Start_Timestamp="8.81933E+15"): ":2: .* lost digits",
            trace(VGPR_Count=2**40): ":2: registers is too large",
            "a,b\n1,2\n": ": this is not a capture.*--output-format csv",
            agents(): ": this is rocprofv3 agent information",
        }
        for text, message in faults.items():
            with self.subTest(message=message):
                path = self.file("t.csv", text)
                self.assertRegex(self.refusal("report", path), "t.csv" + message)
                self.assertRegex(self.refusal("diff", path, path), "t.csv" + message)
        os.mkfifo(self.root / "pipe")
        self.assertIn("not a regular file", self.refusal("report", "pipe"))

    def test_a_range_needs_a_capture(self):
        self.assertIn(
            "need a vklap capture", self.refusal("report", self.file("t", trace()), "--time=1s:")
        )

    def test_too_many_names(self):
        rows = "".join(f"k{i},1,2\n" for i in range(2**18 + 1))
        path = self.file("t.csv", f"Kernel_Name,{TIMES}\n{rows}")
        self.assertIn("more names than the limit of 262144", self.refusal("report", path))

    def test_rows_by_counter(self):
        output = self.vklap(
            "rows", self.file("c.csv", counters()), "--value=sq_waves", "--format=json"
        )
        found = [(row["kernel"], row["name"], row["value"]) for row in json.loads(output.stdout)]
        self.assertEqual(found[1:], [(ADD, "SQ_WAVES", "128"), ("scale", "SQ_WAVES", "192")])
