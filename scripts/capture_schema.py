"""Reads core/format/capture.schema, whose opening comment describes it."""

import re
from dataclasses import dataclass, field
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
SCHEMA = SOURCE / "core" / "format" / "capture.schema"
MAX_HEAPS = 16
SAME_MEANING = '"'


@dataclass
class Entry:
    """One line: a column, a fact, or a group that is added to a file."""

    name: str
    member: str
    type: str
    flags: list[str]
    meaning: str


@dataclass
class Section:
    name: str  # a file's, a group's, or "facts"
    row_type: str  # empty unless it is a file
    entries: list[Entry] = field(default_factory=list)


def read_entry(line: str) -> Entry:
    head, kind, meaning = [*line.split(maxsplit=2), ""][:3]
    if head.startswith("@"):
        return Entry(head[1:], kind, "group", [], meaning)
    name, _, member = head.partition("=")
    kind, *flags = kind.split(",")
    return Entry(name, member or name, kind, flags, meaning)


def read_sections() -> dict[str, Section]:
    sections: list[Section] = []
    for line in SCHEMA.read_text().splitlines():
        if not line or line.startswith("#"):
            continue
        if heading := re.fullmatch(r"\[(?:group )?(\S+) ?(\w*)\]", line):
            sections.append(Section(heading[1], heading[2]))
        elif line.startswith(" "):
            sections[-1].entries[-1].meaning += " " + line.strip()
        else:
            sections[-1].entries.append(read_entry(line))
    return {section.name: section for section in sections}


SECTIONS = read_sections()
FACTS = SECTIONS["facts"].entries
FILES = [section for section in SECTIONS.values() if section.row_type]
GROUPS = [section for section in SECTIONS.values() if section.name.isupper()]


def columns(file: Section, heaps: int = MAX_HEAPS) -> list[Entry]:
    """As they stand in the file's header, with each group and heap spelled out."""

    def element(entry: Entry, name: str, array: str, index: int) -> Entry:
        return Entry(name, f"{array}[{index}]", entry.type, entry.flags, entry.meaning)

    found = []
    for entry in file.entries:
        if entry.type == "group":
            members = enumerate(SECTIONS[entry.name].entries)
            found += [element(each, each.name, entry.member, index) for index, each in members]
        elif "<N>" not in entry.name:
            found.append(entry)
    for heap in range(heaps):
        for entry in file.entries:
            if "<N>" in entry.name:
                found.append(
                    element(entry, entry.name.replace("<N>", str(heap)), entry.member, heap)
                )
    return found
