"""Added and removed work in the cost of a queue and of the total, and runs of unequal length."""

import itertools
import json
import random

from synthetic import QUEUE, Synthetic, label, pipeline, transfer
from vklap_test import VKLAP, LayerTest

US = 1000
SCATTER = (0.98, 0.99, 1, 1.01, 1.02)  # of the five runs' times
TRIALS = 20
TOTAL = "all queues"
VIEWS = {"tree": QUEUE, "name": QUEUE, "pipeline": TOTAL}  # with the row that holds all work
LAYER = {"gemm": 1000, "bias": 50, "relu": 50}  # microseconds


def apart(work, step):
    return [[each] for each in work]


def together(work, step):
    return [work]


def in_one_label_each(work, step):
    return [[label("op", each)] for each in work]


def in_a_step_label(work, step):
    return [[label("step", *work)]]


def in_numbered_labels(work, step):
    return [[label(f"Submit {step}", *work)]]


class TotalsTest(LayerTest):
    def side(
        self, kernels, steps=20, *, batches=apart, uploads=0, start=(), framed=False, queues=None
    ):
        """Five runs. `kernels` has a step's names and microseconds, or gives them for a step's
        number, and `start` has those of start-up. `steps` may be one a run."""
        folder = self.temporary_folder()
        for i, k in enumerate(SCATTER):

            def timed(pairs, k=k):
                pairs = pairs.items() if isinstance(pairs, dict) else pairs
                return [pipeline(name, round(us * US * k)) for name, us in pairs]

            capture = Synthetic()
            for work in [transfer("upload", round(5000 * US * k))] * uploads + timed(start):
                capture.submit(work, queue=(queues or {}).get(work.name, QUEUE))
            for step in range(steps if isinstance(steps, int) else steps[i]):
                work = timed(kernels(step) if callable(kernels) else kernels)
                for batch in batches(work, step):
                    capture.submit(*batch, queue=(queues or {}).get(batch[0].name, QUEUE))
                if framed:
                    capture.end_frame(20_000 * US)
            capture.write(folder, f"run-{i}", growing=False)
        return folder

    def trace(self, kernels, steps):
        """The same as rocprofv3's kernel traces."""
        folder = self.temporary_folder()
        for i, k in enumerate(SCATTER):
            rows, now = ["Kernel_Name,Start_Timestamp,End_Timestamp"], 1
            for name, us in list(kernels.items()) * steps:
                rows.append(f"{name},{now},{(now := now + round(us * US * k))}")
            (folder / f"{i}_kernel_trace.csv").write_text("\n".join(rows) + "\n")
        return folder

    def gate(self, base, new, *options, status):
        command = [VKLAP, "diff", base, new, "--fail-above", 5, "--format", "json", *options]
        run = self.launch(command, layer=False, status=status)
        return {timer["name"]: timer for timer in json.loads(run.stdout)["timers"]}

    def expect(self, timer, ratio, verdict):
        self.assertAlmostEqual(timer["change_pct"], 100 * (ratio - 1), 2)
        self.assertEqual(timer["verdict"], verdict)

    def test_added_work_fails_and_removed_work_passes_in_every_view(self):
        for batches in (apart, together, in_one_label_each, in_numbered_labels):
            less = self.side(LAYER, batches=batches)
            more = self.side(LAYER | {"transpose": 350}, batches=batches)
            for by, whole in VIEWS.items():
                with self.subTest(batches=batches.__name__, by=by):
                    timers = self.gate(less, more, "--by", by, status=1)
                    self.expect(timers[whole], 1450 / 1100, "slower")
                    self.assertEqual((timers[whole]["per"], timers["gemm"]["per"]), ("run", "call"))
                    timers = self.gate(more, less, "--by", by, status=0)
                    self.expect(timers[whole], 1100 / 1450, "faster")

    def test_runs_whose_calls_differ_are_judged_only_as_per_says(self):
        base = self.side(LAYER)
        tiled = [("gemm", 375)] * 4 + [("bias", 50), ("relu", 50)]
        for case, new, by_run, by_call in (
            ("longer", self.side(LAYER, 40), 1, 0),
            ("shorter and slower", self.side(LAYER | {"gemm": 1200}, 10), 0, 1),
            ("shorter, with more work", self.side(LAYER | {"transpose": 350}, 10), 0, 1),
            ("tiled", self.side(tiled), 1, 0),
            ("replaced", self.side({"fused": 1000}, 40), 1, 0),
        ):
            for by in VIEWS:
                with self.subTest(case, by=by):
                    whole = self.gate(base, new, "--by", by, status=2)[VIEWS[by]]
                    self.assertEqual((whole["verdict"], whole["low_pct"]), ("untested", None))
                    self.assertRegex(whole["unjudged"], "--per run .* --per call")
                    self.gate(base, new, "--by", by, "--per", "run", status=by_run)
                    self.gate(base, new, "--by", by, "--per", "call", status=by_call)
        self.gate_refuses(base, "--per", "frame", cause="needs frames")

    def gate_refuses(self, side, *options, cause):
        run = self.launch([VKLAP, "diff", side, side, *options], layer=False, status=2)
        self.assertIn(cause, run.stderr)

    def test_what_is_slower_on_either_reading_fails(self):
        timers = self.gate(self.side(LAYER), self.side(LAYER | {"gemm": 1500}, 40), status=1)
        self.expect(timers["gemm"], 1.5, "slower")

    def test_a_foreign_trace(self):
        base = self.trace(LAYER, 100)
        added = self.gate(base, self.trace(LAYER | {"transpose": 350}, 100), status=1)
        self.expect(added["kernels"], 1450 / 1100, "slower")
        fused = self.trace({"gemm": 1000}, 200)
        self.gate(base, fused, status=2)
        self.expect(self.gate(base, fused, "--per", "call", status=0)[TOTAL], 10 / 11, "faster")

    def test_percentiles(self):
        for framed, steps in ((True, 40), (False, 20)):
            less = self.side(LAYER, framed=framed)
            more = self.side(LAYER | {"transpose": 350}, steps, framed=framed)
            for by, whole in VIEWS.items():
                options = ["--by", by, "--figure", "p50"]
                self.expect(self.gate(less, more, *options, status=1)[whole], 1450 / 1100, "slower")
                self.gate(more, less, *options, status=0)

    def test_work_on_a_new_queue(self):
        new = self.side(LAYER | {"transpose": 350}, queues={"transpose": "compute queue 1.0"})
        timers = self.gate(self.side(LAYER), new, status=1)
        self.expect(timers[TOTAL], 1450 / 1100, "slower")
        self.expect(timers[QUEUE], 1, "noise")

    def test_a_filter_has_the_total_of_what_it_matches(self):
        for framed in (True, False):
            base = self.side(LAYER, framed=framed)
            new = self.side(LAYER | {"gemm_tail": 350, "other": 900}, framed=framed)
            for by in VIEWS:
                timers = self.gate(base, new, "--by", by, "--filter", "gemm", status=1)
                self.expect(timers["all matches"], 1.35, "slower")
                self.gate(base, new, "--by", by, "--filter", "gemm$|relu", status=0)

    def test_a_timer_with_an_empty_name_is_not_the_total(self):
        timers = self.gate(self.side({"": 100}), self.side({"": 200}), "--by", "name", status=1)
        self.expect(timers[""], 2, "slower")

    def test_equal_work_passes(self):
        renamed = {"gemm_v2": 1000, "bias": 50, "relu": 50}
        cases = {
            "other batches": (self.side(LAYER), self.side(LAYER, batches=together)),
            "renamed": (self.side(LAYER, uploads=6), self.side(renamed, uploads=6)),
            "labelled": (self.side(LAYER), self.side(LAYER, batches=in_a_step_label)),
        }
        for case, pair in cases.items():
            for by, row in VIEWS.items():
                with self.subTest(case, by=by):
                    self.expect(self.gate(*pair, "--by", by, status=0)[row], 1, "noise")

    def test_start_up_in_common_does_not_make_lengths_agree(self):
        base, new = self.side({"old": 1000}, uploads=1), self.side({"new": 1000}, 80, uploads=1)
        self.gate(base, new, status=2)

    def test_a_program_that_is_no_slower_never_fails(self):
        generator = random.Random(5)
        for _ in range(TRIALS):
            names = generator.sample(["a", "b", "c", "d"], generator.randint(1, 4))
            old = {name: generator.choice([20, 300, 1000]) for name in names}
            edited = names[: generator.randint(1, len(names))]
            kept = {name: us for name, us in old.items() if name not in edited}
            new = generator.choice(
                [
                    old,
                    kept | {f"{name}_v2": old[name] for name in edited},
                    kept | {"fused": 0.9 * sum(old[name] for name in edited)},
                ]
            )
            first = (generator.choice(["init", *kept]), generator.choice([5, 5000]))
            steps = [generator.choice([1, 3, 10, 20, 21, 60]) for _ in range(2)]
            shape = {
                "start": [first] * generator.choice([0, 1, 3, 20]),
                "batches": generator.choice(
                    [apart, together, in_one_label_each, in_a_step_label, in_numbered_labels]
                ),
            }
            sides = self.side(old, steps[0], **shape), self.side(new, steps[1], **shape)
            for by in VIEWS:
                with self.subTest(old=old, new=new, steps=steps, by=by, **shape):
                    timers = self.gate(*sides, "--by", by, status=None).values()
                    self.assertEqual([timer["name"] for timer in timers if timer["fails"]], [])

    def test_replaced_kernels_in_as_many_steps(self):
        base = self.side(LAYER)
        self.expect(self.gate(base, self.side({"fused": 900}), status=0)[QUEUE], 9 / 11, "faster")
        self.expect(self.gate(base, self.side({"fused": 1600}), status=1)[QUEUE], 16 / 11, "slower")

    def test_start_up_in_a_timer_of_every_frame(self):
        shapes = [{"framed": True}, {"framed": True, "queues": {"copy": "transfer queue 2.0"}}]
        for shape, figure in itertools.product(shapes, ("mean", "p50")):
            long, short, slower = (
                self.side(LAYER | {"copy": 20, "gemm": us}, n, start=[("copy", 5000)] * 20, **shape)
                for n, us in ((80, 1000), (10, 1000), (10, 1150))
            )
            with self.subTest(figure, **shape):
                self.gate(long, short, "--figure", figure, status=0)
                timers = self.gate(long, slower, "--figure", figure, status=1)
                self.expect(timers["gemm"], 1.15, "slower")
