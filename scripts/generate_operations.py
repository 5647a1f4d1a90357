#!/usr/bin/env python3
"""Joins operations.list with the grammar of SPIRV-Headers, for the shader rewriter.

generate_operations.py LIST GRAMMAR_FOLDER OUTPUT_FOLDER
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

NOTICE = "/* Made by scripts/generate_operations.py from operations.list. */"
NEWER = re.compile(r"(\w+)=(\d+)(!*)")


@dataclass(frozen=True)
class Operation:
    opcode: int
    names: tuple[str, ...]  # its own, and its class's
    has_type: bool
    has_result: bool


@dataclass(frozen=True)
class Section:
    members: str  # of a struct spirv_operation
    patterns: list[str]


def read_grammar(path: Path, prefix: str) -> Iterator[Operation]:
    for entry in json.loads(path.read_text(encoding="utf-8"))["instructions"]:
        kinds = {operand["kind"] for operand in entry.get("operands", ())}
        names = (prefix + entry["opname"].removeprefix("Op"), f"class.{entry.get('class')}")
        yield Operation(entry["opcode"], names, "IdResultType" in kinds, "IdResult" in kinds)


def read_list(text: str) -> Iterator[Section]:
    for head, body in re.findall(r"^\[(.*)\]\n((?:.+\n)*)", text, re.MULTILINE):
        words = head.split()
        rule, figure, *numbers = words + ["", "flops", "0", "0", "0"][len(words) :]
        members = [f"RULE_{rule.upper()}", f"COST_{figure.upper()}", *numbers]
        yield Section(", ".join(members), [word.partition("=")[0] for word in body.split()])


def rows(operations: Iterable[Operation], sections: list[Section]) -> dict[int, str]:
    """By opcode. Old grammars list an alias as a further operation, and either name may match."""
    found: dict[int, str] = {}
    for operation in operations:
        form = f"{operation.has_type:d}, {operation.has_result:d}"
        for section in sections:
            if any(
                fnmatchcase(name, word) for word in section.patterns for name in operation.names
            ):
                found.setdefault(operation.opcode, f"{{{section.members}, {form}}}")
                break
    return found


def table(name: str, by_opcode: dict[int, str]) -> str:
    lines = "".join(f"    [{opcode}] = {row},\n" for opcode, row in sorted(by_opcode.items()))
    return f"static const struct spirv_operation {name}[] = {{\n{lines}}};\n"


def main() -> None:
    source, grammars, output = map(Path, sys.argv[1:])
    text = re.sub(r"^#.*\n", "", source.read_text(encoding="utf-8"), flags=re.MULTILINE)
    sections = list(read_list(text))
    newer = [
        Operation(int(opcode), (name,), not marks, len(marks) < 2)
        for name, opcode, marks in NEWER.findall(text)
    ]
    core = [*read_grammar(grammars / "spirv.core.grammar.json", ""), *newer]
    glsl = read_grammar(grammars / "extinst.glsl.std.450.grammar.json", "glsl.")
    tables = table("core", rows(core, sections)) + table("glsl", rows(glsl, sections))
    opcodes = "".join(f"#define NewerOp{each.names[0]} {each.opcode}\n" for each in newer)
    (output / "operations.inc").write_text(f"{NOTICE}\n{tables}", encoding="utf-8")
    (output / "newer_opcodes.h").write_text(f"{NOTICE}\n{opcodes}", encoding="utf-8")


if __name__ == "__main__":
    main()
