"""A failed allocation or query costs figures, with a note, and never gives a wrong one."""

import itertools

from drivers import RTX_4090, nvidia
from occupancy_case import FRAGMENT, VERTEX, kernels, logged, table
from simulation import SimulationTest, busy

SCRIPT = busy("dispatch a 5; pass; draw b 7; end_pass")
EXPECTED = {
    ("comp", "workgroup_size"): "64",
    ("comp", "shared_bytes"): "4",
    ("comp", "occupancy_pct"): "50",
    ("vert", "occupancy_pct"): "100",
    ("frag", "occupancy_pct"): "66.67",
}


class FailureTest(SimulationTest):
    def fail_each(self, plan):
        """`plan(N)` gives the GPU and the variables for the Nth failure. Returns the notes."""
        served = self.temporary_folder() / "executables"
        served.write_text(nvidia(80) + nvidia(32, stages=VERTEX) + nvidia(64, stages=FRAGMENT))
        notes = set()
        for number in itertools.count(1):
            gpu, env = plan(number)
            gpu |= RTX_4090 | {"executables": served}
            run = self.play(SCRIPT, gpu, env=env, settings={"occupancy": "on", "shaders": "save"})
            complete = [c for c in run.captures if c.facts["state"] == "complete"]
            rows = [row for capture in complete for row in table(capture, "occupancy.csv")]
            for row, ((stage, column), value) in itertools.product(rows, EXPECTED.items()):
                if row["stage"] == stage and row[column] != value:
                    self.assertEqual(row[column], "", f"failure {number}: {row}")
                    self.assertTrue(row["note"], f"failure {number}: {row}")
                    notes |= set(row["note"].split())
            for capture in complete:
                for row in table(capture, "shaders.csv"):
                    self.assertNotEqual(bool(row["file"]), bool(row["note"]), f"failure {number}")
                    if row["file"] and row["stage"] == "vert+frag":
                        text = (capture.folder / row["file"]).read_text()
                        self.assertEqual(text.count("code of"), 2, f"failure {number}")
                self.assertLessEqual(
                    {k["Kernel occupancy"] for k in kernels(capture)[1]}, {"50", "-1"}
                )
            if not logged(run, "failed"):
                self.assertEqual([row["occupancy_pct"] for row in rows], ["50", "100", "66.67"])
                return notes

    def test_each_allocation(self):
        env = self.short_layer_variables()
        notes = self.fail_each(lambda number: ({}, env | {"SIM_FAIL_HOST": f"program:{number}"}))
        self.assertLessEqual({"no_room", "unreadable_spirv"}, notes)

    def test_each_query(self):
        self.assertIn("query_failed", self.fail_each(lambda number: ({"fail_added": number}, {})))
