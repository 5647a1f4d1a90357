"""Compares a real program's runs with and without the layer."""

import os
import shutil
import unittest
from collections import Counter

from vklap_test import DETAILS, LayerTest, driver
from vklap_test.table import read_table


def installed(name):
    path = shutil.which(name)
    if not path:
        raise unittest.SkipTest(f"{name} is not installed")
    return path


def named_by(variable):
    if not os.environ.get(variable):
        raise unittest.SkipTest(f"{variable} is not set")
    return os.environ[variable]


def zink():
    """The variables that put OpenGL on the Vulkan driver under test."""
    if driver().lavapipe:
        return {"LIBGL_ALWAYS_SOFTWARE": "1", "GALLIUM_DRIVER": "zink"}
    if driver().software:
        raise unittest.SkipTest(f"Zink does not run on {driver().name}")
    return {"MESA_LOADER_DRIVER_OVERRIDE": "zink"}


def zink_presenting():
    """The same, with a swapchain. On lavapipe, Zink otherwise copies each frame to the window."""
    return zink() | {"GALLIUM_DRIVER": None, "MESA_LOADER_DRIVER_OVERRIDE": "zink"}


class ClientTest(LayerTest):
    unvalidated_details = ("pipeline",)

    def run_client(self, command, **options):
        return self.launch(command, status=None, allowed=None, **options)

    def compare(self, command, *, status=0, output=lambda run: run.stdout, **options):
        """Yield (detail, run) for each run with the layer, once it has proved harmless.

        That is at every detail with validation beneath, and at `unvalidated_details` without. Real
        programs raise validation errors of their own, so the sets of errors are compared.
        """
        for validation, details in ((True, DETAILS), (False, self.unvalidated_details)):
            alone = self.run_client(command, layer=False, validation=validation, **options)
            self.assertIn(status, (None, alone.status), f"fails without the layer: {alone}")
            for detail in details:
                settings = {"detail": detail}
                run = self.run_client(command, validation=validation, settings=settings, **options)
                where = f"detail {detail}, validation {validation}: {run}"
                self.assertEqual(run.status, alone.status, where)
                self.assertEqual(output(run), output(alone), where)
                added = [text for name, text in run.validation if name not in alone.validation_ids]
                self.assertEqual(run.validation_ids, alone.validation_ids, f"{added[:3]}\n{where}")
                yield detail, run

    def counted_captures(self, command, **options):
        """The captures of a run that counts inside shaders, once it has proved harmless.

        Validation runs spirv-val on each rewritten module, so a bad one is an added error.
        """
        alone = self.run_client(command, layer=False, validation=True, **options)
        run = self.run_client(command, validation=True, settings={"shaders": "count"}, **options)
        self.assertEqual((run.status, run.stdout), (alone.status, alone.stdout), run)
        added = [text for name, text in run.validation if name not in alone.validation_ids]
        self.assertEqual(added, [])
        counts = [read_table(each.folder / "shader_counts.csv", False)[1] for each in run.captures]
        self.assertTrue(any(counts))
        for capture in run.captures:
            notes = {row.count_note for row in read_table(capture.folder / "shaders.csv", False)[1]}
            self.assertFalse(any(notes), f"some shaders were not counted: {notes}")
        return list(zip(run.captures, counts))

    def check_invocations(self, capture, counts):
        """Each compute shader's first block has run as often as its launches say."""
        counted = {row.pipeline_id: row.executions for row in counts if row.block == 1}
        launched = Counter()
        for timer in capture.find(kind="pipeline"):
            launched[timer.pipeline_id] += timer.cs_invocations
        self.assertEqual(counted, launched)

    def timed_capture(self, run):
        """The run's busiest capture, which must have timed work and have lost none."""
        self.assertTrue(run.captures, f"no capture from {run}")
        capture = max(run.captures, key=lambda capture: capture.number("gpu_busy_ns") or 0)
        self.assertGreater(sum(queue.gpu_total_ns or 0 for queue in capture.queues), 0)
        losses = {"bad_timestamp", "queue_race", "out_of_resources", "unknown_pipeline"}
        self.assertFalse(losses & set(capture.unmeasured), capture.unmeasured)
        return capture
