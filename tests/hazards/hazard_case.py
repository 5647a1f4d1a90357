"""Runs a scenario in several ways, and compares its timers with the known answers."""

import os
import re
import unittest
from pathlib import Path
from typing import NamedTuple, Optional

from vklap_test import BUILD, LayerTest, driver, program
from vklap_test.environment import SYSTEM_DATA, clean_environment
from vklap_test.validation import LAYER as VALIDATION

WORKGROUP_SIZE = 64
CHECKSUM = "vkCmdCopyImageToBuffer"

# With these, `statistics = on` has no query for a dispatch that the default counts from its launch.
NO_QUERY = {"program_query", "simultaneous_use", "no_statistics"}


def radv_null_device():
    """The variables for a device that compiles for an AMD chip, and runs nothing."""
    manifest = Path(f"/usr/share/vulkan/icd.d/radeon_icd.{os.uname().machine}.json")
    if not manifest.exists():
        raise unittest.SkipTest("RADV is not installed")
    return {
        "VK_DRIVER_FILES": manifest,
        "NODEVICE_SELECT": "1",
        "RADV_FORCE_FAMILY": "navi21",
        "MESA_SHADER_CACHE_DISABLE": "true",
        "ASAN_OPTIONS": "detect_leaks=0",
    }


class Timer(NamedTuple):
    """What a row of timers.csv must hold. None is a blank."""

    count: int
    triangles: Optional[int] = None
    workgroups: Optional[int] = None
    note: str = ""
    untimed: int = 0

    @classmethod
    def of(cls, row):
        triangles = None if row.ia_vertices is None else row.ia_vertices / 3
        workgroups = None if row.cs_invocations is None else row.cs_invocations / WORKGROUP_SIZE
        return cls(row.count, triangles, workgroups, row.note, row.count - row.timed_count)

    def on_this_driver(self):
        if driver().statistics:
            return self
        notes = set(self.note.split()) - {"no_statistics", "program_query"}
        return self._replace(triangles=None, workgroups=None, note=" ".join(sorted(notes)))


def timers(capture):
    """{route: Timer}, in which a dynamic pass on the canvas is "pass" too."""
    return {
        re.sub(r"pass 64x64 \w+", "pass", row.route): Timer.of(row).on_this_driver()
        for row in capture.timers
        if row.parent and row.name != CHECKSUM
    }


class HazardTest(LayerTest):
    def check(self, command, expected, *, validation=True, false_alarms=(), **options):
        """Run "PROGRAM SCENARIO WORDS", and return its captures at the default settings.

        Those, with and without validation beneath, must have the expected timers. With the most
        and with few cuts, the output must again be the same and the totals must agree.
        """
        name, *words = command.split()
        command = program(f"hazard_{name}", *words)
        self.alone = self.launch(command, layer=False, **options)
        expected = {route: timer.on_this_driver() for route, timer in expected.items()}

        captures = [self.harmless(command, **options)]
        if validation:
            captures.append(self.harmless(command, false_alarms, validation=True, **options))
        for capture in captures:
            self.assertEqual(timers(capture), expected)

        for settings in (
            {"detail": "draw", "isolate": True, "statistics": "on"},
            {"detail": "pass"},
        ):
            capture = self.harmless(
                command, false_alarms, validation=validation, settings=settings, **options
            )
            for column in ("count", "timed_count", "draws", "dispatches", "ia_vertices"):
                self.assertEqual(capture.queue[column], captures[0].queue[column], settings)
            if "statistics" not in settings or not NO_QUERY & set(capture.queue.notes):
                self.assertEqual(capture.queue.cs_invocations, captures[0].queue.cs_invocations)
        return captures

    def harmless(self, command, false_alarms=(), **options):
        """Validation may raise `false_alarms`, if it does so without the layer too."""
        run = self.launch(command, status=None, timeout_s=120, allowed=false_alarms, **options)
        if run.validation:
            alone = self.launch(command, layer=False, allowed=false_alarms, **options)
            self.assertEqual(run.validation_ids, alone.validation_ids)
        self.assertEqual((run.status, run.stdout), (0, self.alone.stdout), f"{options}: {run}")
        return run.capture


class StandInTest(HazardTest):
    """Every run has the layer in stand_in.c, beneath ours."""

    beneath_validation = False

    def start(self, command, env=None, **options):
        system = ":".join(f"{data}/vulkan/explicit_layer.d" for data in SYSTEM_DATA.split(":"))
        layers = {"VK_LAYER_TEST_stand_in": str(BUILD / "tests" / "hazards" / "stand_in")}
        if options.get("validation"):
            layers[VALIDATION] = clean_environment("").get("VK_LAYER_PATH", system)
        # Some loaders order layers as they are named, and others as they are found.
        names = list(reversed(layers) if self.beneath_validation else layers)
        paths = [layers[name] for name in names]
        variables = {"VK_INSTANCE_LAYERS": ":".join(names), "VK_LAYER_PATH": ":".join(paths)}
        return super().start(command, env=variables | (env or {}), **options)
