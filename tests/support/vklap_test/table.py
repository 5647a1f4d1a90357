"""A strict reader of one capture file, and the columns that docs/capture.md promises for it."""

import functools
import mmap
import re

from .build import SOURCE

STATISTICS = (
    "ia_vertices",
    "ia_primitives",
    "vs_invocations",
    "tcs_patches",
    "tes_invocations",
    "gs_invocations",
    "gs_primitives",
    "clip_invocations",
    "clip_primitives",
    "fs_invocations",
    "cs_invocations",
    "task_invocations",
    "mesh_invocations",
)
TEXT_COLUMNS = {"key", "value", "capture_id", "queue", "kind", "name", "path", "scope", "note"}
TEXT_COLUMNS |= {"call", "hash", "stages", "waited_on", "idle_cause", "bound", "cause", "detail"}
TEXT_COLUMNS |= {"title"}

CELL = re.compile(r'(?:"((?:[^"]|"")*)"|([^",\r\n]*))([,\n])')
PLAIN_LINE = re.compile(r'([^"\r\n]*)\n')  # most rows, which can be split at once
NUMBER = re.compile(r"-?\d+")


class Row(dict):
    """Columns as keys and as attributes. A number is an int, and a blank number is None."""

    def __getattr__(self, column):
        try:
            return self[column]
        except KeyError:
            raise AttributeError(column) from None

    @property
    def notes(self):
        return set(self["note"].split())


@functools.cache
def documented(file_name):
    """The names in the first column of the file's table in docs/capture.md."""
    page = (SOURCE / "docs" / "capture.md").read_text()
    section = re.search(rf"^## {re.escape(file_name)}\n(.*?)(?=^## |\Z)", page, re.M | re.S)
    first_cells = re.findall(r"^\|([^|]*)\|", section[1], re.M) if section else []
    return frozenset(re.findall(r"`([^`]+)`", "".join(first_cells)))


def split_records(text, where):
    """RFC 4180 with LF line ends. Python's csv module would forgive stray quotes."""
    records, record, position = [], [], 0
    while position < len(text):
        if not record and (plain := PLAIN_LINE.match(text, position)):
            records.append(plain[1].split(","))
            position = plain.end()
            continue
        cell = CELL.match(text, position)
        assert cell, f"{where}: not RFC 4180, or a torn row, at {text[position:][:80]!r}"
        record.append(cell[2] if cell[1] is None else cell[1].replace('""', '"'))
        if cell[3] == "\n":
            records.append(record)
            record = []
        position = cell.end()
    assert records and not record, f"{where}: no header, or a torn last row"
    return records


def convert(column, cell, where, typed):
    if NUMBER.fullmatch(cell) and column not in TEXT_COLUMNS:
        return int(cell)
    if typed and cell and column.endswith("_pct"):
        return float(cell)
    if typed and column not in TEXT_COLUMNS:
        assert not cell, f"{where}: {column} is {cell!r}, not a whole number"
        return None
    formula = cell.startswith(tuple("=+-@\t\r"))
    assert not formula, f"{where}: a spreadsheet would take {cell!r} for a formula"
    return cell.removeprefix("'")


def read_table(path, typed=True, growing=False):
    """Return the header and the rows. Unless `typed`, any column may hold text."""
    data = path.read_bytes()
    # The kernel copies one write page by page, so a kill or a reader can catch it between two.
    if growing and len(data) % mmap.PAGESIZE == 0:
        data = data[: data.rfind(b"\n") + 1]
    text = data.decode("utf-8")
    assert "\0" not in text, f"{path}: holds a NUL"
    header, *records = split_records(text, path)
    assert len(set(header)) == len(header), f"{path}: repeats a column"
    assert all(re.fullmatch(r"[a-z][a-z0-9_]*", c) for c in header), f"{path}: header {header}"
    for record in records:
        assert len(record) == len(header), f"{path}: {len(header)} columns, but {record}"
    texts = [column for column in header if column in TEXT_COLUMNS or not typed]
    rows = []
    for record in records:
        # Whole numbers and blanks are nearly all of the cells, so they skip convert().
        row = Row(zip(header, [int(c) if c.isdecimal() else c or None for c in record]))
        cells = dict(zip(header, record))
        for column in texts + [c for c in header if type(row[c]) is str]:
            row[column] = convert(column, cells[column], path, typed)
        rows.append(row)
    return header, rows
