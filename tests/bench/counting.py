"""What counting inside shaders costs real programs, and how fast their shaders are rewritten."""

import os
import subprocess
import tempfile
from pathlib import Path

import measure
from vklap_test import Process, driver, program

PICTURES = 30
TOKENS = 32
REWRITES = 20
FILTERS = "hwupload,gblur_vulkan,hflip_vulkan,scale_vulkan=160:120,hwdownload"


def ffmpeg(root, scale):
    """Of the software drivers, Debian's ffmpeg runs only on Mesa 22."""
    if driver().mesa == 22 or not driver().software:
        path = measure.installed("ffmpeg")
    elif not (path := os.environ.get("VKLAP_TEST_FFMPEG")):
        raise measure.Unavailable("VKLAP_TEST_FFMPEG does not name an ffmpeg 8.1")
    return [
        *(path, "-v", "error", "-nostdin", "-init_hw_device", "vulkan", "-f", "lavfi"),
        *("-i", "testsrc2=s=320x240", "-frames:v", int(PICTURES * scale)),
        *("-vf", f"format=yuv420p,{FILTERS},format=yuv420p", "-f", "null", "-"),
    ], {}


def llama(root, scale):
    with measure.llama(measure.Case("llama.cpp", int(TOKENS * scale) // 2, None), root) as found:
        return found


PROGRAMS = {"ffmpeg": ffmpeg, "llama.cpp": llama}


def profile(name, root, scale, shaders):
    command, env = PROGRAMS[name](root, scale)
    run = Process(command, root, settings={"shaders": shaders}, env=env).finish(measure.TIMEOUT_S)
    if run.status != 0 or not run.captures:
        raise RuntimeError(str(run))
    return max(run.captures, key=lambda capture: capture.number("gpu_busy_ns") or 0)


def warm_gpu_ns(name, scale, shaders):
    """The pipelines' summed GPU time, without each one's first call, in which lavapipe compiles."""
    with tempfile.TemporaryDirectory() as root:
        timers = profile(name, Path(root), scale, shaders).find(kind="pipeline")
    return sum(timer.gpu_total_ns - timer.gpu_first_ns for timer in timers)


def slowdowns(name, scale, rounds):
    return [
        warm_gpu_ns(name, scale, "count") / warm_gpu_ns(name, scale, "off") for _ in range(rounds)
    ]


def rewriting_mb_per_s(name, scale, rounds):
    with tempfile.TemporaryDirectory() as root:
        modules = sorted(profile(name, Path(root), scale, "save").folder.glob("shaders/*.spv"))
        command = [*program("bench_rewrite", str(REWRITES)), *modules]
        answers = [subprocess.check_output(command).split() for _ in range(rounds)]
    return [1000 * int(read_bytes) / int(cpu_ns) for read_bytes, cpu_ns in answers]
