"""What the capture of a program must hold, from docs/numbers.md and docs/capture.md.

It shares nothing with the layer. Keep it so: change it only to follow those pages.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from execution import Recorded, queue_operations

SUBMIT, PASS, PIPELINE, DRAW = range(4)
DETAILS = {"submit": SUBMIT, "pass": PASS, "pipeline": PIPELINE, "draw": DRAW}
# What is left of a run after a frame's end has a row only if something happens in it. Whether a
# command with no timer, such as a barrier, a query or an empty secondary, is something is up to
# the layer.
ABSENT, OPTIONAL, REQUIRED = range(3)
NOTHING = {"edge", "end_label", "insert_label", "bind"}
MESH_GROUP_SIZE = 2  # As in shaders/pixel.mesh
UNNAMED_COMPUTE = "comp HASH"
TRANSFERS = {
    "fill": "vkCmdFillBuffer",
    "update": "vkCmdUpdateBuffer",
    "copy": "vkCmdCopyBuffer",
    "copy2": "vkCmdCopyBuffer2",
}


@dataclass
class Tally:
    """The work under a timer or a trace row."""

    statistics: Counter = field(default_factory=Counter)
    countable: Counter = field(default_factory=Counter)  # The part that a legal query can see
    notes: set = field(default_factory=set)  # The reasons that it may give for a blank


@dataclass
class Timer(Tally):
    kind: str = ""
    count: int = 0
    ended: int = 0
    blind_runs: int = 0  # Of those, the ones with an edge where no timestamp is legal
    commands: Counter = field(default_factory=Counter)  # draws, dispatches
    areas: list = field(default_factory=list)
    runs_by_frame: Counter = field(default_factory=Counter)  # By where they began
    runs_with_cpu: int = 0  # A run that was only partly recorded anew is in neither count
    runs_without_cpu: int = 0


@dataclass
class Row(Tally):
    """Of trace.csv."""

    path: tuple = ()
    frame: int = 0
    submit: int = 0
    continued: bool = False
    launch: tuple = (None, None, None)
    presence: int = REQUIRED
    blind: bool = False  # It may have no time


@dataclass
class Run:
    path: tuple
    timer: Timer
    secondary: Recorded  # That it began in, or None
    row: Row = None
    rows: int = 0
    blind: bool = False
    freshness: set = field(default_factory=set)


def is_inside_pass(path):
    return any(kind == "pass" for kind, _ in path[:-1])


def pass_name(target):
    attachments = {0: "", 1: " R8G8B8A8_UNORM", 2: " 2*R8G8B8A8_UNORM"}[target.colors]
    return target.name or f"pass {target.width}x{target.height}{attachments}"


def pass_area(target):
    views = 0
    for mask in target.numbers("view_masks"):
        views |= mask
    return target.width * target.height * (bin(views).count("1") or target.layers)


def command_name(op):
    version = "2" if op.version == 2 else ""
    return {
        "draw": "vkCmdDraw" + "Indexed" * bool(op.indexed) + "Indirect" * bool(op.indirect),
        "draw_mesh": "vkCmdDrawMeshTasksEXT",
        "dispatch": "vkCmdDispatch" + "Indirect" * bool(op.indirect),
        "transfer": TRANSFERS.get(op.how),
        "clear_attachments": "vkCmdClearAttachments",
        "barrier": "vkCmdPipelineBarrier" + version,
        "prepare_image": "vkCmdPipelineBarrier",
        "wait_event": "vkCmdWaitEvents" + version,
    }[op.op]


def launch(op):
    if op.indirect:
        return (None, None, None)
    return (op.vertices, op.instances, None) if op.op == "draw" else (op.x, op.y or 1, 1)


def statistics(command):
    """Each primitive of the player's shaders covers one pixel."""
    op, pipeline = command.op, command.pipeline
    if op.op == "dispatch":
        return {"cs_invocations": op.x * op.y * pipeline.local_size}
    if op.op == "draw_mesh":
        primitives = op.x
        counts = {"mesh_invocations": op.x * MESH_GROUP_SIZE}
    else:
        vertices = op.vertices * op.instances * command.views
        primitives = vertices // (3 if pipeline.triangles else 1)
        counts = dict.fromkeys(["ia_vertices", "vs_invocations"], vertices)
        counts |= dict.fromkeys(
            ["ia_primitives", "clip_invocations", "clip_primitives"], primitives
        )
    return counts | ({"fs_invocations": primitives} if pipeline.fragment else {})


def labels_ended_in_pass(commands):
    """How many labels from outside end before the pass that these commands are in does."""
    depth = lowest = 0
    for command in commands:
        if not command.target:
            break
        depth += (command.op.op == "begin_label") - (command.op.op == "end_label")
        lowest = min(lowest, depth)
    return -lowest


class Model:
    def __init__(self, ops):
        settings, device = (next(op for op in ops if op.op == n) for n in ("settings", "device"))
        self.detail = DETAILS[settings.detail]
        self.frame_setting = settings.frame
        self.has_statistics = settings.statistics != "off" and self.detail > SUBMIT
        self.queue = device.queue_name or "graphics queue 0.0"

        self.timers = defaultdict(Timer)  # By path, a tuple of (kind, name)
        self.trace = []
        self.batches = []  # (frame, the batch's operation)
        self.repeating_batches = set()  # Those that run a command buffer twice
        self.frames = [Counter()]  # submits, draws, dispatches. The last has not ended

        self.runs = []  # Open, outermost first. The queue's is kept apart, as labels outlive it
        self.queue_run = None
        self.queue_labels = []
        self.labels = []
        self.labels_outside_pass = None  # How many of those are above the open pass
        self.drawing = None  # The pipeline of the open run of consecutive draws
        self.command = None
        self.rest_of_batch = []

        call_has_work = False
        for op, commands in queue_operations(ops):
            if op.op == "batch":
                self.batch(op, commands)
                call_has_work |= bool(commands)
            elif op.op == "submit":
                self.end_frame_if(call_has_work and self.frame_setting == "submit")
                call_has_work = False
            elif op.op.endswith("_queue_label"):
                self.queue_label(op)

    # Frames

    @property
    def frame(self):
        return len(self.frames) - 1

    def end_frame_if(self, condition):
        if not condition:
            return
        self.frames.append(Counter())
        if not self.queue_run:
            return
        self.end_draws()
        # With no timestamp, one lap lies in both frames, unless nothing follows in the batch.
        blind = any(command.op.op not in NOTHING for command in self.rest_of_batch)
        if blind:
            self.cut(self.open_runs())
        for run in reversed(self.open_runs()):
            self.end_row(run)
            self.start_row(run)
            run.row.presence = ABSENT
        if blind:
            self.cut(self.open_runs())
        if self.queue_run.row.blind:
            self.something_happens(OPTIONAL)
            self.allow("no_legal_timestamp")

    def something_happens(self, presence):
        for run in self.open_runs():
            run.row.presence = max(run.row.presence, presence)

    def label_passed(self, name):
        self.end_frame_if(self.frame_setting == f"label:{name}")

    # Runs

    def open_runs(self):
        return [self.queue_run] * bool(self.queue_run) + self.runs

    def tallies(self):
        return [tally for run in self.open_runs() for tally in (run.timer, run.row) if tally]

    def new_run(self, path):
        timer = self.timers[path]
        timer.kind = path[-1][0]
        timer.count += 1
        timer.runs_by_frame[self.frame] += 1
        return Run(path, timer, self.secondary())

    def open(self, kind, name):
        root = (("queue", self.queue),)
        self.timers[root].kind = "queue"
        run = self.new_run((*(self.runs[-1].path if self.runs else root), (kind, name)))
        self.runs.append(run)
        if self.queue_run:
            self.start_row(run)
            self.something_happens(REQUIRED)
            self.cut([run])
        return run

    def close(self, count=1):
        for _ in range(count):
            if self.queue_run:
                self.cut(self.runs[-1:])
            self.end_run(self.runs.pop())

    def end_run(self, run):
        self.end_row(run)
        run.timer.ended += 1
        run.timer.blind_runs += run.blind
        if run.secondary is not self.secondary() or run.freshness == {False}:
            run.timer.runs_without_cpu += 1
        elif run.freshness == {True}:
            run.timer.runs_with_cpu += 1

    def secondary(self):
        return self.command.recorded if self.command and self.command.recorded.secondary else None

    def start_row(self, run):
        run.row = Row(path=run.path, frame=self.frame, submit=len(self.batches))
        run.row.continued = run.rows > 0
        run.rows += 1

    def end_row(self, run):
        if run.row and run.row.presence != ABSENT:
            self.trace.append(run.row)
        run.row = None

    def allow(self, note):
        for tally in self.tallies():
            tally.notes.add(note)

    def cut(self, runs):
        """These runs need a timestamp here."""
        command = self.command
        self.observe(command)
        illegal = command.in_gap or (command.only_secondaries and is_inside_pass(runs[-1].path))
        if illegal:
            self.allow("no_legal_timestamp")
        if command.after_shared_event:
            self.allow("simultaneous_use")
        if illegal or command.in_shared_buffer or command.after_shared_event:
            for run in runs:
                run.blind = run.row.blind = True

    def observe(self, command):
        for run in self.open_runs():
            run.freshness.add(command.fresh)
        if command.in_shared_buffer:
            self.allow("simultaneous_use")

    def open_labels(self, names):
        for name in names:
            self.open("label", name)

    # The queue

    def queue_label(self, op):
        if op.op == "insert_queue_label":
            self.label_passed(op.name)
            return
        self.close(len(self.labels))
        if op.op == "begin_queue_label":
            self.queue_labels.append(op.name)
            self.open_labels([op.name, *self.labels])
        else:
            self.close()
            self.open_labels(self.labels)
            self.label_passed(self.queue_labels.pop())

    def batch(self, op, commands):
        self.batches.append((self.frame, op))
        self.frames[-1]["submits"] += 1
        starts = [command.recorded for command in commands if command.op.op == "edge"]
        if len(starts) > 2 * len(set(starts)):
            self.repeating_batches.add(len(self.batches))
        if commands:
            self.queue_run = self.new_run((("queue", self.queue),))
            for run in self.open_runs():
                self.start_row(run)
            for index, command in enumerate(commands):
                self.command, self.rest_of_batch = command, commands[index + 1 :]
                self.execute(command)
            for run in reversed(self.runs):
                self.end_row(run)
            self.end_run(self.queue_run)
            self.queue_run = self.command = None
        self.end_frame_if(op.ends_frame and self.frame_setting == "auto")

    # Commands

    def execute(self, command):
        op = command.op
        if self.detail == SUBMIT:
            return
        if op.op in ("edge", "next_subpass", "begin_pass", "end_pass", "begin_label", "end_label"):
            self.end_draws()
        self.observe(command)
        if op.op not in NOTHING or (op.op == "edge" and command.recorded.secondary):
            self.something_happens(OPTIONAL)
        if op.op.endswith("_label"):
            self.label(op)
        elif op.op == "begin_pass" and not op.resume:
            self.begin_pass(command.target, labels_ended_in_pass(self.rest_of_batch))
        elif op.op == "end_pass" and not command.in_gap:
            self.end_pass()
        elif (
            op.op == "end_pass" and command.only_secondaries and is_inside_pass(self.runs[-1].path)
        ):
            self.cut([run for run in self.runs if is_inside_pass(run.path)])
        elif op.op in ("draw", "draw_mesh", "dispatch"):
            self.pipeline_command(command)
        elif op.op in ("transfer", "clear_attachments") and self.detail >= PIPELINE:
            self.plain_command("transfer", op)
        elif op.op in ("barrier", "prepare_image", "wait_event") and self.detail == DRAW:
            self.plain_command("barrier", op)

    def labels_are_timers(self):
        return self.detail >= (PASS if self.labels_outside_pass is None else PIPELINE)

    def label(self, op):
        if op.op == "begin_label":
            self.labels.append(op.name)
            self.open_labels([op.name] * self.labels_are_timers())
        elif op.op == "end_label":
            self.close(int(self.labels_are_timers()))
            self.label_passed(self.labels.pop())
        else:
            self.label_passed(op.name)

    def begin_pass(self, target, crossing):
        self.close(crossing)
        self.open("pass", pass_name(target)).timer.areas.append(pass_area(target))
        self.labels_outside_pass = len(self.labels) - crossing
        self.open_labels(self.labels[self.labels_outside_pass :] * self.labels_are_timers())

    def end_pass(self):
        crossing = self.labels[self.labels_outside_pass :]
        # These are closed with no timestamp of their own if nothing follows a shared secondary.
        for run in self.runs:
            if is_inside_pass(run.path) and "simultaneous_use" in run.row.notes:
                run.blind = run.row.blind = True
        self.close(len(crossing) * self.labels_are_timers() + 1)
        self.labels_outside_pass = None
        self.open_labels(crossing)

    def end_draws(self):
        if self.drawing:
            self.close()
            self.drawing = None

    def plain_command(self, kind, op):
        self.end_draws()
        self.open(kind, command_name(op))
        self.close()

    def pipeline_command(self, command):
        op, pipeline = command.op, command.pipeline
        kind = "dispatch" if op.op == "dispatch" else "draw"
        if self.detail >= PIPELINE:
            if self.drawing is pipeline:
                self.runs[-1].row.launch = (None, None, None)
            else:
                self.end_draws()
                self.open("pipeline", pipeline.name or UNNAMED_COMPUTE).row.launch = launch(op)
                self.drawing = pipeline
        if self.detail == DRAW:
            self.open(kind, command_name(op)).row.launch = launch(op)
        self.count_work(command, "dispatches" if kind == "dispatch" else "draws")
        if self.detail == DRAW:
            self.close()
        if kind == "dispatch":
            self.end_draws()

    def count_work(self, command, column):
        self.frames[-1][column] += 1
        self.something_happens(REQUIRED)
        for run in self.open_runs():
            run.timer.commands[column] += 1
        if command.op.indirect:
            self.allow("indirect")
        if not self.has_statistics:
            return
        if command.in_program_query:
            self.allow("program_query")
        # Lavapipe may be unable to count it without harm to the graphics state.
        is_risky = command.op.indirect and column == "dispatches"
        if is_risky:
            self.allow("driver_quirk")
        for tally in self.tallies():
            tally.statistics.update(statistics(command))
            if not (command.in_program_query or command.in_shared_buffer or is_risky):
                tally.countable.update(statistics(command))
