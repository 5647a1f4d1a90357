"""The manual's pages and the commands' help, as the tests read them."""

import functools
import re
import subprocess

from vklap_test import SOURCE, VKLAP

PAGES = sorted(
    p for g in ("*.md", "docs/*.md", "tests/*.md", "tests/*/*.md") for p in SOURCE.glob(g)
)
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
INDENTED = re.compile(r"(?<=\n\n)(?: {4}.*\n)+")


def name_of(page):
    return str(page.relative_to(SOURCE))


def prose(page):
    return INDENTED.sub("", FENCED.sub("", page.read_text()))


def blocks(page):
    """(language, text) of each block of code, in order. An indented one is shell commands."""
    found = re.finditer(f"(?ms:{FENCED.pattern})|{INDENTED.pattern}", page.read_text())
    return [(match[1] or "sh", match[2] or match[0]) for match in found]


def command_lines(text):
    lines = map(str.strip, re.sub(r"\\\n\s*", "", text).splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def section(page, heading):
    text = (SOURCE / page).read_text()
    return re.search(rf"^#+ {re.escape(heading)}\n(.*?)(?=^#+ |\Z)", text, re.M | re.S)[1]


def first_column(text):
    """The code in the first cell of each row of the text's tables."""
    return re.findall(r"`([^`]+)`", "".join(re.findall(r"^\|([^|]*)\|", text, re.M)))


@functools.cache
def help_of(*command):
    return subprocess.check_output([VKLAP, *command, "--help"], text=True, env={"COLUMNS": "999"})


def help_section(heading, *command):
    return help_of(*command).partition(f"\n{heading}:\n")[2].partition("\n\n")[0]


def commands():
    return re.findall(r"^  (\S+)", help_section("Commands"), re.M)


def options_of(command):
    found = re.findall(r"^  (?:(-\w), )?(--[\w-]+)", help_of(command), re.M)
    return {name for names in found for name in names if name}


def forms_of(*command):
    return re.findall(r"vklap .*", help_of(*command).partition("\n\n")[0])
