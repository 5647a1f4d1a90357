"""Added and removed work in the cost of a queue and of the total, whatever the run's length."""

import itertools
import json
import random

from synthetic import QUEUE, Synthetic, label, pipeline, transfer
from vklap_test import VKLAP, LayerTest

US = 1000
SCATTER = (0.98, 0.99, 1, 1.01, 1.02)  # of the five runs' times
TRIALS = 50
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
        for batches in (apart, together, in_one_label_each):
            less = self.side(LAYER, batches=batches)
            for steps in (10, 20, 50):
                more = self.side(LAYER | {"transpose": 350}, steps, batches=batches)
                for by, whole in VIEWS.items():
                    with self.subTest(batches=batches.__name__, steps=steps, by=by):
                        timers = self.gate(less, more, "--by", by, status=1)
                        self.expect(timers[whole], 1450 / 1100, "slower")
                        timers = self.gate(more, less, "--by", by, status=0)
                        self.expect(timers[whole], 1100 / 1450, "faster")

    def test_a_foreign_trace(self):
        base = self.trace(LAYER, 100)
        added = self.gate(base, self.trace(LAYER | {"transpose": 350}, 100), status=1)
        self.expect(added["kernels"], 1450 / 1100, "slower")
        fused = self.gate(base, self.trace({"gemm": 1000}, 200), status=0)
        self.expect(fused["kernels"], 1000 / 1100, "faster")
        # The base's 300 calls take 110 ms, and the same 100 steps now take 100 ms.
        self.assertEqual(
            [fused["kernels"][key] for key in ("base_ns", "new_ns", "scaled")],
            [366_667, 333_333, True],
        )

    def test_percentiles(self):
        for framed in (True, False):
            less = self.side(LAYER, framed=framed)
            more = self.side(LAYER | {"transpose": 350}, 40, framed=framed)
            for by, whole in VIEWS.items():
                options = ["--by", by, "--figure", "p50"]
                self.expect(self.gate(less, more, *options, status=1)[whole], 1450 / 1100, "slower")
                self.gate(more, less, *options, status=0)

    def test_work_on_a_new_queue(self):
        new = self.side(LAYER | {"transpose": 350}, 40, queues={"transpose": "compute queue 1.0"})
        timers = self.gate(self.side(LAYER), new, status=1)
        self.expect(timers[TOTAL], 1450 / 1100, "slower")
        self.expect(timers[QUEUE], 1, "noise")

    def test_a_filter_has_the_total_of_what_it_matches(self):
        for framed in (True, False):
            base = self.side(LAYER, framed=framed)
            new = self.side(LAYER | {"gemm_tail": 350, "other": 900}, 40, framed=framed)
            for by in VIEWS:
                timers = self.gate(base, new, "--by", by, "--filter", "gemm", status=1)
                self.expect(timers["all matches"], 1.35, "slower")
                self.gate(base, new, "--by", by, "--filter", "gemm$|relu", status=0)

    def test_a_timer_with_an_empty_name_is_not_the_total(self):
        timers = self.gate(self.side({"": 100}), self.side({"": 200}), "--by", "name", status=1)
        self.expect(timers[""], 2, "slower")

    def test_each_run_is_scaled_by_its_own_length(self):
        base = self.side(LAYER, (10, 40, 20, 80, 30))
        total = self.gate(base, self.side(LAYER | {"transpose": 1100}), status=1)[QUEUE]
        # The scatter makes the ratio's standard error 0.01, and t is 2.306: 2 * exp(±0.02306).
        self.assertAlmostEqual(total["low_pct"], 95.441, 2)
        self.assertAlmostEqual(total["high_pct"], 104.666, 2)

    def test_equal_work_passes(self):
        renamed = {"gemm_v2": 1000, "bias": 50, "relu": 50}
        whole, split = [("gemm", 1000)] * 2, [("gemm", 1000), ("gemm_small", 1000)]
        cases = {
            "other batches": (self.side(LAYER), self.side(LAYER, batches=together)),
            "start-up": (self.side(LAYER, uploads=30), self.side(LAYER, 80, uploads=30)),
            "renamed after start-up": (
                self.side(LAYER, uploads=6),
                self.side(renamed, 80, uploads=6),
            ),
            "only start-up in common": (
                self.side({"old": 1000}, uploads=1),
                self.side({"new": 1000}, 80, uploads=1),
            ),
            "some calls moved": (self.side(whole), self.side(split)),
            "some calls moved within a batch": (
                self.side([*whole, ("relu", 50)], batches=together),
                self.side([*split, ("relu", 50)], batches=together),
            ),
        }
        for case, pair in cases.items():
            for base, new in (pair, pair[::-1]):
                for by, row in VIEWS.items():
                    with self.subTest(case, by=by, is_reversed=base != pair[0]):
                        timers = self.gate(base, new, "--by", by, status=0)
                        self.assertEqual(timers[row]["verdict"], "noise")

    def test_a_label_around_the_whole_run_is_no_measure_of_its_length(self):
        def side(steps):
            folder = self.temporary_folder()
            for i, k in enumerate(SCATTER):
                capture = Synthetic()
                for step in range(steps):
                    work = pipeline("gemm", round(1000 * US * k))
                    capture.submit(label("main", work, continued=step > 0))
                capture.write(folder, f"run-{i}")
            return folder

        for by, whole in VIEWS.items():
            self.expect(self.gate(side(10), side(20), "--by", by, status=0)[whole], 1, "noise")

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
                    # A gate with no timer in common has nothing to check, and exits with 2.
                    timers = self.gate(*sides, "--by", by, status=None).values()
                    self.assertEqual([timer["name"] for timer in timers if timer["fails"]], [])

    def test_numbered_labels_are_one_timer_to_the_length(self):
        base = self.side(LAYER, batches=in_numbered_labels)
        same = self.side(LAYER, 60, batches=in_numbered_labels)
        more = self.side(LAYER | {"transpose": 350}, 60, batches=in_numbered_labels)
        for by, whole in VIEWS.items():
            timer = self.gate(base, same, "--by", by, status=0)[whole]
            self.expect(timer, 1, "noise")
            self.assertFalse(timer["might_fail"])
            self.expect(self.gate(base, more, "--by", by, status=1)[whole], 1450 / 1100, "slower")

    def test_replaced_kernels_in_as_many_steps_leave_no_doubt(self):
        base = self.side(LAYER)
        self.expect(self.gate(base, self.side({"fused": 900}), status=0)[QUEUE], 9 / 11, "faster")
        self.expect(self.gate(base, self.side({"fused": 1600}), status=1)[QUEUE], 16 / 11, "slower")
        slower = self.side({"gemm_v2": 1500, "bias": 50, "relu": 50})
        self.expect(self.gate(base, slower, "--figure", "p50", status=1)[TOTAL], 16 / 11, "slower")

    def test_start_up_in_a_timer_of_the_loop(self):
        shapes = [{}, {"framed": True}, {"framed": True, "queues": {"copy": "transfer queue 2.0"}}]
        for shape, figure in itertools.product(shapes, ("mean", "p50")):
            long, short, slower = (
                self.side(LAYER | {"copy": 20, "gemm": us}, n, start=[("copy", 5000)] * 20, **shape)
                for n, us in ((80, 1000), (10, 1000), (10, 1150))
            )
            with self.subTest(figure, **shape):
                self.gate(long, short, "--figure", figure, status=0)
                timers = self.gate(long, slower, "--figure", figure, status=1)
                self.expect(timers["gemm"], 1.15, "slower")

    def test_a_run_too_short_to_have_its_warm_up_set_apart(self):
        self.gate(*(self.side(LAYER, n, start=[("gemm", 5000)]) for n in (60, 1)), status=0)

    def test_as_many_batches_by_chance(self):
        base = self.side({"a": 300, "b": 20}, 10, batches=in_one_label_each)
        self.gate(base, self.side({"fused": 288}, 20, batches=in_one_label_each), status=0)

    def test_work_that_a_short_run_does_not_reach(self):
        def kernels(step):
            return LAYER | ({"checkpoint": 8000} if step % 50 == 49 else {})

        self.gate(self.side(kernels, 40), self.side(kernels, 120), status=0)

    def test_a_pass_in_doubt_says_so(self):
        base = self.side(LAYER)
        tiled = self.side([("gemm", 375)] * 4 + [("bias", 50), ("relu", 50)])
        timers = self.gate(base, tiled, status=0)
        # At equal lengths a step goes from 1,100 us to 1,600, and gemm from 1,000 to 1,500.
        for name, ratio in ((QUEUE, 16 / 11), ("gemm", 1.5)):
            self.assertEqual((timers[name]["verdict"], timers[name]["might_fail"]), ("noise", True))
            self.assertAlmostEqual(timers[name]["high_pct"], 100 * (ratio * 1.02333 - 1), 1)
        self.gate(tiled, base, status=0)

        def verdict(new):
            run = self.launch([VKLAP, "diff", base, new, "--fail-above", 5], layer=False)
            return " ".join(run.stdout.partition("Passed")[2].split())

        self.assertRegex(verdict(tiled), "but 2 may be.* define frames .* equally long.* gemm: ")
        self.assertEqual(
            verdict(self.side(LAYER, 60)), "no timer is shown to be slower by more than 5%"
        )
