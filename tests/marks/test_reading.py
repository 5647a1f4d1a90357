"""--mark and --last, on two marks that are long past the trace limit."""

import json
import shutil

from marks_case import FRAME, MS, QUEUE, TICKS, MarksTest, flowed, frame, read_csv

STUTTERS = range(460, 490, 5)  # more than the four a minute that keep their own detail


def two_marks(test, **settings):
    """`calm` is frames 200 to 299, of 10 ms. `bridge` is 400 to 499, of 13 ms but for STUTTERS."""
    game = test.game(**({"trace_limit_mb": 0.01} | settings))
    game.play(FRAME * 300)
    game.mark("--name", "calm", "--last", "995ms")
    game.play("".join(frame(39 if number in STUTTERS else 9) for number in range(300, 500)))
    game.mark("--name", "bridge", "--last", "1475ms")
    return game


class Reading(MarksTest):
    def test_report(self):
        game = two_marks(self)
        running = self.costs(game.folder, "--mark", "calm")
        capture = game.end()
        folder = capture.folder
        self.assertLess(capture.frames[-1].frame, 200)
        calm = {QUEUE: 8 * MS, "scene": 6 * MS, "lit": 6 * MS, "ui": 2 * MS, "q": 2 * MS}
        self.assertEqual(running, calm)
        for choice in (["--mark", "calm"], ["--mark", 1], ["--frames", "210:290"]):
            self.assertEqual(self.costs(folder, *choice), calm)
        self.assertEqual(self.costs(folder, "--mark", "bridge")["lit"], (900 + 6 * 30) * MS // 100)
        self.assertEqual(self.costs(folder, "--mark", "bridge", "--last", "135ms")["lit"], 9 * MS)
        self.assertEqual(self.costs(folder, "--mark", 2, "--frames", "485:485")["lit"], 39 * MS)

        self.assertIn("Mark 2 (bridge) holds the 1.48 s", flowed(self.report(folder, "--mark", 2)))
        self.assertIn("Marks 1 (calm), 2 (bridge); --mark", flowed(self.report(folder)))
        found = self.json(folder, "--mark", "bridge", "--by", "frame")
        self.assertEqual([row["frame"] for row in found["frames"]], list(range(400, 500)))
        self.assertEqual([mark["is_chosen"] for mark in found["marks"]], [False, True])
        self.assertCountEqual([hitch["frame"] for hitch in found["hitches"]], STUTTERS)
        for hitch in found["hitches"]:
            self.assertEqual(hitch["causes"][0]["name"], f"{QUEUE}/scene/lit")
            self.assertAlmostEqual(hitch["causes"][0]["extra_ns"], 30 * MS, delta=TICKS)

        self.report(folder, "--mark", "calm", "--budget", "lit:max<7ms")
        self.report(folder, "--mark", "bridge", "--budget", "lit:max<38ms", status=1)
        self.report(folder, "--mark", "absent", "--budget", "lit:max<1s", status=2)

    def test_mistakes_and_damage(self):
        folder = two_marks(self).end().folder
        self.assertIn("there are 1 (calm), 2 (bridge)", self.refusal("report", folder, "--mark=x"))
        for options, why in (
            (["--mark", 1, "--frames", "5:6"], "holds 200 to 299"),
            (["--last", 0], "above 0"),
            (["--last", 1], "marks are kept too"),
            (["--mark", 1, "--at", 1], "--at chooses"),
        ):
            self.assertIn(why, self.vklap("report", folder, *options, status=2).stderr)
        self.assertIn(
            "holds only 1.00 s", self.vklap("report", folder, "--mark=1", "--last=9").stderr
        )

        trace = folder / "marks/1/trace.csv"
        trace.write_text("".join(trace.read_text().splitlines(keepends=True)[:-5]))
        self.report(folder, "--mark", 1, "--budget", "lit:max<1s", status=2)
        shutil.rmtree(folder / "marks/2")
        self.assertIn("files are missing", self.refusal("report", folder, "--mark", 2))
        self.report(folder)

    def test_no_gate_passes_on_a_mark_that_is_short(self):
        runs = self.temporary_folder()
        for name in "ab":
            game = self.game(mark_memory_mb=0.125)
            game.play(FRAME * 400)
            self.assertIn("has room for", game.mark("--last", "3s"))
            game.mark("--last", "200ms")
            shutil.copytree(game.end().folder, runs / name)
        for choice, status in (
            (["--mark=1"], 2),
            (["--mark=1", "--last=3s"], 2),
            (["--mark=1", "--last=200ms"], 0),
            (["--mark=1", "--frames=390:399"], 0),
            (["--mark=2"], 0),
            (["--mark=2", "--last=3s"], 2),
        ):
            for gate in (
                ["report", runs / "a", "--budget=lit:max<7ms"],
                ["diff", runs, runs, "--fail-above=5%"],
            ):
                with self.subTest(choice=choice, gate=gate[0]):
                    run = self.vklap(*gate, *choice, status=status)
                    said = flowed(run.stdout + run.stderr)
                    self.assertEqual("less than was asked for" in said, status == 2, said)
        self.report(runs / "a", "--mark=1", "--budget=lit:max<5ms", status=1)

    def test_last_is_the_end_of_the_work(self):
        game = self.game()
        game.play(FRAME * 50 + frame(16) * 50 + "sleep 3000")
        summary = self.json(game.end().folder, "--last", "505ms")["summary"]
        self.assertEqual((summary["first_frame"], summary["last_frame"]), (75, 99))

        game = self.game()
        game.play("begin a; dispatch p 1000; end;" + "submit a; sleep 10;" * 20 + "sleep 3000")
        game.send("idle; close")
        game.close_script()
        summary = self.json(self.finish(game.process).capture.folder, "--last", "45ms")["summary"]
        self.assertEqual((summary["first_submit"], summary["last_submit"]), (16, 20))

    def test_export(self):
        folder = two_marks(self).end().folder
        for options, calls in ((["--mark", "calm"], 100), (["--mark=1", "--last=105ms"], 10)):
            text = self.vklap("export", folder, *options, "--to", "perfetto", "-o", "-").stdout
            slices = [e for e in json.loads(text)["traceEvents"] if e.get("name") == "lit"]
            self.assertEqual([event["dur"] for event in slices], [6000] * calls)

    def test_diff(self):
        def lit(*arguments):
            path = self.root / "diff.csv"
            path.write_text(self.vklap("diff", *arguments, "--format", "csv").stdout)
            (row,) = [row for row in read_csv(path) if row["name"] == "lit"]
            return float(row["base_ns"]) / MS, float(row["new_ns"]) / MS

        folder = two_marks(self).end().folder
        both = ("--mark", "calm", "--mark", "bridge")
        self.assertEqual(lit(folder.parent, *both), (6, 10.8))
        self.assertEqual(lit(folder, folder, *both, "--last", "135ms"), (6, 9))
        self.assertEqual(lit(folder, folder, "--mark", "calm"), (6, 6))
        self.assertRegex(
            flowed(self.vklap("diff", folder, *both).stdout), "mark calm: .*mark bridge: "
        )
        self.assertIn("give two inputs", self.refusal("diff", folder, "--mark", "calm"))
        self.assertIn("one for each", self.refusal("diff", folder, *both, "--mark", "x"))
        self.assertIn(
            "cannot be cut to a", self.refusal("diff", folder, *both, "--figure", "flops")
        )

    def test_shader_counts_say_that_they_cannot_be_cut(self):
        game = self.game(shaders="count")
        game.play(FRAME * 5)
        game.mark()
        folder = game.end().folder
        self.assertIn(
            "cannot be cut to a range or a mark", flowed(self.report(folder, "--mark", 1))
        )
        self.assertIn(
            "cannot be cut",
            flowed(self.report(folder, "--mark=1", "--budget=lit:flops<9", status=2)),
        )
