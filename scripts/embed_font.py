"""Turns Spleen's console fonts into the tables of core/overlay/font.c.

Usage: embed_font.py FOLDER OUTPUT
"""

import gzip
import struct
import sys
import unicodedata
from pathlib import Path

SIZES = [(6, 12), (8, 16), (12, 24), (16, 32)]
LATIN = [range(0x20, 0x7F), range(0xA0, 0x250), range(0x1E00, 0x1F00), range(0x2010, 0x2027)]
LOOKALIKES = {"μ": "µ", "−": "-", "…": "~", "ơ": "o", "Ơ": "O", "ư": "u", "Ư": "U"}  # noqa: RUF001


def read_font(path: Path, width: int, height: int) -> dict[str, int]:
    """Each character's pixels as one number, with a bit for each from the top left, by rows."""
    data = gzip.decompress(path.read_bytes())
    if data[:2] == b"\x36\x04":  # the first version of the PSF format
        start, count, size = 4, 512 if data[2] & 1 else 256, data[3]
        table = data[start + count * size :].decode("utf-16-le").split("\uffff")
        names = [each.partition("\ufffe")[0] for each in table]
    else:
        start, _, count, size = struct.unpack("<4I", data[8:24])
        entries = data[start + count * size :].split(b"\xff")
        names = [each.partition(b"\xfe")[0].decode() for each in entries]
    glyphs: dict[str, int] = {}
    row_bits = size // height * 8
    for index, characters in enumerate(names[:count]):
        bits = "".join(f"{byte:08b}" for byte in data[start + index * size :][:size])
        rows = "".join(bits[y * row_bits :][:width] for y in range(height))
        glyphs |= dict.fromkeys(characters, int(rows[::-1], 2))
    return glyphs


def box(width: int, height: int) -> int:
    xs, ys = range(1, width - 1), range(height // 4, height * 3 // 4)
    edge = [(x, y) for x in xs for y in ys if x in (xs[0], xs[-1]) or y in (ys[0], ys[-1])]
    return sum(1 << (y * width + x) for x, y in edge)


def drawn_as(character: str, font: dict[str, int]) -> str:
    """The character, else the letter under its accents, else "" for the box."""
    base = unicodedata.normalize("NFD", character)[0]
    choices = [character, LOOKALIKES.get(character), base, LOOKALIKES.get(base)]
    return next((each for each in choices if each and each in font), "")


def main() -> None:
    folder, output = map(Path, sys.argv[1:])
    fonts = {(w, h): read_font(folder / f"spleen-{w}x{h}.psfu.gz", w, h) for w, h in SIZES}
    wanted = sorted({*(chr(code) for codes in LATIN for code in codes), *LOOKALIKES})
    drawn = {each: drawn_as(each, fonts[8, 16]) for each in wanted}
    glyphs = sorted({"", *drawn.values()})

    out = ["static const struct character characters[] = {"]
    out += [f"{{{ord(each)}, {glyphs.index(drawn[each])}}}," for each in wanted if drawn[each]]
    out.append("};")
    for (width, height), font in fonts.items():
        out.append(f"static const uint32_t words_{height}[] = {{")
        for glyph in glyphs:
            bits = font.get(drawn_as(glyph, font) if glyph else "", box(width, height))
            out += [f"{bits >> at & 0xFFFFFFFF:#x}," for at in range(0, width * height, 32)]
        out.append("};")
    out.append("static const struct font fonts[] = {")
    out += [f"{{{width}, {height}, words_{height}}}," for width, height in SIZES]
    output.write_text("\n".join(out) + "\n};\n", encoding="utf-8")


if __name__ == "__main__":
    main()
