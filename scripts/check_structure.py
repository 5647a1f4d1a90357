#!/usr/bin/env python3
"""Checks that includes run one way, that no two headers define the same name, and that core and the
layer reach the system only through core/base/os."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

CORE = [
    "core/base",
    "core/settings",
    "core/format",
    "core/measure",
    "core/shader",
    "core/writer",
    "core/overlay",
]
COMMAND = [
    "cli/support",
    "cli/model/capture",
    "cli/model/view",
    "cli/model/report",
    "cli/model/compare",
    "cli/model/annotation",
    "cli/foreign/import",
    "cli/foreign/export",
    "cli/inputs",
    "cli/jobs",
    "cli/sensors",
    "cli/commands",
    "cli",
]

# In each of these, a folder may include only itself and the folders before it.
ORDERS = [[*CORE, "layer"], [*CORE, *COMMAND]]

INCLUDE = re.compile(r'^#include "((?:core|layer|cli)/[^"]+)"', re.MULTILINE)
SYSTEM = re.compile(
    r"^#include <(dirent|dlfcn|fcntl|malloc|poll|pthread|semaphore|signal|unistd|sys/\w+)\.h>",
    re.MULTILINE,
)
TYPE = re.compile(r"^((?:struct|enum|union) \w+) \{", re.MULTILINE)
FUNCTION = re.compile(r"^(?!typedef|_Static_assert)\w[\w *]*[ *](\w+)\(", re.MULTILINE)


def place(path: str, order: list[str]) -> int | None:
    return next((i for i, folder in enumerate(order) if path.startswith(folder + "/")), None)


def command_of(path: str) -> str | None:
    found = re.match(r"cli/commands/(\w+)/", path)
    return found[1] if found else None


def may_include(path: str, header: str) -> bool:
    if command_of(path) and command_of(header):
        return command_of(path) == command_of(header)
    places = ((place(path, order), place(header, order)) for order in ORDERS)
    return any(own is not None and other is not None and other <= own for own, other in places)


def faults(sources: Mapping[str, str]) -> Iterator[str]:
    """`sources` has the text of each file, by its path from the project's root."""
    definers = defaultdict(list)
    for path, text in sources.items():
        for header in INCLUDE.findall(text):
            if not may_include(path, header):
                yield f"{path} may not include {header}"
        if not path.startswith(("cli/", "core/base/os/")):
            for header in SYSTEM.findall(text):
                yield f"{path} may not include <{header}.h>: use core/base/os"
        if path.endswith(".h"):
            for name in {*TYPE.findall(text), *FUNCTION.findall(text)}:
                definers[name].append(path)
    for name, paths in definers.items():
        if len(paths) > 1:
            yield f"{name} is in both {paths[0]} and {paths[1]}"


def main() -> int:
    root = Path(__file__).resolve().parent.parent
    paths = (path for top in ("core", "layer", "cli") for path in (root / top).rglob("*.[ch]"))
    found = list(faults({str(path.relative_to(root)): path.read_text() for path in sorted(paths)}))
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
