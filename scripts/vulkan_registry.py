"""Reads what the layer needs from Vulkan's registry, vk.xml."""

import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

DEVICE_HANDLES = ("VkDevice", "VkQueue", "VkCommandBuffer")

# Each extension has a block of a thousand values in every enumeration, starting from here.
FIRST_EXTENSION_VALUE = 1_000_000_000


@dataclass(frozen=True)
class Parameter:
    declaration: str
    type: str
    name: str


@dataclass
class Command:
    """A function of a device, queue or command buffer. Names have no `vk`."""

    name: str
    aliases: list[str]
    result: str
    parameters: list[Parameter]
    tasks: str
    pointer_type: str

    @property
    def names(self) -> list[str]:
        return [self.name, *self.aliases]


def for_vulkan(element: Element, attribute: str = "api") -> bool:
    return "vulkan" in element.get(attribute, "vulkan").split(",")


def text(element: Element, path: str) -> str:
    return element.findtext(path) or ""


class Registry:
    """What vulkan_core.h declares. Provisional extensions are left out: their signatures change."""

    def __init__(self, path: Path) -> None:
        self.root = ElementTree.parse(path).getroot()
        blocks = [each for each in self.root.findall("feature") if for_vulkan(each)]
        blocks += [
            each
            for each in self.root.findall("extensions/extension")
            if for_vulkan(each, "supported") and not each.get("platform")
        ]
        required = [
            (block, item)
            for block in blocks
            for group in block.findall("require")
            if for_vulkan(group)
            for item in group
        ]
        self.declared = {item.get("name") for _, item in required}
        self.types = {
            each.get("name") or text(each, ".//name"): each
            for each in self.root.findall("types/type")
            if for_vulkan(each)
        }

        # The values of each enumeration by name, without aliases. Macros are "API Constants".
        self.values: dict[str, dict[str, int]] = {}
        for group in self.root.findall("enums"):
            for item in group.findall("enum"):
                self.add_value(group.get("name", ""), group, item)
        for block, item in required:
            self.add_value(item.get("extends", "API Constants"), block, item)

    def add_value(self, group: str, block: Element, item: Element) -> None:
        if "offset" in item.attrib:
            extension = int(item.get("extnumber") or block.attrib["number"])
            value = FIRST_EXTENSION_VALUE + 1000 * (extension - 1) + int(item.attrib["offset"])
        elif item.get("value", "").isdigit():
            value = int(item.attrib["value"])
        else:
            return
        self.values.setdefault(group, {})[item.attrib["name"]] = value

    def commands(self) -> dict[str, Command]:
        """By each of their names. Aliases share one object."""
        by_name: dict[str, Command] = {}
        for element in self.root.findall("commands/command"):
            name = element.get("name") or text(element, "proto/name")
            alias = element.get("alias")
            if not for_vulkan(element) or name[2:] in by_name or name not in self.declared:
                continue
            if alias is None:
                command = read_command(element)
                if command.parameters[0].type in DEVICE_HANDLES:
                    by_name[command.name] = command
            elif alias[2:] in by_name:
                by_name[name[2:]] = by_name[alias[2:]]
                by_name[name[2:]].aliases.append(name[2:])
        return by_name

    def chain_structures(self) -> dict[int, str]:
        """The name of each structure that can be in a pNext chain, by its sType."""
        structures = {}
        aliased = {each.get("alias") for name, each in self.types.items() if name in self.declared}
        for name, element in self.types.items():
            member = element.find("member[@values]")
            is_declared = name in self.declared or name in aliased
            if element.get("structextends") and member is not None and is_declared:
                structures[self.values["VkStructureType"][member.attrib["values"]]] = name
        return structures

    def formats(self) -> dict[int, str]:
        """Their names without VK_FORMAT_, by value."""
        formats = self.values["VkFormat"]
        return {value: name.removeprefix("VK_FORMAT_") for name, value in formats.items()}


def read_parameters(element: Element, tag: str) -> list[Parameter]:
    """A command's `param`s or a structure's `member`s."""
    parameters = []
    for each in filter(for_vulkan, element.findall(tag)):
        parts = [each.text or ""]
        for child in each:
            parts += ["" if child.tag == "comment" else child.text or "", child.tail or ""]
        declaration = re.sub(r"\s+", " ", "".join(parts)).strip()
        parameters.append(Parameter(declaration, text(each, "type"), text(each, "name")))
    return parameters


def read_command(element: Element) -> Command:
    name = text(element, "proto/name")[2:]
    result = text(element, "proto/type")
    parameters = read_parameters(element, "param")
    return Command(name, [], result, parameters, element.get("tasks", ""), f"PFN_vk{name}")
