"""What the layer keeps for a mark, and what `vklap mark` says."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

from marks_case import FRAME, MS, TICKS, MarksTest, busy, frame, read_csv

FILES = ("frames", "trace", "submits", "host")


def span(row):
    return int(row["first_frame"]), int(row["last_frame"])


def folder_bytes(folder):
    return sum(path.stat().st_size for path in folder.rglob("*.csv"))


class Keeping(MarksTest):
    def test_a_mark_has_the_same_rows_as_the_trace(self):
        game = self.game()
        game.play(FRAME * 300)
        self.assertIn("mark 1 holds 1 s;", game.mark("--last", "995ms"))
        folder = game.end().folder
        (row,) = read_csv(folder / "marks.csv")
        self.assertEqual((row["name"], span(row), row["short_by"]), ("1", (200, 299), ""))
        self.assertAlmostEqual(int(row["duration_ns"]), 1000 * MS, delta=10 * TICKS)
        self.assertEqual(row["trace_rows"], "500")  # the queue, two labels and two pipelines
        for name in FILES:
            whole = [r for r in read_csv(folder / f"{name}.csv") if 200 <= int(r["frame"]) <= 299]
            self.assertEqual(read_csv(folder / f"marks/1/{name}.csv"), whole, name)
        self.assertEqual(list(folder.glob(".*")), [])

    def test_how_far_back_it_reaches(self):
        game = self.game(mark_last="495ms")
        game.play(FRAME * 200)
        game.mark()
        self.assertIn("holds 2 s, all there is so far", game.mark("--last", "1m"))
        game.mark("--last", "0")
        game.mark("--last", "1ms")
        self.assertEqual(
            [(span(row), row["short_by"]) for row in read_csv(game.end().folder / "marks.csv")],
            [((150, 199), ""), ((0, 199), "start"), ((0, 199), "start"), ((199, 199), "")],
        )

    def test_memory_is_bounded_and_the_mark_says_so(self):
        held = {}
        for frames in (400, 1600):
            game = self.game(mark_memory_mb=0.125, trace_limit_mb=0.01)
            game.play(FRAME * frames)
            self.assertIn("all that mark_memory_mb has room for", game.mark())
            capture = game.end()
            (row,) = read_csv(capture.folder / "marks.csv")
            self.assertEqual((span(row)[1], row["short_by"]), (frames - 1, "memory"))
            self.assertTrue(2**15 < folder_bytes(capture.folder / "marks") < 2**17)
            held[frames] = span(row)[1] - span(row)[0]
        self.assertAlmostEqual(held[400], held[1600], delta=held[400] / 5)

    def test_the_disk_is_bounded_and_nothing_is_deleted(self):
        game = self.game(marks_limit_mb=0.0625)
        game.play(FRAME * 300)
        game.mark("--last", "500ms")
        self.assertIn("would pass marks_limit_mb", game.mark("--last", "0", status=2))
        self.assertIn("mark 2 holds", game.mark("--last", "100ms"))
        folder = game.end().folder
        self.assertEqual(sorted(path.name for path in (folder / "marks").iterdir()), ["1", "2"])
        self.assertLessEqual(folder_bytes(folder / "marks"), 2**16)

    def test_it_stops_at_a_frame_that_is_not_whole(self):
        """Past 4 MiB, a frame's rows are not all kept. Each of these has over 40 bytes."""
        game = self.game(detail="draw")
        large = (
            "begin large;" + "dispatch p 1;" * 5000 + "end;" + "submit large; idle; sleep 6;" * 25
        )
        game.play(FRAME * 5 + large + "present 0;")
        self.assertIn("the latest frame is not whole", game.mark(status=2))
        game.play(FRAME * 5)
        self.assertIn("back to a frame that is not whole", game.mark("--last", "0"))
        self.assertEqual(span(read_csv(game.folder / "marks.csv")[0]), (6, 10))

    def test_refusals_say_why(self):
        for settings, script, why in (
            ({"mark_memory_mb": 0}, FRAME, "mark_memory_mb is 0"),
            ({"mark_memory_mb": 0.0001}, FRAME, "one frame is more than mark_memory_mb"),
            ({"trace_limit_mb": 0}, FRAME, "summaries only"),
            ({"skip_frames": 100}, FRAME, "no frame has been measured"),
            ({}, busy("dispatch p 1") + "idle", "the setting 'frame'"),
        ):
            with self.subTest(why):
                game = self.game(**settings)
                game.play(script)
                self.assertIn(why, game.mark(status=2))
                self.assertEqual(list(game.folder.glob("marks*")), [])

    def test_names_are_text_and_never_paths(self):
        names = ["../../up", "=1+1", '<b>"a,b"</b>', "橋" * 33]
        game = self.game()
        game.play(FRAME * 5)
        for name in names:
            game.mark(f"--name={name}")
        for name in ("", "a\nb", "\x1b[2J", "x" * 101, "12"):
            self.assertIn("a name ", self.refusal("mark", game.folder, f"--name={name}"))
        folder = game.end().folder
        self.assertEqual([mark["name"] for mark in self.json(folder)["marks"]], names)
        self.assertEqual(read_csv(folder / "marks.csv")[1]["name"], "'=1+1")
        self.assertEqual(sorted(path.name for path in (folder / "marks").iterdir()), list("1234"))
        self.assertEqual(list(folder.parent.parent.rglob("up")), [])

    def test_a_bad_request_is_dropped(self):
        game = self.game()
        game.play(FRAME * 5)
        request, draft = game.folder / ".mark-request", game.folder / "draft"
        for text in (b"soon", b"../x\n\nname\n", b"\0" * 5000, b"0\n\n\x1b[2J" + b"x" * 5000):
            draft.write_bytes(text)
            draft.rename(request)
            game.idle_until(lambda: not request.exists())
        game.mark()
        names = [row["name"] for row in read_csv(game.end().folder / "marks.csv")]
        self.assertEqual(names, ["?[2J" + "x" * 96, "2"])

    def test_commands_that_ask_at_once_each_get_their_own(self):
        game = self.game()
        game.play(frame(6) * 5)
        folder = game.folder
        with ThreadPoolExecutor() as pool:
            asked = {
                name: pool.submit(self.vklap, "mark", folder, "--name", name) for name in "abc"
            }
            game.idle_until(lambda: all(each.done() for each in asked.values()))
        rows = read_csv(game.end().folder / "marks.csv")
        self.assertCountEqual([row["name"] for row in rows], asked)
        for row in rows:
            self.assertIn(f"mark {row['mark']} holds", asked[row["name"]].result().stdout)


class NoAnswer(MarksTest):
    def test_ended(self):
        game = self.game()
        game.play(FRAME)
        self.assertIn("the program has ended", self.refusal("mark", game.end().folder))
        self.assertIn("vklap run", self.refusal("mark"))

    def test_killed_and_stopped(self):
        games = self.game(), self.game()
        for game in games:
            game.play(FRAME)
        folders = [game.folder for game in games]
        games[0].process.kill()
        os.kill(games[1].process.popen.pid, signal.SIGSTOP)
        with ThreadPoolExecutor() as pool:
            killed, stopped = pool.map(lambda folder: self.refusal("mark", folder), folders)
        self.assertIn("has ended, without completing its capture", killed)
        self.assertIn("does not answer", stopped)
        for folder in folders:
            self.assertEqual(list(folder.glob(".mark*")), [])
