"""The report as people read it."""

import re
import unicodedata

from command import MS, US, CommandTest, cells, flowed, game
from synthetic import COLUMNS, Synthetic, label, pipeline, read_csv, write_csv

COLOUR = re.compile(r"\x1b\[[0-9;]*m")
HOSTILE = [
    "a,b;c",
    'say "hi"',
    "two\nlines\r",
    "=cmd|' /c calc'!A1",
    "\x1b]0;title\x07\x1b[2J",
    "\x9b31m\x7f",
    "\u202edesrever",
    "%s%n",
    "影のパス" * 20,
]


def width(line):
    return sum(2 if unicodedata.east_asian_width(letter) == "W" else 1 for letter in line)


def repeated(*work, frames=10, **facts):
    capture = Synthetic(**facts)
    for _ in range(frames):
        capture.submit(*work)
        capture.end_frame(10 * MS)
    return capture


class Summary(CommandTest):
    def test_first_lines_give_the_answer(self):
        text = flowed(self.report(game(tag_branch="main").write(self.root)))
        self.assertIn("Program game on Scripted GPU; branch=main", text)
        self.assertIn("100 frames and 101 submits", text)
        self.assertIn("p50 10.0 ms, p99 10.0 ms, max 30.0 ms; mean 10.2 ms (98.0 fps)", text)
        self.assertIn("49.4% of frame time; 5.00 ms of work per frame, 504 ms in all", text)
        self.assertIn(
            "Costliest 3.00 ms 60.0% scene > lit 1.00 ms 20.0% shadows > depth 500 us 10.0% scene",
            text,
        )
        self.assertIn("scene (self) Hitches 1; the worst took 30.0 ms, at 0:00.9;", text)
        self.assertIn("Unmeasured nothing", text)
        self.assertEqual(text.count("Hint"), 1)
        self.assertIn("Hint To see the hot lines of 'lit'", text)

    def test_unmeasured_work_is_blank_with_its_reason(self):
        work = label("main", pipeline("sky", None, note="tiler"), ns=MS)
        capture = repeated(work, unmeasured_from_the_future=7, trace_state="trace_limit")
        output = self.report(capture.write(self.root))
        self.assertRegex(flowed(output), r"GPU times \(10 cases\): a tiling GPU .*\[tiler\]")
        self.assertRegex(flowed(output), r"7 cases.*from_the_future")
        self.assertIn("the trace stopped at trace_limit_mb", output)
        sky = cells(output, "sky *")
        self.assertEqual((sky["GPU/frame"], sky["share"], sky["note"]), ("-", "-", "tiler"))
        self.assertEqual(cells(output, "main *")["GPU/frame"], "1.00 ms")

    def bound_by(self, bound, gpu_ms, **facts):
        work = pipeline("lit", gpu_ms * MS)
        facts |= {f"frames_bound_{name}": 0 for name in ("gpu", "cpu", "display", "unclear")}
        facts[f"frames_bound_{bound}"] = 10
        return flowed(self.report(repeated(work, **facts).write(self.root)))

    def test_bound_by_the_cpu_with_a_busy_gpu_says_what_can_be_gained(self):
        self.assertIn("of frames but the GPU is idle for only 20.0%", self.bound_by("cpu", 8))
        self.assertNotIn("idle for only", self.bound_by("cpu", 2))

    def test_bound_by_the_display_names_the_switch_where_it_helps(self):
        for mode, setting, helps in (
            ("fifo", "app", True),
            ("fifo", "off", False),
            ("immediate", "app", False),
        ):
            text = self.bound_by("display", 2, present_mode=mode, setting_vsync=setting)
            self.assertIn(
                "Bound by " + ("the display" if mode == "fifo" else "presenting (immediate mode)"),
                text,
            )
            self.assertEqual("--vsync off" in text, helps)

    def test_a_capture_with_no_work(self):
        folder = Synthetic(state="running", window="waiting").write(self.root)
        output = self.report(folder)
        for phrase in ("still running, or was killed", "skip_frames or delay", "No GPU work"):
            self.assertIn(phrase, output)
        self.assertEqual(self.rows(folder), [])
        self.assertEqual(self.json(folder)["timers"], [])


class Costs(CommandTest):
    def test_cost_per_frame_and_rates(self):
        output = self.report(game().write(self.root))
        scene = cells(output, "scene")
        self.assertEqual(
            [scene[title] for title in ("GPU/frame", "share", "self", "total", "frag/pixel")],
            ["3.50 ms", "70.0%", "500 us", "350 ms", "2.50"],
        )
        self.assertEqual(cells(output, "lit")["rate"], "12 ns/frag")
        self.assertEqual(cells(output, "depth")["rate"], "500 ns/vert")
        self.assertEqual(cells(output, "blur")["rate"], "2.00 us/inv")
        self.assertEqual(cells(output, "shadows")["CPU/frame"], "40.0 us")

    def test_one_off_work_is_apart(self):
        _, frames, one_off, _ = self.report(game().write(self.root)).split("\n\n")
        self.assertTrue(one_off.startswith("one-off work"))
        self.assertEqual(cells(frames, "graphics queue 0.0")["GPU/frame"], "5.00 ms")
        self.assertNotIn("upload", frames)
        self.assertEqual(cells(one_off, "upload")["total"], "4.00 ms")

    def kernel(self, runs, frames):
        capture = Synthetic()
        for frame in runs:
            work = [pipeline("fft", ns, cs_invocations=count) for ns, count in frame]
            capture.submit(label("step", *work))
            if frames:
                capture.end_frame()
        return self.report(capture.write(self.root))

    def test_warm_up_is_apart(self):
        runs = [[(91 * MS, 1000)]] + [[(MS, 1000)]] * 9
        for frames, title in ((True, "GPU/frame"), (False, "GPU/call")):
            output = self.kernel(runs, frames)
            self.assertEqual("max 91.0 ms (the first)" in output, frames)
            self.assertRegex(flowed(output), "Warm-up 90.0 ms .* 90.0 ms step > fft")
            for name in ("step", "fft"):
                self.assertEqual(cells(output, name)[title], "1.00 ms")
                self.assertEqual(cells(output, name)["total"], "100 ms")
            self.assertEqual(cells(output, "fft")["rate"], "1.00 us/inv")

    def test_warm_up_is_taken_from_a_queue_once_though_most_timers_were_shed(self):
        capture = Synthetic(timers_shed_frames=90)
        for ns in (91 * MS, *[MS] * 9):
            capture.submit(pipeline("fft", ns))
            capture.end_frame()
        for _ in range(90):
            capture.submit(ns=MS, note="timers_shed")
            capture.end_frame()
        folder = capture.write(self.root)
        queue, kernel = read_csv(folder / "timers.csv")
        kernel["gpu_per_frame_ns"] = 10 * MS  # over the ten frames that were not shed
        write_csv(folder / "timers.csv", COLUMNS["timers"], [queue, kernel])
        costs = re.findall(r"(?:queue 0.0|fft)[ *]+(\S+ ms) +100.0%", self.report(folder))
        self.assertEqual(costs, ["1.00 ms", "1.00 ms"])

    def test_a_first_run_with_more_work_is_no_warm_up(self):
        output = self.kernel([[(91 * MS, 91_000)]] + [[(MS, 1000)]] * 9, frames=False)
        self.assertNotIn("Warm-up", output)
        self.assertEqual(cells(output, "fft")["GPU/call"], "10.0 ms")

    def test_a_long_first_run_in_every_frame_is_no_warm_up(self):
        output = self.kernel([[(MS, 1)] + [(10 * US, 1)] * 100] * 10, frames=True)
        self.assertNotIn("Warm-up", output)
        self.assertEqual(cells(output, "fft")["GPU/frame"], "2.00 ms")

    def test_units(self):
        shown = {0: "0", 999: "999 ns", 1000: "1.00 us", 999_499: "999 us", 999_500: "1.00 ms"}
        shown |= {9_996_000: "10.0 ms", 99_960_000: "100 ms", 7200 * 10**9: "7200 s"}
        capture = Synthetic()
        capture.submit(*(pipeline(f"p{ns}", ns) for ns in shown))
        output = self.report(capture.write(self.root))
        self.assertEqual({ns: cells(output, f"p{ns}")["total"] for ns in shown}, shown)


class Hints(CommandTest):
    def test_each_engine_has_its_switch(self):
        for facts, switch in [
            ({"application": "ggml-vulkan"}, "GGML_VK_DEBUG_MARKERS=1"),
            ({"engine": "Godot Engine"}, "--verbose"),
            ({"engine": "wgpu-hal"}, "InstanceFlags::DEBUG."),
            ({"engine": "Dawn"}, "use_user_defined_labels_in_backend"),
            ({"engine": "mesa zink"}, "MESA_GPU_TRACES=markers"),
            ({"engine": "ANGLE"}, "ANGLE_ENABLE_DEBUG_MARKERS=1"),
            ({"engine": "DXVK"}, "DXVK_DEBUG=markers"),
            ({"engine": "vkd3d"}, "VKD3D_CONFIG=debug_utils"),
            ({}, "vkCmdBeginDebugUtilsLabelEXT"),
        ]:
            with self.subTest(switch):
                work = pipeline("comp 1a2b3c4d", MS)
                self.assertIn(switch, self.report(repeated(work, **facts).write(self.root)))
                labelled = repeated(label("a", work), **facts)
                self.assertNotIn(switch, self.report(labelled.write(self.root)))

    def test_no_frames(self):
        inner = label("layer", pipeline("gemm", MS))
        for work, advice in [
            (lambda _: label("it's a step", inner, inner), r"VKLAP_FRAME='label:it'\''s a step'"),
            (lambda i: label(f"token {i}", inner, inner), "VKLAP_FRAME='label:token *'"),
            (lambda _: pipeline("gemm", MS), "VKLAP_FRAME=submit"),
        ]:
            capture = Synthetic()
            for i in range(5):
                capture.submit(work(i))
            self.assertIn(advice, self.report(capture.write(self.root)))

    def test_the_last_of_a_frames_labels_ends_it(self):
        capture = Synthetic()
        for _ in range(3):
            capture.submit(label("physics", ns=9 * MS), label("post", ns=MS))
        self.assertIn("VKLAP_FRAME=label:post", self.report(capture.write(self.root)))

    def test_a_label_that_never_ends(self):
        capture = Synthetic()
        capture.submit(label("graph", label("graph", pipeline("gemm", MS))))
        folder = capture.write(self.root)
        self.assertNotIn("never ends", self.report(folder))
        rows = [row | {"timed_count": 0} for row in read_csv(folder / "timers.csv")]
        write_csv(folder / "timers.csv", COLUMNS["timers"], rows)
        self.assertRegex(self.report(folder), "'graph' .* never ends.*--by name")

    def test_the_suggested_group_works(self):
        work = [label(f"Opaque [x] (L{i})", pipeline("lit", MS)) for i in range(12)]
        folder = repeated(*work).write(self.root)
        pattern = re.search(r"12 labels differ .* --group '(.*)'", self.report(folder)).group(1)
        self.assertEqual(self.names(folder, "--group", pattern)[1:], [pattern, "lit"])


class Terminal(CommandTest):
    def hostile(self):
        work = [label(name, pipeline(name, MS)) for name in [*HOSTILE, "bad \udcff\udcc0"]]
        return repeated(*work, program=HOSTILE[4], device=HOSTILE[5], tag_a=HOSTILE[2])

    def test_labels_stay_text(self):
        folder = self.hostile().write(self.root, "\x1b[2J")
        commands = [("report", self.root, "--budget", "x:p50<1ms"), ("list", self.root)]
        commands += [("report", folder, "--format", form) for form in ("csv", "json")]
        for command in commands:
            output = self.on_terminal(*command, columns=300, env={"NO_COLOR": "1"})
            self.assertNotRegex(output, "[\0-\t\x0b-\x1f\x7f-\x9f\u202e]")
        output = self.report(folder)
        for shown in (r"two\nlines\r", r"\x1b]0;title\x07", r"\u202e", "%s%n", "bad \ufffd\ufffd"):
            self.assertIn(shown, output)

    def test_files_keep_exact_labels(self):
        folder = self.hostile().write(self.root)
        self.assertLessEqual(set(HOSTILE), {row["name"] for row in self.json(folder)["timers"]})
        guarded = {"'" * name.startswith("=") + name for name in HOSTILE}
        self.assertLessEqual(guarded, set(self.names(folder)))

    def test_it_fits(self):
        deep = pipeline("leaf", MS)
        for level in range(40):
            deep = label(f"level {level} of a tree with long names", deep)
        capture = self.hostile()
        for _ in range(2):
            capture.submit(deep)
            capture.end_frame()
        folder = capture.write(self.root)
        for columns in (20, 40, 80, 132):
            for view in ("tree", "name", "pipeline", "frame"):
                output = self.on_terminal("report", folder, "--by", view, columns=columns)
                widest = max(map(width, COLOUR.sub("", output).splitlines()))
                self.assertLessEqual(widest, columns, output)
                self.assertRegex(output.split("\n\n")[1], r"\d [mu]s")

    def test_colour_only_on_a_terminal(self):
        folder = game().write(self.root)
        self.assertRegex(self.on_terminal("report", folder), COLOUR)
        self.assertRegex(self.on_terminal("report", folder, env={"NO_COLOR": ""}), COLOUR)
        self.assertNotRegex(self.on_terminal("report", folder, env={"NO_COLOR": "1"}), COLOUR)
        self.assertNotRegex(self.on_terminal("report", folder, env={"TERM": "dumb"}), COLOUR)
        self.assertNotRegex(self.report(folder), COLOUR)
