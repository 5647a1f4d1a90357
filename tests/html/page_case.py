"""What the tests of the page share."""

import json
import re
import sys

from vklap_test import SOURCE

sys.path += [str(SOURCE / "tests" / suite) for suite in ("report", "sim", "occupancy")]
from command import MS, US, CommandTest, game
from drivers import RTX_4090, nvidia
from occupancy_case import kernel
from simulation import SimulationTest, busy, gpu_variables

__all__ = ["MS", "RTX_4090", "US", "PageTest", "busy", "game", "gpu_variables", "kernel", "nvidia"]

DATA = '(?<=id="{}">).*?(?=</script>)'


def data(path, name="page"):
    return json.loads(re.search(DATA.format(name), path.read_text(), re.S)[0])


class PageTest(SimulationTest, CommandTest):
    def write_page(self, *arguments):
        self.messages = self.vklap("html", *arguments, "-o", "page.html").stderr
        return self.root / "page.html"
