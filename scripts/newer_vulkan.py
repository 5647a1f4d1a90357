"""Adds the rows of newer_vulkan.list to what a build's vk.xml says.

A row wins over the registry, so that every build of the layer has the same facts and signatures.
The list's own first lines describe its format.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from vulkan_registry import Command, Parameter, Registry

C_TYPES = {
    "u8": "uint8_t",
    "u16": "uint16_t",
    "u32": "uint32_t",
    "u64": "uint64_t",
    "f32": "float",
    "size": "size_t",
    "in": "const void *",
    "out": "void *",
    "pointer": "void *",
}

Row = list[str]


@dataclass
class Facts:
    commands: dict[str, Command]  # by each of their names
    structures: dict[int, str]  # a C type of the right size, by sType
    formats: dict[int, str]


def read_rows(path: Path) -> list[Row]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [row for line in lines if (row := line.partition("#")[0].split())]


def c_structure(members: list[str]) -> str:
    """The compiler lays it out, so its size is right on every architecture."""
    out = "struct { VkBaseInStructure start;"
    for number, member in enumerate(members):
        if member in ("struct{", "union{"):
            out += f" {member}"
        else:
            kind, _, count = member.partition("*")
            out += f" {C_TYPES.get(kind, kind)} m{number}[{count or 1}];"
    return out + " }"


def c_parameter(word: str, position: int) -> Parameter:
    kind, _, name = word.partition(":")
    name = name or f"argument{position}"
    c_type = C_TYPES.get(kind, kind)
    return Parameter(re.sub(r"\* ", "*", f"{c_type} {name}"), c_type, name)


def add_command(commands: dict[str, Command], row: Row) -> None:
    _, name, tasks, result, *words = row
    command = commands.setdefault(name, Command(name, [], "", [], "", ""))
    command.result = C_TYPES.get(result, result)
    command.parameters = [c_parameter(word, position) for position, word in enumerate(words)]
    command.tasks = tasks.strip("-")
    command.pointer_type = f"PFN_newer{name}"


def add_alias(commands: dict[str, Command], alias: str, name: str) -> None:
    if name not in commands:  # a newer release promoted the command, and so renamed it
        command = commands[name] = commands[alias]
        command.aliases.append(command.name)
        command.name = name
    elif alias not in commands:
        commands[alias] = commands[name]
        commands[name].aliases.append(alias)


def merge(registry: Registry, rows: list[Row]) -> Facts:
    facts = Facts(registry.commands(), registry.chain_structures(), registry.formats())
    for row in rows:
        if row[0] == "command":
            add_command(facts.commands, row)
        elif row[0] == "structure":
            facts.structures[int(row[1])] = c_structure(row[3:])
        elif row[0] == "format":
            facts.formats[int(row[1])] = row[2]
    # A promoted command's new name must be there before its other new aliases refer to it.
    aliases = [row[1:] for row in rows if row[0] == "alias"]
    for alias, name in sorted(aliases, key=lambda pair: pair[0] not in facts.commands):
        add_alias(facts.commands, alias, name)
    return facts
