"""report, diff, occupancy and rows on RCP's counter CSV."""

import csv
import io

from exchange_case import ExchangeTest

HEAD = """#ProfileFileVersion=5.6
#ProfilerVersion=5.6.7
#API=OpenCL
#Application=C:\\work\\filter.exe
#Device Hawaii Platform Vendor=Advanced Micro Devices, Inc.
#ListSeparator=,
Method, ExecutionOrder, ThreadID, CallIndex, GlobalWorkSize, WorkGroupSize, Time, \
LocalMemSize, VGPRs, SGPRs, ScratchRegs, Wavefronts, VALUBusy
"""
FILTER = "filter__k1_Hawaii1"
OPENCL = f"""{HEAD}\
{FILTER}, 1, 5075, 40, {{   4096    4096       1}}, {{   16    16     1}}, \
   1.50001, 7040, 42, 68, 0, 262144.00, 80.50
sum__k2_Hawaii1, 2, 5075, 44, {{   1024       1       1}}, NULL, \
   0.25000, 0, NA, NA, NA, 16.00, 10.00
, , , , , , 0.10000, , , , , 6.00
, , , , , , 0.05000, , , , , , 99.00

{FILTER}, 3, 5075, 48, {{   4096    4096       1}}, {{   16    16     1}}, \
   2.00000, 7040, 42, 68, 0, 262144.00, 90.50
"""
TOTALS = {FILTER: (2, 3_500_010), "sum__k2_Hawaii1": (1, 250_000)}
HSA = """#API=HSA
Method, ExecutionOrder, ThreadID, GlobalWorkSize, WorkGroupSize, \
LocalMemSize, VGPRs, SGPRs, Wavefronts
void&nbsp;f&lt;a&comma;b&gt;(T&amp;)&#35;&#64;_gfx900, 1, 9, { 640 1 1}, { 64 1 1}, 0, 128, 16, 10
"""
ANCESTOR = """Method , ExecutionOrder , GlobalWorkSize , GroupWorkSize , KernelTime , LocalMem , ALU
WriteBuffer, 1, , , 0.125, ,
mul_0421, 2, {64; 32; 1}, {8; 8; 1}, 0.5, 256, 12.5
"""


class Counters(ExchangeTest):
    def setUp(self):
        super().setUp()
        self.path = self.file("session.csv", OPENCL)

    def counters(self, path):
        return {(c["path"], c["counter"]): c["total"] for c in self.json(path)["counters"]}

    def test_kernels(self):
        self.assertEqual(self.totals(self.path), TOTALS)
        whole = self.json(self.path)
        self.assertEqual(whole["summary"]["gpu_total_ns"], 3_750_010)
        self.assertEqual(whole["capture"]["program"], "filter.exe")
        self.assertEqual(whole["capture"]["device"], "Hawaii")
        self.assertEqual(self.counters(self.path)[f"kernels/{FILTER}", "VALUBusy"], 171)

    def test_sub_kernels_belong_to_the_kernel_before_them(self):
        rows = {row["path"]: row for row in self.rows(self.path)}
        kernel = "kernels/sum__k2_Hawaii1"
        self.assert_cells(rows[kernel], gpu_total_ns=250_000, gpu_self_ns=100_000)
        self.assert_cells(rows[f"{kernel}/sub-kernel 2"], gpu_total_ns=50_000, count=1)
        self.assertEqual(len(rows), 5)
        counters = self.counters(self.path)
        self.assertEqual(counters[kernel, "Wavefronts"], 16)
        self.assertEqual(counters[f"{kernel}/sub-kernel 1", "Wavefronts"], 6)
        self.assertNotIn((f"{kernel}/sub-kernel 1", "VALUBusy"), counters)

    def test_a_kernel_with_no_time_has_that_of_its_sub_kernels(self):
        path = self.file("s.csv", "Kernel Name,Time\nk,\n,1\n,2\nk\n,4\n")
        self.assertEqual(self.totals(path), {"k": (2, 7_000_000)})
        self.assertEqual(self.json(path)["summary"]["gpu_total_ns"], 7_000_000)

    def test_method_or_else_kernel_name(self):
        path = self.file("s.csv", "Method,Kernel Name,Time\na,x,1\n,b,2\n")
        self.assertEqual(self.totals(path), {"a": (1, 1_000_000), "b": (1, 2_000_000)})

    def test_the_first_run_of_a_sorted_file(self):
        path = self.file("s.csv", "Method,ExecutionOrder,Time\nk,2,9\nk,3,5\nk,1,1\n")
        self.assert_cells(self.rows(path)[1], gpu_first_ns=1_000_000, gpu_last_ns=5_000_000)

    def test_hsa(self):
        path = self.file("s.csv", HSA)
        self.assertEqual(self.totals(path), {"void f<a,b>(T&)#@_gfx900": (1, None)})
        self.assert_cells(self.table("occupancy", path)[0], gpu_model="gcn5", occupancy_pct=20)

    def test_the_ancestor(self):
        path = self.file("s.csv", ANCESTOR)
        self.assertEqual(self.totals(path), {"mul_0421": (1, 500_000)})
        self.assertEqual(self.totals(path, "transfer"), {"WriteBuffer": (1, 125_000)})
        (row,) = self.table("occupancy", path)
        self.assert_cells(row, workgroup_size=64, shared_bytes=256, max_launch_workgroups=32)

    def test_occupancy_is_what_rcp_gave_for_this_kernel(self):
        known, unknown = self.table("occupancy", self.path)
        self.assert_cells(
            known, occupancy_pct=50, limiter="registers", scalar_registers=68, count=2
        )
        self.assert_cells(unknown, occupancy_pct="", registers="", note="not_in_file")

    def test_rcp_leaves_two_scalar_registers_uncounted(self):
        # 512 // 72 = 7 waves of 10, where 64 registers would give 8.
        path = self.file("s.csv", OPENCL.replace("7040, 42, 68", "0, 4, 64"))
        self.assert_cells(self.table("occupancy", path)[0], occupancy_pct=70)

    def test_other_locales_and_spreadsheets(self):
        expected = self.json(self.path)
        head, columns, body = OPENCL.partition(HEAD.splitlines()[-1])
        body = body.replace(",", ";").replace(".", ",")
        saved = io.StringIO()
        rows = list(csv.reader(io.StringIO(OPENCL)))
        writer = csv.writer(saved, delimiter=";", quoting=csv.QUOTE_ALL)
        writer.writerows([["Tuesday"], *(row + [""] * (13 - len(row)) for row in rows)])
        for text in (
            head + columns.replace(",", ";") + body,
            head + columns + body,
            OPENCL.replace("CallIndex", "Call Index").replace("WorkGroupSize", "work_group_size"),
            "\ufeff" + saved.getvalue(),
        ):
            self.assertEqual(self.json(self.file("session.csv", text)), expected)

    def test_a_row_of_totals_is_not_a_kernel(self):
        self.assertEqual(self.totals(self.file("s.csv", OPENCL + "Total,6,,,,,3.9")), TOTALS)
        path = self.file("s.csv", OPENCL.replace("sum__k2_Hawaii1", "sum"))
        self.assertEqual(self.totals(path)["sum"], (1, 250_000))

    def test_remarks_are_no_counters(self):
        path = self.file("s.csv", "Method,Time,Remark,Waves\nk,1,too slow,4\n")
        self.assertEqual(self.counters(path), {("kernels/k", "Waves"): 4})

    def test_a_folder_of_sessions_is_repeats(self):
        for side, factor in (("base", 1), ("new", 2)):
            for run in range(5):
                self.file(f"{side}/s{run}.csv", f"Method,Time\nk,{factor + run / 100}\n")
        self.assertIn(
            "5 runs", self.vklap("diff", "base", "new", "--fail-above=50", status=1).stdout
        )

    def test_a_file_with_no_good_row_is_refused(self):
        said = self.refusal("report", self.file("s.csv", HEAD + ", , , , , , 1.0\n"))
        self.assertIn("s.csv:8: this row has no Method, and no kernel comes before it", said)

    def test_sub_kernels_of_a_bad_row_go_to_no_other_kernel(self):
        rows = ["a,1", "b,2,extra", ",0.5", "c,3", ",0.25"]
        path = self.file("s.csv", "\n".join(["Method,Time", *rows]))
        self.assertEqual(self.totals(path), {"a": (1, 1_000_000), "c": (1, 3_000_000)})
        self.assertEqual(self.totals(path, "dispatch"), {"sub-kernel 1": (1, 250_000)})
        self.assertEqual(self.json(path)["capture"]["imported_rows_lost"], 2)

    def test_a_bad_cell_costs_its_row(self):
        rows = ["a,1,5", "a,2,9x", "a,long,7", "a,4,1"]
        path = self.file("s.csv", "\n".join(["Method,Time,Waves", *rows]))
        self.assert_cells(self.rows(path)[1], count=4, timed_count=2, gpu_total_ns=5_000_000)
        self.assertEqual([row["total"] for row in self.json(path)["counters"]], [6])

    def test_faults(self):
        faults = {
            OPENCL.replace("80.50", "80.50, 1"): ":8: the row has 14 cells",
            OPENCL.replace("2.00000", "-2"): ":13: -2 ms is no duration",
            OPENCL.replace("2.00000", "long"): ":13: Time is 'long'",
            OPENCL.replace("NULL", "{1 2 3 4}"): ":9: WorkGroupSize is",
            OPENCL.replace("90.50", "9x"): ":13: VALUBusy is '9x'",
        }
        for text, message in faults.items():
            with self.subTest(message=message):
                self.assertIn(
                    "s.csv" + message, self.vklap("report", self.file("s.csv", text)).stderr
                )


class Rows(ExchangeTest):
    def setUp(self):
        super().setUp()
        self.path = self.file("session.csv", OPENCL)

    def values(self, *options):
        rows = self.table("rows", self.path, *options)
        return [(row["row"], row["sub_kernel"], row["name"], row["value"]) for row in rows]

    def test_a_row_has_its_sub_kernels_and_no_empty_cells(self):
        values = self.values("--row", "2")
        self.assertEqual(len(values), 13 + 2 + 2)
        self.assertIn(("2", "", "WorkGroupSize", "NULL"), values)
        self.assertEqual(
            values[-2:], [("2", "2", "Time", "0.05000"), ("2", "2", "VALUBusy", "99.00")]
        )

    def test_by_name(self):
        expected = [("1", "", "VALUBusy", "80.50"), ("3", "", "VALUBusy", "90.50")]
        self.assertEqual(self.values("--kernel", FILTER, "--value", "valubusy"), expected)
        self.assertEqual(self.values("--filter", "^FILT", "--value", "VALUBusy"), expected)

    def test_for_people(self):
        output = self.vklap("rows", self.path, "--row=2", "--value=Wavefronts").stdout
        self.assertEqual(
            [" ".join(line.split()) for line in output.splitlines()],
            [
                "Row 2: sum__k2_Hawaii1",
                "Wavefronts 16.00",
                "Row 2, sub-kernel 1: sum__k2_Hawaii1",
                "Wavefronts 6.00",
            ],
        )

    def test_what_is_not_there(self):
        for option, message in {
            "--row=4": "has 3 rows",
            "--row=0": "not a whole number from 1",
            "--kernel=filter": "no row is named 'filter'",
            "--value=Speed": "there is no 'Speed'",
        }.items():
            self.assertIn(message, self.refusal("rows", self.path, option))
        self.assertIn("No such file", self.refusal("rows", "missing.csv"))
