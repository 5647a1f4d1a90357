/* Builds a row of an export with plain stores, as a call of printf or fputs for each cell would
 * take most of the export's time. Each function writes at `out`, and returns the end of what it
 * wrote. The caller makes the room. */
#ifndef VKLAP_CLI_FOREIGN_EXPORT_ROW_TEXT_H
#define VKLAP_CLI_FOREIGN_EXPORT_ROW_TEXT_H

#include "cli/support/memory.h"
#include "core/base/decimal.h"

#include <stdio.h>

/* Text that many rows have, with its length. */
struct piece {
    char *text;
    size_t bytes;
};

/* Takes over the text, which the piece's owner frees. */
static inline struct piece piece_of(char *text)
{
    return (struct piece){text, strlen(text)};
}

static inline char *put_piece(char *out, struct piece piece)
{
    return mempcpy(out, piece.text, piece.bytes);
}

#define SHORT_PIECE_BYTES 32

/* A constant for a table. All of its room is copied, which is quicker than a call. */
struct short_piece {
    char text[SHORT_PIECE_BYTES - 1];
    uint8_t bytes;
};

#define SHORT_PIECE(text)                                                                          \
    {                                                                                              \
        text, sizeof(text) - 1                                                                     \
    }

static inline char *put_short_piece(char *out, const struct short_piece *piece)
{
    memcpy(out, piece, sizeof *piece);
    return out + piece->bytes;
}

/* For a string constant, whose length the compiler knows. */
static inline char *put_text(char *out, const char *text)
{
    return mempcpy(out, text, strlen(text));
}

/* All zeros is an empty one. */
typedef ARRAY(char) row_text;

/* Returns the start of an empty row with room for that many bytes. */
static inline char *row_text_begin(row_text *row, size_t bytes)
{
    MUST_RESERVE(*row, bytes);
    return row->items;
}

/* `file` may be NULL. */
static inline void row_text_write(const row_text *row, const char *end, FILE *file)
{
    if (file)
        fwrite_unlocked(row->items, 1, (size_t)(end - row->items), file);
}

#endif
