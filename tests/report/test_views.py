"""Gathering, ranges and order. A view must equal the capture of just that work."""

import random

from command import MS, US, CommandTest, cells, flowed, game
from synthetic import COLUMNS, QUEUE, Synthetic, label, pipeline, read_csv, render_pass, write_csv

SPREAD = ["min", "mean", "stddev", "p50", "p95", "p99", "max", "last", "first"]
FROM_THE_TRACE = ["count", "timed_count", "frames", "gpu_total_ns", "gpu_self_ns", "cs_invocations"]
FROM_THE_TRACE += [f"gpu_{figure}_ns" for figure in [*SPREAD, "per_frame"]]
FROM_THE_TRACE += [f"gpu_frame_{figure}_ns" for figure in ("p50", "p95", "p99", "max")]
CPU = ["cpu_count", *(f"cpu_{figure}_ns" for figure in ("total", "min", "mean", "stddev", "max"))]


def random_capture(seed, frames=range(40), rename=lambda name: name):
    def work(chance, depth):
        ns = int(chance.lognormvariate(12, 1.5))
        if depth == 0 or chance.random() < 0.3:
            return pipeline(chance.choice("xyz"), ns, cs_invocations=chance.randrange(1, 999))
        name = rename(f"{chance.choice('AB')} {chance.randrange(3)}")
        children = [work(chance, depth - 1) for _ in range(chance.randrange(1, 4))]
        return label(name, *children, ns=ns // 9, cpu_ns=chance.randrange(99_999))

    capture = Synthetic(first_frame=frames[0])
    for frame in frames:
        chance = random.Random(seed * 1000 + frame)
        for _ in range(chance.randrange(1, 4)):
            capture.submit(work(chance, 3), queue=chance.choice([QUEUE, "async"]))
        capture.end_frame(100 * MS)
    return capture


class ViewTest(CommandTest):
    def assert_alike(self, rows, capture, columns):
        expected = {
            row["path"]: row for row in read_csv(capture.write(self.root, "x") / "timers.csv")
        }
        self.assertCountEqual([row["path"] for row in rows], expected)
        for row in rows:
            for column in columns:
                actual, wanted = row[column], expected[row["path"]][column]
                where = f"{column} of {row['path']}"
                if "" in (actual, wanted) or column == "scope":
                    self.assertEqual(actual, wanted, where)
                elif column.endswith(("p50_ns", "p95_ns", "p99_ns")):
                    self.assertAlmostEqual(int(actual), int(wanted), None, where, int(wanted) / 100)
                else:
                    rounding = 4 * column.endswith(("mean_ns", "stddev_ns", "per_frame_ns"))
                    self.assertAlmostEqual(int(actual), int(wanted), None, where, rounding)


class Formats(CommandTest):
    def test_csv_is_the_captures_own(self):
        folder = random_capture(1).write(self.root)
        text = self.report(folder, "--format", "csv", "--sort", "order")
        self.assertEqual(text, (folder / "timers.csv").read_text())
        text = self.report(folder, "--format", "csv", "--by", "frame")
        text = "".join(line.rsplit(",", 3)[0] + "\n" for line in text.splitlines())
        self.assertEqual(text, (folder / "frames.csv").read_text())

    def test_json(self):
        report = self.json(game(tag_build="007").write(self.root))
        self.assertEqual(report["capture"]["tag_build"], "007")
        self.assertEqual(report["summary"]["cost_per_frame_ns"], 5 * MS)
        self.assertAlmostEqual(report["summary"]["gpu_busy_pct"], 100 * 504 / 1020)
        scene = next(row for row in report["timers"] if row["name"] == "scene")
        self.assertLessEqual(set(COLUMNS["timers"]), set(scene))
        self.assertEqual((scene["gpu_total_ns"], scene["cs_invocations"]), (350 * MS, None))
        self.assertEqual((scene["fragments_per_pixel"], scene["rate_ns"]), (2.5, 14))


class Gathering(ViewTest):
    def test_groups_equal_a_program_with_those_names(self):
        for seed in range(5):
            rows = self.rows(random_capture(seed).write(self.root), "--group", r"^(.) \d$")
            renamed = random_capture(seed, rename=lambda name: name[0])
            self.assert_alike(rows, renamed, [*FROM_THE_TRACE, *CPU, "scope", "dispatches"])
            seen = {""}
            for row in rows:
                self.assertIn(row["parent_id"], seen)
                seen.add(row["id"])

    def test_without_a_trace_only_percentiles_are_lost(self):
        folder = random_capture(7).write(self.root, growing=False)
        rows = self.rows(folder, "--group", r"^(.) \d$")
        figures = ("total", "self", "min", "mean", "stddev", "max", "per_frame")
        renamed = random_capture(7, rename=lambda name: name[0])
        self.assert_alike(rows, renamed, ["count", *(f"gpu_{figure}_ns" for figure in figures)])
        self.assertEqual(next(row for row in rows if row["name"] == "A")["gpu_p95_ns"], "")
        self.assertIn("no percentiles", self.report(folder, "--by", "name"))

    def test_self_times_by_name_add_up_to_the_whole(self):
        capture = random_capture(3)
        rows = self.rows(capture.write(self.root), "--by", "name")
        self.assertEqual(
            sum(int(row["gpu_self_ns"]) for row in rows),
            sum(submit["gpu_ns"] for submit in capture.rows["submits"]),
        )

    def test_by_name_gathers_from_everywhere(self):
        rows = self.rows(game().write(self.root), "--by", "name", "--filter", "blur")
        figures = ["count", "gpu_total_ns", "gpu_frame_p95_ns", "gpu_max_ns", "cs_invocations"]
        self.assertEqual(
            [[int(row[figure]) for figure in figures] for row in rows],
            [[200, 50 * MS, 500 * US, 300 * US, 50_000]],
        )

    def test_overlap_adds_up_only_where_all_of_it_is_known(self):
        folder = game().write(self.root)
        for second, expected in ((5 * MS, (str(15 * MS), "30")), (None, ("", ""))):
            rows = read_csv(folder / "timers.csv")
            for row, ns in zip((row for row in rows if row["name"] == "blur"), (10 * MS, second)):
                row["gpu_overlap_ns"] = ns
            write_csv(folder / "timers.csv", COLUMNS["timers"], rows)
            [row] = self.rows(folder, "--by", "name", "--filter", "blur")
            self.assertEqual((row["gpu_overlap_ns"], row["overlap_pct"]), expected)

    def test_the_table_shows_overlap_where_there_is_some(self):
        folder = game().write(self.root)
        self.assertNotIn("overlap", cells(self.report(folder), "lit"))
        rows = read_csv(folder / "timers.csv")
        for row in rows:
            row["gpu_overlap_ns"] = 75 * MS if row["name"] == "lit" else 0
        write_csv(folder / "timers.csv", COLUMNS["timers"], rows)
        self.assertEqual(cells(self.report(folder), "lit")["overlap"], "25.0%")

    def test_time_inside_a_namesake_counts_once(self):
        capture = Synthetic()
        capture.submit(label("blur", label("blur", pipeline("blur", 7), ns=2), ns=1))
        [row] = self.rows(capture.write(self.root), "--by", "name", "--filter", "blur")
        self.assertEqual(
            [row[key] for key in ("count", "gpu_total_ns", "gpu_self_ns")], ["1", "10", "10"]
        )

    def test_labels_that_are_new_in_each_frame_recur_once_gathered(self):
        capture = Synthetic()
        for frame in range(20):
            capture.submit(label(f"frame {frame}", pipeline("lit", MS)))
            capture.end_frame()
        for growing in (True, False):
            folder = capture.write(self.root, str(growing), growing)
            for options in (["--group", r"frame \d+"], ["--by", "name"]):
                self.assertEqual(
                    cells(self.report(folder, *options), "lit")["GPU/frame"], "1.00 ms"
                )

    def test_pipelines_with_one_name_stay_apart(self):
        capture = Synthetic()
        small, large = pipeline("gemm", 10, code="a"), pipeline("gemm", 300, code="b")
        capture.submit(label("one", small, large), render_pass("two", large))
        folder = capture.write(self.root)
        rows = self.rows(folder, "--by", "pipeline")
        self.assertEqual([row["gpu_total_ns"] for row in rows], ["600", "10"])
        self.assertEqual(
            [row["hash"] for row in rows], [capture.pipelines["gemm", c]["hash"] for c in "ba"]
        )
        [row] = self.rows(folder, "--by", "pipeline", "--group", "gem")
        self.assertEqual((row["name"], row["gpu_total_ns"], row["hash"]), ("gem", "610", ""))

    def test_parentheses_name_the_group(self):
        capture = Synthetic()
        names = ["Opaque (L1) (Draw)", "Opaque (L12) (Draw)", "Sky (L3) (Draw)", "Other"]
        capture.submit(*(label(name, ns=10 - i) for i, name in enumerate(names)))
        names = self.names(capture.write(self.root), "--group", r"(.*) \(L[\d]+\)(.*)")
        self.assertEqual(names, [QUEUE, "Opaque (Draw)", "Sky (Draw)", "Other"])


class Ranges(ViewTest):
    def test_a_range_equals_a_run_of_just_those_frames(self):
        for seed, (options, frames) in enumerate(
            [
                (["--frames", "10:29"], range(10, 30)),
                (["--frames", "35:"], range(35, 40)),
                (["--frames", ":4"], range(5)),
                (["--frames", "7"], range(7, 8)),
                (["--frames", "3-8"], range(3, 9)),
                (["--time", "0.45:1950ms"], range(5, 20)),
            ]
        ):
            with self.subTest(options):
                folder = random_capture(seed).write(self.root)
                rows = self.rows(folder, *options)
                self.assert_alike(rows, random_capture(seed, frames), FROM_THE_TRACE)
                self.assertEqual({row["cpu_total_ns"] for row in rows}, {""})
                self.assertEqual(self.json(folder, *options)["summary"]["frames"], len(frames))

                rows = self.rows(folder, *options, "--group", r"^(.) \d$")
                renamed = random_capture(seed, frames, lambda name: name[0])
                self.assert_alike(rows, renamed, FROM_THE_TRACE)

    def test_a_run_that_spans_batches_is_one(self):
        capture = Synthetic()
        for _ in range(4):
            capture.submit(label("long", ns=100))
            capture.submit(label("long", ns=50, continued=True))
            capture.end_frame()
        row = self.rows(capture.write(self.root), "--frames", "1:2")[1]
        self.assertEqual(
            [row[key] for key in ("count", "gpu_total_ns", "gpu_min_ns")], ["2", "300", "150"]
        )

    def test_a_sorted_trace_gives_no_wrong_figure(self):
        capture = random_capture(2)
        capture.rows["trace"].sort(key=lambda row: row["duration_ns"])
        rows = self.rows(capture.write(self.root), "--frames", "1:")
        by_run = [
            column for column in FROM_THE_TRACE if not column.startswith(("gpu_frame", "frames"))
        ]
        self.assert_alike(rows, random_capture(2, range(1, 40)), by_run)
        self.assertEqual((rows[0]["frames"], rows[0]["gpu_frame_p95_ns"]), ("", ""))
        warnings = self.vklap("report", self.root / "game-1", "--frames", "1:").stderr
        self.assertEqual(warnings.count("not in the order of its frames"), 1)

    def test_a_sorted_trace_keeps_the_runs_that_span_batches(self):
        """Each frame has runs of 7 and 100 + 20 + n ns in one batch and the two after it."""
        capture = Synthetic()
        for n in range(10):
            capture.submit(label("long", ns=7), label("long", ns=100))
            capture.submit(label("long", ns=20, continued=True))
            capture.submit(label("long", ns=n + 1, continued=True), label("short", ns=1))
            capture.end_frame()
        columns = ("count", "timed_count", "gpu_min_ns", "gpu_max_ns", "gpu_last_ns")
        for order in (
            lambda row: row["duration_ns"],
            lambda row: -row["start_ns"],
            lambda row: (row["submit"], -row["duration_ns"]),
        ):
            capture.rows["trace"].sort(key=order)
            folder = capture.write(self.root)
            for options, expected in {
                "--frames 2:5": [8, 8, 7, 126, 126],
                "--group long|short": [30, 30, 1, 130, 1],
            }.items():
                row = self.rows(folder, *options.split())[1]
                self.assertEqual([int(row[column]) for column in columns], expected, options)

    def test_a_sorted_trace_makes_no_warm_up_of_a_larger_first_run(self):
        capture = Synthetic()
        for work in (91, *[1] * 9):
            capture.submit(pipeline("gemm", work * MS, cs_invocations=work))
        capture.rows["trace"].sort(key=lambda row: row["duration_ns"])
        gemm = self.json(capture.write(self.root))["timers"][1]
        self.assertEqual(gemm["cost_ns"], (91 + 9) * MS / 10)

    def test_time_with_no_frames_picks_batches(self):
        capture = Synthetic()
        for i in range(1, 11):
            capture.submit(pipeline("fft", i * MS))
            capture.idle((100 - i) * MS)
        folder = capture.write(self.root)
        row = self.rows(folder, "--time", "150ms:450ms")[1]
        self.assertEqual((row["count"], int(row["gpu_total_ns"])), ("3", (3 + 4 + 5) * MS))
        self.assertIn("no frames", self.refusal("report", folder, "--frames", "1:"))
        self.assertIn("to 900 ms", self.refusal("report", folder, "--time", "5s:"))

    def test_a_range_ends_where_the_trace_does(self):
        capture = game(trace_state="trace_limit")
        capture.rows["submits"] = [row for row in capture.rows["submits"] if row["frame"] <= 50]
        capture.rows["trace"] = [row for row in capture.rows["trace"] if row["frame"] <= 50][:-5]
        folder = capture.write(self.root)
        result = self.vklap("report", folder, "--frames", "40:")
        self.assertIn("trace.csv stops after frame 49", result.stderr)
        self.assertEqual(cells(result.stdout, "scene")["GPU/frame"], "3.50 ms")
        self.assertIn("frames 0 to 49", self.refusal("report", folder, "--frames", "60:"))
        self.assertEqual(len(self.rows(folder, "--by", "frame", "--frames", "60:")), 40)

    def test_a_range_needs_the_trace(self):
        folder = game().write(self.root, growing=False)
        self.assertIn("trace_limit_mb", self.refusal("report", folder, "--frames", "1:"))


class PastTheLastFrameRow(CommandTest):
    def write(self, recorded):
        capture = game(frames_state="trace_limit", frames_rows=recorded)
        folder = capture.write(self.root, growing=recorded > 0)
        if recorded:
            rows = read_csv(folder / "frames.csv")[:recorded]
            write_csv(folder / "frames.csv", COLUMNS["frames"], rows)
        hitch = {"frame": 99, "start_ns": 990 * MS, "duration_ns": 30 * MS, "gpu_busy_ns": 5 * MS}
        hitch |= {"minute": 0, "typical_ns": 10 * MS, "detail": "none"}
        write_csv(folder / "hitches.csv", list(hitch), [hitch])
        return folder

    def test_hitches_are_listed_all_the_same(self):
        for recorded in (0, 20):
            folder = self.write(recorded)
            for options in ("--by frame", "--at 1s", "--by frame --frames 50:"):
                result = self.vklap("report", folder, *options.split())
                self.assertIn("frame 99 at 0:00.9 took 30.0 ms", result.stdout)
                self.assertIn("its detail was not kept", flowed(result.stdout))
                self.assertIn(f"from frame {recorded} on, only", result.stderr)
            frames = [int(row["frame"]) for row in self.rows(folder, "--by", "frame")]
            self.assertEqual(frames, [*range(recorded), 99])
            [slowest] = self.rows(folder, "--by", "frame", "--top", "1")
            self.assertEqual((slowest["frame"], slowest["draws"]), ("99", ""))
            self.refusal("report", folder, "--by", "frame", "--frames", "50:60")

    def test_a_hitch_has_its_tree_and_timeline(self):
        folder = self.write(0)
        [hitch] = read_csv(folder / "hitches.csv")
        write_csv(folder / "hitches.csv", list(hitch), [hitch | {"detail": "whole"}])
        (folder / "hitches/99").mkdir(parents=True)
        for name, rows in game().rows.items():
            kept = [row for row in rows if row["frame"] >= 98]
            write_csv(folder / f"hitches/99/{name}.csv", COLUMNS[name], kept)
        [lit] = self.rows(folder, "--frames", "99", "--by", "name", "--filter", "lit")
        self.assertEqual((lit["count"], lit["gpu_total_ns"]), ("1", str(3 * MS)))
        rows = self.rows(folder, "--at", "1s", "--filter", "lit")
        self.assertEqual([row["gpu_ns"] for row in rows], [str(3 * MS)] * 2)
        timeline = self.vklap("export", folder, "--frames=98:99", "--to=perfetto", "-o-").stdout
        self.assertEqual(timeline.count('"name":"lit"'), 2)
        page = self.vklap("html", folder, "--frames=99", "-o-").stdout
        self.assertIn('"first_frame":99,"last_frame":99', page)
        for option in ("--frames=97:99", "--frames=90:98", "--time=0.9s:"):
            self.assertIn("kept: --frames 98:100 ", self.refusal("report", folder, option))
        self.assertNotIn("kept", self.refusal("report", folder, "--frames=90:97"))

        capture = game(trace_state="trace_limit")
        for name in ("submits", "trace"):
            capture.rows[name] = [row for row in capture.rows[name] if row["frame"] <= 50]
        capture.write(self.root)
        self.assertIn("kept: --frames 98:100 ", self.refusal("report", folder, "--frames=90:"))
        self.assertIn("kept: --frames 98:100 ", self.vklap("report", folder, "--frames=9:").stderr)
        self.assertEqual(self.vklap("report", folder, "--frames=9:20").stderr, "")

    def test_a_hitch_whose_folder_is_gone(self):
        folder = self.write(0)
        [hitch] = read_csv(folder / "hitches.csv")
        for files in ([], ["frames", "submits", "host"]):
            for name in files:
                (folder / "hitches/99").mkdir(parents=True, exist_ok=True)
                write_csv(folder / f"hitches/99/{name}.csv", COLUMNS[name], game().rows[name][-2:])
            for detail in ("partial", "whole"):
                write_csv(folder / "hitches.csv", list(hitch), [hitch | {"detail": detail}])
                text = flowed(self.report(folder, "--by", "frame"))
                self.assertIn("against 10.0 ms: its detail was not kept", text)
                self.assertNotIn("--frames", self.refusal("html", folder, "--frames=98:100"))

    def test_an_exact_time_goes_to_its_own_hitch(self):
        folder = self.write(0)
        [worst] = read_csv(folder / "hitches.csv")
        lesser = worst | {"frame": 30, "start_ns": 310 * MS, "duration_ns": 20 * MS}
        write_csv(folder / "hitches.csv", list(worst), [lesser, worst])
        for at, frame in (("0:00", "30"), ("0:01", "99"), ("0:00.3", "30"), ("0:00.9", "99")):
            self.assertEqual([row["frame"] for row in self.rows(folder, "--at", at)], [frame])


class Idle(CommandTest):
    def test_a_row_of_totals_is_no_cause_and_a_blank_is_no_zero(self):
        folder = game().write(self.root)
        text = f"queue,cause,idle_ns\n{QUEUE},swapchain,70\n{QUEUE},unknown,30\n"
        (folder / "stalls.csv").write_text(text + "Total,,100\n")
        self.assertEqual([row["idle_ns"] for row in self.json(folder)["idle"]], [70, 30])
        (folder / "stalls.csv").write_text(text.replace("30", ""))
        self.assertIn("stalls.csv:3: idle_ns is blank", self.refusal("report", folder))


class Selection(CommandTest):
    def test_order_depth_top_and_filter(self):
        folder = game().write(self.root)
        for options, expected in {
            "": "scene lit shadows depth blur post blur upload vkCmdCopyBuffer",
            "--depth 1": "scene shadows post upload",
            "--depth 1 --sort name": "post scene shadows upload",
            "--depth 1 --sort order --reverse": "post scene shadows upload",
            "--depth 1 --sort cpu": "shadows scene post upload",
            "--depth 1 --sort cs_invocations --reverse": "shadows post upload scene",
            "--top 1": "scene lit",
            "--filter BLU": "shadows blur post blur",
            "--filter ^scene$ --filter copy": "scene lit upload vkCmdCopyBuffer",
            "--by pipeline": "lit depth blur",
            "--by name --sort self --top 2": "lit depth",
        }.items():
            names = [name for name in self.names(folder, *options.split()) if name != QUEUE]
            self.assertEqual(names, expected.split(), options)
        self.assertIn("No name matches", self.report(folder, "--filter", "absent"))

    def test_frames(self):
        capture = Synthetic()
        durations = random.Random(1).sample(range(MS, 9 * MS), 3000)
        for ns in durations:
            capture.submit(label("a", pipeline("a", ns // 4)), pipeline("b", 5))
            capture.end_frame(ns)
        folder = capture.write(self.root)
        rows = self.rows(folder, "--by", "frame", "--top", "3")
        self.assertEqual([int(row["duration_ns"]) for row in rows], sorted(durations)[:-4:-1])
        rows = self.rows(folder, "--by", "frame", "--filter", "^a$", "--frames", "5:9")
        self.assertEqual([int(row["gpu_ns"]) for row in rows], [ns // 4 for ns in durations[5:10]])
        rows = self.rows(folder, "--by", "frame", "--group", "a|b", "--filter", r"^a\|b$")
        self.assertEqual([int(row["gpu_ns"]) for row in rows], [ns // 4 + 5 for ns in durations])
        self.assertEqual(
            len(self.report(folder, "--by", "frame").split("\n\n")[1].splitlines()), 3001
        )

    def test_mistakes_are_named(self):
        folder = game().write(self.root)
        for options, cause in {
            "--by nmae": "tree, name, pipeline, frame or draw",
            "--format xml": "table, csv, json or markdown",
            "--sort totl": "did you mean 'total'",
            "--by frame --sort p95": "frames have no figure",
            "--frames 9:3": "rising range",
            "--time 3": "range of time",
            "--top -1": "whole number",
            "--group (": "not a regular expression",
            "--dpeth 1": "did you mean '--depth'",
            "extra": "one too many",
        }.items():
            self.assertIn(cause, self.refusal("report", folder, *options.split()))

    def test_defaults_from_the_settings_file(self):
        folder = game().write(self.root)
        (self.root / "vklap.ini").write_text(
            "frames = 3\n[Report]\n  BY: Pipeline\n"
            "filter = 'lit|depth' ; two\nreverse = yes\ntpo = 1\n"
        )
        self.assertEqual(self.names(folder), ["depth", "lit"])
        self.assertEqual(self.names(folder, "--filter", "blur"), ["blur"])
        self.assertRegex(self.vklap("report", folder).stderr, "vklap.ini:6: .*'tpo'.*'top'")

    def test_an_option_replaces_the_defaults_that_conflict_with_it(self):
        folder = game().write(self.root)
        settings = self.root / "vklap.ini"
        for keys, options in [
            ("sort = p95", "--by frame"),
            ("sort = p95", "--at 0.5s"),
            ("by = frame\nsort = duration", "--by name"),
            ("by = frame", "--sort p95"),
            ("frames = 10:20", "--at 0.5s"),
            ("frames = 10:20", "--time 0.5s:0.6s"),
            ("time = 0.5s:0.6s", "--frames 10:20"),
        ]:
            with self.subTest(keys=keys, options=options):
                settings.write_text("")
                expected = self.report(folder, *options.split())
                settings.write_text(f"[report]\n{keys}\n")
                result = self.vklap("report", folder, *options.split())
                self.assertEqual((result.stdout, result.stderr), (expected, ""))

    def test_a_default_that_does_not_fit_is_blamed_by_its_line(self):
        folder = game().write(self.root)
        statuses = {"sort = p96": 0, "sort = p95\nby = frame": 0, "frames = 500:": 2}
        for keys, status in statuses.items():
            (self.root / "vklap.ini").write_text(f"[report]\n{keys}\n")
            self.assertIn("vklap.ini:2", self.vklap("report", folder, status=status).stderr)
