"""What one run of a command costs: its CPU time and peak memory, or its instructions."""

import ctypes
import os
import re
import subprocess
import tempfile
from typing import NamedTuple

PR_SET_CHILD_SUBREAPER = 36


class Usage(NamedTuple):
    cpu_s: float
    peak_mb: float


def check(command, status, wanted, errors):
    if status not in wanted:
        raise RuntimeError(f"{' '.join(map(str, command))}: status {status}\n{errors}")


def measure(command, statuses=(0,), **popen):
    """Its output is dropped.

    A child's peak starts from its parent's size, which would hide that of a small command. So the
    small `setsid` starts it and ends, and this process adopts it."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        starter = ["setsid", "--fork", "sh", "-c", 'echo $$; exec "$@" >/dev/null', "sh", *command]
        pid = subprocess.check_output(starter, stdin=subprocess.DEVNULL, stderr=errors, **popen)
        _, ending, used = os.wait4(int(pid), 0)
        errors.seek(0)
        check(command, os.waitstatus_to_exitcode(ending), statuses, errors.read())
    return Usage(used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e6)


def least(commands, attempts, **options):
    """Each command's least CPU time and peak. They take turns, so that noise falls on all alike."""
    rounds = [[measure(command, **options) for command in commands] for _ in range(attempts)]
    return [Usage(*map(min, zip(*usages))) for usages in zip(*rounds)]


def instructions(command, statuses=(0,), **popen):
    """Those of its own process, by valgrind."""
    tool = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    run = subprocess.run([*tool, *command], check=False, errors="replace", **streams, **popen)
    check(command, run.returncode, statuses, run.stderr)
    return int(re.findall(r"I +refs: +([\d,]+)", run.stderr)[-1].replace(",", ""))
