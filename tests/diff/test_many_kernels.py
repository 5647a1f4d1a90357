"""diff takes a foreign run of many kernels in parts, which must not show in its answer."""

import json
import sys

from vklap_test import SOURCE

sys.path.append(str(SOURCE / "tests" / "report"))
from command import CommandTest

KERNELS = 5000  # over two parts of 2,048
LAST = KERNELS - 1
ORIGIN_NS = 10**15
TIMES = "Start_Timestamp,End_Timestamp"


def each_kernel(ns):
    return [(f"kernel_{number}", ns) for number in range(KERNELS)]


def call(name, ns, agent=1, registers=16):
    return f"{name},{agent},{ORIGIN_NS},{ORIGIN_NS + ns},{registers},64,1,1\n"


class ManyKernels(CommandTest):
    def write(self, side, calls, markers=(), run=1):
        """Each call is the arguments of `call`."""
        (self.root / side).mkdir(exist_ok=True)
        header = f"Kernel_Name,Agent_Id,{TIMES},VGPR_Count,Grid_Size_X,Grid_Size_Y,Grid_Size_Z\n"
        text = header + "".join(call(*each) for each in calls)
        (self.root / side / f"{run}_kernel_trace.csv").write_text(text)
        if markers:
            rows = [f"MARKER_CORE_API,{name},{ORIGIN_NS},{ORIGIN_NS + 7}\n" for name in markers]
            text = f"Domain,Function,{TIMES}\n" + "".join(rows)
            (self.root / side / f"{run}_marker_api_trace.csv").write_text(text)

    def diff(self, *options, status=0):
        output = self.vklap("diff", "base", "new", "--format=json", *options, status=status).stdout
        self.whole = json.loads(output)
        return {row["path"] or row["name"]: row for row in self.whole["timers"]}

    def assert_values(self, row, base, new):
        self.assertEqual((row["base_value"], row["new_value"]), (base, new))

    def test_a_queue_has_the_sum_of_every_part(self):
        self.write("base", each_kernel(1000))
        self.write("new", each_kernel(1500)[1:] + [("other", 40)])
        rows = self.diff()
        self.assert_values(rows["kernels"], KERNELS * 1000, LAST * 1500 + 40)
        self.assertEqual(rows["kernels"]["base_count"], KERNELS)
        self.assert_values(rows[f"kernels/kernel_{LAST}"], 1000, 1500)
        self.assertEqual(rows["kernels/kernel_0"]["verdict"], "removed")
        self.assertEqual(rows["kernels/other"]["verdict"], "added")
        self.assertEqual(len(rows), KERNELS + 2)

    def test_so_has_the_total_of_a_filter(self):
        self.write("base", each_kernel(1000) * 2)
        self.write("new", each_kernel(1500) * 2)
        options = ["--filter", "000$"]
        self.assert_values(self.diff(*options)["all matches"], 4 * 2000, 4 * 3000)
        self.assert_values(self.diff(*options, "--per=call")["all matches"], 4000, 6000)

    def test_the_least_change_is_a_share_of_every_part(self):
        for run in (1, 2):
            self.write("base", each_kernel(1000), run=run)
            self.write("new", each_kernel(1000)[1:] + [("kernel_0", 6000)], run=run)
        # The change is 0.1% of the base's total.
        self.diff("--fail-above=5", "--min-change=0.11%")
        rows = self.diff("--fail-above=5", "--min-change=0.09%", status=1)
        self.assertEqual([path for path in rows if rows[path]["fails"]], ["kernels/kernel_0"])

    def test_namesakes_on_two_agents_are_gathered(self):
        for side in ("base", "new"):
            self.write(side, each_kernel(1000) + [("kernel_0", 3000, 2)])
        self.assert_values(self.diff("--by=name")["kernel_0"], 2000, 2000)
        rows = self.diff("--figure=dispatches")
        self.assertEqual(rows["kernels on Agent 2"]["verdict"], "noise")
        self.assert_values(rows["kernels on Agent 2"], 1, 1)
        self.assert_values(rows["kernels on Agent 1"], KERNELS, KERNELS)

    def test_a_group_is_gathered(self):
        self.write("base", each_kernel(1000))
        self.write("new", each_kernel(1000)[:LAST] + [(f"kernel_{LAST}", 6000)])
        self.assert_values(self.diff("--group", "(999)$")["kernels/999"], 1000, 2000)

    def test_a_late_kernel_keeps_its_sub_kernels(self):
        rows = "".join(f"kernel_{number},1\n" for number in range(KERNELS))
        for side, ms in {"base": 0.25, "new": 0.5}.items():
            (self.root / side).write_text(f"Kernel Name,Time\n{rows},{ms}\n")
        row = self.diff()[f"kernels/kernel_{LAST}/sub-kernel 1"]
        self.assert_values(row, 250_000, 500_000)

    def test_registers_are_compared_whichever_part_a_kernel_is_in(self):
        self.write("base", each_kernel(1000))
        self.write("new", [(f"kernel_{LAST}", 1000, 1, 24), *each_kernel(1000)[:LAST]])
        self.diff()
        found = [(row["name"], row["base"], row["new"]) for row in self.whole["shaders"]]
        self.assertEqual(found, [(f"kernel_{LAST}", 16, 24)])

    def test_markers_that_recur_in_the_new_run_stay_apart_in_the_base(self):
        steps = ["step 1", "step 2", "step 3"]
        self.write("base", each_kernel(1000), steps)
        self.write("new", each_kernel(1500), steps * 2)
        rows = self.diff()
        self.assertEqual(rows["markers/step 2"]["base_count"], 1)
        self.assert_values(rows["kernels"], KERNELS * 1000, KERNELS * 1500)
