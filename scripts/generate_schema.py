#!/usr/bin/env python3
"""Makes C and the manual's tables from core/format/capture.schema.

generate_schema.py FOLDER    writes capture_schema.h and capture_schema.c there
generate_schema.py --docs    rewrites the tables of docs/capture.md
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from capture_schema import (
    FACTS,
    FILES,
    GROUPS,
    MAX_HEAPS,
    SAME_MEANING,
    SECTIONS,
    SOURCE,
    Entry,
    Section,
    columns,
)

PAGE = SOURCE / "docs" / "capture.md"
TEXT_TYPES = ("word", "text", "quoted")
NOTICE = "/* Made by scripts/generate_schema.py from core/format/capture.schema. */"


def stem(file: Section) -> str:
    return file.name.removesuffix(".csv")


def declarations(entries: list[Entry]) -> list[str]:
    """A member `a.b` belongs to a struct timing, and `a[i]` to an array."""
    by_name = {}
    for entry in entries:
        name = re.split(r"[.\[]", entry.member)[0]
        if "." in entry.member:
            by_name[name] = f"struct timing {name};"
        elif index := re.search(r"\[(\d+)\]", entry.member):
            by_name[name] = f"uint64_t {name}[{int(index[1]) + 1}];"
        elif entry.type in TEXT_TYPES:
            by_name[name] = f"const char *{name};"
        else:
            by_name[name] = f"{'note_set' if entry.type == 'notes' else 'uint64_t'} {name};"
    return list(by_name.values())


def macro(head: str, lines: list[str]) -> str:
    return " \\\n    ".join([f"#define {head}", *lines])


def named_facts(is_text: bool) -> list[Entry]:
    return [fact for fact in FACTS if "<" not in fact.name and (fact.type == "text") == is_text]


def header_lines() -> Iterator[str]:
    yield NOTICE
    yield f"#define MAX_HEAPS {MAX_HEAPS}"
    for group in GROUPS:
        yield macro(f"{group.name}(X)", [f"X({e.name.upper()}, {e.name})" for e in group.entries])
    for kind in ("text", "number"):
        names = ", ".join(f"FACT_{fact.name.upper()}" for fact in named_facts(kind == "text"))
        yield f"enum {kind}_fact {{ {names} }};"
    for file in FILES:
        yield f"struct {file.row_type} {{ {' '.join(declarations(columns(file)))} }};"
        yield f"extern const struct file_schema {stem(file)}_schema;"
        yield f"#define {stem(file).upper()}_COLUMN_COUNT {len(columns(file))}"
    figures = [entry for entry in columns(SECTIONS["timers.csv"]) if entry.type == "number"]
    figures = [entry for entry in figures if entry.name != "parent_id"]
    yield macro("TIMER_FIGURE_MEMBERS", declarations(figures))
    yield macro("TIMER_FIGURES(X)", [f"X({entry.name}, {entry.member})" for entry in figures])


def source_lines() -> Iterator[str]:
    yield NOTICE
    yield '#include "core/format/schema.h"'
    for file in FILES:
        yield f"static const struct schema_column {stem(file)}_columns[] = {{"
        for entry in columns(file):
            offset = f"offsetof(struct {file.row_type}, {entry.member})"
            flags = " | ".join(f"COLUMN_{flag.upper()}" for flag in entry.flags) or "0"
            yield f'    {{"{entry.name}", CELL_{entry.type.upper()}, {offset}, {flags}}},'
        yield "};"
        contents = f'"{file.name}", {stem(file)}_columns, {len(columns(file))}'
        yield f"const struct file_schema {stem(file)}_schema = {{{contents}}};"
    schemas = "".join(f"&{stem(file)}_schema, " for file in FILES)
    yield f"const struct file_schema *const file_schemas[] = {{{schemas}NULL}};"

    for kind in ("text", "number"):
        keys = ", ".join(f'"{fact.name}"' for fact in named_facts(kind == "text"))
        yield f"const char *const {kind}_fact_keys[] = {{{keys}}};"
    yield "const struct fact_schema fact_schemas[] = {"
    for fact in FACTS:
        yield f'    {{"{re.sub("<.*>", "*", fact.name)}", FACT_TYPE_{fact.type.upper()}}},'
    yield "    {0},\n};"


def table_rows(entries: list[Entry]) -> list[list[str]]:
    """Pairs of names and their meaning. A group with no meaning of its own is spelled out."""
    rows: list[list[str]] = []
    for entry in entries:
        if entry.type == "group" and entry.meaning:
            rows.append([f"The {entry.member}", entry.meaning])
        elif entry.type == "group":
            rows += table_rows(SECTIONS[entry.name].entries)
        elif entry.meaning == SAME_MEANING:
            rows[-1][0] += f", `{entry.name}`"
        else:
            rows.append([f"`{entry.name}`", entry.meaning])
    return rows


def updated_page() -> str:
    """docs/capture.md, with the first table under each file's heading made afresh."""
    page = PAGE.read_text()
    for name, entries in [("capture.csv", FACTS), *((file.name, file.entries) for file in FILES)]:
        rule = page.index("|---|---|\n", page.index(f"\n## {name}\n")) + len("|---|---|\n")
        rest = re.sub(r"\A(\|.*\n)*", "", page[rule:])
        table = "".join(f"| {names} | {meaning} |\n" for names, meaning in table_rows(entries))
        page = page[:rule] + table + rest
    return page


def main() -> None:
    if sys.argv[1:] == ["--docs"]:
        PAGE.write_text(updated_page())
    elif len(sys.argv) == 2 and not sys.argv[1].startswith("-"):
        (Path(sys.argv[1]) / "capture_schema.h").write_text("\n".join(header_lines()) + "\n")
        (Path(sys.argv[1]) / "capture_schema.c").write_text("\n".join(source_lines()) + "\n")
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main()
