"""Images, and reading the overlay's text back from their pixels with the font's own files."""

import functools
import gzip
import re
import struct
from dataclasses import dataclass
from pathlib import Path

from vklap_test import BUILD

PANEL, TEXT, SKY, ORANGE = 0x14171B, 0xE6E9ED, 0x56B4E9, 0xE69F00
CHARACTERS = {chr(code) for code in (*range(0x20, 0x7F), *range(0xC0, 0x180))} | {"…"}


@functools.cache
def glyphs(height):
    """{pixels: character}, where pixels are "0" and "1", by rows."""
    folder = re.search(r"VKLAP_FONT_DIR:PATH=(.*)", (BUILD / "CMakeCache.txt").read_text())[1]
    width, row_bytes = height // 2, (height // 2 + 7) // 8
    data = gzip.decompress(Path(folder, f"spleen-{width}x{height}.psfu.gz").read_bytes())
    is_old = data[0] == 0x36
    start, size = 4 if is_old else 32, height * row_bytes
    table = data[start + 512 * size :]
    names = table.decode("utf-16-le").split("\uffff") if is_old else table.split(b"\xff")
    found = {}
    for index, name in enumerate(names[:512]):
        bits = "".join(f"{byte:08b}" for byte in data[start + index * size :][:size])
        key = "".join(bits[y * row_bytes * 8 :][:width] for y in range(height))
        for character in CHARACTERS.intersection(name if is_old else name.decode()):
            found[key] = min(character, found.get(key, character))
    return found


@dataclass
class Image:
    rows: list  # of sequences of colours, such as 0xRRGGBB

    @property
    def size(self):
        return len(self.rows[0]), len(self.rows)

    def crop(self, x, y, width, height):
        return Image([row[x : x + width] for row in self.rows[y : y + height]])

    def colours(self):
        return set().union(*self.rows)

    def count(self, colour):
        return sum(row.count(colour) for row in self.rows)

    def panel_box(self, background=PANEL):
        """(x, y, width, height) of the panel, by its margin, or None."""
        ys = [y for y, row in enumerate(self.rows) if row.count(background) > 100]
        if not ys:
            return None
        top = self.rows[ys[0]]
        return top.index(background), ys[0], top.count(background), ys[-1] + 1 - ys[0]

    def panel(self, background=PANEL):
        box = self.panel_box(background)
        return box and self.crop(*box)

    def outside(self, box):
        """The colours that are outside a box."""
        x, y, width, height = box
        beside = [(*row[:x], *row[x + width :]) for row in self.rows[y : y + height]]
        return set().union(*self.rows[:y], *beside, *self.rows[y + height :])

    def text(self, line_px=16, zoom=1, background=PANEL):
        """The panel's lines, with single spaces. What is no character is left out."""
        panel = self.panel(background)
        if not panel:
            return ""
        height, width = line_px // zoom, line_px // zoom // 2
        ink = ["".join("01"[p != background] for p in row[::zoom]) for row in panel.rows[::zoom]]
        lines = []
        for y in range(width, len(ink) - height, height):
            cells = [
                "".join(row[x : x + width] for row in ink[y : y + height])
                for x in range(width, len(ink[0]) - width, width)
            ]
            lines.append(" ".join("".join(glyphs(height).get(c, " ") for c in cells).split()))
        return "\n".join(lines)


def read_xwd(path):
    """The 24-bit screen that Xvfb keeps in this file."""
    data = Path(path).read_bytes()
    header = struct.unpack(">25I", data[:100])
    width, height, line_bytes, colours = header[4], header[5], header[12], header[19]
    pixels = bytearray(data[header[0] + 12 * colours :][: line_bytes * height])
    pixels[3::4] = bytes(len(pixels) // 4)
    words = memoryview(pixels).cast("I")
    return Image([words[y * line_bytes // 4 :][:width].tolist() for y in range(height)])
