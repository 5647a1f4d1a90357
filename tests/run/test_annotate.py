"""vklap run --annotate, with the real layer."""

import json

from vklap_test import VKLAP, LayerTest, program

WORK = program("workload", "work")
INVOCATIONS = 3 * 16 * 64  # submits, workgroups, and the workgroup's size


class AnnotateTest(LayerTest):
    def setUp(self):
        self.out = self.temporary_folder() / "out"

    def vklap(self, *arguments, **options):
        return self.launch([VKLAP, *arguments], layer=False, foreign=False, **options)

    def annotate(self, *arguments, **options):
        return self.vklap("run", "--annotate", "-o", self.out, *arguments, **options)

    def captures(self, folder=None):
        return json.loads(self.vklap("list", folder or self.out, "--format", "json").stdout)

    def test_two_captures_are_one_run_with_times_and_counts(self):
        self.assertIn(f"vklap annotate {self.out}", self.annotate(*WORK, validation=True).stderr)
        timed, counted = self.captures()
        self.assertEqual((timed["counted"], counted["counted"]), (False, True))
        self.assertEqual(timed["run_id"], counted["run_id"])
        rules = [f"steady:executions{sign}{INVOCATIONS}" for sign in ("<=", ">=")]
        budgets = [f"--budget={rule}" for rule in [*rules, "steady:total>0ns"]]
        self.vklap("report", counted["folder"], *budgets)
        self.assertTrue(list(self.out.glob("*/shaders/*.spv")))

    def test_count_stores_no_code(self):
        self.annotate("--shaders", "count", *WORK)
        self.assertEqual([row["counted"] for row in self.captures()], [False, True])
        self.assertEqual(list(self.out.glob("*/shaders/*")), [])

    def test_off_stores_no_code(self):
        self.assertIn("stores no code", self.annotate("--shaders", "off", *WORK).stderr)
        self.assertEqual([row["counted"] for row in self.captures()], [False, True])
        self.assertEqual(list(self.out.glob("*/shaders/*")), [])

    def test_count_for_a_program_behind_a_wrapper_stores_no_code(self):
        config = self.temporary_folder() / "my.ini"
        config.write_text("[app:workload]\nshaders = count\n")
        self.annotate("--config", config, "env", *WORK)
        self.assertEqual(list(self.out.glob("*/shaders/*")), [])
        self.annotate("--config", config, "--shaders", "both", "env", *WORK)
        self.assertTrue(list(self.out.glob("*/shaders/*.spv")))

    def test_alternation_gives_each_side_its_pairs(self):
        self.annotate("--alternate", "--repeat", 2, *WORK, ":::", *WORK, 3, 10, 20)
        sides = [self.out / "base", self.out / "new"]
        self.assertEqual([row["counted"] for row in self.captures(sides[1])], [False, True] * 2)
        gate = ["--figure", "integer_ops", "--fail-above", 1]
        self.vklap("diff", *sides, *gate, "--filter", "steady")
        self.vklap("diff", *sides, *gate, "--filter", "varied", status=1)

    def test_failed_timed_run_is_not_repeated(self):
        run = self.annotate("sh", "-c", '"$@"; exit 7', "sh", *WORK, status=7)
        self.assertIn("no counted one", run.stderr)
        self.assertEqual(len(self.captures()), 1)

    def test_interrupted_timed_run_is_not_repeated(self):
        self.annotate("sh", "-c", '"$@"; kill $PPID', "sh", *WORK, status=-15)
        self.assertEqual(len(self.captures()), 1)

    def test_counted_runs_failure_is_the_status(self):
        self.annotate("sh", "-c", '"$@"; test "$VKLAP_SHADERS" = off', "sh", *WORK, status=1)

    def test_program_without_vulkan_runs_once(self):
        self.assertEqual(self.annotate("echo", "once").stdout, "once\n")

    def test_both_runs_read_the_same_file(self):
        path = self.temporary_folder() / "input"
        path.write_text("skipped\nread\n")
        inner = [VKLAP, "run", "--annotate", "sh", "-c", 'cat; "$@" >&2', "sh", *WORK]
        command = ["sh", "-c", 'exec <"$0"; read -r line; exec "$@"', path, *inner]
        self.assertEqual(self.launch(command, layer=False).stdout, "read\nread\n")

    def test_window_by_time_is_warned_of(self):
        self.assertIn("rates will be blank", self.annotate("--duration", "1h", "true").stderr)
