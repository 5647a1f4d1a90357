"""Makes a valid Vulkan program from a seed: its objects, submits and command buffer lifetimes.

recorder.py fills the command buffers. Neither knows what the layer should make of them.

A program is a tree of steps. Each step has a random stream of its own, so leaving one out changes
the others little, and the result is still valid. That is how a failing program is shrunk.
"""

import random
from dataclasses import dataclass, field

from program import Op, joined
from recorder import Recorder

POOLS = 2
QUERIES_PER_TYPE = 64  # As in player/player.h
FIRST_FREE_WORD = 1  # Word 0 is shared, so its last value shows the order of execution

# Each program has only some of these, so that rare combinations are not drowned by the rest.
FEATURES = ["labels", "queue_labels", "relabelling", "frame_boundaries", "render_passes"]
FEATURES += ["dynamic_rendering", "suspension", "multiview", "secondaries", "nested"]
FEATURES += ["simultaneous", "reuse", "recycling", "queries", "shared_queries", "events"]
FEATURES += ["semaphores", "barriers", "transfers", "dispatches", "indirect", "mesh"]
# Relabelling is a new label in a command buffer that has ended one from an earlier buffer.
# Shared queries are the program's own, in a simultaneous-use secondary.
OPTIONAL_IN_DRIVERS = {"nested", "mesh", "relabelling", "shared_queries"}


@dataclass(eq=False)
class Recording:
    """One begin-to-end of a command buffer, and what its users must know."""

    buffer: int
    pool: int
    secondary: bool
    usage: str  # one_time, reusable or simultaneous
    inside: tuple = None  # The (target, subpass) that a secondary continues
    piece: tuple = (False, False)  # Whether that part of the pass resumes, and suspends
    resumes: Op = None  # The target of the suspended pass that it starts with
    suspends: Op = None  # The same for its end
    labels_needed: int = 0  # How many labels it ends that it did not begin
    labels_net: int = 0
    shareable: bool = True  # False if it relies on one parent to reset its queries
    nestable: bool = True  # Validation loses the render area of a clear in a nested secondary
    submitted: bool = False
    height: int = 0  # Levels of secondaries below it
    children: list = field(default_factory=list)

    def reaches(self, other):
        return self is other or any(child.reaches(other) for child in self.children)


class Generator:
    def __init__(self, seed, offered, skipped=()):
        self.random = random.Random(seed)
        self.skipped = skipped
        self.steps = []  # The ids of the steps taken, parents first
        self.next_step = (seed, 0)
        share = self.random.choice([0.4, 0.7, 0.7, 1.0])
        self.features = {name for name in FEATURES if self.chance(share)}
        self.features -= OPTIONAL_IN_DRIVERS - set(offered)
        self.size = self.random.choice([2, 3, 5, 8])
        self.ops = [Op("program", seed=seed)]
        self.targets = []
        self.pipelines = {}
        self.counters = {"word": FIRST_FREE_WORD}
        self.live = []  # Recordings that may be executed
        self.pending = []  # Primaries submitted since the last wait
        self.spare = []  # Dead recordings, whose command buffer may be begun again
        self.label_depth = 0
        self.queue_label_depth = 0
        self.gate_value = 0  # A timeline semaphore that batches wait on before the host signals it
        self.gate_is_shut = False
        self.last_submit_has_fence = False

    def chance(self, probability):
        return self.random.random() < probability

    def wants(self, feature, probability):
        return feature in self.features and self.chance(probability)

    def step(self, call, *arguments, optional=True):
        *parent, index = step = self.next_step
        if not optional or step not in self.skipped:
            self.steps += [step] * optional
            outer = self.random
            self.random, self.next_step = random.Random(str(step)), (*step, 0)
            call(*arguments)
            self.random = outer
        self.next_step = (*parent, index + 1)

    def act(self, choices):
        """Takes one of (weight, feature or None, function) as a step."""
        usable = [
            (w, call) for w, feature, call in choices if not feature or feature in self.features
        ]
        weights, calls = zip(*usable)
        self.step(self.random.choices(calls, weights)[0])

    def emit(self, op, **arguments):
        self.ops.append(Op(op, **arguments))
        return self.ops[-1]

    def take(self, counter, count=1):
        first = self.counters.get(counter, 0)
        self.counters[counter] = first + count
        return first

    def new_query(self, query_type):
        query = self.take(query_type)
        return query if query < QUERIES_PER_TYPE else None

    # Objects

    def add_target(self, dynamic):
        subpasses = 1 if dynamic else self.random.choice([1, 1, 2, 3])
        multiview = self.wants("multiview", 0.5)
        masks = [self.random.choice([1, 3, 3, 5, 7]) if multiview else 0 for _ in range(subpasses)]
        target = self.emit(
            "target",
            id=len(self.targets),
            dynamic=dynamic,
            width=self.random.choice([8, 16]),
            height=8,
            layers=1 if multiview else self.random.choice([1, 1, 2]),
            colors=self.random.choice([0, 1, 1, 2]),
            mixed=self.wants("nested", 0.4),
            view_masks=joined(masks),
            name=f"scene{self.random.randrange(2)}" if not dynamic and self.chance(0.5) else None,
        )
        self.targets.append(target)

    def pipeline(self, kind, inside=None):
        """One of two pipelines for this use, created when it is first needed."""
        key = (kind, inside, self.random.randrange(2))
        if key not in self.pipelines:
            number = len(self.pipelines)
            target, subpass = inside or (None, None)
            self.pipelines[key] = self.emit(
                "pipeline",
                id=number,
                kind=kind,
                target=target and target.id,
                subpass=subpass,
                local_size=(4, 6)[key[2]] if kind == "compute" else None,
                triangles=kind == "vertex" and self.chance(0.3),
                fragment=kind != "compute" and (target.colors > 0 or self.chance(0.5)),
                name=None if key == ("compute", None, 1) else f"{kind}{number}",
            )
        return self.pipelines[key]

    # Command buffers

    def record(self, parent=None, inside=None, resumes=None, may_suspend=False, fill=None):
        """Records a primary, or a secondary of the Recorder `parent`."""
        usages = ["reusable"]
        if not parent or parent.recording.usage == "one_time":
            usages.append("one_time")
        if "simultaneous" in self.features:
            usages.append("simultaneous")
        if parent and parent.recording.usage == "simultaneous":
            usages = ["simultaneous"]
        buffer, pool = self.command_buffer(secondary=bool(parent))
        recording = Recording(buffer, pool, bool(parent), self.random.choice(usages), inside)
        recording.resumes = resumes
        if inside:
            recording.piece = parent.piece
        self.emit(
            "begin",
            buffer=buffer,
            usage=recording.usage,
            target=inside and inside[0].id,
            subpass=inside and inside[1],
            resume=recording.piece[0],
            suspend=recording.piece[1],
            inherits_statistics=bool(parent) and self.wants("queries", 0.1),
        )
        (fill or Recorder.fill)(Recorder(self, recording, parent, may_suspend))
        self.emit("end")
        self.live.append(recording)
        return recording

    def command_buffer(self, secondary):
        for dead in self.spare:
            if dead.secondary == secondary:
                self.spare.remove(dead)
                return dead.buffer, dead.pool
        buffer, pool = self.take("buffer"), self.random.randrange(POOLS)
        self.emit("allocate", buffer=buffer, pool=pool, secondary=secondary)
        return buffer, pool

    def is_pending(self, recording):
        return any(primary.reaches(recording) for primary in self.pending)

    def retire(self, recording):
        """Its parents become invalid with it."""
        self.live = [other for other in self.live if not other.reaches(recording)]

    def recycle(self, recording):
        self.retire(recording)
        how = self.random.choice(["free", "reset", "begin_again"])
        if how != "begin_again":
            self.emit(how, buffer=recording.buffer)
        if how != "free":
            self.spare.append(recording)

    def recycle_buffer(self):
        idle = [recording for recording in self.live if not self.is_pending(recording)]
        if idle:
            self.recycle(self.random.choice(idle))

    def recycle_pool(self):
        pool = self.random.randrange(POOLS)
        how = self.random.choice(["reset_pool", "reset_pool", "replace_pool", "trim_pool"])
        if how != "trim_pool":
            self.wait()
            members = [recording for recording in self.live if recording.pool == pool]
            for recording in members:
                self.retire(recording)
            self.spare += members
        if how == "replace_pool":
            self.spare = [dead for dead in self.spare if dead.pool != pool]
        self.emit(how, pool=pool)

    def record_and_discard(self):
        recording = self.record()
        if self.chance(0.5):
            self.ops[-1] = Op("abandon")
            self.retire(recording)
            self.emit("reset", buffer=recording.buffer)
            self.spare.append(recording)

    # The queue

    def next_primary(self, suspended, may_suspend):
        known = [
            recording
            for recording in self.live
            if not recording.secondary
            and recording.resumes is suspended
            and (may_suspend or not recording.suspends)
            and recording.labels_needed <= self.label_depth
            and (recording.usage == "simultaneous" or recording not in self.pending)
            and not (recording.usage == "one_time" and recording.submitted)
        ]
        if known and self.wants("reuse", 0.55):
            return self.random.choice(known)
        return self.record(resumes=suspended, may_suspend=may_suspend)

    def batch(self):
        primaries = []

        def add_primary(may_suspend):
            recording = self.next_primary(
                primaries[-1].suspends if primaries else None, may_suspend
            )
            self.pending.append(recording)
            recording.submitted = True
            self.label_depth += recording.labels_net
            primaries.append(recording)

        for _ in range(0 if self.chance(0.07) else self.random.choice([1, 1, 2, 3])):
            self.step(add_primary, True)
        for may_suspend in (True, False):
            if primaries and primaries[-1].suspends:
                self.step(add_primary, may_suspend, optional=False)
        wait = self.wants("semaphores", 0.2)
        if wait and not self.gate_is_shut:
            self.gate_value += 1
            self.gate_is_shut = True
        return Op(
            "batch",
            buffers=joined(primary.buffer for primary in primaries),
            ends_frame=self.wants("frame_boundaries", 0.4),
            wait=self.gate_value if wait else None,
            signal=self.take("signal") + 1 if self.wants("semaphores", 0.3) else None,
        )

    def submit(self):
        batches = []
        for _ in range(self.random.choice([1, 1, 1, 2, 3]) - self.chance(0.05)):
            self.step(lambda: batches.append(self.batch()))
        self.submit_batches(batches)

    def submit_batches(self, batches):
        self.ops += batches
        self.last_submit_has_fence = self.chance(0.5)
        self.emit("submit", version=self.random.choice([1, 2]), fence=self.last_submit_has_fence)

    def wait(self):
        if self.gate_is_shut:
            self.emit("signal", value=self.gate_value)
            self.gate_is_shut = False
        ways = ["queue", "device"] + ["fence"] * 2 * self.last_submit_has_fence
        self.emit("wait", on=self.random.choice(ways))
        self.pending = []

    def queue_label(self):
        name = self.random.choice(["Q", "R", "A", "frame"])
        if self.chance(0.15):
            self.emit("insert_queue_label", name=name)
        elif self.queue_label_depth and self.chance(0.6):
            self.queue_label_depth -= 1
            self.emit("end_queue_label")
        else:
            self.queue_label_depth += 1
            self.emit("begin_queue_label", name=name)

    def generate(self):
        """The program's operations. Of OPTIONAL_IN_DRIVERS, it uses only what is offered."""
        self.emit(
            "settings",
            detail=self.random.choice(["submit"] + ["pass"] * 2 + ["pipeline", "draw"] * 3),
            statistics=("auto" if self.chance(0.6) else "on") if self.chance(0.75) else "off",
            isolate="on" if self.chance(0.25) else "off",
            frame=self.random.choice(["auto", "submit", "label:frame"]),
        )
        self.emit(
            "device",
            queries="queries" in self.features,
            nested="nested" in self.features,
            mesh="mesh" in self.features,
            frame_boundaries="frame_boundaries" in self.features,
            # Mesa 22 crashes if the program's own statistics query follows such a push.
            wide_pushes="queries" not in self.features and self.chance(0.3),
            queue_name="main" if self.chance(0.3) else None,
        )
        for feature in ["render_passes", "dynamic_rendering"] * 2:
            if self.wants(feature, 0.75):
                self.add_target(dynamic=feature == "dynamic_rendering")
        for _ in range(self.random.randint(1, 2 * self.size)):
            self.act(
                [
                    (6, None, self.submit),
                    (3, None, self.wait),
                    (4, "queue_labels", self.queue_label),
                    (3, "recycling", self.recycle_buffer),
                    (1, "recycling", self.recycle_pool),
                    (0.5, "recycling", self.record_and_discard),
                ]
            )
        last = self.record(fill=Recorder.fill_last)
        self.submit_batches([Op("batch", buffers=last.buffer)])
        while self.queue_label_depth and self.chance(0.9):
            self.queue_label_depth -= 1
            self.emit("end_queue_label")
        self.wait()
        self.emit("finish", words=self.counters["word"])
        return self.ops
