"""What --fail-above makes of frame time, of counts, and of runs that are not whole."""

import json
import sys

from synthetic import QUEUE, Synthetic, label, pipeline, transfer
from vklap_test import SOURCE

sys.path.append(str(SOURCE / "tests/report"))
from command import MS, CommandTest, flowed

SCATTER = (0.98, 0.99, 1, 1.01, 1.02)  # of the five runs' times


def steady(k, frame):
    return [label("post", pipeline("blur", round(2 * MS * k), cs_invocations=640))]


class GateTest(CommandTest):
    def side(self, work=steady, frame_ms=lambda frame: 8, frames=30, scatter=SCATTER, **facts):
        folder = self.temporary_folder()
        for i, k in enumerate(scatter):
            capture = Synthetic(**facts)
            for frame in range(frames):
                capture.submit(*work(k, frame))
                capture.end_frame(round(frame_ms(frame) * MS * k))
            capture.write(folder, f"run-{i}")
        return folder

    def gate(self, base, new, *options, status):
        return flowed(
            self.vklap("diff", base, new, "--fail-above", 5, *options, status=status).stdout
        )

    def result(self, base, new, *options, status):
        found = json.loads(self.gate(base, new, *options, "--format", "json", status=status))
        return found | {"timers": {timer["name"]: timer for timer in found["timers"]}}


class FrameTime(GateTest):
    def test_a_sleep_in_each_frame_fails_unless_a_filter_leaves_frames_out(self):
        base, new = self.side(), self.side(frame_ms=lambda frame: 68)
        text = self.gate(base, new, status=1)
        self.assertIn("Failed frame time is slower by more than 5% frame time (p50): +750%", text)
        self.gate(base, new, "--filter", "blur", status=0)
        self.gate(base, new, "--filter", "frame_time", status=1)
        self.gate(base, base, "--filter", "frame_time", status=0)
        self.gate(new, base, status=0)

    def test_a_sleep_in_every_fourth_frame_fails_by_the_mean(self):
        for frames in (30, 15):
            new = self.side(frame_ms=lambda frame: 68 if frame % 4 == 3 else 8, frames=frames)
            found = self.result(self.side(), new, status=1)
            self.assertEqual(
                (found["frame_time"]["fails"], found["frame_mean"]["fails"]), (False, True)
            )

    def test_stutters_that_differ_from_run_to_run_do_not_pass(self):
        new = self.temporary_folder()
        for i, ms in enumerate((2, 6, 10, 20, 30)):
            one = self.side(
                frame_ms=lambda frame, ms=ms: 8 + ms * (frame % 4 == 3), scatter=[1], run_id=i
            )
            (one / "run-0").rename(new / f"run-{i}")
        self.assertIn("frame time (mean)", self.gate(self.side(), new, status=2))

    def test_start_up_is_not_frame_time(self):
        self.gate(self.side(), self.side(frame_ms=lambda frame: 8 if frame else 900), status=0)

        def loading(frame):
            return 200 if frame < 3 else 8

        self.gate(self.side(frame_ms=loading, frames=90), self.side(frame_ms=loading), status=0)

    def test_slower_and_probably_past_the_threshold_asks_for_more_runs(self):
        """The error is 0.01, and 7% leaves 0.0189 to spare. With 6 runs t is 2.228 and the error
        0.00913; with 7 they are 2.179 and 0.00845."""
        new = self.side(lambda k, frame: steady(1.07 * k, frame))
        gate = self.result(self.side(), new, status=2)["gate"]
        self.assertEqual((gate["result"], gate["more_runs"]), ("unjudged", 2))
        self.assertIn(
            "about 2 more runs a side would settle it", self.gate(self.side(), new, status=2)
        )
        self.gate(self.side(), self.side(lambda k, frame: steady(1.04 * k, frame)), status=0)
        self.assertIn(
            "frame time is slower",
            self.gate(self.side(), self.side(frame_ms=lambda _: 8.56), status=2),
        )


class Lengths(GateTest):
    @staticmethod
    def work(ms_at):
        return lambda k, frame: [pipeline("lit", round(ms_at(frame) * MS * k))]

    def test_spikes_that_recur_are_no_start_up(self):
        even = self.side(self.work(lambda frame: 1), frames=300)
        spiky = self.side(self.work(lambda frame: 2 if frame % 4 == 3 else 1), frames=40)
        self.assertAlmostEqual(
            self.result(even, spiky, status=1)["timers"]["lit"]["change_pct"], 25
        )
        worse = self.side(self.work(lambda frame: 5 if frame % 4 == 3 else 1), frames=12)
        self.gate(worse, spiky, status=0)

    def test_a_start_up_of_several_frames_cannot_be_told_from_a_change(self):
        loading = self.work(lambda frame: 7 if frame < 4 else 1)
        long, short = self.side(loading, frames=120), self.side(loading)
        self.assertIn("differ in length", self.gate(long, short, status=2))
        self.gate(long, short, "--frames", "4:", status=0)
        self.gate(short, long, status=0)

    def test_one_off_work_that_grows_or_is_added_fails(self):
        def with_mips(calls):
            return self.side(
                lambda k, frame: (
                    [pipeline("mips", round(5 * MS * k))] * (calls * (frame == 0))
                    + steady(k, frame)
                )
            )

        for base in (with_mips(1), with_mips(0)):
            for options in ([], ["--figure", "dispatches"]):
                self.gate(base, with_mips(20), *options, status=1)
                self.gate(with_mips(20), base, *options, status=0)

    def test_a_fixed_set_that_recurs_on_one_side_stays_apart_on_both(self):
        def inferences(count):
            folder = self.temporary_folder()
            for i, k in enumerate(SCATTER):
                capture = Synthetic()
                capture.submit(
                    *[label(f"layer {n}", pipeline("gemm", round(MS * k))) for n in range(4)]
                    * count
                )
                capture.write(folder, f"run-{i}")
            return folder

        self.assertIn(
            "layer 3", self.result(inferences(1), inferences(3), "--per=call", status=0)["timers"]
        )

    def test_a_run_that_left_no_capture(self):
        base, new = self.side(), self.side()
        self.vklap("run", "-o", new, "--", "/bin/true")
        self.assertIn("left no capture", self.refusal("diff", base, new, "--fail-above", 5))


class Counts(GateTest):
    def drawing(self, fragments=1000, draws=1, **options):
        def work(k, frame):
            lit = pipeline("lit", round(MS * k), fs_invocations=fragments, draws=draws)
            upload = [pipeline("bake", MS, fs_invocations=10**6)] if frame == 0 else []
            return [*upload, lit, *steady(k, frame)]

        return self.side(work, **{"scatter": [1]} | options)

    def test_one_run_a_side_is_enough_and_time_does_not_count(self):
        base = self.drawing()
        for figure, new, name, values in (
            ("fs_invocations", self.drawing(1060), "lit", (1000, 1060)),
            ("draws", self.drawing(draws=2), "lit", (1, 2)),
        ):
            row = self.result(base, new, "--figure", figure, status=1)["timers"][name]
            self.assertEqual((row["base_value"], row["new_value"], row["base_ns"]), (*values, None))
            self.gate(base, new, "--figure", "cs_invocations", status=0)
            self.gate(new, base, "--figure", figure, status=0)
        self.gate(base, self.drawing(1040, scatter=[3]), "--figure", "fs_invocations", status=0)

    def test_one_off_work_is_not_spread_over_the_frames(self):
        found = self.result(
            self.drawing(), self.drawing(frames=5), "--figure=fs_invocations", status=0
        )
        self.assertEqual(found["timers"][QUEUE]["new_value"], 1000)

    def test_the_open_frame_of_a_killed_run_is_no_regression(self):
        killed = Synthetic(state="running")
        for frame in range(31):
            killed.submit(*steady(1, frame))
            if frame < 30:
                killed.end_frame()
        self.gate(
            self.side(scatter=[1]),
            killed.write(self.root),
            "--figure=cs_invocations",
            "--fail-above=1",
            status=0,
        )

    def test_work_of_a_new_kind_fails(self):
        self.gate(self.side(scatter=[1]), self.drawing(), "--figure", "fs_invocations", status=1)

    def test_a_count_that_varies_needs_two_runs(self):
        def varied(k, frame):
            return [pipeline("blur", MS, cs_invocations=round(640 * k))]

        one, five = self.side(varied, scatter=[1]), self.side(varied)
        self.assertIn("varies", self.gate(one, five, "--figure", "cs_invocations", status=2))
        self.gate(five, five, "--figure", "cs_invocations", status=0)

    def test_a_count_that_was_not_taken_is_not_zero(self):
        off = self.side(lambda k, frame: [label("post", pipeline("blur", MS))])
        self.assertIn(
            "no such count", self.gate(self.side(), off, "--figure=cs_invocations", status=2)
        )
        self.gate(self.side(), self.side(), "--figure", "fs_invocations", status=2)


class PartialRuns(GateTest):
    @staticmethod
    def mostly_untimed(k, frame):
        if frame < 5:
            return steady(k, frame)
        blur = pipeline("blur", None, note="out_of_resources")
        return [label("post", blur, ns=round(2 * MS * k))]

    def test_five_timed_frames_are_not_divided_by_thirty(self):
        new = self.side(self.mostly_untimed)
        found = self.result(self.side(), new, status=2)
        blur = found["timers"]["blur"]
        self.assertEqual(
            (blur["new_ns"], blur["change_pct"], blur["verdict"]), (None, None, "unmeasured")
        )
        self.assertIn("ran out of memory", found["gate"]["summary"])
        self.assertEqual(found["timers"]["post"]["verdict"], "noise")
        self.gate(self.side(), new, "--depth", 1, status=0)

    def test_damage_does_not_excuse_a_regression_elsewhere(self):
        def with_copy(work, ms):
            return lambda k, frame: [*work(k, frame), transfer("copy", round(ms * MS * k))]

        self.gate(
            self.side(with_copy(steady, 1)), self.side(with_copy(self.mostly_untimed, 2)), status=1
        )

    def test_what_a_tiler_can_never_time_is_gated_through_its_pass(self):
        def tiled(ms):
            lit = pipeline("lit", None, note="tiler")
            return self.side(lambda k, frame: [label("pass", lit, ns=round(ms * MS * k))])

        self.gate(tiled(2), tiled(2), status=0)
        self.gate(tiled(2), tiled(3), status=1)

    def test_a_killed_run_is_judged_on_its_frames(self):
        self.gate(self.side(), self.side(frames=20, state="running"), status=0)
        slower = self.side(lambda k, frame: steady(2 * k, frame), frames=20, state="running")
        self.gate(self.side(), slower, status=1)

    def test_batches_that_were_never_seen(self):
        self.assertIn("no record", self.gate(self.side(), self.side(batches_unseen=1), status=2))

    def test_markdown_and_pages_have_no_paths(self):
        base, new = self.side(state="running"), self.side()
        text = self.vklap("diff", f"{base}/", new, "--format", "markdown").stdout
        page = self.vklap("html", base, new, "-o", "-").stdout
        for output in (text, page):
            self.assertIn(base.name, output.replace("\\", ""))
            self.assertNotIn(f"{base.parent}/", output)
