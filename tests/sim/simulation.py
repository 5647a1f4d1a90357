"""Run a script (see player/) on the simulated GPU (see driver/config.h)."""

import json
import re
from collections import Counter

from vklap_test import BUILD, SANITIZE, LayerTest, program
from vklap_test.environment import SUPPRESSIONS

FOLDER = BUILD / "tests" / "sim"
PASS = "pass 8x8"  # the name of the player's dynamic passes
MS = 1_000_000

# VkDriverId
TILERS = {
    "Imagination": 7,
    "Qualcomm": 8,
    "ARM": 9,
    "MoltenVK": 14,
    "Turnip": 18,
    "V3DV": 19,
    "PanVK": 20,
    "Mesa Imagination": 25,
    "Honeykrisp": 26,
}
UNCALIBRATED = "VK_EXT_calibrated_timestamps,VK_KHR_calibrated_timestamps"


def script_text(script):
    """Lines end at semicolons too. The device is opened and closed unless the script does so."""
    lines = [line.strip() for line in re.split(r"[;\n]", script) if line.strip()]
    if not lines or lines[0].split()[0] != "device":
        lines.insert(0, "device")
    if lines[-1] not in ("close", "exit"):
        lines += ["idle", "close"]
    return "\n".join(lines) + "\n"


def gpu_variables(**gpu):
    """The environment in which any program runs on the simulated GPU and logs to ./sim.log."""
    return {
        "VK_DRIVER_FILES": FOLDER / "sim_driver.json",
        "SIM_GPU": " ".join(f"{key}={value}" for key, value in gpu.items()),
        "SIM_LOG": "sim.log",
        "NODEVICE_SELECT": "1",
        "LSAN_OPTIONS": f"suppressions='{SUPPRESSIONS}/leak.txt':print_suppressions=0",
    }


def logged(run, kind):
    """The rest of each line of the driver's log that starts with that word."""
    lines = (run.folder / "sim.log").read_text().splitlines()
    return [rest for word, _, rest in (line.partition(" ") for line in lines) if word == kind]


def stream(run, queue="0.0"):
    """The commands that a queue ran, with + before a layer's. Needs log_stream=1."""
    return [line.split()[1] for line in logged(run, "run") if line.startswith(queue)]


def drains(run):
    """How often each cause drained the GPU, with + before a layer's. See driver/drains.h."""
    return Counter(line.split()[1] for line in logged(run, "drain"))


def busy(commands, name="work", submit=""):
    """A script that records those commands in a command buffer and submits it."""
    return f"begin {name}; {commands}; end; submit {name} {submit};"


class SimulationTest(LayerTest):
    # On scripted time the layer's thread and the program's take turns, which would hide races.
    scripted_time = "thread" not in SANITIZE

    def short_layer_variables(self):
        """Installs the layer whose allocations fail (see shortage/) in place of the real one."""
        place = "vulkan/implicit_layer.d/VkLayer_vklap.json"
        manifest = json.loads((BUILD / "share" / place).read_text())
        manifest["layer"]["library_path"] = str(FOLDER / "libsim_short_layer.so")
        share = self.temporary_folder()
        (share / place).parent.mkdir(parents=True)
        (share / place).write_text(json.dumps(manifest))
        return {"XDG_DATA_DIRS": share}

    def start_script(self, script, gpu=None, env=None, **options):
        if options.get("validation"):  # which has leaks of its own
            env = {"LSAN_OPTIONS": "detect_leaks=0"} | (env or {})
        return self.start(
            program("sim_player", "script"),
            files={"script": script_text(script)},
            env=gpu_variables(**(gpu or {})) | (env or {}),
            **options,
        )

    def play(self, script, gpu=None, *, output="", faults=(), allowed=(), **options):
        """One run, which must print `output` (None takes any) and break just those rules."""
        if self.scripted_time:
            options["env"] = {"SIM_SCRIPTED_TIME": 1} | (options.get("env") or {})
        run = self.finish(self.start_script(script, gpu, **options), allowed=allowed, timeout_s=120)
        broken = {fault.split()[0] for fault in logged(run, "fault")}
        self.assertEqual(broken, set(faults), run.stderr[:2000])
        if output is not None:
            self.assertEqual(run.stdout, output)
        if options.get("validation"):
            self.assertTrue(run.validation_active)
        return run

    def measure(self, script, gpu=None, *, output="", validate=True, **settings):
        """The capture of a run with the layer. With `validate`, another run has validation too."""
        if validate:
            self.play(script, gpu, output=output, settings=settings, validation=True)
        return self.play(script, gpu, output=output, settings=settings).capture

    def assert_times(self, capture, expected):
        """`expected` is {route: gpu_total_ns} for every timer below a queue."""
        self.assertEqual(capture.column("gpu_total_ns"), expected)

    def assert_blank(self, capture, timer, note, column="gpu_total_ns"):
        """The cell is blank, and the timer, its ancestors and capture.csv all say why."""
        self.assertIsNone(timer[column], f"{timer.path}: {column}")
        self.assertIn(note, capture.unmeasured)
        while timer:
            self.assertIn(note, timer.notes, timer.path)
            timer = timer.parent
