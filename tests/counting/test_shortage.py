"""Each allocation of the layer's fails in turn while it counts. The program must not notice."""

import itertools
import sys

from answers import shader
from counting_case import CountingTest
from vklap_test import SOURCE, program

sys.path.append(str(SOURCE / "tests" / "sim"))
import simulation


class Shortage(CountingTest):
    def fail_each(self, device, *steps):
        """Yields the capture of each run that has one."""
        command = program("shader_player", device, *steps)
        plain = self.launch(command, layer=False)
        env = simulation.SimulationTest.short_layer_variables(self) | {"SIM_LOG": "failed"}
        settings = {"shaders": "count", "detail": "submit", "occupancy": "off"}
        for number in itertools.count(1):
            env["SIM_FAIL_HOST"] = f"program:{number}"
            run = self.launch(command, settings=settings, env=env, files={"failed": ""})
            self.assertEqual(run.stdout, plain.stdout, number)
            if not (run.folder / "failed").read_text():
                return
            yield from run.captures

    def test_counts_are_exact_or_have_a_note(self):
        kernel, notes = shader("count.comp"), set()
        for capture in self.fail_each("", f"make a {kernel}", "run a size=2 n=10"):
            for stage in capture.table("shaders"):
                notes.add(stage.count_note)
                if not stage.count_note and "shader_counts.csv" not in capture.facts["stale_files"]:
                    self.check_lines(capture.table("shader_counts"), kernel, 2)
        self.assertLessEqual({"", "no_room"}, notes)
