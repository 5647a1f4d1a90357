"""Which capture INPUT means, and files as people keep them."""

import csv
import io
import json
import os
import shutil
import subprocess
import time

from command import MS, CommandTest, game
from synthetic import COLUMNS, Synthetic, label, pipeline, read_csv, write_csv

VIEWS = ([], ["--by", "pipeline", "--frames", "1:"], ["--by", "frame"])


def as_text(rows, **dialect):
    text = io.StringIO(newline="")
    csv.writer(text, **({"lineterminator": "\n"} | dialect)).writerows(rows)
    return text.getvalue()


def with_numbers(rows, form):
    def convert(row):
        is_text = row[0] == "pid"
        return [form.format(int(cell)) if cell.isdigit() and not is_text else cell for cell in row]

    return [convert(row) for row in rows]


SAVED_FORMS = {
    "semicolons": lambda rows: as_text(rows, delimiter=";"),
    "tabs": lambda rows: as_text(rows, delimiter="\t"),
    "all quoted": lambda rows: as_text(rows, quoting=csv.QUOTE_ALL),
    "BOM and CRLF": lambda rows: "\ufeff" + as_text(rows, lineterminator="\r\n"),
    "no last line end": lambda rows: as_text(rows)[:-1],
    "moved columns": lambda rows: as_text(row[::-1] for row in rows),
    "an added column": lambda rows: as_text(["mine", *row] for row in rows),
    "empty columns": lambda rows: as_text([*row, "", ""] for row in rows),
    "empty rows": lambda rows: as_text(x for row in rows for x in ([], row, [""] * len(row))),
    "a title": lambda rows: 'Tuesday\'s "run", id 4\n\n' + as_text(rows),
    "a sep line": lambda rows: "sep=;\n" + as_text(rows, delimiter=";"),
    "capitals": lambda rows: as_text([[name.upper() for name in rows[0]], *rows[1:]]),
    "decimal commas": lambda rows: as_text(with_numbers(rows, "{},00"), delimiter=";"),
    "sorted rows": lambda rows: as_text(
        [rows[0], *(rows[:0:-1] if "path" in rows[0] else rows[1:])]
    ),
}


def small_game(**facts):
    capture = game(5, **facts)
    capture.submit(label(' a, "b";\nc ', pipeline("-1", 77)))
    return capture


class SavedFiles(CommandTest):
    def test_each_form_reads_the_same(self):
        clean = small_game().write(self.root, "clean")
        expected = [self.report(clean, *view, "--format", "csv") for view in VIEWS]
        expected.append(self.report(clean))
        for name, form in SAVED_FORMS.items():
            with self.subTest(name):
                folder = shutil.copytree(clean, self.root / name)
                for path in folder.iterdir():
                    with path.open(newline="") as file:
                        path.write_bytes(form(list(csv.reader(file))).encode())
                actual = [self.report(folder, *view, "--format", "csv") for view in VIEWS]
                self.assertEqual([*actual, self.report(folder)], expected)

    def test_spaces_around_a_name_are_part_of_it(self):
        capture = Synthetic()
        capture.submit(label(" a", ns=3), label("a ", ns=2), label(" ", ns=1))
        self.assertEqual(self.names(capture.write(self.root))[1:], [" a", "a ", " "])

    def test_a_killed_capture_reads_up_to_its_last_whole_row(self):
        folder = game(state="running").write(self.root)
        whole = (folder / "frames.csv").read_bytes()
        for tail in (b"100,1020000000,1", b'100,"10', b"\0" * 4096):
            (folder / "frames.csv").write_bytes(whole + tail)
            self.assertEqual(len(self.rows(folder, "--by", "frame")), 100)
        with (folder / "trace.csv").open("a") as trace:
            trace.write("99,102,9999,1,1,0" + "," * 16 + "\n99,102,4,1,99")
        rows = self.rows(folder, "--frames", "90:", "--filter", "shadows")
        self.assertEqual(int(rows[1]["gpu_per_frame_ns"]), 1.2 * MS)

    def test_faults_name_the_file_line_and_cause(self):
        for name, old, new, message in [
            ("capture", "format_version,1", "format_version,2", ":2: format_version 2 is newer"),
            ("capture", "format_version,1\n", "", "no format_version"),
            ("timers", "gpu_total_ns", "total", ":1: the header has no column 'gpu_total_ns'"),
            ("timers", "once,,1,4000000", "once,,1,many", ":3: gpu_total_ns is 'many'"),
            ("timers", "once,,1,4000000", "once,,1,-4", ":3: gpu_total_ns is '-4'"),
            (
                "timers",
                "once,,1,4000000",
                "once,,1,4.000",
                ":3: gpu_total_ns is '4.000', which is ambiguous",
            ),
            ("timers", "once,,1,4000000", "once,,1," + "9" * 200, ":3: gpu_total_ns is '9"),
            ("timers", "once,,1,4000000", "once,1,4000000", ":3: the row has"),
            ("timers", "game-1,2,1,", "game-1,2,77,", ":3: no timer has this row's parent_id"),
            ("timers", "game-1,2,1,", "game-1,2,3,", ":3: this timer is its own ancestor"),
            (
                "timers",
                ",label,upload",
                ',label,"upload',
                ":3: a quote in this row is never closed",
            ),
            ("timers", ",label,upload", ",label,up\0load", ":3: a NUL byte"),
            (
                "timers",
                ",label,upload",
                ",label," + "x" * (2 << 20),
                ":3: the row is longer than the limit",
            ),
            ("trace", "\n0,1,3,0,", "\n0,1,99,0,", ":2: timers.csv has no timer"),
            (
                "trace",
                "\n0,1,3,0,",
                "\n0,1,3,1.23457E+12,",
                ":2: start_ns is '1.23457E+12', which has lost",
            ),
        ]:
            with self.subTest(message):
                path = game(3).write(self.root) / f"{name}.csv"
                self.assertIn(old, path.read_text())
                path.write_text(path.read_text().replace(old, new, 1))
                error = self.refusal("report", path.parent, "--frames", "0:")
                self.assertIn(str(path), error)
                self.assertIn(message, error)

    def test_the_depth_limit(self):
        folder = game(1).write(self.root)
        row = read_csv(folder / "timers.csv")[1]
        for depth, status in ((256, 0), (257, 2)):
            chain = [row | {"id": i + 1, "parent_id": i or None} for i in range(depth + 1)]
            write_csv(folder / "timers.csv", COLUMNS["timers"], chain)
            result = self.vklap("report", folder, status=status)
        self.assertIn("deeper than the limit of 256", result.stderr)

    def test_a_long_read_shows_progress_on_a_terminal(self):
        capture = game(2)
        folder = capture.write(self.root)
        # Rows for a pipe that nobody reads make the command wait, whatever the machine's speed.
        rows = [capture.rows["frames"][0] | {"frame": i} for i in range(20_000)]
        write_csv(folder / "frames.csv", COLUMNS["frames"], rows)
        options = ["report", folder, "--by", "frame", "--format", "csv"]
        with self.terminal(*options, stdout=subprocess.PIPE) as (process, output):
            process.stdout.read(1)
            time.sleep(0.5)
            process.stdout.read()
        self.assertRegex(output[0], r"frames.csv +\d+%.*\r\x1b\[K$")
        self.assertEqual(self.vklap(*options).stderr, "")


class LostRows(CommandTest):
    """game() has 100 frames, and 101 batches and calls: an upload of 3 runs, then 8 runs each."""

    ROWS = {"trace": 3 + 100 * 8, "submits": 101, "host": 101, "frames": 100}  # noqa: RUF012
    COUNTS = {f"{name}_rows": rows for name, rows in ROWS.items()}  # noqa: RUF012

    def cut(self, name, **facts):
        path = game(**facts).write(self.root) / f"{name}.csv"
        self.vklap("export", path.parent, "--to=perfetto", "-o-")
        path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
        return path

    def assert_refused(self, path, *command):
        rows = self.ROWS[path.stem]
        message = f"{path}: rows are missing: it has {rows - 1} of at least {rows};"
        error = self.refusal(*command, path.parent)
        self.assertIn(message, error)
        self.assertRegex(error, "the original, with --frames .* or remove this file")

    def test_each_file_of_a_complete_capture(self):
        for facts in ({}, {"trace_state": "trace_limit"}):
            for name in self.ROWS:
                with self.subTest(name, **facts):
                    path = self.cut(name, **self.COUNTS, **facts)
                    self.assert_refused(path, "export", "--to=perfetto", "-o-")
                    self.assert_refused(path, "html")
                    self.report(path.parent)

    def test_no_figure_comes_from_what_is_left(self):
        for name in ("trace", "frames"):
            path = self.cut(name, **self.COUNTS)
            for options in ("--frames 90:", "--by frame --filter lit"):
                self.assert_refused(path, "report", *options.split())
            self.assertIn(name, self.refusal("report", path.parent, "--budget", "blur:p95<1s"))

    def test_totals_need_no_growing_file(self):
        for name in ("trace", "frames"):
            for state in ("complete", "running"):
                folder = self.cut(name, state=state, **self.COUNTS).parent
                (blur,) = self.rows(folder, "--by", "name", "--filter", "blur")
                self.assertEqual(int(blur["gpu_per_frame_ns"]), 0.5 * MS)
                self.assertEqual((blur["gpu_p95_ns"], blur["gpu_frame_p95_ns"]), ("", ""))

    def test_warm_up_is_found_without_the_rows_of_the_first_run(self):
        capture = Synthetic()
        for ns in (50 * MS, *[MS] * 9):
            capture.submit(pipeline("p", ns))
            capture.end_frame()
        del capture.rows["trace"][:2]
        self.assertRegex(self.report(capture.write(self.root)), "Warm-up +49.0 ms")

    def test_a_running_capture_may_have_more(self):
        folder = game(state="running", trace_rows=5, frames_rows=1).write(self.root)
        self.assertEqual(len(self.rows(folder, "--by", "frame", "--filter", "lit")), 100)


class UnevenFiles(CommandTest):
    """After a hard reset, or in a slow copy of a running capture, each file ends where it will."""

    def killed(self, **rows):
        capture = game(state="running", **LostRows.COUNTS)
        for name, count in rows.items():
            del capture.rows[name][count:]
        folder = capture.write(self.root)
        facts = game(state="running", **LostRows.COUNTS).write(self.root, "whole") / "capture.csv"
        shutil.copy(facts, folder)
        return folder

    def assert_frames(self, folder, count):
        summary = self.json(folder, "--frames", "1:")["summary"]
        self.assertEqual((summary["frames"], summary["cost_per_frame_ns"]), (count - 1, 5 * MS))
        self.assertIn("no frame begins", self.refusal("report", folder, "--frames", f"{count}:"))
        rows = self.rows(folder, "--by", "frame", "--filter", "post")
        self.assertEqual([int(row["gpu_ns"]) for row in rows], [0.3 * MS] * count)
        self.vklap("html", folder)
        self.vklap("export", folder, "--to=perfetto", "-o-")

    def test_a_range_stops_with_the_shortest_file(self):
        for rows, frames in (
            ({"trace": 3 + 8 * 40 + 2}, 40),
            ({"trace": 3 + 8 * 40 + 2, "submits": 1 + 31}, 30),
            ({"frames": 20}, 20),
            ({"host": 0}, 99),
            ({}, 100),
        ):
            with self.subTest(**rows):
                self.assert_frames(self.killed(**rows), frames)

    def test_a_trace_without_its_last_line_end(self):
        path = self.killed() / "trace.csv"
        path.write_bytes(path.read_bytes()[:-1])
        self.assert_frames(path.parent, 99)
        path.write_bytes(b"")
        self.assertIn("no whole frame", self.refusal("report", path.parent, "--frames", "1:"))
        self.vklap("html", path.parent)

    def test_frames_that_are_newer_than_the_trace(self):
        folder = self.killed(trace=3 + 8 * 40 + 2)
        shutil.copy(game(30, state="running").write(self.root, "early") / "capture.csv", folder)
        self.assert_frames(folder, 40)

    def test_a_batch_of_an_earlier_frame_may_be_among_the_lost(self):
        capture = game(state="running", **LostRows.COUNTS)
        del capture.rows["trace"][3 + 8 * 40 + 2 :]
        capture.rows["submits"][50]["frame"] = 35
        self.assert_frames(capture.write(self.root), 35)

    def test_a_range_of_batches(self):
        capture = Synthetic(state="running", trace_rows=20)
        for _ in range(10):
            capture.submit(pipeline("p", MS))
        del capture.rows["trace"][2 * 6 + 1 :]
        folder = capture.write(self.root)
        summary = self.json(folder, "--time", "0s:1s")["summary"]
        self.assertEqual((summary["submits"], summary["gpu_total_ns"]), (6, 6 * MS))
        self.assertIn("nothing was traced", self.refusal("report", folder, "--time", "7ms:1s"))


class Folders(CommandTest):
    def write(self, name, minute, frames=2, parent="vklap-out", **facts):
        started = f"2026-01-31T12:{minute:02}:00.000Z"
        return game(frames, started_utc=started, **facts).write(self.root / parent, name)

    def taken(self, *arguments, **options):
        result = self.vklap("report", *arguments, "--format", "json", **options)
        return json.loads(result.stdout)["capture"]["capture_id"], result.stderr

    def test_the_busiest_capture_of_the_latest_run(self):
        self.write("launcher", 10, run_id="new")
        self.write("game", 11, frames=9, run_id="new")
        self.write("helper", 12, run_id="new")
        old = self.write("zzz", 1, frames=50)
        name, message = self.taken()
        self.assertEqual(name, "game")
        self.assertIn("vklap-out/game, the busiest of 3 captures in the latest run", message)
        self.assertEqual(self.taken(old), ("zzz", ""))
        self.assertEqual(self.taken(old / "timers.csv"), ("zzz", ""))

    def test_the_default_follows_the_settings_and_the_fallback(self):
        self.assertIn("vklap run", self.refusal("report"))
        self.write("fallback", 9, parent="home/.local/state/vklap")
        self.assertEqual(self.taken()[0], "fallback")
        self.write("here", 1)
        self.assertEqual(self.taken()[0], "here")
        self.write("named", 1, parent="elsewhere")
        self.assertEqual(self.taken(env={"VKLAP_OUTPUT": "elsewhere"})[0], "named")
        (self.root / "vklap.ini").write_text("output = nowhere\n")
        self.assertIn("nowhere", self.refusal("report"))

    def test_an_older_run_never_stands_in_for_an_unreadable_one(self):
        self.write("good", 5)
        bad = self.write("bad", 9, format_version=2) / "capture.csv"
        os.utime(bad, (time.time() + 9,) * 2)
        self.assertIn("format_version 2", self.refusal("report"))
        os.utime(bad, (0, 0))
        self.assertEqual(self.taken()[0], "good")
        self.assertIn("good", self.vklap("list", status=2).stdout)

    def test_only_a_tag_may_be_given_twice(self):
        self.write("tagged", 1, tag_Branch="main", tag_a="1", tag_branch="x")
        self.assertIn(" a=1 branch=x\n", self.vklap("list").stdout)
        self.write("bad", 2, FRAMES=7)
        result = self.vklap("list", status=2)
        self.assertIn("the key 'FRAMES' is given twice", result.stderr)
        self.assertIn("tagged", result.stdout)

    def test_a_listed_name_is_an_input(self):
        self.write("first", 1)
        self.write("second", 2)
        self.assertEqual(self.taken("first")[0], "first")
        self.assertIn("1 run of game", self.vklap("diff", "first", "second").stdout)
        self.write("inside", 3, parent="first")
        self.assertEqual(self.taken("first")[0], "inside")

    def test_runs_in_subfolders_are_pointed_to(self):
        for side in ("base", "new"):
            self.write("game", 1, parent=f"out/{side}")
        self.assertIn("name one: out/base, out/new\n", self.refusal("report", "out"))
        self.write("game", 2, parent="out")
        self.assertIn("Other runs are in out/base, out/new\n", self.vklap("list", "out").stdout)
        self.assertNotIn("Other runs", self.vklap("list", "out/base").stdout)

    def test_what_is_no_capture(self):
        (self.root / "notes.txt").write_text("hello\n")
        self.assertIn("notes.txt", self.refusal("report", "notes.txt"))
        self.assertIn("No such file", self.refusal("report", "absent"))
        self.assertIn("No such file", self.refusal("list", "absent"))

    def test_list(self):
        self.assertIn("0 runs", self.vklap("list").stdout)
        folders = [
            self.write("b", 1, tag_commit="abc", tag_gpu="2"),
            self.write("a-launcher", 2, run_id="r"),
            self.write("a", 3, frames=30, run_id="r", state="running"),
        ]
        sizes = [sum(file.stat().st_size for file in folder.iterdir()) for folder in folders]
        _, first, second, _, total = self.vklap("list").stdout.splitlines()
        self.assertRegex(
            first, rf"^b +2026-01-31 12:01:00 .* {sizes[0] / 1024:.2f} KiB .* commit=abc gpu=2$"
        )
        self.assertRegex(second, rf"^a \(\+1\) .* 30 .* {sum(sizes[1:]) / 1024:.1f} KiB +running")
        self.assertIn("2 runs", total)

        rows = json.loads(self.vklap("list", "vklap-out", "--format", "json").stdout)
        self.assertEqual([row["size_bytes"] for row in rows], sizes)
        self.assertEqual([row["busiest"] for row in rows], [True, False, True])
