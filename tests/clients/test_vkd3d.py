"""vkd3d-gears: Direct3D 12 on Vulkan, with thousands of submits a second, ended by a signal."""

import signal
import time

from client import ClientTest, installed
from vklap_test.table import read_table

RUN_S = 3
GEARS = 3


def has_frames(process):
    files = process.output.glob("*/capture.csv")
    facts = [row for file in files for row in read_table(file)[1]]
    return any(row.key == "frames" and row.value != "0" for row in facts)


class Gears(ClientTest):
    def run_client(self, command, layer=True, **options):
        process = self.start(command, layer=layer, **options)
        time.sleep(RUN_S)
        deadline = time.monotonic() + 60
        while layer and not has_frames(process) and time.monotonic() < deadline:
            time.sleep(0.1)
        process.popen.terminate()
        return self.finish(process, status=None, allowed=None)

    def test_unharmed_at_every_detail(self):
        command = [installed("vkd3d-gears")]
        for detail, run in self.compare(command, status=-signal.SIGTERM, env=self.display()):
            capture = self.timed_capture(run)
            self.assertEqual(capture.facts["state"], "running")
            self.assertEqual(capture.facts["frame_source"], "present")
            if detail != "submit":
                # Each gear is drawn in two parts: flat and smooth.
                self.assertEqual({row.draws for row in capture.frames}, {2 * GEARS})

    def test_counted(self):
        *_, (capture, counts) = self.counted_captures(
            [installed("vkd3d-gears")], env=self.display()
        )
        # One pipeline is flat, and one smooth.
        entries = {(row.pipeline_id, row.stage) for row in counts if row.executions}
        self.assertEqual(sorted(stage for _, stage in entries), ["frag", "frag", "vert", "vert"])
