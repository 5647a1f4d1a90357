"""A made-up machine: a sysfs tree, a stand-in NVML, and vklap run on the simulated GPU."""

import contextlib
import os
import signal
import struct
import sys
import time

from vklap_test import BUILD, SOURCE, VKLAP, LayerTest, program
from vklap_test.environment import sanitizer_variables

sys.path += [str(SOURCE / "tests" / suite) for suite in ("report", "sim", "html")]
from simulation import busy, gpu_variables, script_text

FOLDER = BUILD / "tests" / "sensors"
ADDRESS = "0000:2b:00.0"
VENDORS = {"amdgpu": 0x1002, "i915": 0x8086, "xe": 0x8086, "nvidia": 0x10DE, "nouveau": 0x10DE}
PATIENCE_S = 120
FRAME = busy("dispatch blur 1000") + "idle; sleep 50;"
ENDLESS = FRAME * 3000
VALUES = ("clock_mhz", "memory_clock_mhz", "temperature_c", "power_mw", "power_limit_mw")
VALUES += ("busy_pct", "throttle")


def steps(*values):
    """A file that gives each in turn; see scripted_files.c."""
    return "\n".join(map(str, ["steps", *values]))


def gpu_metrics(*bits, version=(1, 3)):
    """Sizes and offsets are those of the kernel's structures, as a compiler lays them out."""
    size, offset = {(1, 3): (120, 112), (2, 2): (128, 120), (2, 4): (168, 120)}.get(
        version, (256, 112)
    )
    table = bytearray(b"\xff" * size)
    struct.pack_into("<HBB", table, 0, size, *version)
    struct.pack_into("<Q", table, offset, sum(1 << bit for bit in bits))
    return bytes(table)


def under(folder, **files):
    return {f"{folder}/{name}": value for name, value in files.items()}


def amdgpu(metrics=None, **changes):
    files = {"freq1_input": 2_482_000_000, "freq2_input": 1_249_000_000, "temp1_input": 61_000}
    files |= {"temp2_input": 78_000, "temp2_crit": 110_000, "power1_average": 212_000_000}
    files |= {"power1_cap": 263_000_000, "name": "amdgpu"}
    own = {"gpu_busy_percent": 97, "gpu_metrics": metrics or gpu_metrics()}
    return own | under("hwmon/hwmon4", **(files | changes))


def nvml(**changes):
    files = {"init": 1, ADDRESS: 1, "graphics": 1980, "sm": 1, "memory": 10_501, "load": 99}
    return files | {"temperature": 71, "power": 301_500, "limit": 320_000, "reasons": 0} | changes


def write_files(folder, files):
    """None is a file that is absent."""
    for name, value in files.items():
        if value is not None:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            text = value if isinstance(value, bytes) else f"{value}\n".encode()
            (folder / name).write_bytes(text)


def values(row):
    return tuple(row[column] if row[column] != "" else None for column in VALUES)


class Machine:
    """It starts at once, so a test can have several that run side by side."""

    def __init__(self, test, driver, files, *options, script=ENDLESS, library=None, **more):
        self.test, self.sysfs = test, test.temporary_folder()
        self.add_device(ADDRESS, driver, files)
        self.add_device("0000:03:00.0", "amdgpu", amdgpu())
        write_files(self.sysfs / "nvml", library or {})
        vendor = more.pop("vendor", None) or VENDORS[driver]
        env = gpu_variables(pci_bus=more.pop("pci_bus", 0x2B), vendor_id=vendor)
        env |= {"VKLAP_SYSFS": self.sysfs, "LD_PRELOAD": FOLDER / "libscripted_files.so"}
        paths = [FOLDER / more.pop("nvml", "new"), os.environ.get("LD_LIBRARY_PATH")]
        env["LD_LIBRARY_PATH"] = ":".join(str(path) for path in paths if path)
        asan = sanitizer_variables(False).get("ASAN_OPTIONS", "")
        env["ASAN_OPTIONS"] = f"{asan}:verify_asan_link_order=0"
        command = [VKLAP, "run", "--sensor-interval", "100ms", "--frame", "submit", *options, "--"]
        command += more.pop("command", program("sim_player", "script"))
        files = {"script": script_text(script)} | more.pop("beside", {})
        self.process = test.start(command, layer=False, env=env, files=files, **more)
        test.addCleanup(self.end_samplers)

    def add_device(self, address, driver, files):
        folder = self.sysfs / "bus" / "pci" / "devices" / address
        if driver:
            write_files(folder, {"power/runtime_status": "active", "power_state": "D0"} | files)
            (folder / "driver").symlink_to(f"../../drivers/{driver}")

    def log(self):
        """The process id, process name and path of each opening in the tree."""
        path = self.sysfs / "opened"
        lines = path.read_text().split("\n")[:-1] if path.exists() else []
        return [line.split(" ", 2) for line in lines]

    def openings(self, name):
        return sum(path.endswith(name) for _, _, path in self.log())

    def samplers(self):
        """Those that are still running."""
        found = set()
        for pid in {pid for pid, _, _ in self.log()}:
            with contextlib.suppress(OSError), open(f"/proc/{pid}/environ", "rb") as variables:
                if bytes(self.sysfs) in variables.read():
                    found.add(int(pid))
        return found

    def end_samplers(self):
        for pid in self.samplers():
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            self.test.assertLess(time.monotonic(), deadline, self.process.read("stderr"))
            time.sleep(0.02)

    def lines(self, name):
        """How many rows that file has in each capture."""
        files = sorted(self.process.output.glob(f"*/{name}"))
        return [file.read_bytes().count(b"\n") - 1 for file in files]

    def wait_for_rows(self, count, name="sensors.csv"):
        self.wait_until(lambda: max(self.lines(name), default=0) >= count)

    def finish(self, status=0):
        run = self.test.finish(self.process, status=status, timeout_s=PATIENCE_S)
        self.test.assertLessEqual({name for _, name, _ in self.log()}, {"vklap-sensors"})
        self.test.assertFalse([path for _, _, path in self.log() if "0000:03" in path])
        return run

    def end(self, number=signal.SIGTERM):
        self.process.popen.send_signal(number)
        return self.finish(status=-number)

    def rows(self, count):
        """The first rows of sensors.csv. The run then ends."""
        self.wait_for_rows(count)
        self.process.popen.terminate()
        self.wait_until(lambda: not self.samplers())
        self.capture = self.finish(status=-signal.SIGTERM).capture
        return self.capture.table("sensors")[:count]


class MachineTest(LayerTest):
    def assert_no_file(self, run):
        self.assertEqual(list(run.capture.folder.glob("sensors*")), [])
        self.assertEqual(run.stderr.count("\n"), 1, "only the line that names the capture")
