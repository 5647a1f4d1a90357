"""Seeded stutters on the simulated GPU. Each must be listed, with its cause and its size."""

import random

from stalls_case import MS, StallsTest, busy, flowed
from synthetic import COLUMNS, QUEUE, Synthetic, label, pipeline, write_csv

GPU = {"compile_ms": 60, "allocate_ms": 45}
TICKS = 100_000  # the clock moves by 100 ns each time that it is read
START = f"""device extensions=VK_KHR_swapchain;
    begin a; label scene; dispatch lit {6 * MS}; end_label; label ui; dispatch q {2 * MS}; end_label
    end;"""
FRAME = "submit a; sleep 1; idle; sleep 2; present 0;"  # 10 ms


def stutter(kind, frame, ms):
    """What comes before the frame's usual work, the cause, and how much longer that makes it."""
    if kind == "gpu":
        work = f"label scene; dispatch lit {ms * MS}; end_label"
        return busy(work, f"b{frame}"), f"{QUEUE}/scene/lit", ms
    if kind == "compile":
        work = f"begin b{frame}; dispatch water{frame} 1; end;"
        return work, f"vkCreateComputePipelines (water{frame})", GPU["compile_ms"]
    if kind == "allocate":
        return "allocate 4096;", "vkAllocateMemory", GPU["allocate_ms"]
    if kind == "poll":
        return f"block vkGetQueryPoolResults {ms};", "vkGetQueryPoolResults", ms
    if kind == "wait":
        return f"await_for never:1 {ms};", "vkWaitSemaphores", ms
    return f"sleep {ms};", "the program's own code", ms


KINDS = ("gpu", "compile", "allocate", "wait", "poll", "sleep")


class Stutters(StallsTest):
    scripted_time = True

    def capture(self, stutters, frames, **settings):
        script = "".join(stutters.get(frame, ("",))[0] + FRAME for frame in range(frames))
        return self.measure(START + script + "close_window 0", GPU, validate=False, **settings)

    def assert_listed(self, folder, stutters):
        rows = [row for row in self.rows(folder, "--by", "frame") if row["hitch"] == "1"]
        self.assertEqual(
            {int(row["frame"]): row["cause"] for row in rows},
            {frame: cause for frame, (_, cause, _) in stutters.items()},
        )
        for row in rows:
            ms = stutters[int(row["frame"])][2]
            self.assertAlmostEqual(int(row["cause_ns"]), ms * MS, delta=TICKS)
        for hitch in self.json(folder, "--by", "frame")["hitches"]:
            explained_ns = sum(cause["extra_ns"] for cause in hitch["causes"])
            self.assertEqual(
                explained_ns + hitch["unexplained_ns"], hitch["duration_ns"] - hitch["typical_ns"]
            )

    def test_alone_and_in_bursts(self):
        for seed in range(4):
            generator, stutters = random.Random(seed), {}
            for start, kind in zip(range(10, 370, 20), KINDS * 3):
                first, is_mixed = start + generator.randint(0, 8), start > 240
                for frame in range(first, first + (1 if start < 120 else generator.randint(2, 5))):
                    kind = generator.choice(KINDS) if is_mixed else kind
                    stutters[frame] = stutter(kind, frame, generator.randint(8, 90))
            folder = self.capture(stutters, 380).folder
            with self.subTest(seed=seed):
                self.assert_listed(folder, stutters)
                self.assertIn(f"Hitches {len(stutters)};", flowed(self.report(folder)))
                # The first release listed only four a minute, so its frames are judged again.
                (folder / "hitches.csv").unlink()
                self.assert_listed(folder, stutters)

    def test_two_causes_share_one_frame(self):
        both = stutter("compile", 20, 0)[0] + stutter("gpu", 21, 25)[0] + "idle; sleep 15;"
        [hitch] = self.json(self.capture({20: (both,)}, 40).folder, "--by", "frame")["hitches"]
        self.assertEqual(
            [(cause["kind"], round(cause["extra_ns"] / MS)) for cause in hitch["causes"]],
            [("host", 60), ("gpu", 25), ("program", 15)],
        )

    def test_with_frames_in_flight_the_frame_that_waits_blames_the_work(self):
        script = START
        for frame in range(40):
            script += f"await done:{frame - 1};" if frame > 1 else ""
            work = f"label scene; dispatch lit {(58 if frame == 20 else 8) * MS}; end_label"
            script += busy(work, f"b{frame}", f"signal=done:{frame + 1}") + "present 0;"
        capture = self.measure(script + "idle; close_window 0", GPU, validate=False)
        hitches = self.json(capture.folder, "--by", "frame")["hitches"]
        self.assertEqual(
            sorted(
                (h["frame"], c["name"], round(c["extra_ns"] / MS), c["frames_before"])
                for h in hitches
                for c in h["causes"]
            ),
            [(20, f"{QUEUE}/scene/lit", 50, 0), (22, f"{QUEUE}/scene/lit", 50, 2)],
        )

    def test_start_up_is_no_hitch_and_takes_no_place(self):
        loading = {frame: stutter("sleep", frame, 300) for frame in range(3)}
        stutters = {frame: stutter("sleep", frame, 40) for frame in (30, 40, 50, 60)}
        self.assert_listed(self.capture(loading | stutters, 80).folder, stutters)

    def test_past_the_trace_limit_all_are_counted_and_the_slowest_keep_their_cause(self):
        stutters = {300 + 10 * i: stutter("sleep", 0, 30 + i) for i in range(10)}
        capture = self.capture(stutters, 420, trace_limit_mb=0.01)
        self.assertLess(capture.frames[-1].frame, 300)
        found = self.json(capture.folder, "--by", "frame")
        self.assertEqual(
            [(hitch["frame"], bool(hitch["culprit"])) for hitch in found["hitches"]],
            [(frame, frame >= 360) for frame in reversed(stutters)],
        )
        self.assertIn("6 came after the trace stopped", flowed(self.report(capture.folder)))

    def test_hitch_above(self):
        stutters = {
            10: stutter("sleep", 0, 3),
            20: stutter("sleep", 0, 8),
            30: stutter("sleep", 0, 25),
        }
        for limit, frames in (("1.5x", [20, 30]), ("3", [30]), ("12 ms", [10, 20, 30])):
            folder = self.capture(stutters, 40, hitch_above=limit).folder
            self.assert_listed(folder, {frame: stutters[frame] for frame in frames})

    def test_at_goes_to_the_hitch_at_that_time(self):
        stutters = {100 * i: stutter("sleep", 0, 30 + i) for i in range(1, 11)}
        capture = self.capture(stutters, 1050)
        for frame in (300, 600):
            found = self.json(
                capture.folder, "--at", f"{round(capture.frames[frame].start_ns / 1e9)}s"
            )
            self.assertEqual(
                [row["frame"] for row in found["frames"]], [frame - 1, frame, frame + 1]
            )
            self.assertEqual(found["hitches"][0]["frame"], frame)


class Scenes(StallsTest):
    def hitches(self, work):
        capture = Synthetic()
        for frame in range(400):
            capture.submit(*work(frame))
            capture.end_frame()
        return self.json(capture.write(self.root), "--by", "frame")["hitches"]

    def test_a_heavier_scene_is_no_hitch(self):
        self.assertEqual(self.hitches(lambda n: [pipeline("lit", 3 * MS if n > 200 else MS)]), [])

    def test_work_that_is_slower_all_over_is_blamed_on_its_parent(self):
        def work(frame):
            ns = 3 * MS if frame == 77 else MS
            return [label(f"Frame {frame}", *(pipeline(f"p{i}", ns) for i in range(30)))]

        [hitch] = self.hitches(work)
        self.assertEqual(
            [(cause["name"], cause["extra_ns"], cause["is_self"]) for cause in hitch["causes"]],
            [(f"{QUEUE}/Frame #", 60 * MS, False)],
        )

    def test_a_wait_is_not_blamed_where_the_gpu_was_not_timed(self):
        for busy_ns, culprit in ((MS, "vkQueueSubmit"), ("", "")):
            capture = Synthetic()
            for frame in range(20):
                capture.submit(pipeline("lit", MS))
                capture.end_frame(50 * MS if frame == 9 else 10 * MS)
            capture.rows["host"][9]["duration_ns"] = 40 * MS
            folder = capture.write(self.root)
            capture.rows["frames"][9]["gpu_busy_ns"] = busy_ns
            write_csv(folder / "frames.csv", COLUMNS["frames"], capture.rows["frames"])
            [hitch] = self.json(folder, "--by", "frame")["hitches"]
            self.assertEqual(
                (hitch["culprit"], "not timed" in hitch["caveat"]), (culprit, not culprit)
            )

    def test_gpu_work_that_fits_in_the_frame_is_not_blamed_for_a_stall(self):
        capture = Synthetic()
        for frame in range(40):
            capture.submit(pipeline("lit", MS), *[pipeline("probe", 12 * MS)] * (frame == 20))
            capture.end_frame(28 * MS if frame == 20 else 16 * MS)
        [hitch] = self.json(capture.write(self.root), "--by", "frame")["hitches"]
        self.assertEqual((hitch["culprit_kind"], hitch["culprit_extra_ns"]), ("program", 12 * MS))
