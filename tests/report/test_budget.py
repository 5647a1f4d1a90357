"""report --budget as a gate."""

from command import MS, US, CommandTest, cells, flowed, game
from synthetic import QUEUE, Synthetic, label, pipeline


class Budget(CommandTest):
    def check(self, folder, verdicts, *options):
        for rule, status in verdicts.items():
            with self.subTest(rule):
                output = self.report(folder, "--budget", rule, *options, status=status)
                self.assertIn("Budget FAIL" if status else "Budget ok", output)

    def test_rules(self):
        verdicts = {
            "shadows:p95<2ms": 0,
            "shadows:p95<1.2ms": 1,
            "shadows:p95<=1.2ms": 0,
            "shadows: P95 < 1201 us": 0,
            "shadows:cpu<30us": 1,
            "scene:self<=500us": 0,
            "scene:total<0.3s": 1,
            "scene:calls>=100": 0,
            "scene:calls>100": 1,
            "lit:fs_invocations<=25000000": 0,
            "lit:gpu_max_ns<3000000": 1,
            "upload:max<=4ms": 0,
            "blur:p50<400us": 1,
            "blur:gpu_p99_ns<400us": 0,
            "post/blur:p50<400us": 0,
            f"{QUEUE}/shadows/blur:mean<=200us": 0,
            "frame_time:p99<11ms": 0,
            "frame_time:max<11ms": 1,
            "hadows:p95<1s": 1,
            "ost/blur:p95<1s": 1,
        }
        self.check(game().write(self.root), verdicts)

    def test_what_is_shown_does_not_matter_but_the_range_does(self):
        folder = game().write(self.root)
        verdicts = {"shadows:p95<2ms": 0, "shadows:p95<1ms": 1}
        for options in ("--filter lit --top 1 --depth 0", "--by pipeline", "--by frame"):
            self.check(folder, verdicts, *options.split())
        self.check(folder, {"frame_time:max<11ms": 0, "upload:max<1s": 1}, "--frames", "1:98")
        self.check(folder, {"shadows|post:mean<=1.5ms": 0}, "--group", "shadows|post")

    def test_rules_together_each_have_their_own_timers(self):
        values = {
            "blur:p95<1s": 500 * US,
            "frame_time:max<1s": 30 * MS,
            "lit:total<1s": 300 * MS,
            "blur:gpu_max_ns<1s": 300 * US,
            "post/blur:mean<1s": 300 * US,
        }
        rules = [f"--budget={rule}" for rule in values]
        budgets = self.json(game().write(self.root), *rules)["budgets"]
        self.assertEqual([each["value"] for each in budgets], list(values.values()))

    def test_a_damaged_trace_costs_only_the_rules_that_need_it(self):
        folder = game().write(self.root)
        with (folder / "trace.csv").open("a") as trace:
            trace.write("damage\n")
        budgets = self.json(folder, "--budget=blur:p95<1s", "--budget=lit:p95<1s", status=2)
        self.assertEqual([each["judged"] for each in budgets["budgets"]], [False, True])

    def test_a_filter_does_not_take_a_numbered_label_from_its_rule(self):
        capture = Synthetic()
        for number in range(4):
            capture.submit(label(f"Submit {number}", pipeline("step", MS)))
        options = ["--budget", "Submit #:total<1s", "--filter", "Submit 2"]
        self.assertEqual(
            self.json(capture.write(self.root), *options)["budgets"][0]["value"], 4 * MS
        )

    def test_names_may_hold_anything(self):
        capture = Synthetic()
        capture.submit(label("a/b", pipeline("ns::gemm<float, 4>", MS)))
        verdicts = {"ns::gemm<float, 4>:max<2ms": 0, "a/b:max<2ms": 0, "b:max<2ms": 1}
        self.check(capture.write(self.root), verdicts | {"frame_time:p50<1s": 1})

    def test_an_unknown_figure_never_passes(self):
        capture = game()
        capture.submit(label("main", pipeline("sky", None, note="tiler"), ns=5))
        folder = capture.write(self.root, growing=False)
        self.assertIn("a tiling GPU", self.report(folder, "--budget", "sky:max<1s", status=2))
        self.assertIn("a path picks one", self.report(folder, "--budget", "blur:p95<1s", status=2))

    def test_other_formats(self):
        folder = game().write(self.root)
        rules = ["--budget", "lit:max<1ms", "--budget", "depth:max<2ms"]
        budgets = self.json(folder, *rules, status=1)["budgets"]
        self.assertEqual([(b["holds"], b["value"]) for b in budgets], [(False, 3 * MS), (True, MS)])
        result = self.vklap("report", folder, *rules, "--format", "csv", status=1)
        self.assertEqual(result.stdout, self.report(folder, "--format", "csv"))
        self.assertIn("lit:max<1ms: max is 3.00 ms per frame", result.stderr)

    def test_bad_rules(self):
        folder = game().write(self.root)
        for rule in (
            "",
            "lit",
            "lit:p95",
            "lit<2ms",
            ":p95<2ms",
            "lit:p95<2",
            "lit:p96<2ms",
            "lit:calls<2ms",
        ):
            self.assertIn("--budget", self.refusal("report", folder, "--budget", rule))

    def test_rules_in_the_settings_file(self):
        folder = game().write(self.root)
        for line, status in {
            "budget = lit:max<4ms": 0,
            "budget = lit:max<4ms\nbudget = depth:max<1us": 1,
            "budget = lit:max<4": 2,
            "budgets = lit:max<4ms": 2,
            "budget = lit:max<4ms\n  depth:max<1us": 2,
            "limit = lit:max<1us": 2,
            "tpo = 1\n[vklap]\nframe = label:a<b\n[app:budget]\n": 0,
            "Budget.tabb = pie\n[vklap]\nBudget.tab = pie": 0,
            "budget.lit = max<1us": 2,
            "budget.lit = 1us": 2,
        }.items():
            (self.root / "vklap.ini").write_text(f"[report]\n{line}\n")
            self.report(folder, status=status)

    def test_a_misplaced_rule_is_an_error(self):
        folder = game().write(self.root)
        for text in (
            *(f"{section}\nbudget = lit:max<1us" for section in ("[reports]", "[report", "")),
            "[app:game]\nbudget = lit:max<1",
            "\n[report] budget = lit:max<1us",
            "[gate]\nlit:max<1us",
        ):
            with self.subTest(text):
                (self.root / "vklap.ini").write_text(text)
                self.assertIn("vklap.ini:2: a budget must", self.refusal("report", folder))

    def test_a_typed_rule_replaces_those_that_may_be_lost(self):
        folder = game().write(self.root / "vklap-out")
        (self.root / "typo.ini").write_text("[report]\nbudgte = lit:max<1us\n")
        (self.root / "outside.ini").write_text("budget = lit:max<1us\n")
        for name in ("typo.ini", "outside.ini", "absent.ini"):
            env = {"VKLAP_CONFIG": name}
            error = self.vklap("report", folder, env=env, status=2).stderr
            self.assertRegex(error, "a budget could go unchecked.*--budget")
            for rule, status in (("lit:max<4ms", 0), ("lit:max<1ms", 1)):
                result = self.vklap("report", folder, "--budget", rule, env=env, status=status)
                self.assertIn(name, result.stderr)
                self.assertNotIn("unchecked", result.stderr)
        result = self.vklap("report", "--budget", "lit:max<4ms", env=env)
        self.assertEqual(result.stderr.count("cannot read the settings"), 1)

    def test_a_settings_file_that_cannot_be_read_is_an_error(self):
        folder = game().write(self.root / "vklap-out")
        (self.root / "wide.ini").write_text("[report]\nbudget = lit:max<1us\n", encoding="utf-16")
        for name in ("wide.ini", "absent.ini"):
            for command, status in (("report", 2), ("html", 0)):
                for inputs in ([], [folder]):
                    result = self.vklap(command, *inputs, env={"VKLAP_CONFIG": name}, status=status)
                    self.assertEqual(result.stderr.count("cannot read the settings"), 1)


class Runs(CommandTest):
    def repeats(self, folder, costs_ms, run_id="a.{}", minute=0):
        for i, ms in enumerate(costs_ms):
            started = f"2026-01-31T12:0{minute}:0{i}.000Z"
            capture = Synthetic(run_id=run_id.format(i), started_utc=started)
            capture.submit(pipeline("blur", ms * MS))
            capture.write(folder, f"game-{minute}-{i}")
        return folder

    def test_every_repeat_in_a_folder_is_judged(self):
        folder = self.repeats(self.root / "out", [1, 5, 4, 1, 1])
        text = flowed(self.report(folder, "--budget", "blur:max<3ms", status=1))
        self.assertIn("max is 5.00 ms per call, in game-0-1; 2 of 5 runs broke it", text)
        self.assertIn("in the worst of 5 runs", self.report(folder, "--budget", "blur:max<6ms"))
        self.report(folder / "game-0-4", "--budget", "blur:max<3ms")

        (folder / "game-0-2" / "timers.csv").write_text("nonsense\n")
        self.report(folder, "--budget", "blur:max<6ms", status=2)
        self.report(folder, "--budget", "blur:max<3ms", status=1)

    def test_of_the_output_folder_only_the_latest_repeats_are(self):
        self.repeats(self.root / "vklap-out", [9, 9], "old.{}")
        self.repeats(self.root / "vklap-out", [5, 1], "new.{}", minute=1)
        self.report("--budget", "blur:max<6ms")
        self.report("--budget", "blur:max<3ms", status=1)

    def test_a_run_with_no_capture_does_not_pass_on_the_one_before(self):
        folder = self.repeats(self.root / "vklap-out", [1])
        self.report("--budget", "blur:max<3ms")
        self.vklap("run", "--", "/bin/true")
        for inputs in ([], [folder]):
            error = self.refusal("report", *inputs, "--budget", "blur:max<3ms")
            self.assertIn("left no capture", error)
        self.report(folder / "game-0-0", "--budget", "blur:max<3ms")

        later = Synthetic(started_utc="2999-01-01T00:00:00.000Z")
        later.submit(pipeline("blur", MS))
        later.write(folder, "later")
        self.report("--budget", "blur:max<3ms")


class PartialData(CommandTest):
    def test_a_count_of_some_calls_fails_only_if_it_is_too_large_already(self):
        capture = Synthetic()
        for frame in range(30):
            untimed = pipeline("blur", None, note="out_of_resources")
            capture.submit(
                pipeline("blur", MS, cs_invocations=300) if frame < 5 else untimed, ns=MS
            )
            capture.end_frame()
        folder = capture.write(self.root)
        text = flowed(self.report(folder, "--budget", "blur:cs_invocations<=10000", status=2))
        self.assertRegex(text, "Not judged .* ran out of memory.* only 5 of 30 calls were timed")
        self.assertIn(
            "at least 1,500", self.report(folder, "--budget", "blur:cs_invocations<1000", status=1)
        )
        self.assertEqual(cells(self.report(folder), "blur *")["GPU/frame"], "-")

    def test_a_first_call_that_only_the_trace_can_show_to_be_work(self):
        """The mean is 1 ms without the first call, and 1.99 ms with it."""
        capture = Synthetic()
        for work in [100] + [1] * 99:
            capture.submit(pipeline("blur", work * MS, cs_invocations=work))
            capture.end_frame()
        whole, cut = capture.write(self.root, "a"), capture.write(self.root, "b", growing=False)
        for limit, statuses in (("0.9ms", (1, 1)), ("1.5ms", (1, 2)), ("2ms", (0, 0))):
            for folder, status in zip((whole, cut), statuses):
                self.report(folder, "--budget", f"blur:mean<{limit}", status=status)

    def test_a_killed_run_with_no_frames_has_no_total(self):
        capture = Synthetic(state="running")
        capture.submit(pipeline("blur", MS))
        folder = capture.write(self.root)
        for rule, status in {
            "blur:mean<2ms": 0,
            "blur:total<2ms": 2,
            "blur:total<1us": 1,
            "next:max<1s": 2,
        }.items():
            self.report(folder, "--budget", rule, status=status)

    def test_a_buffer_that_was_recorded_early_may_hold_any_timer_of_its_queue(self):
        capture = game()
        capture.submit(ns=MS, note="recorded_early")
        capture.submit(pipeline("sim", MS), queue="compute")
        folder = capture.write(self.root)
        for rule, status in {"lit:max<1s": 2, f"{QUEUE}:max<1s": 0, "sim:max<1s": 0}.items():
            self.report(folder, "--budget", rule, status=status)
