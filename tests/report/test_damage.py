"""Seeded captures are gated whole, and then damaged as the layer would leave them.

No gate that fails whole may pass damaged, none that passes whole may fail, and a gate whose figure
the damage does not touch must keep its verdict.
"""

import json
import random
import shutil
import subprocess
from dataclasses import replace

from command import MS, US, CommandTest
from synthetic import QUEUE, Synthetic, label, pipeline
from vklap_test import VKLAP

TRIALS = 12
FRAMES = 24
SCATTER = (0.99, 1, 1.01)
TREE = {"shadows": ("depth", "soften"), "post": ("blur", "tone")}
PIPELINES = [name for names in TREE.values() for name in names]
FIGURES = ("mean", "p50", "p95", "max", "total", "self", "calls", "cs_invocations")


def random_frames(generator):
    """Each frame's work and duration. A timer may grow heavy late, where damage can hide it."""
    costs = {name: generator.randint(200, 2000) * US for name in PIPELINES}
    heavy = {name: generator.choice([FRAMES, FRAMES, 12, 20]) for name in PIPELINES}

    def work(name, frame):
        factor = 4 if frame >= heavy[name] else 1
        return pipeline(name, costs[name] * factor, cs_invocations=100 * factor)

    return [
        [
            label(parent, *(work(name, frame) for name in names), ns=US)
            for parent, names in TREE.items()
        ]
        for frame in range(FRAMES)
    ]


def scaled(frames, factor, only=None):
    def scale(work):
        ns = round(work.ns * factor) if only in (None, work.name) else work.ns
        return replace(work, ns=ns, children=[scale(child) for child in work.children])

    return [[scale(work) for work in frame] for frame in frames]


def record(frames, queue_options=lambda frame: {}):
    capture = Synthetic()
    for number, frame in enumerate(frames):
        capture.submit(*frame, **queue_options(number))
        capture.end_frame(40 * MS)
    return capture


def stop_trace(capture, frame, state):
    for name in ("trace", "submits", "host") if state == "trace_limit" else ("trace",):
        capture.rows[name] = [row for row in capture.rows[name] if row["frame"] <= frame]
    capture.facts |= {"trace_state": state}
    capture.facts["submits_state"] = state if state == "trace_limit" else "whole"


class Damage:
    """It begins at frame `start`. `touches` is by the rule that the damage is made by."""

    def __init__(self, generator):
        self.kind = generator.choice(["untimed", "shed", "cut", "stale"])
        self.start = generator.randint(6, 18)
        self.victim = generator.choice(PIPELINES)
        self.parent = next(parent for parent, names in TREE.items() if self.victim in names)

    def __repr__(self):
        return f"{self.kind} from frame {self.start} ({self.victim})"

    def touches(self, name, figure, frames):
        if name == "frame_time" or (frames and frames[1] < self.start):
            return False
        if self.kind == "untimed":
            # A parent has its untimed child's time as its own, and lacks its statistics.
            is_above = name in (self.parent, QUEUE) and figure in ("self", "cs_invocations")
            return is_above or (name == self.victim and figure != "calls")
        if self.kind == "shed":
            return bool(frames) or name != QUEUE or figure in ("self", "cs_invocations")
        return bool(frames) == (self.kind == "cut")

    def lose_time(self, frame):
        def in_label(work):
            lost = [child for child in work.children if child.name == self.victim]
            children = [
                pipeline(child.name, None, note="out_of_resources") if child in lost else child
                for child in work.children
            ]
            return replace(work, children=children, ns=work.ns + sum(child.ns for child in lost))

        return [in_label(work) for work in frame]

    def shed(self, frames):
        def as_a_whole(frame):
            ns = sum(work.ns + sum(child.ns for child in work.children) for work in frames[frame])
            return {"ns": ns, "note": "timers_shed"} if frame >= self.start else {}

        capture = record(frames[: self.start] + [[]] * (FRAMES - self.start), as_a_whole)
        capture.facts["timers_shed_frames"] = FRAMES - self.start
        stop_trace(capture, self.start - 1, "shed")
        capture.rows["trace"].append(
            capture.rows["trace"][-1] | {"frame": self.start, "submit": self.start + 1}
        )
        return capture

    def write(self, frames, parent, name):
        early, late = frames[: self.start], frames[self.start :]
        if self.kind == "untimed":
            return record(early + [self.lose_time(frame) for frame in late]).write(parent, name)
        if self.kind == "shed":
            return self.shed(frames).write(parent, name)
        capture = record(frames)
        if self.kind == "cut":
            stop_trace(capture, self.start, "trace_limit")
            return capture.write(parent, name)
        older = (record(early).write(parent, name) / "timers.csv").read_text()
        capture.facts |= {"stale_files": "timers.csv", "stale_since_ns": self.start * 40 * MS}
        capture.facts |= {"timers_frames": self.start, "timers_submits": self.start}
        (capture.write(parent, name) / "timers.csv").write_text(older)
        return parent / name


class DamagedCaptures(CommandTest):
    def status(self, *arguments):
        command = [VKLAP, *map(str, arguments)]
        return subprocess.run(command, cwd=self.root, env=self.env, capture_output=True).returncode

    def compare(self, whole, damaged, is_touched, seen):
        seen.add((whole, damaged))
        if is_touched:
            self.assertIn(damaged, (whole, 2))
        else:
            self.assertEqual(damaged, whole)

    def test_budgets(self):
        seen = set()
        for seed in range(2 * TRIALS):
            generator = random.Random(seed)
            frames, damage = random_frames(generator), Damage(generator)
            whole = record(frames).write(self.root, f"whole{seed}")
            damaged = damage.write(frames, self.root, f"damaged{seed}")
            for span in (None, (2, damage.start - 2), (3, FRAMES - 1)):
                rules = []
                for name in [*PIPELINES, *TREE, QUEUE, "frame_time"]:
                    for figure in FIGURES[:4] if name == "frame_time" else FIGURES:
                        limit = {"calls": 20, "cs_invocations": 4000, "total": 50 * MS}.get(
                            figure, 3 * MS
                        )
                        limit = round(limit * generator.choice([0.1, 0.5, 1, 2, 20]))
                        unit = "" if figure in ("calls", "cs_invocations") else "ns"
                        sign = generator.choice("<<>")
                        rules.append((name, figure, f"--budget={name}:{figure}{sign}{limit}{unit}"))
                options = [rule for _, _, rule in rules]
                options += [f"--frames={span[0]}:{span[1]}"] if span else []
                verdicts = [self.verdicts(folder, options) for folder in (whole, damaged)]
                for (name, figure, rule), before, after in zip(rules, *verdicts, strict=True):
                    with self.subTest(rule, seed=seed, damage=damage, frames=span):
                        self.assertNotEqual(before, 2)
                        self.compare(before, after, damage.touches(name, figure, span), seen)
        self.assertEqual(seen, {(0, 0), (0, 2), (1, 1), (1, 2)})

    def verdicts(self, folder, options):
        """Each rule's status, of which the command's must be the gravest."""
        command = [VKLAP, "report", folder, "--format=json", *options]
        result = subprocess.run(command, env=self.env, capture_output=True, text=True)
        budgets = json.loads(result.stdout)["budgets"]
        statuses = [0 if budget["holds"] else 1 if budget["judged"] else 2 for budget in budgets]
        self.assertEqual(result.returncode, max(statuses, key=[0, 2, 1].index))
        return statuses

    def test_diffs(self):
        seen = set()
        for seed in range(TRIALS):
            generator = random.Random(seed)
            base, damage = random_frames(generator), Damage(generator)
            slower = scaled(base, generator.choice([1, 2]), generator.choice(PIPELINES))
            new = generator.choice([slower, base[: damage.start] + slower[damage.start :]])
            root = self.temporary_folder()
            for side, frames in (("base", base), ("new", new)):
                for i, k in enumerate(SCATTER):
                    record(scaled(frames, k)).write(root / "whole" / side, f"run-{i}")
            shutil.copytree(root / "whole", root / "damaged")
            for side, frames in generator.sample(
                [("base", base), ("new", new)], generator.randint(1, 2)
            ):
                for i in generator.sample(range(len(SCATTER)), generator.randint(1, 3)):
                    damage.write(scaled(frames, SCATTER[i]), root / "damaged" / side, f"run-{i}")

            for span in (None, (2, damage.start - 2), (3, FRAMES - 1)):
                for name in (None, generator.choice(PIPELINES), "frame_time"):
                    figure = (
                        "mean"
                        if name == "frame_time"
                        else generator.choice(["mean", "p95", "cs_invocations"])
                    )
                    options = ["--fail-above=5", f"--figure={figure}"]
                    options += [f"--filter={name}"] if name else []
                    options += [f"--frames={span[0]}:{span[1]}"] if span else []
                    before, after = (
                        self.status("diff", root / state / "base", root / state / "new", *options)
                        for state in ("whole", "damaged")
                    )
                    with self.subTest(options, seed=seed, damage=damage):
                        is_touched = damage.touches(name or damage.victim, figure, span)
                        self.compare(before, after, is_touched, seen)
        self.assertLessEqual({(0, 0), (0, 2), (1, 1), (1, 2)}, seen)
