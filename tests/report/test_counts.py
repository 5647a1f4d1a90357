"""Counted captures and annotated runs, in report, budgets, list, top and html."""

import json
import re

from command import CommandTest, flowed
from counted import MS, linked, shader, solver, uncounted, without_pipeline_timers
from synthetic import Synthetic, label, pipeline

A_TIME = r"\d (ns|us|ms|s)\b|\d(ns|us|ms)\b|fps"


def times_in(value, key=""):
    """The numbers under any key that ends in _ns."""
    if isinstance(value, dict):
        return [found for name, each in value.items() for found in times_in(each, name)]
    if isinstance(value, list):
        return [found for each in value for found in times_in(each, key)]
    return [(key, value)] if key.endswith("_ns") and value else []


class CountedAloneTest(CommandTest):
    def test_no_view_has_a_time(self):
        capture = solver(frames=12)
        capture.end_frame(500 * MS)
        folder = capture.write(self.root)
        for view in ("tree", "name", "pipeline", "frame", "draw"):
            for part in ([], ["--frames", "1:2"]):
                with self.subTest(view=view, part=part):
                    text = self.report(folder, "--by", view, *part)
                    self.assertNotRegex(text, A_TIME)
                    self.assertIn("vklap run --annotate", flowed(text))
                    self.assertEqual(times_in(self.json(folder, "--by", view, *part)), [])
        for command in (["top"], ["list"], ["show", "--name", "blur"], ["occupancy"]):
            with self.subTest(command):
                self.assertNotRegex(self.vklap(*command, folder).stdout, A_TIME)
        self.assertIn("--annotate", self.refusal("report", folder, "--time", "0ms:"))

    def test_page_has_no_time(self):
        page = self.vklap("html", solver(ns=7_318_429).write(self.root), "-o", "-").stdout
        self.assertNotIn("7318429", page)
        self.assertIn("counting slows shaders", page)

    def test_rows_have_only_the_counts_that_are_known_exactly(self):
        folder = solver().write(self.root)
        tree = {row["path"].partition("/")[2]: row["flops"] for row in self.rows(folder)}
        expected = {"": "364000", "physics/solve": "360000"}
        expected |= dict.fromkeys(["physics", "physics/blur", "post", "post/blur"], "")
        self.assertEqual(tree, expected)
        rows = self.json(folder, "--by", "pipeline")["timers"]
        self.assertEqual(
            [(row["name"], row["flops"], row["executions"]) for row in rows],
            [("solve", 360_000, 64), ("blur", 4000, 64)],
        )
        self.assertRegex(self.report(folder), r"blur \(comp\) +8 +64 +4(\.00)?k")


class BudgetTest(CommandTest):
    def check(self, folder, statuses, *options):
        for rule, status in statuses.items():
            with self.subTest(rule):
                self.report(folder, "--budget", rule, *options, status=status)

    def test_counts_of_pipelines_labels_and_queues(self):
        rules = {
            "blur:flops<=4000": 0,
            "blur:flops<4000": 1,
            "blur:executions<=64": 0,
            "solve:buffer_read_bytes>=256": 0,
            "graphics queue 0.0:flops<=364000": 0,
            "graphics queue 0.0:flops<364000": 1,
            "post:flops<1000000": 2,
            "post/blur:flops<1000000": 2,
            "physics:flops<1000000": 2,
            "physics:flops<360000": 1,
            "physics:flops>1": 2,
            "physics:atomics<1": 0,
            "frame_time:flops<1": 2,
            "absent:flops<1": 1,
        }
        self.check(solver().write(self.root), rules)
        for folder in solver().write_pair(self.root / "pair"):
            self.check(folder, rules)

    def test_times_are_judged_only_on_a_timed_capture(self):
        rules = ["solve:mean<1s", "solve:total<1ns", "solve:cpu<1s", "frame_time:p50<1s"]
        self.check(solver().write(self.root), dict.fromkeys(rules, 2) | {"solve:calls<=4": 0})
        _, counted = solver().write_pair(self.root / "pair", counted=solver(ns=9 * MS))
        self.check(counted, {"solve:mean<=3ms": 0, "solve:mean<3ms": 1})

    def test_uncounted_shader_stops_only_the_figures_that_hold_it(self):
        rules = {"blur:flops<1": 2, "solve:flops<=360000": 0, "physics:atomics<1": 2}
        rules |= {"graphics queue 0.0:flops<999999": 2, "graphics queue 0.0:flops<360000": 1}
        self.check(solver(blur=uncounted()).write(self.root), rules)

    def test_counts_that_are_not_whole(self):
        cases = {
            "killed": ({"state": "running"}, 1),
            "stale": ({"stale_files": "shader_counts.csv"}, 1),
            "cut": ({"shader_counts_rows": 5}, 1),
            "in flight": ({"counts_state": "in_flight"}, 1),
            "may be too high": ({"counts_state": "window_edge"}, 2),
            "rows added": ({"shader_counts_rows": 3}, 2),
        }
        for name, (facts, when_too_large) in cases.items():
            with self.subTest(name):
                folder = solver(**facts).write(self.root, name)
                self.check(folder, {"solve:flops<999999": 2, "solve:flops<9": when_too_large})

    def test_damaged_files(self):
        for name, text in [
            ("shader_counts", "x"),
            ("shader_counts", None),
            ("shaders", None),
            ("timers", "x"),
            ("pipelines", None),
            ("capture", "x"),
        ]:
            timed, counted = solver().write_pair(self.root / f"{name}{text}")
            path = counted / f"{name}.csv"
            path.write_text(text) if text else path.unlink()
            self.check(timed, {"solve:flops<999999": 2, "solve:mean<1s": 0})

    def test_range_or_no_counts(self):
        self.check(solver().write(self.root), {"solve:flops<9": 2}, "--frames", "1:2")
        self.check(solver().write(self.root, "timed", timed=True), {"solve:flops<9": 2})

    def test_shared_stage_is_neither_doubled_nor_split(self):
        rules = {"scene:flops<=50700": 0, "scene:flops<50700": 1}
        self.check(linked().write(self.root), rules | {"sky:flops<999": 2, "sky:flops<100": 1})

    def test_library_with_one_user_is_that_pipelines(self):
        capture = Synthetic()
        stages = [shader(600, "vert", library="common"), shader(100, "frag")]
        capture.submit(pipeline("sky", MS, draws=1, shaders=stages))
        capture.create(pipeline("unused", MS, draws=1, shaders=[stages[0], uncounted("frag")]))
        self.check(capture.write(self.root), {"sky:flops<=700": 0, "sky:flops<700": 1})

    def test_pipelines_without_timers(self):
        rules = {"blur:flops<=1000": 0, "blur:flops<1000": 1, "graphics queue 0.0:flops<=91000": 0}
        self.check(without_pipeline_timers().write(self.root), rules)
        unknown = pipeline("maybe", None, shaders=[uncounted()])
        folder = without_pipeline_timers(extra=[unknown]).write(self.root, "unknown")
        self.check(folder, rules | {"graphics queue 0.0:flops<=91000": 2})

    def test_worst_repeat_decides(self):
        for number, flops in enumerate([1000, 2000, 1000]):
            solver(blur=flops).write_pair(self.root / "runs", f"game-{number}")
        self.check(self.root / "runs", {"blur:flops<=8000": 0, "blur:flops<8000": 1})


class AnnotatedRunTest(CommandTest):
    def test_either_folder_is_the_whole_run(self):
        timed, counted = solver().write_pair(self.root / "out", counted=solver(ns=9 * MS))
        for folder in (timed, counted, counted / "timers.csv", f"{counted}/.", timed.parent):
            with self.subTest(folder):
                self.assertEqual(self.json(folder)["summary"]["gpu_total_ns"], 4 * 5 * MS)
        self.assertIn("3.00ms", self.vklap("top", counted).stdout)

    def test_list_has_one_run_and_two_captures(self):
        solver().write_pair(self.root / "out")
        self.assertRegex(self.vklap("list", "out").stdout, r"game-1 .* annotated .*\n\n1 run,")
        rows = json.loads(self.vklap("list", "out", "--format", "json").stdout)
        self.assertEqual([(r["busiest"], r["counted"]) for r in rows], [(1, 0), (0, 1)])

    def test_processes_pair_up_by_program_and_order(self):
        for number, program in enumerate(["tool", "game", "tool"]):
            started = {"started_utc": f"2026-01-31T12:00:0{number}.000Z"}
            capture = solver(blur=number + 1, program=program, run_id="a-annotate", **started)
            capture.write_pair(self.root, f"{program}-{9 - number}")
        for name, flops in {"tool-9": 4, "game-8": 8, "tool-7": 12}.items():
            budgets = self.json(self.root / name, "--budget", "blur:flops<99")["budgets"]
            self.assertEqual(budgets[0]["value"], flops)

    def test_processes_that_differ_in_number_are_not_paired_by_a_guess(self):
        timed, _ = solver(run_id="a-annotate").write_pair(self.root)
        solver(run_id="a-annotate").write(self.root, "another")
        self.assertIn("no counted capture", self.refusal("report", timed, "--budget=blur:flops<9"))

    def test_sorting_by_a_count_leaves_other_work_blank(self):
        def solve_flops(name, counted):
            timed, _ = solver().write_pair(self.root / name, counted=counted)
            return self.json(timed, "--by", "pipeline", "--sort", "flops")["timers"][0]["flops"]

        self.assertEqual(solve_flops("same", solver()), 360_000)
        self.assertIsNone(solve_flops("longer", solver(frames=5)))


class HintTest(CommandTest):
    def hints(self, folder):
        return "\n".join(hint["text"] for hint in self.json(folder)["hints"])

    def test_one_command_leads_on(self):
        timed = self.hints(solver().write(self.root, "timed", timed=True))
        self.assertEqual(re.findall("vklap .*", timed), ["vklap run --annotate -- PROGRAM"])
        self.assertIn("'solve'", timed)
        solver().write_pair(self.root / "out")
        self.assertEqual(
            re.findall("vklap .*", self.hints("out")), ["vklap annotate --name solve out"]
        )

    def test_costliest_is_summed_over_its_places(self):
        capture = Synthetic()
        twice = pipeline("twice", 2 * MS)
        capture.submit(pipeline("once", 3 * MS), label("a", twice), label("b", twice))
        self.assertIn("'twice'", self.hints(capture.write(self.root)))

    def test_only_nameless_pipelines_need_names(self):
        name = "comp ca978112"  # the start of the SHA-256 of "a"
        for title, needs_name in {"": True, "blur.comp ca978112": False}.items():
            capture = Synthetic()
            capture.submit(pipeline(name, MS, code="a", title=title))
            hints = self.hints(capture.write(self.root))
            self.assertEqual("vkSetDebugUtilsObjectNameEXT" in hints, needs_name)
