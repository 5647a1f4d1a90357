"""Rewrites newer_vulkan.list with what a new vk.xml has and the oldest supported one lacks.

Usage: update_newer_vulkan.py OLDEST_VK_XML NEW_VK_XML LIST

It keeps the list's comments, and the rows about things that the new vk.xml does not have either.
"""

import itertools
import math
import re
import sys
from pathlib import Path

from newer_vulkan import Row, read_rows
from vulkan_registry import Command, Parameter, Registry, read_parameters, text

SCALARS = {
    "char": "u8",
    "int": "u32",
    "float": "f32",
    "size_t": "size",
    **{f"{sign}int{bits}_t": f"u{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)},
}


def layout(registry: Registry, name: str) -> list[str]:
    """The words for a value of that type. One that is not foreseen here raises an error."""
    if name in SCALARS:
        return [SCALARS[name]]
    if name.startswith("StdVideo"):  # of these, only enumerations are ever held by value
        return ["u32"]
    element = registry.types[name]
    category = element.get("category")
    if "alias" in element.attrib:
        return layout(registry, element.attrib["alias"])
    if category in ("struct", "union"):
        return [f"{category}{{", *members(registry, read_parameters(element, "member")), "}"]
    if category == "enum":
        is_wide = registry.root.find(f"enums[@name='{name}'][@bitwidth='64']") is not None
        return ["u64" if is_wide else "u32"]
    if category == "funcpointer" or text(element, "type") == "VK_DEFINE_HANDLE":
        return ["pointer"]
    return ["u64"] if category == "handle" else layout(registry, text(element, "type"))


def members(registry: Registry, fields: list[Parameter]) -> list[str]:
    words = []
    for field in fields:
        if ":" in field.declaration:
            raise ValueError(f"{field.name} is a bit field")
        *start, last = ["pointer"] if "*" in field.declaration else layout(registry, field.type)
        count = math.prod(
            int(bound) if bound.isdigit() else registry.values["API Constants"][bound]
            for bound in re.findall(r"\[(\w+)\]", field.declaration)
        )
        words += [*start, last if count == 1 else f"{last}*{count}"]
    return words


def structure_row(registry: Registry, value: int, name: str) -> Row:
    words = members(registry, read_parameters(registry.types[name], "member")[2:])
    if "union{" not in words:  # in a union, equal members are not an array
        runs = [(word, len(list(run))) for word, run in itertools.groupby(words)]
        words = []
        for word, length in runs:
            words += [f"{word}*{length}"] if length > 1 and word.isalnum() else [word] * length
    return ["structure", str(value), name.removeprefix("Vk"), *words]


def parameter_word(registry: Registry, parameter: Parameter) -> str:
    if re.search(r"[*\[]", parameter.declaration):
        return "in" if parameter.declaration.startswith("const") else "out"
    (kind,) = layout(registry, parameter.type)
    return f"u32:{parameter.name}" if kind == "u32" else kind


def command_row(registry: Registry, command: Command) -> Row:
    owner, *rest = command.parameters
    is_plain = command.result in ("void", "VkResult")
    result = [command.result] if is_plain else layout(registry, command.result)
    words = [parameter_word(registry, parameter) for parameter in rest]
    return ["command", command.name, command.tasks or "-", *result, owner.type, *words]


def newer_rows(oldest: Registry, new: Registry) -> list[Row]:
    rows = []
    old_commands = oldest.commands()
    for name, command in new.commands().items():
        old = old_commands.get(name)
        if name != command.name and (old is None or old.name != command.name):
            rows.append(["alias", name, command.name])
        elif name == command.name and old_commands.keys().isdisjoint(command.names):
            rows.append(command_row(new, command))
    old_structures = oldest.chain_structures()
    for value, name in new.chain_structures().items():
        if value not in old_structures:
            rows.append(structure_row(new, value, name))
    renamed_or_new = new.formats().items() - oldest.formats().items()
    return rows + [["format", str(value), name] for value, name in renamed_or_new]


def main() -> None:
    oldest, new, path = (Path(argument) for argument in sys.argv[1:])
    registry = Registry(new)
    commands = registry.commands()
    known = {
        "alias": set(commands),
        "command": set(commands),
        "structure": set(map(str, registry.chain_structures())),
        "format": set(map(str, registry.formats())),
    }
    rows = [row for row in read_rows(path) if row[1] not in known[row[0]]]
    rows += newer_rows(Registry(oldest), registry)
    comments = [line for line in path.read_text(encoding="utf-8").splitlines() if line[:1] == "#"]
    lines = [*comments, "", *sorted(" ".join(row) for row in rows)]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
