#include "core/overlay/font.h"

#include "core/base/array.h"
#include "core/base/order.h"
#include "core/base/utf8.h"

#include <stdlib.h>
#include <string.h>

#define BOX_GLYPH 0
#define FIRST_ACCENT 0x300
#define LAST_ACCENT 0x36f

struct character {
    uint16_t code, glyph;
};

/* `characters`, in order, and `fonts`, from the smallest. */
#include "font.inc"

struct type_size font_choose(uint32_t line_px)
{
    struct type_size best = {fonts, 1};
    for (const struct font *font = fonts; font < fonts + COUNT_OF(fonts); font++) {
        uint32_t zoom = line_px / font->height_px;
        if (zoom * font->height_px >= best.zoom * best.font->height_px)
            best = (struct type_size){font, zoom};
    }
    return best;
}

static int compare_code(const void *code, const void *character)
{
    return compare_numbers(*(const uint32_t *)code, ((const struct character *)character)->code);
}

static uint32_t decode(const char *text, size_t bytes)
{
    uint32_t code = (unsigned char)text[0] & (bytes == 1 ? 0x7f : 0x7f >> bytes);
    for (size_t i = 1; i < bytes; i++)
        code = code << 6 | (text[i] & 0x3f);
    return code;
}

size_t font_find_glyphs(const char *text, uint16_t *glyphs, size_t room)
{
    size_t count = 0;
    for (const char *end = text + strlen(text); text < end && count < room;) {
        size_t bytes = utf8_character_bytes(text, (size_t)(end - text));
        uint32_t code = bytes ? decode(text, bytes) : 0;
        text += bytes ? bytes : 1;
        if (code >= FIRST_ACCENT && code <= LAST_ACCENT)
            continue;
        const struct character *found =
            bsearch(&code, characters, COUNT_OF(characters), sizeof *characters, compare_code);
        glyphs[count++] = found ? found->glyph : BOX_GLYPH;
    }
    return count;
}

void font_copy_glyph(const struct font *font, uint16_t glyph, uint32_t bits[GLYPH_WORDS])
{
    size_t words = (font->width_px * font->height_px + 31) / 32;
    memset(bits, 0, GLYPH_WORDS * sizeof *bits);
    memcpy(bits, font->words + glyph * words, words * sizeof *bits);
}
