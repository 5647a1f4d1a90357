#include "core/overlay/picture.h"

#include "core/base/order.h"

#include <string.h>

#define MAX_TEXT_GLYPHS 256
#define WEDGE_STEP_TURNS (1.0F / 32)
#define LINE_ROWS 0.1F

static uint32_t column_px(const struct picture *picture)
{
    return picture->type.font->width_px * picture->type.zoom;
}

/* The margin is one column wide on every side. */
static struct point in_pixels(const struct picture *picture, struct point cell)
{
    float unit_px = (float)column_px(picture);
    return (struct point){(cell.x + 1) * unit_px, (2 * cell.y + 1) * unit_px};
}

static float nearest_whole(float positive)
{
    return (float)(int)(positive + 0.5F);
}

static struct shape *add_shape(struct picture *picture, uint32_t colour)
{
    if (picture->shape_count == PICTURE_MAX_SHAPES)
        return NULL;
    struct shape *shape = &picture->shapes[picture->shape_count++];
    shape->colour = colour;
    memset(shape->bits, 0xff, sizeof shape->bits);
    return shape;
}

static void span(struct shape *shape, struct point from, struct point to)
{
    shape->corners[0] = from;
    shape->corners[1] = (struct point){to.x, from.y};
    shape->corners[2] = (struct point){from.x, to.y};
    shape->corners[3] = to;
}

void picture_begin(struct picture *picture, struct type_size type)
{
    picture->type = type;
    picture->shape_count = 0;
    add_shape(picture, INK_PANEL);
}

void picture_end(struct picture *picture, int columns, int rows)
{
    picture->width_px = (uint32_t)(columns + 2) * column_px(picture);
    picture->height_px = (uint32_t)(2 * rows + 2) * column_px(picture);
    span(picture->shapes, (struct point){0, 0},
         (struct point){(float)picture->width_px, (float)picture->height_px});
}

int picture_columns_in(const struct picture *picture, uint32_t width_px)
{
    return (int)(width_px / column_px(picture)) - 2;
}

int picture_rows_in(const struct picture *picture, uint32_t height_px)
{
    return picture_columns_in(picture, height_px) / 2;
}

void picture_quad(struct picture *picture, const struct point corners[4], uint32_t colour)
{
    struct shape *shape = add_shape(picture, colour);
    for (int i = 0; shape && i < 4; i++)
        shape->corners[i] = in_pixels(picture, corners[i]);
}

void picture_box(struct picture *picture, float x, float y, float width, float height,
                 uint32_t colour)
{
    struct shape *shape = width > 0 && height > 0 ? add_shape(picture, colour) : NULL;
    if (!shape)
        return;
    struct point from = in_pixels(picture, (struct point){x, y});
    struct point to = in_pixels(picture, (struct point){x + width, y + height});
    from = (struct point){nearest_whole(from.x), nearest_whole(from.y)};
    to = (struct point){nearest_whole(to.x), nearest_whole(to.y)};
    span(shape, (struct point){from.x, LESSER(from.y, to.y - 1)},
         (struct point){GREATER(to.x, from.x + 1), to.y});
}

void picture_line(struct picture *picture, struct point from, struct point to, uint32_t colour)
{
    /* It gets its thickness across whichever way it runs less. */
    float rise = to.y > from.y ? to.y - from.y : from.y - to.y;
    float dx = 2 * rise > to.x - from.x ? LINE_ROWS : 0, dy = dx > 0 ? 0 : LINE_ROWS / 2;
    const struct point corners[] = {{from.x - dx, from.y - dy},
                                    {to.x - dx, to.y - dy},
                                    {from.x + dx, from.y + dy},
                                    {to.x + dx, to.y + dy}};
    picture_quad(picture, corners, colour);
}

/* The layer links no libm. This is Bhaskara's formula, which is within 0.002. */
static float sine(float turns)
{
    int halves = (int)(2 * turns);
    float part = 2 * turns - (float)halves, hump = part * (1 - part);
    return (halves % 2 ? -16.0F : 16.0F) * hump / (5 - 4 * hump);
}

static struct point on_circle(struct point centre, float radius, float turns)
{
    return (struct point){centre.x + 2 * radius * sine(turns),
                          centre.y - radius * sine(turns + 0.25F)};
}

void picture_wedge(struct picture *picture, struct point centre, float radius, float from, float to,
                   uint32_t colour)
{
    while (from < to) {
        float next = LESSER(from + WEDGE_STEP_TURNS, to);
        const struct point corners[] = {on_circle(centre, radius, from),
                                        on_circle(centre, radius, (from + next) / 2), centre,
                                        on_circle(centre, radius, next)};
        picture_quad(picture, corners, colour);
        from = next;
    }
}

int picture_text(struct picture *picture, int column, int row, int room, uint32_t colour,
                 const char *text)
{
    uint16_t glyphs[MAX_TEXT_GLYPHS], space;
    font_find_glyphs(" ", &space, 1);
    int count = (int)font_find_glyphs(text, glyphs, MAX_TEXT_GLYPHS);
    if (room <= 0)
        return column;
    if (count > room) {
        int tail = room / 3;
        memmove(glyphs + room - tail, glyphs + count - tail, (size_t)tail * sizeof *glyphs);
        font_find_glyphs("…", glyphs + room - tail - 1, 1);
        count = room;
    }
    for (int i = 0; i < count; i++) {
        struct shape *shape = glyphs[i] == space ? NULL : add_shape(picture, colour);
        if (!shape)
            continue;
        struct point cell = {(float)(column + i), (float)row};
        span(shape, in_pixels(picture, cell),
             in_pixels(picture, (struct point){cell.x + 1, cell.y + 1}));
        font_copy_glyph(picture->type.font, glyphs[i], shape->bits);
    }
    return column + count;
}

void picture_text_before(struct picture *picture, int column, int row, uint32_t colour,
                         const char *text)
{
    int length = (int)strlen(text);
    picture_text(picture, column - length, row, length, colour, text);
}
