"""vklap diff on scripted captures, whose changes are known."""

import csv
import hashlib
import io
import json
import re

from synthetic import QUEUE, Synthetic, label, pipeline, transfer, write_csv
from vklap_test import VKLAP, LayerTest

MS = 1_000_000
SCATTER = (0.98, 0.99, 1, 1.01, 1.02)  # of the five runs' times
NOISY = (0.7, 0.85, 1, 1.15, 1.3)


def scene(k, depth=2, blur=1, lit=5):
    return [
        label(
            "shadows",
            pipeline("depth", round(depth * MS * k)),
            pipeline("blur", round(blur * MS * k)),
        ),
        pipeline("lit", round(lit * MS * k)),
    ]


def unnamed(code, ns=MS, stages="comp"):
    return pipeline(name_of(code, stages), round(ns), code=code, stages=stages)


def name_of(code, stages="comp"):
    return f"{stages} {hashlib.sha256(code.encode()).hexdigest()[:8]}"


class ChangesTest(LayerTest):
    def side(self, work=scene, *, frames=4, framed=True, scatter=SCATTER, first=None, **facts):
        """A folder of runs. `work(k)` gives a frame's batch, and `first(k)` the first frame's."""
        folder = self.temporary_folder()
        for i, k in enumerate(scatter):
            capture = Synthetic(**facts)
            for frame in range(frames):
                capture.submit(*(first if first and frame == 0 else work)(k))
                if framed:
                    capture.end_frame(20 * MS)
            capture.write(folder, f"run-{i}")
        return folder

    def diff(self, *arguments, **options):
        return self.launch([VKLAP, "diff", *arguments], layer=False, **options)

    def result(self, *arguments, **options):
        """The JSON, with its timers by their paths below the queue."""
        found = json.loads(self.diff(*arguments, "--format", "json", **options).stdout)
        found["timers"] = {t["path"].removeprefix(QUEUE + "/"): t for t in found["timers"]}
        found["warnings"] = [warning["text"] for warning in found["warnings"]]
        for key in ("counts", "shaders"):
            found[key] = {(c["name"], c["figure"]): (c["base"], c["new"]) for c in found[key]}
        return found

    def verdicts(self, *arguments, **options):
        return {k: t["verdict"] for k, t in self.result(*arguments, **options)["timers"].items()}

    def test_changes_are_per_frame_and_sorted_by_size(self):
        found = self.result(self.side(), self.side(lambda k: scene(k, depth=4, lit=4.5), frames=8))
        timers = found["timers"]
        self.assertEqual(
            [
                (path, t["base_ns"] / MS, t["new_ns"] / MS, t["verdict"])
                for path, t in timers.items()
            ],
            [
                ("shadows", 3, 5, "slower"),
                ("shadows/depth", 2, 4, "slower"),
                (QUEUE, 8, 9.5, "slower"),
                ("lit", 5, 4.5, "faster"),
                ("shadows/blur", 1, 1, "noise"),
            ],
        )
        depth = timers["shadows/depth"]
        self.assertEqual((depth["base_total_ns"], depth["new_total_ns"]), (8 * MS, 32 * MS))
        # The scatter makes the ratio's standard error 0.01, and t is 2.306: 2 * exp(±0.02306).
        self.assertAlmostEqual(depth["change_pct"], 100)
        self.assertAlmostEqual(depth["low_pct"], 95.441, 2)
        self.assertAlmostEqual(depth["high_pct"], 104.666, 2)
        self.assertEqual((found["warnings"], found["counts"]), ([], {}))

    def test_run_length_and_warm_up_do_not_matter(self):
        def cold(k):
            return [transfer("upload", round(50 * MS * k)), *scene(k, lit=200)]

        for framed in (True, False):
            short, long = (self.side(frames=n, first=cold, framed=framed) for n in (10, 40))
            for pair in ((short, long), (long, short)):
                gate = ["--fail-above", 5, *([] if framed else ["--per", "call"])]
                timers = self.result(*pair, *gate, "--filter", "lit|upload")["timers"]
                self.assertEqual(timers["lit"]["per"], "frame" if framed else "call")
                self.assertAlmostEqual(timers["lit"]["new_ns"], 5 * MS, delta=2)
                self.assertEqual(
                    (timers["upload"]["per"], timers["upload"]["new_ns"]), ("call", 50 * MS)
                )
                for view in ([], ["--by", "name"], ["--depth", 0]):
                    found = self.verdicts(*pair, *view, *gate)
                    self.assertEqual(set(found.values()), {"noise"})

    def test_more_calls_in_each_step_fail_per_call(self):
        base = self.side(lambda k: [label("step", *scene(k))], framed=False, frames=8)
        for frames in (8, 16):
            new = self.side(lambda k: [label("step", *scene(k) * 2)], framed=False, frames=frames)
            self.diff(base, new, "--fail-above", 10, status=2)
            timers = self.result(base, new, "--fail-above", 10, "--per=call", status=1)["timers"]
            self.assertEqual({path for path, t in timers.items() if t["fails"]}, {"step"})

    def test_a_longer_run_without_frames_is_one_change_of_count(self):
        found = self.result(self.side(framed=False), self.side(framed=False, frames=8))
        self.assertEqual(found["counts"], {("(all queues)", "submits per run"): (4, 8)})

    def test_one_off_work_that_now_recurs(self):
        def with_copy(k):
            return [transfer("copy", round(MS * k)), *scene(k)]

        copy = self.result(self.side(first=with_copy), self.side(with_copy))["timers"]["copy"]
        self.assertEqual((copy["per"], copy["base_ns"], copy["new_ns"]), ("frame", MS / 4, MS))

    def test_a_timer_that_some_runs_lack_costs_nothing_in_them(self):
        some = self.side(lambda k: scene(k) + ([pipeline("rare", 5 * MS)] if k == 1 else []))
        rare = self.result(some, some)["timers"]["rare"]
        self.assertEqual((rare["base_ns"], rare["base_runs"], rare["verdict"]), (MS, 1, "noise"))

    def test_gate_needs_the_whole_interval_above(self):
        base, new = self.side(), self.side(lambda k: scene(k, blur=1.2))  # +17.3% to +22.8%
        self.assertIn("Passed", self.diff(base, new, "--fail-above", "17.5%").stdout)
        failed = self.diff(base, new, "--fail-above", 17, "--top", 1, status=1).stdout
        self.assertRegex(failed, r"1 timer is slower by more than 17%\n +shadows > blur: \+20.0%")
        self.diff(new, base, "--fail-above", 0)
        self.diff(base, new)

    def test_a_pass_names_what_the_noise_hides(self):
        """Runs of 0.7 to 1.3 deviate by 24%, so the interval reaches 41% from the estimate."""

        def verdict(blur, *options):
            base = self.side(scatter=NOISY)
            new = self.side(lambda k: scene(k, blur=blur), scatter=NOISY)
            run = self.diff(base, new, "--fail-above", 20, *options)
            return " ".join(run.stdout.partition("Passed")[2].split())

        plain = "nothing is shown to be slower by more than 20%"
        doubt = "but 1 may be, as the runs vary too much; to tell, add runs"
        self.assertRegex(verdict(1.5), rf"^{plain}, {doubt} shadows > blur: \+50.0% ")
        # The standard error is 0.15, and t is 2.306: exp(0.3459) is 1.413.
        hidden = f"+2.0% in frame time (p50), +44.0% in {QUEUE}, +62.5% in shadows > blur"
        self.assertEqual(verdict(1.15), f"{plain} the noise could hide up to {hidden}")
        self.assertNotIn(doubt, verdict(1.5, "--min-change", "501us"))

    def test_more_runs_are_advised_only_where_they_can_help(self):
        def unproven(base, new, *options):
            timers = self.result(base, new, "--fail-above", *options)["timers"]
            return {name for name, timer in timers.items() if timer["unproven"]}

        # A percentile's interval keeps its 2% at each end, however many runs there are.
        base, new = self.side(), self.side(lambda k: scene(k, blur=1.1))
        self.assertEqual(unproven(base, new, 9.5), {"shadows/blur"})
        self.assertEqual(unproven(base, new, 9.5, "--figure", "p50"), set())
        markdown = self.diff(base, new, "--fail-above", 9.5, "--format", "markdown").stdout
        self.assertRegex(markdown, r"blur.*\| *unproven")

        # One run gives no interval.
        def with_copy(ms):
            return lambda k: [transfer("copy", ms * MS), *scene(k)]

        base = self.side(first=lambda k: (with_copy(1) if k == 1 else scene)(k))
        self.assertIn("copy", unproven(base, self.side(first=with_copy(3)), 50))

    def test_gate_ignores_what_is_too_small(self):
        base, new = self.side(), self.side(lambda k: scene(k, blur=1.2))  # 0.2 of 8 ms is 2.5%
        for least, status in {"199us": 1, "201us": 0, "2.4%": 1, "2.6%": 0}.items():
            self.diff(base, new, "--fail-above", 10, "--min-change", least, status=status)
        base, new = (self.side(lambda k, ms=ms: scene(k, blur=ms)) for ms in (0.001, 0.002))
        self.diff(base, new, "--fail-above", 10)
        self.diff(base, new, "--fail-above", 10, "--min-change", 0, status=1)

    def test_gate_that_cannot_judge_does_not_pass(self):
        one, five = self.side(scatter=[1]), self.side()
        self.assertIn("two runs or more", self.diff(one, five, "--fail-above", 5, status=2).stderr)
        run = self.diff(five, five, "--fail-above", 5, "--filter", "nothing", status=2)
        self.assertIn("nothing to check", run.stderr)

    def test_one_capture_a_side_concludes_nothing(self):
        new = self.side(lambda k: scene(k, lit=10)) / "run-2"
        found = self.result(self.side() / "run-2" / "timers.csv", new)
        lit = found["timers"]["lit"]
        self.assertEqual(
            (lit["change_pct"], lit["low_pct"], lit["verdict"]), (100, None, "untested")
        )
        self.assertIn("may be noise", found["warnings"][0])

    def test_added_and_removed(self):
        new = self.side(lambda k: [scene(k)[0], pipeline("traced", round(9 * MS * k))])
        for by, whole in (("tree", QUEUE), ("pipeline", "")):
            timers = self.result(self.side(), new, "--by", by, "--fail-above", 5, status=1)[
                "timers"
            ]
            named = {t["name"]: (t["verdict"], t["base_ns"], t["new_ns"]) for t in timers.values()}
            self.assertEqual(named["lit"], ("removed", 5 * MS, None))
            self.assertEqual(named["traced"], ("added", None, 9 * MS))
            self.assertEqual([path for path, t in timers.items() if t["fails"]], [whole])

    def test_blank_time_is_not_zero(self):
        found = self.result(
            self.side(), self.side(lambda k: [scene(k)[0], pipeline("lit", None, note="tiler")])
        )
        lit = found["timers"]["lit"]
        self.assertEqual(
            (lit["verdict"], lit["new_ns"], lit["note"]), ("unmeasured", None, "tiler")
        )
        self.assertIn("'lit'", found["warnings"][0])

    def test_filter_depth_and_group(self):
        base, new = self.side(), self.side(lambda k: scene(k, lit=10))
        self.assertEqual(
            self.verdicts(base, new, "--filter", "SHADOW", "--fail-above", 5),
            dict.fromkeys(["shadows", "shadows/depth", "shadows/blur"], "noise"),
        )
        self.assertEqual(set(self.verdicts(base, new, "--depth", 1)), {QUEUE, "shadows", "lit"})

        base, new = (self.side(lambda k, n=n: [label(f"Submit {n}", *scene(k))]) for n in (7, 8))
        self.assertEqual(self.verdicts(base, new)["Submit 8/lit"], "added")
        self.assertEqual(self.verdicts(base, new, "--by", "name")["lit"], "noise")
        self.assertEqual(
            self.verdicts(base, new, "--group", r"(Submit) \d+")["Submit/lit"], "noise"
        )

    def test_range_and_figures(self):
        def spike(k):
            return scene(k, lit=6)

        base, new = self.side(), self.side(first=spike)
        for options, ms in {
            "": 5.25,
            "--frames 1:": 5,
            "--figure p50": 5,
            "--figure p99": 6,
        }.items():
            self.assertEqual(
                self.result(base, new, *options.split())["timers"]["lit"]["new_ns"], ms * MS
            )

        base, new = (
            self.side(lambda k, us=us: [label("ui", *scene(k), cpu_ns=round(us * 1000 * k))])
            for us in (100, 300)
        )
        self.assertAlmostEqual(
            self.result(base, new, "--figure", "cpu")["timers"]["ui"]["change_pct"], 200
        )

    def test_edited_shader_is_matched_by_its_place(self):
        def chain(middle, ms):
            return lambda k: [
                label("post", unnamed("a"), unnamed(middle, ms * MS * k), unnamed("c")),
                label("again", unnamed(middle, ms * MS * k)),
            ]

        base, new = self.side(chain("old", 1)), self.side(chain("new", 2))
        for by in ("tree", "name", "pipeline"):
            timers = self.result(base, new, "--by", by)["timers"].values()
            self.assertFalse({"added", "removed"} & {t["verdict"] for t in timers})
            edited = {
                (t["name"], t["edited_from"], round(t["change_pct"]))
                for t in timers
                if t["edited_from"]
            }
            self.assertEqual(edited, {(name_of("new"), name_of("old"), 100)})

    def test_an_unclear_place_is_not_guessed(self):
        def side(*work):
            return self.side(lambda k: work)

        a, old, new = unnamed("a"), unnamed("old"), unnamed("new")
        for work in ([a, new, unnamed("extra")], [new, a], [a, unnamed("new", stages="vert+frag")]):
            self.assertEqual(self.verdicts(side(a, old), side(*work))[name_of("old")], "removed")
        found = self.result(side(a, old), side(unnamed("extra"), a, new))["timers"]
        self.assertEqual(found[name_of("extra")]["verdict"], "added")
        self.assertEqual(found[name_of("new")]["edited_from"], name_of("old"))

    def test_counts_registers_and_occupancy(self):
        def side(code, calls, invocations, registers, occupancy):
            work = [
                label(
                    "post", *[pipeline("blur", MS, code=code, cs_invocations=invocations)] * calls
                )
            ]
            folder = self.side(lambda k: work)
            row = {"pipeline_id": 1, "name": "blur", "stage": "comp", "workgroup_size": 64}
            row |= {"registers": registers, "occupancy_pct": occupancy, "limiter": "registers"}
            for run in folder.iterdir():
                write_csv(run / "occupancy.csv", list(row), [row])
            return folder

        base, new = side("old", 2, 640, 32, 100), side("new", 3, 1280, 96, 62.5)
        found = self.result(base, new)
        self.assertEqual(
            found["counts"],
            {
                ("post > blur", "calls per frame"): (2, 3),
                ("post > blur", "cs_invocations per call"): (640, 1280),
            },
        )
        self.assertEqual(
            found["shaders"],
            {("blur", "comp occupancy_pct"): (100, 62.5), ("blur", "comp registers"): (32, 96)},
        )
        self.assertRegex(self.diff(base, new).stdout, r"blur +comp registers +32 +96 +\+200%")

    def test_warns_of_unlike_things(self):
        new = self.side(device="Other", setting_isolate="on", setting_frames=9, tag_commit="b")
        self.assertEqual(
            self.result(self.side(setting_frames=4, tag_commit="a"), new)["warnings"],
            [
                "device differs: 'Scripted GPU' in base, 'Other' in new",
                "setting_isolate differs: 'off' in base, 'on' in new",
            ],
        )
        mixed = self.side(tag_commit="a")
        (self.side(tag_commit="b", state="running", run_id="x") / "run-0").rename(mixed / "run-9")
        warnings = " ".join(self.result(mixed, self.side(framed=False))["warnings"])
        for text in ("base runs differ in tag_commit", "running or killed", "costs are per call"):
            self.assertIn(text, warnings)

    def test_a_run_is_its_busiest_capture(self):
        base = self.side()
        launcher = self.side(lambda k: [pipeline("logo", 1)], program="launcher", run_id="run-0")
        (launcher / "run-0").rename(base / "launcher")
        found = self.result(base, self.side())
        self.assertEqual(found["base"]["runs"], 5)
        self.assertNotIn("logo", found["timers"])
        warning = "only each run's busiest capture is compared, so base leaves out 1 of 'launcher'"
        self.assertEqual(found["warnings"], [warning])
        for form in ("table", "markdown", "csv"):
            run = self.diff(base, base, "--format", form, env={"COLUMNS": 200})
            self.assertIn(warning, run.stderr if form == "csv" else run.stdout)
            self.assertIn(warning.replace("base", "new"), run.stdout + run.stderr)

    def test_bad_input_and_usage(self):
        good, mixed, torn = self.side(), self.side(), self.side()
        (self.side(program="other", run_id="x") / "run-0").rename(mixed / "other")
        (torn / "run-3" / "timers.csv").write_text("nonsense\n")
        cases = [
            ([good, mixed], "are not repeats"),
            ([good, torn], "run-3/timers.csv"),
            ([good / "missing", good], "No such file"),
            ([good, self.temporary_folder()], "no capture.csv"),
            ([good], "two inputs"),
            ([good, good, "--by", "frame"], "do not pair up"),
            ([good, good, "--fail-above", "5ms"], "not a percentage"),
            ([good, good, "--fail-above", "-5"], "not a percentage"),
            ([good, good, "--min-change", "5"], "such as 50us"),
            ([good, good, "--format", "markdwon"], "markdown"),
        ]
        for arguments, message in cases:
            run = self.diff(*arguments, status=2)
            self.assertIn(message, run.stderr)
            self.assertEqual(run.stdout, "")

    def test_noise_does_not_crowd_out_a_finding(self):
        def side(shift, small):
            return self.side(
                lambda k: (
                    [pipeline(f"n{i}", round(MS * (k**20 + shift))) for i in range(30)]
                    + [pipeline("small", round(small * MS * k))]
                )
            )

        text = self.diff(side(0, 0.1), side(0.1, 0.15)).stdout
        self.assertRegex(text, r"small +100 us +150 us +\+50.0% .* slower")
        self.assertIn("and 11 more", text)

    def test_labels_stay_text_in_every_form(self):
        name = "=a|<b>[c](d) @e\x1b[2J" + "w" * 100
        base, new = (
            self.side(lambda k, ms=ms: [pipeline(name, round(ms * MS * k))], device=name * ms)
            for ms in (1, 2)
        )
        gate = [base, new, "--fail-above", 5]

        text = self.diff(*gate, status=1, env={"COLUMNS": 80}).stdout
        self.assertNotIn("\x1b", text)
        self.assertLessEqual(max(len(line) for line in text.splitlines() if "FAIL" in line), 80)

        text = self.diff(*gate, "--format", "markdown", status=1).stdout
        self.assertNotRegex(text, r"(?<!\\)[<\[@\x1b]")
        self.assertIn("**Failed:** 2 timers are slower by more than 5%", text)
        for table in (block for block in text.split("\n\n") if block.startswith("|")):
            self.assertEqual(
                len({len(re.findall(r"(?<!\\)\|", row)) for row in table.splitlines()}), 1
            )

        rows = csv.DictReader(io.StringIO(self.diff(*gate, "--format", "csv", status=1).stdout))
        self.assertEqual(
            [(r["name"], r["fails"]) for r in rows], [(QUEUE, "true"), ("'" + name, "true")]
        )
