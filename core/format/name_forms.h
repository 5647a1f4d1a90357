/* Other forms of a timer's name, which the command and the overlay both show. None is longer than
 * the name, so `out` needs no more room than that. Any thread may call these functions. */
#ifndef VKLAP_CORE_FORMAT_NAME_FORMS_H
#define VKLAP_CORE_FORMAT_NAME_FORMS_H

/* For a pass with no label: R8G8B8A8_UNORM becomes RGBA8. */
void name_shorten_formats(char *out, const char *name);

/* `Submit 7` becomes `Submit #`. */
void name_hide_numbers(char *out, const char *name);

#endif
