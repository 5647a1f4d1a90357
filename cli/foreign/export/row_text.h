/* Builds a row of an export with plain stores, as a call of printf or fputs for each cell would
 * take most of the export's time. Each put_ function writes at `out`, and returns the end of what
 * it wrote. The caller gets the room from row_text_begin. */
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
    memcpy(out, piece.text, piece.bytes);
    return out + piece.bytes;
}

#define SHORT_PIECE_BYTES 32

/* For a table of texts. All of its room is copied, which is quicker than a call. */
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

/* For a string constant, which the compiler turns into a few stores. */
#define PUT_TEXT(out, text) put_piece(out, (struct piece){text, sizeof("" text) - 1})

/* Rows on their way to a file. They go a few at a time, which is quicker. Set `file`, which may be
 * NULL, and leave the rest zero. */
struct row_text {
    FILE *file;
    ARRAY(char) waiting;
};

#define ROW_TEXT_WAITING_BYTES 8192

static inline void row_text_flush(struct row_text *rows)
{
    if (rows->file && rows->waiting.count > 0)
        fwrite_unlocked(rows->waiting.items, 1, rows->waiting.count, rows->file);
    rows->waiting.count = 0;
}

/* Returns the start of the next row, with room for that many bytes. */
static inline char *row_text_begin(struct row_text *rows, size_t bytes)
{
    MUST_RESERVE(rows->waiting, bytes);
    return rows->waiting.items + rows->waiting.count;
}

static inline void row_text_end(struct row_text *rows, const char *end)
{
    rows->waiting.count = (size_t)(end - rows->waiting.items);
    if (rows->waiting.count >= ROW_TEXT_WAITING_BYTES)
        row_text_flush(rows);
}

/* Writes the last rows, and frees the rest. */
static inline void row_text_finish(struct row_text *rows)
{
    row_text_flush(rows);
    ARRAY_FREE(rows->waiting);
}

#endif
