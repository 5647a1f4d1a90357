"""Runs shader_player with counting on, and compares its captures with the known answers."""

import functools
import sys
import tempfile
from collections import Counter, defaultdict

from answers import shader
from vklap_test import SOURCE, LayerTest, Process, driver, program

sys.path.append(str(SOURCE / "tests" / "hazards"))
from hazard_case import StandInTest

COSTS = (
    "flops",
    "integer_ops",
    "special_ops",
    "buffer_read_bytes",
    "buffer_write_bytes",
    "shared_access_bytes",
    "image_reads",
    "image_writes",
    "atomics",
    "barriers",
)
# In the order of VkShaderStageFlagBits.
STAGES = ("vert", "tesc", "tese", "geom", "frag", "comp", "task", "mesh")
STAGES += ("rgen", "rahit", "rchit", "rmiss", "rint", "rcall")
BUILDS = {"g": ("-g",), "gVS": ("-gVS",), "bare": (), "optimised": ("-g",)}
# Older validation asks a library for the state of parts that it lacks, with or without the layer.
LIBRARY_MISREADINGS = [f"VUID-VkGraphicsPipelineCreateInfo-renderPass-0605{n}" for n in (3, 4)]


@functools.cache
def subgroups():
    """The driver's subgroup size, and the stages that have subgroup operations."""
    with tempfile.TemporaryDirectory(prefix="vklap-test-") as root:
        command = program("shader_player", "vulkan=1.1", "subgroups")
        size, mask = map(int, Process(command, root, layer=False).finish().stdout.split()[:2])
    return size, {stage for bit, stage in enumerate(STAGES) if mask >> bit & 1}


def subgroups_are_known():
    """Lavapipe packs invocations in order, and brings them together again after each branch."""
    return driver().lavapipe and subgroups()[0] == 8


def costs_of(rows):
    """{column: total}, without the zeros."""
    return dict(+Counter({column: sum(row[column] or 0 for row in rows) for column in COSTS}))


class Counts:
    """The rows of shaders.csv and shader_counts.csv, checked for what must always hold."""

    def __init__(self, capture):
        self.capture = capture
        self.names = {row.pipeline_id: row.name for row in capture.pipelines}
        self.shaders = [row for row in capture.table("shaders") if row.kind == "spirv"]
        rows = capture.table("shader_counts")
        assert capture.number("shader_counts_rows") == len(rows), "capture.csv miscounts the rows"
        self.tables = defaultdict(list)
        for row in rows:
            self.tables[row.pipeline_id, row.shader].append(row)
        for row in self.shaders:
            assert bool(row.count_note) == (row.counted_in == "") == (row.counted_as == ""), row
        places = {(row.counted_in, row.counted_as, row.stage) for row in self.shaders}
        for table in self.tables.values():
            assert {(row.pipeline_id, row.shader, row.stage) for row in table} <= places, table[0]
            self.check_blocks(table)

    @staticmethod
    def check_blocks(rows):
        blocks = {(row.block, row.executions, row.lanes) for row in rows}
        numbers = sorted(number for number, _, _ in blocks)
        assert numbers == list(range(1, len(blocks) + 1)), f"blocks differ or are missing: {blocks}"
        assert len({(row.block, row.file_id, row.line) for row in rows}) == len(rows), rows
        size, stages = subgroups()
        for row in rows:
            assert row.executions or not costs_of([row]), row
            assert {row.loop, row.outer_loop} <= {"", *numbers}, row
            if row.stage not in stages:
                assert row.lanes == "", f"the stage has no subgroup operations: {row}"
            elif subgroups_are_known():
                assert row.executions <= row.lanes <= row.executions * size, row
                assert row.lanes % size == 0, row

    def stage(self, name, stage=None):
        """The row of shaders.csv for the only such stage of the pipeline with that name."""
        found = [
            row
            for row in self.shaders
            if self.names[row.pipeline_id] == name and stage in (None, row.stage)
        ]
        assert len(found) == 1, f"{name} {stage} among {self.names}: {found}"
        return found[0]

    def rows(self, name, stage=None):
        """That stage's rows of shader_counts.csv."""
        row = self.stage(name, stage)
        assert not row.count_note, f"{name} is not counted: {row}"
        return self.tables.get((row.counted_in, row.counted_as), [])

    def invocations(self, name, stage=None):
        return next((row.executions for row in self.rows(name, stage) if row.block == 1), 0)

    def costs(self, name, stage=None):
        return costs_of(self.rows(name, stage))


class CountingTest(LayerTest):
    def play(self, device, *steps, state="whole", settings=None, **options):
        """Counts with and without validation beneath. The output is that of a plain run."""
        command = program("shader_player", device, *steps)
        settings = {"shaders": "count"} | (settings or {})
        allowed = LIBRARY_MISREADINGS if "libraries" in device else ()
        captures = self.profile(command, settings=settings, allowed=allowed, **options)
        for capture in captures:
            self.assertEqual(capture.facts["counts_state"], state)
        return [Counts(capture) for capture in captures]

    def check_lines(self, rows, code, times=1):
        """Each line has `times` the runs and costs that the shader's answers give."""
        by_line = defaultdict(list)
        for row in rows:
            by_line[row.line if row.file == code.file else None].append(row)
        found = {number: costs for number in by_line if (costs := costs_of(by_line[number]))}
        expected = {
            number: {column: total * times for column, total in (+line.costs).items()}
            for number, line in code.lines.items()
            if +line.costs
        }
        self.assertEqual(found, expected, f"costs by line of {code.file}")
        for number, line in code.lines.items():
            where = f"{code.file}:{number}: {by_line[number]}"
            executions = {row.executions for row in by_line[number]}
            self.assertLessEqual({runs * times for runs in line.runs}, executions, where)
            self.assertEqual(max(executions), max(line.runs) * times, where)
            if line.subgroups is not None and subgroups_are_known():
                lanes = max(row.lanes for row in by_line[number])
                self.assertEqual(lanes, line.subgroups * subgroups()[0] * times, where)

    def check_totals(self, rows, code, times=1):
        """The same for the sums over all lines."""
        expected = sum((line.costs for line in code.lines.values()), Counter())
        found = costs_of(rows)
        self.assertEqual(
            {column: found.get(column, 0) for column in COSTS},
            {column: expected[column] * times for column in COSTS},
            f"costs of {code.file}",
        )

    def check_builds(self, device, name, invocations, *, size, macros=(), builds=BUILDS, **options):
        """A compute or fragment shader gives its answers, however it is compiled."""
        stage, shaders, steps = name.split(".")[1], {}, []
        vertex = shader("cover.vert") if stage == "frag" else ""
        for build in builds:
            flags = (*BUILDS[build], *(f"-D{macro}" for macro in macros))
            shaders[build] = shader(name, flags=flags, optimise=build == "optimised", **options)
            steps += [f"make {build} {vertex} {shaders[build]}", f"run {build} size={size} n=10"]
        for counts in self.play(device, *steps):
            for build, code in shaders.items():
                rows = counts.rows(build, stage)
                self.assertEqual(counts.invocations(build, stage), invocations, build)
                if build == "bare":
                    self.check_totals(rows, code)
                    self.assertFalse(any(row.file_id or row.file or row.line for row in rows))
                elif build == "optimised":
                    self.check_totals(rows, code)
                else:
                    self.check_lines(rows, code)


class LesserDeviceTest(CountingTest, StandInTest):
    """STAND_IN_DEVICE says what the device lacks, to validation as well."""

    beneath_validation = True
