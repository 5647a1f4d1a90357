#include "cli/model/capture/count_note_words.h"

#include "core/base/array.h"
#include "core/base/spelling.h"
#include "core/format/count_notes.h"

#define NOT_COUNTED "a shader was not counted"

struct note_words {
    const char *name, *explanation, *lack;
};

static struct note_words words_of_note(const char *count_note)
{
    static const struct note_words notes[] = {
#define X(id, name, text) {name, text, NOT_COUNTED ": " text},
        COUNT_NOTES(X)
#undef X
    };
    for (size_t i = 0; *count_note && i < COUNT_OF(notes); i++)
        if (spelling_equal(count_note, notes[i].name))
            return notes[i];
    return (struct note_words){
        count_note, *count_note ? count_note : "the layer kept no record of it", NOT_COUNTED};
}

const char *count_note_explanation(const char *count_note)
{
    return words_of_note(count_note).explanation;
}

const char *count_note_as_lack(const char *count_note)
{
    return words_of_note(count_note).lack;
}
