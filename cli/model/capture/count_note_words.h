/* Why a shader was not counted, in words. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_COUNT_NOTE_WORDS_H
#define VKLAP_CLI_MODEL_CAPTURE_COUNT_NOTE_WORDS_H

/* A phrase for any `count_note`, also one that is blank or newer than this vklap. */
const char *count_note_explanation(const char *count_note);

/* The same as a constant phrase that says why a sum is unknown. */
const char *count_note_as_lack(const char *count_note);

#endif
