"""What an overlay adds to a frame: ours and MangoHud's, on the stand-in screen of tests/overlay."""

import random
import re
import tempfile
from pathlib import Path

import measure
from stand_in import screen_variables
from vklap_test import Process, program

FRAMES = 180
LABELS = 20  # more than the table has rows for

# Name: whether the layer is on, its settings, and more variables.
CASES = {
    "bare": (False, {}, {}),
    "MangoHud": (False, {}, {"MANGOHUD": 1}),
    "layer": (True, {}, {}),
    "overlay": (True, {"overlay": True}, {}),
}


def figures(name, frames):
    layer, settings, env = CASES[name]
    command = program("overlay_offscreen", "time", frames, LABELS)
    env = env | measure.STEADY | screen_variables() | {"DISPLAY": None}
    with tempfile.TemporaryDirectory(prefix="vklap-bench-") as root:
        run = Process(command, root, layer=layer, settings=settings, env=env).finish(
            measure.TIMEOUT_S
        )
    if run.status != 0:
        raise RuntimeError(str(run))
    found = {key: int(n) for key, n in re.findall(r"^(\w+) (\d+)$", run.stdout + run.stderr, re.M)}
    per_frame = {key: found[key] / found["frames"] for key in ("draws", "host_waits")}
    return per_frame | {"present_ns": found["present_ns"]}


def added(scale, rounds):
    """For each round, what ours and what MangoHud's add to a frame, by figure."""
    if not list(Path("/usr/share/vulkan/implicit_layer.d").glob("MangoHud*")):
        raise measure.Unavailable("MangoHud is not installed")
    for number in range(rounds):
        order = random.Random(number).sample(list(CASES), len(CASES))
        found = {name: figures(name, int(FRAMES * scale)) for name in order}
        yield [
            {key: found[name][key] - found[base][key] for key in found[name]}
            for name, base in (("overlay", "layer"), ("MangoHud", "bare"))
        ]
