/* A picture as a list of four-cornered shapes, which are opaque and are painted in order. Its
 * caller serialises its use.
 *
 * The functions take places in character cells, from the top left of the text: x in columns and y
 * in rows. A cell is twice as high as it is wide. Shapes past the picture's room are dropped. */
#ifndef VKLAP_CORE_OVERLAY_PICTURE_H
#define VKLAP_CORE_OVERLAY_PICTURE_H

#include "core/overlay/font.h"

#define PICTURE_MAX_SHAPES 4096

/* Colours are 0xRRGGBB, in sRGB. These are the dark theme of the page. */
#define INK_PANEL 0x14171bU
#define INK_PLOT 0x262b32U
#define INK_TEXT 0xe6e9edU
#define INK_DIM 0xa0a8b3U
#define INK_GREY 0x6b737dU
#define INK_WARNING 0xf0a050U
#define INK_SKY 0x56b4e9U
#define INK_RED 0xd55e00U

struct point {
    float x, y;
};

/* This is also what the vertex shader reads. A shape carries its own glyph, so that drawing needs
 * no texture and no descriptor. */
struct shape {
    struct point corners[4]; /* in pixels: top left, top right, bottom left, bottom right */
    uint32_t colour;
    uint32_t bits[GLYPH_WORDS]; /* as font_copy_glyph; all ones for a plain shape */
};

struct picture {
    struct type_size type;
    uint32_t left_px, top_px, width_px, height_px; /* its place in the window */
    uint32_t shape_count;
    struct shape shapes[PICTURE_MAX_SHAPES];
};

/* Empties it, but for its background. */
void picture_begin(struct picture *picture, struct type_size type);

/* Gives it the size of that much text and a margin. */
void picture_end(struct picture *picture, int columns, int rows);

/* How much text fits in that many pixels, with the margin. */
int picture_columns_in(const struct picture *picture, uint32_t width_px);
int picture_rows_in(const struct picture *picture, uint32_t height_px);

void picture_quad(struct picture *picture, const struct point corners[4], uint32_t colour);

/* Its edges are on whole pixels. It shows however thin it is, unless it is empty. */
void picture_box(struct picture *picture, float x, float y, float width, float height,
                 uint32_t colour);

void picture_line(struct picture *picture, struct point from, struct point to, uint32_t colour);

/* Angles are in turns, clockwise from the top. The radius is in rows. */
void picture_wedge(struct picture *picture, struct point centre, float radius, float from, float to,
                   uint32_t colour);

/* Text longer than `room` loses its middle. Returns the column after it. */
int picture_text(struct picture *picture, int column, int row, int room, uint32_t colour,
                 const char *text);

/* For ASCII text that is to end before that column. */
void picture_text_before(struct picture *picture, int column, int row, uint32_t colour,
                         const char *text);

#endif
