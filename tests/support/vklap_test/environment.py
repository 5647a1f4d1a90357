"""A clean environment for a program under test.

The driver is the one that VK_DRIVER_FILES names, or the loader's choice. VKLAP_TEST_STACK names a
prefix whose loader, validation layer and lavapipe replace the system's.
"""

import os
from pathlib import Path

from .build import BUILD, FACTS, SANITIZE

STACK = os.environ.get("VKLAP_TEST_STACK")
SUPPRESSIONS = Path(__file__).resolve().parents[1] / "suppressions"
SYSTEM_DATA = "/usr/local/share:/usr/share"

# What chooses and tunes the driver and the display.
KEPT_NAMES = {"PATH", "LD_LIBRARY_PATH", "DISPLAY", "XAUTHORITY", "DRI_PRIME", "NODEVICE_SELECT"}
KEPT_NAMES |= {"VK_DRIVER_FILES", "VK_ICD_FILENAMES", "VK_LAYER_PATH", "VK_ADD_LAYER_PATH"}
KEPT_PREFIXES = ("LP_", "MESA_", "RADV_", "ANV_", "__NV_", "__VK_", "__GL_")


def clean_environment(home):
    env = {k: v for k, v in os.environ.items() if k in KEPT_NAMES or k.startswith(KEPT_PREFIXES)}
    env.update(HOME=str(home), XDG_RUNTIME_DIR=str(home), LC_ALL="C.UTF-8")
    env["XDG_DATA_DIRS"] = os.environ.get("XDG_DATA_DIRS") or SYSTEM_DATA
    env.setdefault("MESA_SHADER_CACHE_DIR", str(BUILD / "tests" / "shader-cache"))
    if STACK:
        vulkan = Path(STACK, "share", "vulkan")
        env["LD_LIBRARY_PATH"] = str(Path(STACK, "lib"))
        env["VK_LAYER_PATH"] = str(vulkan / "explicit_layer.d")
        env.setdefault("VK_DRIVER_FILES", ":".join(map(str, vulkan.glob("icd.d/lvp_*.json"))))
    return env


def setting_variables(settings):
    words = {True: "on", False: "off"}
    return {
        f"VKLAP_{key.upper()}": words[value] if isinstance(value, bool) else str(value)
        for key, value in settings.items()
    }


def sanitizer_variables(foreign):
    """A foreign program needs the runtime preloaded, and its leaks are not ours to judge."""
    if not SANITIZE:
        return {}
    # Naming the frames of the drivers' suppressed leaks would double the time of each program.
    own = f"detect_leaks=1:symbolize={os.environ.get('VKLAP_TEST_SYMBOLS', '0')}"
    env = {
        "ASAN_OPTIONS": "detect_leaks=0:alloc_dealloc_mismatch=0" if foreign else own,
        "LSAN_OPTIONS": f"suppressions='{SUPPRESSIONS}/leak.txt':print_suppressions=0",
        "UBSAN_OPTIONS": "print_stacktrace=1",
        "TSAN_OPTIONS": f"suppressions='{SUPPRESSIONS}/thread.txt':ignore_noninstrumented_modules=1"
        ":die_after_fork=0",
    }
    if foreign and FACTS["sanitizer_runtime"]:
        # A C program that loads C++ later would leave the runtime with no __cxa_throw to wrap.
        env["LD_PRELOAD"] = f"{FACTS['sanitizer_runtime']} libstdc++.so.6"
    return env
