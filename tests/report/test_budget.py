"""report --budget as a gate."""

from command import MS, CommandTest, game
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

    def test_names_may_hold_anything(self):
        capture = Synthetic()
        capture.submit(label("a/b", pipeline("ns::gemm<float, 4>", MS)))
        verdicts = {"ns::gemm<float, 4>:max<2ms": 0, "a/b:max<2ms": 0, "b:max<2ms": 1}
        self.check(capture.write(self.root), verdicts | {"frame_time:p50<1s": 1})

    def test_an_unknown_figure_never_passes(self):
        capture = game()
        capture.submit(label("main", pipeline("sky", None, note="tiler"), ns=5))
        folder = capture.write(self.root, growing=False)
        self.assertIn("unknown (tiler)", self.report(folder, "--budget", "sky:max<1s", status=1))
        self.assertIn("a path picks one", self.report(folder, "--budget", "blur:p95<1s", status=1))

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
