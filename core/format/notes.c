#include "core/format/notes.h"

#include <string.h>

#define NAME_MAX_BYTES 32

static const struct {
    char name[NAME_MAX_BYTES];
    enum note_cost cost;
    const char *explanation;
} table[NOTE_COUNT] = {
#define X(id, name, cost, text) {#name, cost, text},
    NOTES(X)
#undef X
};

const char *note_name(enum note note)
{
    return table[note].name;
}

const char *note_explanation(enum note note)
{
    return table[note].explanation;
}

enum note_cost note_cost(enum note note)
{
    return table[note].cost;
}

note_set notes_costing(enum note_cost cost)
{
    note_set notes = 0;
    for (enum note note = 0; note < NOTE_COUNT; note++)
        if (table[note].cost == cost)
            notes |= note_bit(note);
    return notes;
}

void csv_notes(struct csv_writer *csv, note_set notes)
{
    char cell[NOTE_COUNT * NAME_MAX_BYTES];
    char *end = cell;
    for (; notes; notes &= notes - 1) {
        if (end != cell)
            *end++ = ' ';
        end = stpcpy(end, table[__builtin_ctz(notes)].name);
    }
    *end = '\0';
    csv_cells(csv, cell);
}
