#!/usr/bin/env python3
"""Describes the rows of core/settings/settings.list, for the manifest and the example file."""

import argparse
import ast
import json
import re
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
TABLE = SOURCE / "core" / "settings" / "settings.list"
EXAMPLE = SOURCE / "config" / "vklap.ini"

# Each type's name in a manifest, and its unit there.
MANIFEST_TYPES = {
    "FOLDER": ("SAVE_FOLDER", ""),
    "SWITCH": ("BOOL", ""),
    "WORD": ("ENUM", ""),
    "FRAME": ("STRING", ""),
    "COUNT": ("INT", ""),
    "SECONDS": ("FLOAT", "seconds"),
    "MEBIBYTES": ("FLOAT", "MiB"),
    "LIMIT": ("STRING", ""),
    "SCALE": ("STRING", ""),
    "KEY": ("STRING", ""),
}
# Vulkan Configurator takes a range with no end for none at all.
LARGEST_NUMBER = 2**31 - 1


@dataclass(frozen=True)
class Setting:
    key: str
    type: str
    default: str
    words: tuple[str, ...]
    summary: str
    more: str

    @property
    def unit(self) -> str:
        return MANIFEST_TYPES[self.type][1]


def read_table() -> list[Setting]:
    settings = []
    for row in re.split(r"^SETTING", TABLE.read_text(), flags=re.M)[1:]:
        # Past its C names, a row is also a Python tuple.
        head = re.match(r'\("(\w+)",\s*(\w+),[^"]+', row)
        if not head:
            raise SystemExit(f"{TABLE}: cannot read SETTING{row}")
        rest = ast.literal_eval("(" + row[head.end() :].replace("(NULL)", "()"))
        settings.append(Setting(head[1], head[2], *rest))
    return settings


def manifest_entry(setting: Setting) -> dict[str, object]:
    kind = MANIFEST_TYPES[setting.type][0]
    choices = f" ({'|'.join(setting.words)})" if setting.words and kind != "ENUM" else ""
    entry: dict[str, object] = {
        "key": setting.key,
        "env": f"VKLAP_{setting.key.upper()}",
        "label": setting.key.removesuffix("_mb").replace("_", " ").capitalize(),
        "description": f"{setting.summary}{choices}. {setting.more}".strip(),
        "type": kind,
        "default": setting.default == "on" if kind == "BOOL" else setting.default,
    }
    if kind == "ENUM":
        entry["flags"] = [
            {"key": word, "label": word, "description": f"{setting.key} = {word}"}
            for word in setting.words
        ]
    if kind in ("INT", "FLOAT"):
        entry["default"] = json.loads(setting.default)
        entry["range"] = {"min": 0, "max": LARGEST_NUMBER}
    if setting.unit:
        entry["unit"] = setting.unit
    return entry


def example_entry(setting: Setting) -> str:
    takes = "on|off" if setting.type == "SWITCH" else "|".join(setting.words) or setting.unit
    lines = [f"; {setting.summary} ({takes})." if takes else f"; {setting.summary}."]
    lines += [f"; {setting.more}"] if setting.more else []
    return "\n".join([*lines, f";{setting.key} = {setting.default}\n\n"])


def updated_example(settings: list[Setting]) -> str:
    """Only the keys of [vklap] are replaced."""
    head, start, rest = EXAMPLE.read_text().partition("\n[vklap]\n\n")
    _, end, tail = rest.partition("; Settings for one program")
    return head + start + "".join(map(example_entry, settings)) + end + tail


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("--manifest", action="store_true", help="print features.settings")
    task.add_argument("--example", action="store_true", help="rewrite config/vklap.ini")
    task.add_argument("--check", action="store_true", help="fail if that would change it")
    arguments = parser.parse_args()

    settings = read_table()
    if arguments.manifest:
        text = json.dumps(list(map(manifest_entry, settings)), indent=4)
        print(text.replace("\n", "\n" + " " * 12), end="")
    elif arguments.example:
        EXAMPLE.write_text(updated_example(settings))
    elif updated_example(settings) != EXAMPLE.read_text():
        raise SystemExit(f"{EXAMPLE} is out of date: run scripts/describe_settings.py --example")


if __name__ == "__main__":
    main()
