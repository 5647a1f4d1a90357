"""Scripts for the simulated GPU, and what the overlay drew there."""

import struct
import sys
from collections import defaultdict

from pixels import glyphs
from vklap_test import SOURCE

sys.path.append(str(SOURCE / "tests" / "sim"))

from simulation import MS, SimulationTest, busy  # noqa: E402

WINDOWS = "device extensions=VK_KHR_swapchain;"
PRESENT = "present 0 size=800;"


def frame(shadows_ms=6, lighting_ms=3, sleep_ms=20):
    """It lasts for the sleep, within which its work is done."""
    work = f"label shadows; dispatch a {shadows_ms * MS}; end_label;"
    work += f"label lighting; dispatch b {lighting_ms * MS}; dispatch c {MS}; end_label"
    return f"{busy(work)} sleep {sleep_ms}; {PRESENT}"


def steady(*cycle):
    """More than the 128 frames that the panel is about, and then a frame that shows them."""
    return WINDOWS + "".join(cycle) * (160 // len(cycle))


class Drawing:
    """The shapes of the last draw, as core/overlay/picture.h has them."""

    def __init__(self, run):
        cells, self.quads = defaultdict(dict), []
        for shape in struct.iter_unpack("<8fI64s", (run.folder / "instances.bin").read_bytes()):
            corners, colour, bits = list(zip(shape[0:8:2], shape[1:8:2])), *shape[8:]
            if bits == b"\xff" * 64:
                self.quads.append((colour, corners))
            else:
                ink = f"{int.from_bytes(bits, 'little'):0128b}"[::-1]
                cells[corners[0][1]][int(corners[0][0]) // 8] = glyphs(16).get(ink, "□")
        rows = (cells[y] for y in sorted(cells))
        lines = ("".join(row.get(x, " ") for x in range(max(row) + 1)) for row in rows)
        self.lines = [" ".join(line.split()) for line in lines]
        self.title_y = {line: y for line, y in zip(self.lines, sorted(cells))}

    def areas(self, colour, below_px):
        """Of that colour's shapes, in pixels."""
        found = []
        for a, b, c, d in (corners for each, corners in self.quads if each == colour):
            ring = [a, b, d, c, a]
            if min(y for _, y in ring) >= below_px:
                found.append(
                    abs(sum(p[0] * q[1] - q[0] * p[1] for p, q in zip(ring, ring[1:]))) / 2
                )
        return found


class OverlayTest(SimulationTest):
    def show(self, script, gpu=None, report="", faults=(), **settings):
        env = {"VKLAP_CONFIG": self.temporary_folder() / "vklap.ini"}
        env["VKLAP_CONFIG"].write_text(f"[report]\n{report}\n")
        settings = {"overlay": True} | settings
        self.last = self.play(script, gpu, env=env, settings=settings, faults=faults)
        return Drawing(self.last) if (self.last.folder / "instances.bin").exists() else None

    def complaints(self):
        return [line for line in self.last.stderr.splitlines() if "overlay" in line]
