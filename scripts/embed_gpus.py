"""Turns config/gpus.ini into initialisers for the `struct gpu` of core/shader/gpus.h."""

import configparser
import json
import sys
from pathlib import Path

OWN_KEYS = ("title", "aliases", "device_ids")  # never inherited through `like`
MAY_BE_ZERO = (
    "graphics_ip",
    "simd_scalar_registers",
    "max_scalar_registers",
    "shared_reserved_bytes",
    "single_subgroup_exempt",
    "pairs_units",
)
POSITIVE = (
    "simds",
    "simd_subgroups",
    "simd_registers",
    "register_step",
    "max_registers",
    "scalar_register_step",
    "shared_bytes",
    "shared_step_bytes",
    "max_workgroup_shared_bytes",
    "unit_workgroups",
)
KEYS = {"vendor", "subgroup_sizes", *OWN_KEYS, *MAY_BE_ZERO, *POSITIVE}


def read_gpus(path: Path) -> dict[str, dict[str, str]]:
    parser = configparser.ConfigParser(interpolation=None, inline_comment_prefixes=("#", ";"))
    parser.read_string(path.read_text(encoding="utf-8-sig"), str(path))
    gpus: dict[str, dict[str, str]] = {}
    for name in parser.sections():
        given = dict(parser[name])
        base = given.pop("like", None)
        if base is not None and base not in gpus:
            raise ValueError(f"[{name}] is like '{base}', which is not an earlier section")
        inherited = gpus[base] if base else {}
        gpus[name] = {key: inherited[key] for key in inherited if key not in OWN_KEYS} | given
        if wrong := KEYS ^ gpus[name].keys():
            raise ValueError(f"[{name}] has missing or unknown keys: {', '.join(sorted(wrong))}")
    return gpus


def number(key: str, text: str) -> str:
    if not text.isdecimal() or (int(text) == 0 and key not in MAY_BE_ZERO):
        raise ValueError(f"'{text}' is no value for {key}")
    return str(int(text))


def id_range(text: str) -> str:
    first, _, last = text.partition("-")
    return f"{{{int(first, 16):#x}, {int(last or first, 16):#x}}}"


def initialiser(name: str, gpu: dict[str, str]) -> str:
    aliases = [json.dumps(alias) for alias in gpu["aliases"].split()]
    ranges = [id_range(text) for text in gpu["device_ids"].split()]
    sizes = [number("subgroup_sizes", size) for size in gpu["subgroup_sizes"].split()]
    members = {
        "name": json.dumps(name),
        "title": json.dumps(gpu["title"]),
        "vendor": f"GPU_VENDOR_{gpu['vendor'].upper()}",
        "aliases": f"(const char *const[]){{{', '.join([*aliases, 'NULL'])}}}",
        "device_ids": f"(const struct id_range[]){{{', '.join([*ranges, '{0, 0}'])}}}",
        "subgroup_sizes": f"{{{', '.join(sizes)}}}",
    } | {key: number(key, gpu[key]) for key in MAY_BE_ZERO + POSITIVE}
    return "{\n" + "".join(f"    .{key} = {value},\n" for key, value in members.items()) + "},\n"


def main() -> None:
    source, target = map(Path, sys.argv[1:])
    try:
        text = "".join(initialiser(name, gpu) for name, gpu in read_gpus(source).items())
    except (ValueError, configparser.Error) as error:
        sys.exit(f"{source}: {error}")
    target.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
