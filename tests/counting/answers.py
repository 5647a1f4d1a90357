"""Compiles shaders, and reads the answers that their comments give.

A number in a comment after code says how often that line runs, and what one run costs:

    x = x * x + 1.0;                // 8 * 10: flops=2
    for (uint i = 0; i < n; i++)    // 8 * 11; 8 * 10: integer_ops=1
    x += 1.0;                       // 3 in 2: flops=1

The second line has two parts, the test and the step. The third is run by 3 invocations in 2
subgroups. A line with no such comment costs nothing.
"""

import functools
import math
import re
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from vklap_test import SOURCE

sys.path.append(str(SOURCE / "tests" / "occupancy"))
from shaders import new_file, tool

FOLDER = Path(__file__).with_name("glsl")
ANSWER = re.compile(r".// (\d.*)$")


@dataclass
class Line:
    runs: list = field(default_factory=list)  # of each part
    subgroups: int = None  # that ran its busiest part, if that is known
    costs: Counter = field(default_factory=Counter)


@dataclass
class Shader:
    path: str  # of the module, with the ending that the player needs
    file: str  # the base name of its source
    lines: dict  # {number: Line}

    def __str__(self):
        return self.path


def arithmetic(text):
    """A sum of products."""
    return sum(math.prod(map(int, term.split("*"))) for term in text.split("+"))


def read_answer(text):
    line = Line()
    for part in text.split(";"):
        count, _, costs = part.partition(":")
        runs, _, subgroups = count.partition(" in ")
        line.runs.append(arithmetic(runs))
        if subgroups:
            line.subgroups = arithmetic(subgroups)
        for column, each in re.findall(r"(\w+)=(\S+)", costs):
            line.costs[column] += line.runs[-1] * arithmetic(each)
    return line


def compile_glsl(source, *, env="vulkan1.1", flags=("-g",), optimise=False):
    path = new_file(source.suffix[1:])
    tool("glslangValidator", "-V", "--target-env", env, f"-I{FOLDER}", *flags, "-o", path, source)
    if optimise:
        tool("spirv-opt", "-O", path, "-o", path)
    return str(path)


@functools.cache
def shader(name, **options):
    """A file in glsl/, with the options of compile_glsl."""
    source = FOLDER / name
    numbered = enumerate(source.read_text().splitlines(), 1)
    answers = {n: found[1] for n, text in numbered if (found := ANSWER.search(text))}
    lines = {number: read_answer(text) for number, text in answers.items()}
    return Shader(compile_glsl(source, **options), name, lines)


def assembled(name, env="spv1.3"):
    """A file in glsl/ that is written in SPIR-V, such as copy.comp.spvasm."""
    path = new_file(name.split(".")[1])
    tool("spirv-as", "--target-env", env, "-o", path, FOLDER / name)
    return str(path)


def linked(stage, *shaders):
    """One module with the entry points of all."""
    path = new_file(stage)
    tool("spirv-link", "--target-env", "vulkan1.2", "-o", path, *map(str, shaders))
    return path
