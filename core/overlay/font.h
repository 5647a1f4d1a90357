/* The overlay's bitmap font, in a few sizes. It has Latin letters. Any thread may call these
 * functions. */
#ifndef VKLAP_CORE_OVERLAY_FONT_H
#define VKLAP_CORE_OVERLAY_FONT_H

#include <stddef.h>
#include <stdint.h>

#define GLYPH_WORDS 16

struct font {
    uint32_t width_px, height_px;
    const uint32_t *words;
};

/* A font, with each of its pixels drawn `zoom` wide and high. */
struct type_size {
    const struct font *font;
    uint32_t zoom;
};

/* The largest whose lines are no higher than that, or else the smallest. */
struct type_size font_choose(uint32_t line_px);

/* Gives the glyph of each character of UTF-8 text, up to `room`, and returns how many it gave.
 * Control characters, bad bytes and what the font lacks become a box. Combining accents are left
 * out. */
size_t font_find_glyphs(const char *text, uint16_t *glyphs, size_t room);

/* Sets bit y * width + x of `bits` for each pixel that has ink, and clears the others. */
void font_copy_glyph(const struct font *font, uint16_t glyph, uint32_t bits[GLYPH_WORDS]);

#endif
