"""Writes the seeds of fuzz_capture.c into the folder that is named."""

import sys
import tempfile
from pathlib import Path

from counted import linked, solver, uncounted
from synthetic import Synthetic, label, pipeline, render_pass

FILES = ("capture", "timers", "pipelines", "frames", "trace", "submits", "recent", "host")
COUNT_FILES = ("shaders", "shader_counts")
COMMANDS = 12


def seed(has_frames, **facts):
    capture = Synthetic(**facts)
    for step in range(4):
        blur = pipeline("blur", 1000 if step else 90_000, cs_invocations=64)
        sky = pipeline("sky", None, fs_invocations=9, note="tiler")
        capture.submit(
            label(f"a{step % 2}", blur, cpu_ns=5), render_pass("b", sky, area_pixels=4), blur
        )
        if has_frames:
            capture.end_frame()
    return joined(capture, FILES)


def joined(capture, files):
    with tempfile.TemporaryDirectory() as parent:
        folder = capture.write(Path(parent))
        return b"\f".join((folder / f"{name}.csv").read_bytes() for name in files)


def main():
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    seeds = {
        "frames": seed(True),
        "calls": seed(False),
        "killed": seed(True, state="running", trace_state="trace_limit"),
        "counted": joined(solver(solve=uncounted()), FILES + COUNT_FILES),
        "linked": joined(linked(), FILES + COUNT_FILES),
    }
    for name, files in seeds.items():
        for command in range(COMMANDS):
            (folder / f"{name}-{command}").write_bytes(bytes([command]) + files)


if __name__ == "__main__":
    main()
