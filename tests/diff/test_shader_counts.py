"""vklap diff on shader counts, and on captures that have no times."""

import hashlib
import json

from counted import MS, linked, shader, solver, uncounted, with_helper, without_pipeline_timers
from synthetic import Synthetic, pipeline, transfer
from vklap_test import VKLAP, LayerTest

GATE = ["--figure", "flops", "--fail-above", "1"]


def unnamed(code, flops):
    capture = Synthetic()
    name = "comp " + hashlib.sha256(code.encode()).hexdigest()[:8]
    capture.submit(pipeline(name, MS, code=code, shaders=[shader(flops)]))
    return capture


class ShaderCountsTest(LayerTest):
    def diff(self, base, new, *options, status=0):
        root = self.temporary_folder()
        sides = [
            side.write(root, name) if isinstance(side, Synthetic) else side
            for name, side in {"base": base, "new": new}.items()
        ]
        command = [VKLAP, "diff", *sides, *options, "--format", "json"]
        run = self.launch(command, layer=False, status=status)
        return json.loads(run.stdout) if run.stdout else None

    def failures(self, base, new, *options):
        rows = self.diff(base, new, *GATE, *options, status=1)["timers"]
        return {row["title"]: (row["base_value"], row["new_value"]) for row in rows if row["fails"]}

    def pair(self, timed, counted=None):
        return timed.write_pair(self.temporary_folder(), counted=counted)[0].parent

    def test_one_run_a_side_passes_when_nothing_changed(self):
        for make in (solver, linked, without_pipeline_timers):
            for view in ("tree", "name", "pipeline"):
                with self.subTest(make.__name__, view=view):
                    rows = self.diff(make(), make(), *GATE, "--by", view)["timers"]
                    self.assertEqual({row["change_pct"] for row in rows}, {0})

    def test_pipeline_under_two_labels_is_counted_once_and_judged_by_itself(self):
        base, new = solver(), solver(blur=1500, code="edited")
        self.assertEqual(self.failures(base, new), {"blur (comp)": (1000, 1500)})
        self.assertEqual(self.failures(base, new, "--by", "pipeline"), {"blur": (1000, 1500)})
        rows = {row["name"]: row for row in self.diff(base, new, "--figure", "flops")["timers"]}
        self.assertEqual(rows["graphics queue 0.0"]["new_value"], 91_500)
        self.assertNotIn("post", rows)

    def test_no_gate_passes_over_the_counts_of_another_process(self):
        for work, status in (
            (pipeline("help", 1, shaders=[shader(8)]), 2),
            (pipeline("help", 1, shaders=[uncounted()]), 2),
            (transfer("copy", 1), 0),
        ):
            run = self.temporary_folder()
            busiest, helper = with_helper(run, work)
            self.diff(busiest, busiest, *GATE)
            self.diff(run, run, "--figure", "flops")
            for command in (
                ["diff", run, busiest, *GATE],
                ["diff", busiest, run, *GATE],
                ["report", run, "--budget", "solve:flops<=360000"],
            ):
                stderr = self.launch([VKLAP, *command], layer=False, status=status).stderr
                self.assertEqual(str(helper) in stderr, status == 2)

    def test_filter_is_judged_only_where_its_figure_is_known(self):
        base, new = solver(), solver(blur=1500)
        self.diff(base, new, *GATE, "--filter", "solve")
        self.diff(base, new, *GATE, "--filter", "blur", status=1)
        self.diff(base, new, *GATE, "--filter", "post", status=2)
        self.diff(base, new, *GATE, "--filter", "physics", status=2)

    def test_shared_stage_and_own_stages_are_judged_apart(self):
        self.assertEqual(self.failures(linked(), linked(sky=200)), {"sky (frag)": (100, 200)})
        self.assertEqual(
            self.failures(linked(), linked(vertex=700)), {"sky and 1 more (vert)": (300, 350)}
        )  # for each of its two calls

    def test_edited_shaders_are_paired(self):
        failures = self.failures(unnamed("old", 100), unnamed("new", 200), "--by", "pipeline")
        self.assertEqual(set(failures.values()), {(100, 200)})
        self.assertTrue(any(title.startswith("comp ") for title in failures))
        new = without_pipeline_timers(blur=1500, code="edited")
        self.assertEqual(
            self.failures(without_pipeline_timers(), new), {"blur (comp)": (1000, 1500)}
        )

    def test_added_shader_fails_through_the_total(self):
        new = without_pipeline_timers(extra=[pipeline("new", None, shaders=[shader(9000)])])
        failures = self.failures(without_pipeline_timers(), new)
        self.assertEqual(set(failures.values()), {(91_000, 100_000)})

    def test_missing_data_is_not_judged(self):
        timed = solver().write(self.temporary_folder(), timed=True)
        for new in (
            solver(blur=uncounted()),
            solver(counts_state="window_edge"),
            solver(shader_counts_rows=5),
            solver(state="running"),
            timed,
        ):
            self.diff(solver(), new, *GATE, status=2)
            self.diff(new, solver(), *GATE, status=2)
        self.diff(solver(), solver(), *GATE, "--frames", "1:", status=2)
        self.diff(solver(), solver(blur=uncounted(), solve=99_000), *GATE, status=1)

    def test_counts_are_per_frame_of_the_counted_run(self):
        self.diff(self.pair(solver()), self.pair(solver(), solver(frames=8)), *GATE)
        self.diff(self.pair(solver()), solver(solve=99_000), *GATE, status=1)

    def test_times_of_counted_captures_are_not_compared(self):
        result = self.diff(solver(), solver(ns=2 * MS, blur=500), "--fail-above", "5", status=2)
        self.assertIn("vklap run --annotate", result["gate"]["summary"])
        self.assertEqual({row["new_value"] for row in result["timers"]}, {None})
        self.assertIsNone(result["frame_time"]["new_ns"])

    def test_counts_explain_a_change_in_time(self):
        new = self.pair(solver(ns=2 * MS), solver(ns=9 * MS, blur=500))
        result = self.diff(self.pair(solver()), new)
        self.assertEqual({row["change_pct"] for row in result["timers"]}, {100})
        changes = [
            (row["name"], row["figure"], row["base"], row["new"]) for row in result["shaders"]
        ]
        self.assertEqual(changes, [("blur", "flops per call", 500, 250)])
